"""A project's members, JSON texts and plain arrays, in a ZIP archive or in a folder."""

import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.soundness import Damaged, require
from fivetribes.storage.files import replacing

Member = bytes | np.ndarray

MANIFEST = "project.json"
ARRAY_KINDS = "biufcSUMm"  # never objects, which would need pickle
MOST_JSON_BYTES = 64 << 20

_NAME = re.compile(r"project\.json|[a-z]+/[0-9a-z]+\.(json|npy)")
# A reader lets members swell only so far, and a writer compresses only so much, so a small file stays small.
_MOST_SWELLING = 20
_SPARE_FOR_ONE, _SPARE_FOR_ALL = 16 << 20, 256 << 20
_LARGEST_COMPRESSED, _MOST_COMPRESSED = 1 << 20, 128 << 20


def writing_archive(path: Path, members: Mapping[str, Member]) -> Steps[None]:
    """Closing the generator early leaves the old file as it was."""
    written, total = 0, sum(map(_size, members.values()))
    with replacing(path) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        for name in sorted(members, key=lambda name: name != MANIFEST):
            size = _size(members[name])
            small = size <= _LARGEST_COMPRESSED and written + size <= _MOST_COMPRESSED
            archive.compression = zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=size > zipfile.ZIP64_LIMIT // 2) as stream:
                _write(stream, members[name])
            written += size
            yield Progress(written, total, stage="Saving")


def writing_folder(folder: Path, members: Mapping[str, Member]) -> Steps[None]:
    """Members are named after their contents, so those that are there already need no writing."""
    for name in sorted(members, key=lambda name: name == MANIFEST):
        if name == MANIFEST or not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(folder / name) as file:
                _write(file, members[name])
            yield Progress(stage="Saving")
    for path in list(folder.glob("*/*")):
        if path.relative_to(folder).as_posix() not in members:
            path.unlink()


def _size(member: Member) -> int:
    return len(member) if isinstance(member, bytes) else member.nbytes


def _write(stream: IO[bytes], member: Member) -> None:
    if isinstance(member, bytes):
        stream.write(member)
    else:
        npy.write_array(stream, member, (1, 0), allow_pickle=False)


class Members:
    """Reads from an archive or a folder. Nothing is allocated before its size has been checked."""

    def __init__(self, place: zipfile.ZipFile | Path, size: int = 0) -> None:
        self._place = place
        self._allowance = _SPARE_FOR_ALL + _MOST_SWELLING * size

    def json(self, name: str) -> Any:
        with self._opened(name) as (stream, size):
            require(size <= MOST_JSON_BYTES, f"{name} is too large")
            return json.loads(stream.read(size))

    def array(self, name: str) -> np.ndarray:
        with self._opened(name) as (stream, size):
            require(npy.read_magic(stream) == (1, 0), f"{name} is not an array")
            shape, _, dtype = npy.read_array_header_1_0(stream)
            require(dtype.kind in ARRAY_KINDS and dtype.itemsize, f"{name} is not a plain array")
            whole = math.prod(shape) * dtype.itemsize == size - stream.tell()
            require(
                whole and all(0 <= side <= 2**31 for side in shape),
                f"{name} has the wrong size for its shape",
            )
            stream.seek(0)
            array = npy.read_array(stream, allow_pickle=False)
        return array.astype(array.dtype.newbyteorder("="), copy=False)

    @contextmanager
    def _opened(self, name: str) -> Iterator[tuple[IO[bytes], int]]:
        require(isinstance(name, str) and _NAME.fullmatch(name), "it names a part that no project has")
        try:
            if isinstance(self._place, Path):
                with (self._place / name).open("rb") as file:
                    yield file, (self._place / name).stat().st_size
                return
            entry = self._place.getinfo(name)
            require(
                entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is packed oddly"
            )
            most = min(self._allowance, _SPARE_FOR_ONE + _MOST_SWELLING * entry.compress_size)
            require(
                entry.file_size <= most, f"{name} would unpack to far more than a project of this size holds"
            )
            self._allowance -= entry.file_size
            with self._place.open(entry) as stream:
                yield stream, entry.file_size
        except (KeyError, FileNotFoundError):
            raise Damaged(f"{name} is missing") from None
        except Damaged:
            raise
        except (
            ValueError,
            EOFError,
            OSError,
            RuntimeError,
            zipfile.BadZipFile,
            zlib.error,
            SyntaxError,
            TokenError,
        ):
            raise Damaged(f"{name} cannot be read") from None

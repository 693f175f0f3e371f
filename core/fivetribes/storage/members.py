"""A project's members, JSON texts and plain arrays, in a ZIP archive or in a folder."""

import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.soundness import Damaged, require
from fivetribes.storage.archive import Archive
from fivetribes.storage.files import remove_leftovers, replacing
from fivetribes.translation import tr

Member = bytes | np.ndarray

MANIFEST = "project.json"
ARRAY_KINDS = "biufcSUMm"  # never objects, which would need pickle
MOST_JSON_BYTES = 256 << 20

_FOLDERS = ("arrays", "data", "runs")
_NAME = re.compile(r"project\.json|(data|runs)/[0-9a-z]+\.json|arrays/[0-9a-z]+\.npy")
_BYTES_AT_ONCE = 1 << 20
# A small file cannot take much memory: the reader lets it swell only so far. The writer compresses so little
# that whatever it writes stays inside that.
_MOST_SWELLING = 20  # which is also about what JSON can take once it is parsed
_SPARE_FOR_ONE, _SPARE_FOR_ALL = 16 << 20, 256 << 20
_LARGEST_COMPRESSED, _MOST_COMPRESSED = 1 << 20, 8 << 20
_BYTES_TRIED, _WORTHWHILE_SHARE = 1024, 0.9


def writing_archive(path: Path, members: Mapping[str, Member]) -> Steps[None]:
    """Closing the generator early leaves the old file as it was."""
    written, compressed, total = 0, 0, sum(map(_size, members.values()))
    with replacing(path) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        for name in sorted(members, key=lambda name: name != MANIFEST):
            size = _size(members[name])
            small = size <= min(_LARGEST_COMPRESSED, _MOST_COMPRESSED - compressed) and _shrinks(
                members[name]
            )
            archive.compression = zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED
            with archive.open(name, "w", force_zip64=size > zipfile.ZIP64_LIMIT // 2) as stream:
                _write(stream, members[name])
            written, compressed = written + size, compressed + size * small
            yield Progress(written, total, stage="Saving")


def writing_folder(folder: Path, members: Mapping[str, Member]) -> Steps[None]:
    """Members are named after their contents, so those that are there already need no writing."""
    present = {f"{inner}/{path.name}" for inner in _FOLDERS for path in (folder / inner).glob("*")}
    for inner in _FOLDERS:
        with suppress(OSError):  # writing there will say what is wrong
            (folder / inner).mkdir(parents=True, exist_ok=True)
    remove_leftovers(folder / MANIFEST)
    for name in [*members.keys() - present - {MANIFEST}, MANIFEST]:
        with replacing(folder / name) as file:
            _write(file, members[name])
        yield Progress(stage="Saving")
    for name in present - members.keys():
        with suppress(OSError):
            (folder / name).unlink()


def cells_of(array: np.ndarray) -> np.ndarray:
    """Its bytes in the order of a .npy file; a copy only where they are scattered."""
    return array.ravel("F" if array.flags.fnc else "C").view(np.uint8)


def _size(member: Member) -> int:
    return len(member) if isinstance(member, bytes) else member.nbytes


def _shrinks(member: Member) -> bool:
    """Numbers that use all their digits do not, and trying would take most of the time to save."""
    if isinstance(member, bytes):
        return True
    tried = cells_of(member)[:_BYTES_TRIED].tobytes()
    return len(zlib.compress(tried, 1)) < _WORTHWHILE_SHARE * len(tried)


def _write(stream: IO[bytes], member: Member) -> None:
    if isinstance(member, np.ndarray):
        npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(member))
    cells = memoryview(member) if isinstance(member, bytes) else cells_of(member).data
    for first in range(0, len(cells), _BYTES_AT_ONCE):
        stream.write(cells[first : first + _BYTES_AT_ONCE])


class Members:
    """Reads from an archive or a folder. Nothing is allocated before its size has been checked."""

    def __init__(self, place: Archive | Path) -> None:
        self._place = place
        # A folder is this program's own, and holds nothing compressed.
        self._allowance = (
            math.inf if isinstance(place, Path) else _SPARE_FOR_ALL + _MOST_SWELLING * place.size
        )
        self.all_read = True  # whoever has to pass over something clears this

    def allow(self, size: int, what: str) -> None:
        """Called before taking this many bytes."""
        require(
            size <= self._allowance,
            tr("{what} would unpack to far more than a project of this size holds", what=what),
        )
        self._allowance -= size

    def json(self, name: str) -> Any:
        with self._opened(name) as (stream, size):
            require(size <= MOST_JSON_BYTES, tr("{name} is too large", name=name))
            self.allow(size * _MOST_SWELLING, name)
            # Calling back into Python gives other threads a turn.
            return json.loads(stream.read(size), object_hook=lambda parsed: parsed)

    def array(self, name: str) -> np.ndarray:
        with self._opened(name) as (stream, size):
            require(npy.read_magic(stream) == (1, 0), tr("{name} is not an array", name=name))
            shape, by_column, dtype = npy.read_array_header_1_0(stream)
            require(
                dtype.kind in ARRAY_KINDS and dtype.itemsize, tr("{name} is not a plain array", name=name)
            )
            whole = math.prod(shape) * dtype.itemsize == size - stream.tell()
            require(
                whole and all(side >= 0 for side in shape),
                tr("{name} has the wrong size for its shape", name=name),
            )
            self.allow(size, name)
            array = np.empty(shape, dtype, "F" if by_column else "C")
            cells = cells_of(array).data
            for first in range(0, len(cells), _BYTES_AT_ONCE):
                cells[first : first + _BYTES_AT_ONCE] = stream.read(_BYTES_AT_ONCE)
        return array.astype(dtype.newbyteorder("="), copy=False)

    @contextmanager
    def _opened(self, name: str) -> Iterator[tuple[IO[bytes], int]]:
        require(isinstance(name, str) and _NAME.fullmatch(name), "it names a part that no project has")
        try:
            if isinstance(self._place, Path):
                with (self._place / name).open("rb") as file:
                    yield file, (self._place / name).stat().st_size
                return
            entry = self._place.entries[name]
            believable = entry.file_size <= _SPARE_FOR_ONE + _MOST_SWELLING * entry.compress_size
            require(believable, tr("{name} would unpack to far more than its size suggests", name=name))
            with self._place.open(entry) as stream:
                yield stream, entry.file_size
        except (KeyError, FileNotFoundError):
            raise Damaged(tr("{name} is missing", name=name)) from None
        except (Damaged, MemoryError):
            raise
        except Exception:  # zipfile, zlib, json and NumPy each have several kinds
            raise Damaged(tr("{name} cannot be read", name=name)) from None

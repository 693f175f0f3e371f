"""Writing a file so that a crash, a full disk or a slip never costs what was there."""

import os
import re
import secrets
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fivetribes.data.origin import Origin, stamp_of
from fivetribes.errors import InputError
from fivetribes.translation import tr

SUFFIX = ".tribes"
_PARTIAL = re.compile(r"\.[0-9a-f]{8}\.partial")

AnyPath = str | os.PathLike[str]


def is_project(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == SUFFIX


@contextmanager
def replacing(path: AnyPath) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is whole and on the disk."""
    target = Path(path).expanduser().resolve()  # a link stays a link
    partial = target.with_name(f"{_mark(target)}.{secrets.token_hex(4)}.partial")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                tr("{path} is read-only. Choose another name.", path=path)
                if target.is_file()
                else tr("{path} is not a file. Choose another name.", path=path)
            )
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # a new file, or a disk that has no permissions
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError(
            tr("{path} could not be written: {reason}.", path=path, reason=error.strerror or error)
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def remove_leftovers(target: Path) -> None:
    """What killed saves of this file left behind. No other save of it may be under way."""
    with suppress(OSError):
        for path in target.parent.iterdir():
            if path.name.startswith(_mark(target)) and _PARTIAL.fullmatch(path.name, len(_mark(target))):
                path.unlink()


def _mark(target: Path) -> str:
    """Short enough for any name, and different for each."""
    return f".{target.name[:30]}-{zlib.crc32(os.fsencode(target.name)):08x}"


def refuse_inputs(path: AnyPath, inputs: Iterable[AnyPath | Origin | None]) -> None:
    """No export may overwrite a file that it came from, under any of that file's names."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    if (found := stamp_of(target)) is None:
        return
    for each in inputs:
        place, stamp = (each.path, each.stamp) if isinstance(each, Origin) else (each, None)
        if not place:
            continue
        source = Path(place).expanduser()
        try:
            if target.samefile(source):
                raise InputError(
                    tr("{name} is an input here, and would be lost. Choose another name.", name=source.name)
                )
            alike = stamp is not None and stamp[0] == found[0]
        except OSError:  # it or its project has moved, so its name is all that is known of its place
            alike = True
        if found == stamp or (alike and source.name.casefold() == target.name.casefold()):
            raise InputError(
                tr(
                    "{name} looks like an input of this work, and would be lost. Choose another name.",
                    name=target.name,
                )
            )

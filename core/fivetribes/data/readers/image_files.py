"""Finding the pictures in a folder, and the class that each one's subfolder gives it."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.spellings import natural_key
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import joined, listed, some_of

SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".avif",
    ".pbm",
    ".pgm",
    ".ppm",
)
MOST_FILES = 200_000
_UNREADABLE = (".heic", ".heif")  # pictures all the same, so they are missed aloud
_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}
_TRAINING, _TEST, _VALIDATION = (
    re.compile(rf"(.*[-_ ])?({words})([-_ ]?(set|data|images)|集)?", re.IGNORECASE)
    for words in (
        "train|training|训练|訓練",
        "test|testing|测试|測試",
        "val|valid|validation|dev|pred|验证|驗證",
    )
)


Parts = tuple[str, ...]


class PictureFile(NamedTuple):
    path: Path
    parts: tuple[str, ...]  # its folders below the one that was opened, then its own name
    group: str = ""  # its class, if it has one

    @property
    def name(self) -> str:
        return "/".join(self.parts)


def is_picture(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES + _UNREADABLE)


def named(names: list[str], most: int = 8) -> str:
    """For a note. Each is given in full, since it is their ends that tell files apart."""
    shown = [tr("“{text}”", text=name) for name in names[:most]]
    if len(names) <= most:
        return some_of(shown, most)
    return tr("{some} and {more:,} more", some=joined(shown), more=len(names) - most)


def picture_files(root: Path, job: Job) -> Steps[list[PictureFile]]:
    """In order of name. `root` may be one picture."""
    if not root.is_dir():
        return [PictureFile(root, (_spelt(root.name),))]
    found, others, folders = yield from _walk(root, job)
    if not found:
        raise InputError(
            tr(
                "{name} is a folder with no pictures in it. Choose a data file, or a folder that has a "
                "subfolder of pictures for each class.",
                name=job.name,
            )
        )
    above = _shared_folders(found)
    if part := _part_wanted(found, len(above), job):
        found = [each for each in found if each.parts[len(above)] == part]
        above = _shared_folders(found, len(above) + 1)
    depth = len(above)
    found = [
        each._replace(group=each.parts[depth]) if len(each.parts) > depth + 1 else each for each in found
    ]
    classes = {each.group for each in found}
    empty = [parts[-1] for parts in folders if parts[:-1] == above and parts[-1] not in classes]
    _note(job, tr("Left out folders with no pictures in them: {names}."), empty)
    strays = ["/".join(parts) for parts in others if parts[:depth] == above]
    _note(job, tr("Left out files that are not pictures: {names}."), strays)
    if classes != {""}:
        loose = [each.name for each in found if not each.group]
        _note(job, tr("Pictures that are in no subfolder have no class: {names}."), loose)
        nested = dict.fromkeys("/".join(each.parts[:-1]) for each in found if len(each.parts) > depth + 2)
        _note(job, tr("Folders inside a class's folder count as that class: {names}."), nested)
    elif job.like is None:
        job.notes.append(
            tr("These pictures have no classes. To give them some, put each class in a subfolder.")
        )
    return found


def _walk(root: Path, job: Job) -> Steps[tuple[list[PictureFile], list[Parts], list[Parts]]]:
    """The pictures, the other files and the folders."""
    found, locked = list[PictureFile](), list[OSError]()
    others, folders = list[Parts](), list[Parts]()
    seen = {root.resolve()}
    for folder, inside, names in os.walk(root, onerror=locked.append, followlinks=True):
        here = Path(folder)
        parts = tuple(map(_spelt, here.relative_to(root).parts))
        folders += [parts] if parts else []
        # A link may lead back to where the walk has been.
        inside[:] = [name for name in _visible(inside) if (here / name).resolve() not in seen]
        seen.update((here / name).resolve() for name in inside)
        if len(found) + len(others) + len(folders) + len(names) > MOST_FILES:
            raise InputError(
                tr(
                    "{name} holds more than {most:,} files, which is the limit. Choose a smaller folder.",
                    name=job.name,
                    most=MOST_FILES,
                )
            )
        for count, name in enumerate(_visible(names), 1):
            if is_picture(path := here / name):
                found.append(PictureFile(path, (*parts, _spelt(name))))
            else:
                others.append((*parts, _spelt(name)))
            if count % 2000 == 0:
                yield job.progress
        yield job.progress
    if locked and not found:
        raise locked[0]
    _note(
        job, tr("Left out folders that cannot be opened: {names}."), [Path(e.filename).name for e in locked]
    )
    return found, others, folders


def _visible(names: list[str]) -> list[str]:
    shown = (name for name in names if not name.startswith(".") and name.casefold() not in _CLUTTER)
    return sorted(shown, key=natural_key)


def _spelt(name: str) -> str:
    """Alike on every system, and fit to print whatever encoding the name was unpacked in."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _shared_folders(found: list[PictureFile], depth: int = 0) -> tuple[str, ...]:
    """Those that only wrap the classes' folders, as unpacking an archive leaves them."""
    while len({each.parts[depth] for each in found}) == 1 and any(
        len(each.parts) > depth + 2 for each in found
    ):
        depth += 1
    return found[0].parts[:depth]


def _part_wanted(found: list[PictureFile], depth: int, job: Job) -> str:
    """Of folders such as train and test, the one to learn from or, for new rows, the one to test on."""
    names = list(dict.fromkeys(each.parts[depth] for each in found if len(each.parts) > depth + 1))
    training, test, validation = (
        list(filter(kind.fullmatch, names)) for kind in (_TRAINING, _TEST, _VALIDATION)
    )
    if not (training and test + validation and {*training, *test, *validation} == {*names}):
        return ""
    part = training[0] if job.like is None else (test + validation)[0]
    note = (
        tr(
            "Read only “{part}”, and left out {others}. To score a model on them, choose them as its test "
            "data."
        )
        if job.like is None
        else tr("Read only “{part}”, and left out {others}.")
    )
    job.notes.append(note.format(part=part, others=listed([name for name in names if name != part])))
    return part


def _note(job: Job, sentence: str, names: Iterable[str]) -> None:
    if names := list(names):
        job.notes.append(sentence.format(names=named(names)))

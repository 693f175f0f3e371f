"""Folders of unsaved work. Each window locks its own, so one without an owner was left by a crash."""

import json
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile

from fivetribes.contract.folders import writable
from fivetribes.contract.home import home
from fivetribes.errors import InputError
from fivetribes.storage.files import replacing
from fivetribes.translation import tr


def recovery_root() -> Path:
    return writable(home() / "recovery", "recovery")


@dataclass(frozen=True)
class Label:
    """Written after the work itself, and taken away once that is saved."""

    summary: str
    time: float
    base: str  # the folder that the names of data files start from
    path: str | None  # of the project, if it was ever saved
    stamp: list[int] | None
    tried: bool = False  # it has been recovered before, and so may be what crashes


class Shelter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._label = folder / "label.json"
        self._lock = QLockFile(str(folder / "lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    @classmethod
    def new(cls, root: Path) -> "Shelter":
        root.mkdir(parents=True, exist_ok=True)
        shelter = cls(Path(tempfile.mkdtemp(prefix="work-", dir=root)))  # which only this user can read
        if not shelter.claim():
            raise InputError(tr("{folder} could not be locked.", folder=shelter.folder))
        return shelter

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        self.set_label(None)
        for part in self.folder.glob("*/"):
            shutil.rmtree(part, ignore_errors=True)
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def label(self) -> Label | None:
        try:
            return Label(**json.loads(self._label.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def set_label(self, label: Label | None) -> None:
        if label is None:
            with suppress(OSError):
                self._label.unlink()
            return
        with replacing(self._label) as file:
            file.write(json.dumps(asdict(label)).encode())

    def mark_tried(self) -> None:
        if (label := self.label()) is not None:
            with suppress(InputError):  # a full disk must not stand in the way of recovering
                self.set_label(replace(label, tried=True))

    @property
    def is_empty(self) -> bool:
        return not self._label.exists()


def abandoned(root: Path) -> list[tuple[Shelter, Label]]:
    """Latest first. Those that hold nothing unsaved are cleared away."""
    found = []
    for shelter in map(Shelter, root.glob("work-*/")):
        if not shelter.claim():
            continue
        if shelter.is_empty:
            shelter.discard()
        elif (label := shelter.label()) is not None:
            found.append((shelter, label))
        shelter.release()
    return sorted(found, key=lambda pair: -pair[1].time)

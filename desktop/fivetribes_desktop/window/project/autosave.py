"""Keeps unsaved work where it can be found after a crash."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from fivetribes.contract.discovery import Catalogue
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.project.recovery import Label, Shelter
from fivetribes_desktop.workers.background import Background

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Steps
    from fivetribes.storage.project import Project

_DELAY_MILLISECONDS = 1000
_RETRY_MILLISECONDS = 30_000


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, root: Path, unsaved: Callable[[], "Project | None"]) -> None:
        super().__init__(parent)
        self._root, self._unsaved = root, unsaved
        self._shelter: Shelter | None = None
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._writer = Background(self)
        self._timer.timeout.connect(self._write)
        self._writer.failed.connect(self._failed)

    @property
    def idle(self) -> bool:
        return not self._timer.isActive() and not self._writer.busy

    def schedule(self) -> None:
        """Further changes do not put it off, so steady work is kept too."""
        if not 0 <= self._timer.remainingTime() <= _DELAY_MILLISECONDS:
            self._timer.start(_DELAY_MILLISECONDS)

    def forget(self) -> None:
        """The work is safe elsewhere, or was given up. Its arrays stay, in case they are needed again."""
        if self._shelter is not None:
            self._writer.run(partial(self._shelter.set_label, None))

    def adopt(self, shelter: Shelter) -> None:
        """Go on in a recovered folder, so that its work is never without a copy."""
        earlier, self._shelter = self._shelter, shelter
        if earlier is not None:
            self._writer.run(earlier.discard)

    def close(self) -> None:
        """Call this once background jobs have ended."""
        if self._shelter is not None:
            self._shelter.discard()
            self._shelter = None

    def _write(self) -> None:
        if self._writer.busy:
            self.schedule()
        elif (project := self._unsaved()) is None:
            self.forget()
        else:
            try:
                self._shelter = self._shelter or Shelter.new(self._root)
            except (OSError, InputError) as error:
                return self._failed(error)
            self._writer.run(partial(_sheltering, self._shelter, project))

    def _failed(self, error: Exception) -> None:
        self._timer.start(_RETRY_MILLISECONDS)
        if not self._warned:
            self._warned = True
            reason = f"{error}." if isinstance(error, OSError) else explain(tr("Autosaving"), error)
            self.failed.emit(
                tr("Your work cannot be autosaved, so save it yourself. {reason}", reason=reason)
            )


def _sheltering(shelter: Shelter, project: "Project") -> "Steps[None]":
    from fivetribes.storage.manifest import members_of
    from fivetribes.storage.members import writing_folder

    base = Path(project.data.origin.path).parent if project.data.origin else Path()
    yield from writing_folder(shelter.folder, members_of(project, base.absolute()))
    name = project.path.name if project.path else project.data.name
    summary = (
        tr("{name} with {runs}", name=name, runs=counted(len(project.runs), "run")) if project.runs else name
    )
    path, stamp = (str(project.path), list(project.stamp)) if project.path and project.stamp else (None, None)
    tried = (earlier := shelter.label()) is not None and earlier.tried
    shelter.set_label(Label(summary, time.time(), str(base.absolute()), path, stamp, tried))


def recovering(shelter: Shelter, label: Label, catalogue: Catalogue) -> "Steps[Project]":
    from fivetribes.contract.soundness import Damaged
    from fivetribes.storage.manifest import reading_contents
    from fivetribes.storage.members import Members
    from fivetribes.storage.project import Project

    try:
        members = Members(shelter.folder)
        contents = yield from reading_contents(members, tr("The unsaved work"), Path(label.base), catalogue)
    except Damaged as damage:
        raise InputError(
            tr("The unsaved work is damaged, and cannot be recovered: {damage}.", damage=damage)
        ) from None
    if label.tried:  # drawing something may be what crashed
        contents.window = {"run": ""}
    path = Path(label.path) if label.path else None
    stamp = (label.stamp[0], label.stamp[1]) if label.stamp else None
    return Project(**vars(contents), path=path, stamp=stamp)

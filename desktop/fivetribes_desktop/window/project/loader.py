"""Opens a project, or recovers one, and asks before it takes the place of unsaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from fivetribes.contract.discovery import Catalogue
from fivetribes.data.origin import stamp_of
from fivetribes.translation import tr
from fivetribes_desktop.window.opener import Opener, import_pages
from fivetribes_desktop.window.project.autosave import recovering
from fivetribes_desktop.window.project.keeper import Keeper
from fivetribes_desktop.window.project.recovery import Label, Shelter

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Steps
    from fivetribes.storage.project import Project


class Opened(NamedTuple):
    project: "Project"
    shelter: Shelter | None  # where it was recovered from


class Loader(QObject):
    ready = Signal(object)  # an Opened

    def __init__(self, keeper: Keeper, opener: Opener, catalogue: Catalogue) -> None:
        super().__init__(keeper)
        self._keeper, self._opener, self._catalogue = keeper, opener, catalogue
        opener.opened.connect(self._arrived)

    def open(self, path: str) -> None:
        def loading() -> "Steps[Project]":
            from fivetribes.storage import project

            return project.loading(path, self._catalogue)

        self._opener.work(tr("Opening {name}", name=Path(path).name), partial(_opening, loading, None))

    def recover(self, shelter: Shelter, label: Label) -> None:
        shelter.mark_tried()
        job = partial(recovering, shelter, label, self._catalogue)
        self._opener.work(tr("Recovering"), partial(_opening, job, shelter))

    def _arrived(self, opened: Opened) -> None:
        """The question comes only now, so that a file that cannot be opened costs nothing."""
        self._keeper.when_safe(partial(self._hand_over, opened))

    def _hand_over(self, opened: Opened) -> None:
        path = opened.project.path
        if opened.shelter is None and path is not None and stamp_of(path) != opened.project.stamp:
            self.open(str(path))  # the answer was to save onto this very file
        else:
            self.ready.emit(opened)


def _opening(job: Callable[[], "Steps[Project]"], shelter: Shelter | None) -> "Steps[Opened]":
    import_pages()
    from fivetribes_desktop.window.document import count_gaps

    project = yield from job()
    count_gaps(project.data)
    return Opened(project, shelter)

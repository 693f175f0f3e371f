"""The window's project: where it is saved, and whether it has changed since."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from fivetribes.data.origin import Stamp
from fivetribes.storage.files import SUFFIX
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.project.autosave import Autosave
from fivetribes_desktop.window.project.questions import ask
from fivetribes_desktop.workers.background import Background
from fivetribes_resources.samples import SAMPLES

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Progress
    from fivetribes.running.run import Run
    from fivetribes.storage.project import Project
    from fivetribes_desktop.window.workspace import Workspace

Then = Callable[[], object] | None


class Keeper(QObject):
    changed = Signal()  # `path` or `unsaved` may have
    saved = Signal(str)
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, recovery: Path) -> None:
        super().__init__(window)
        self._window = window
        self.workspace: Workspace | None = None  # once it has data
        self.path: Path | None = None
        self._stamp: Stamp | None = None
        self._saved_state: Any = None
        self._saved_names: dict[Any, str] = {}  # of the runs in the file
        self._saving: tuple[Project, Any, dict[Any, str], Path] | None = None
        self._superseded = False  # other work has taken the place of that being saved
        self._then: Then = None
        self._after_saving: list[Callable[[], object]] = []
        self.autosave = Autosave(self, recovery, lambda: self.project() if self.unsaved else None)
        self._saver = Background(self)
        self._saver.progressed.connect(self._progressed)
        self._saver.done.connect(self._done)
        self._saver.failed.connect(self._refused)
        self.autosave.failed.connect(self.failed)

    def follow(
        self, workspace: "Workspace | None", project: "Project | None" = None, saved: bool = True
    ) -> None:
        """This is now the work. It came from `project`, if that is given."""
        self.workspace, self._superseded = workspace, self.busy
        self.path, self._stamp = (project.path, project.stamp) if project else (None, None)
        self._saved_state, self._saved_names = None, {}
        if workspace is not None and project is not None and saved:
            self._saved_state, self._saved_names = workspace.state(), _names(project)
        if saved:
            self.autosave.forget()
        self.notice_change()

    def notice_change(self) -> None:
        self.autosave.schedule()
        self.changed.emit()

    @property
    def busy(self) -> bool:
        return self._saving is not None

    @property
    def unsaved(self) -> bool:
        """A file that has merely been opened is not work."""
        if self.workspace is None:
            return False
        return self.workspace.state() != self._saved_state and bool(self.path or self.workspace.holds_work)

    def project(self) -> "Project":
        """The work as it stands. Other threads may read it while the user goes on."""
        from fivetribes.storage.project import Project

        assert self.workspace is not None
        return Project(**vars(self.workspace.contents()), path=self.path, stamp=self._stamp)

    def file_holding(self, run: "Run") -> Path | None:
        return self.path if self._saved_names.get(run) == run.name else None

    def when_safe(self, then: Callable[[], object]) -> None:
        """Carry on once the work is saved, or the user has given it up."""
        if self.busy:
            self._after_saving.append(partial(self.when_safe, then))
        elif self.workspace is None or not self.unsaved:
            then()
        else:
            question, detail = tr("Save your work as a project?"), tr("It will be lost otherwise.")
            if self.path:
                question = tr("Save {name}?", name=self.path.name)
                detail = tr("Your changes will be lost otherwise.")
            answer = tr("Save") if self.path else tr("Save…")
            save = partial(self.save, partial(self.when_safe, then) if self._is_settled else then)
            ask(self._window, question, detail, {answer: save}, {tr("Don’t save"): then})

    @property
    def _is_settled(self) -> bool:
        """A run that goes on would leave something unsaved after every save."""
        return self.workspace is not None and not self.workspace.is_working

    def save(self, then: Then = None) -> None:
        if self.busy:
            self._after_saving.append(partial(self.save, then))
        elif self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, False, then)

    def save_as(self, then: Then = None) -> None:
        if self.busy:
            return self._after_saving.append(partial(self.save_as, then))
        if (workspace := self.workspace) is None:  # it was closed while this waited for an earlier save
            return
        suggested = str(self.path or _suggested(workspace))
        kinds = tr("Five Tribes project (*{suffix})", suffix=SUFFIX)
        name, _ = QFileDialog.getSaveFileName(self._window, tr("Save the project"), suggested, kinds)
        if name and self.workspace is workspace:  # another project may have finished opening meanwhile
            confirmed = name.lower().endswith(SUFFIX)  # the dialog asks only about the name as typed
            self._write(Path(name if confirmed else name + SUFFIX), confirmed, then)

    def _write(self, path: Path, overwrite: bool, then: Then) -> None:
        assert self.workspace is not None
        project = self.project()
        self._saving, self._then = (project, self.workspace.state(), _names(project), path), then
        self._superseded = False
        self.said.emit(tr("Saving…"))
        self._saver.run(partial(project.saving, path, overwrite))

    def _progressed(self, progress: "Progress") -> None:
        share = f" {progress.step / progress.total:.0%}" if progress.total else ""
        self.said.emit(tr("Saving…") + share)

    def _done(self) -> None:
        assert self._saving is not None
        (project, state, names, path), self._saving = self._saving, None
        if not self._superseded:
            self._saved_state, self._saved_names = state, names
            self.path, self._stamp = project.path, project.stamp
        if not self.unsaved:
            self.autosave.forget()
        self.notice_change()
        self.said.emit(tr("Saved {name}", name=path.name))
        self.saved.emit(str(project.path))
        if project.problems:  # the window stays open, so that they can be read
            self._after_saving = []
            return self.failed.emit(" ".join(project.problems))
        waiting, self._after_saving = [*filter(None, [self._then]), *self._after_saving], []
        for step in waiting:
            if not self._window.isHidden():  # an earlier step may have closed it
                step()

    def _refused(self, error: Exception) -> None:
        from fivetribes.storage.project import ChangedMeanwhile

        assert self._saving is not None
        path, then = self._saving[-1], self._then
        self._saving, self._after_saving = None, []
        self.said.emit("")
        if isinstance(error, ChangedMeanwhile) and not self._superseded:  # or it would save other work there
            elsewhere, replace = partial(self.save_as, then), partial(self._write, path, True, then)
            detail = tr("Replacing it would lose what it holds now.")
            ask(self._window, str(error), detail, {tr("Save as…"): elsewhere}, {tr("Replace it"): replace})
        else:
            self.failed.emit(tr("The project was not saved. {why}", why=explain(tr("Saving"), error)))


def _suggested(workspace: "Workspace") -> Path:
    source = workspace.source
    data = Path(source.origin.path) if source.origin and source.origin.path else None
    beside = data.parent if data and all(data != sample.path for sample in SAMPLES) else Path.home()
    return beside / f"{getattr(source, 'title', Path(source.name).stem)}{SUFFIX}"


def _names(project: "Project") -> dict[Any, str]:
    return {run: run.name for run in project.runs}

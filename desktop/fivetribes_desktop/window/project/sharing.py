"""Passing work on: a run as a script or a command, and the project as a report."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.project.keeper import Keeper


class Sharing(QObject):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, commands: Commands, keeper: Keeper) -> None:
        super().__init__(window)
        self._window, self._keeper = window, keeper
        commands.copy_python.triggered.connect(lambda: self._copy("as_python", "Python"))
        commands.copy_command.triggered.connect(lambda: self._copy("as_command", tr("a command")))
        commands.report.triggered.connect(self._report)

    def _copy(self, writer: str, language: str) -> None:
        assert self._keeper.workspace is not None
        if (worker := self._keeper.workspace.model_page.runs.selected) is None:
            return
        try:
            text = load(f"fivetribes.storage.scripts:{writer}")(
                worker.job, self._keeper.file_holding(worker.job)
            )
        except InputError as error:
            return self.failed.emit(str(error))
        QGuiApplication.clipboard().setText(text)
        self.said.emit(tr("Copied “{name}” as {language}", name=worker.job.name, language=language))

    def _report(self) -> None:
        load("fivetribes_desktop.report.dialog:ask_for_report")(self._window, self._keeper.project())

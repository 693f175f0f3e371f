"""Choosing and reading a second file, such as test rows, as the first one was read."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QPushButton, QWidget

from fivetribes.contract.algorithm import Steps
from fivetribes.data.facts import Facts
from fivetribes.data.pixels import is_plainly_pictures
from fivetribes.data.readers import Ambiguous, ReadOptions, reading
from fivetribes.data.readers.image_files import SUFFIXES
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import as_caption, label
from fivetribes_desktop.window.files import FILE_TYPES
from fivetribes_desktop.window.parts import show_text, stack
from fivetribes_desktop.window.reading_dialog import ReadingDialog
from fivetribes_desktop.workers.background import Background


class SecondFile(QWidget):
    changed = Signal()  # `table` or `busy` has

    def __init__(self, prompt: str, every_row: bool = False) -> None:
        super().__init__()
        self.table: Any = None  # of the kind that `read_like` was given
        self.path = ""
        self._prompt, self._every_row = prompt, every_row
        self._like: Table | Facts | None = None
        self._options: ReadOptions | None = None
        self.button = QPushButton(prompt)
        self.problem = label(style="error", wrap=True)
        self.remedy = QPushButton(tr("Choose how to read it…"))
        self.folder_button = QPushButton(tr("Choose a folder of pictures…"))
        self.folder_button.hide()
        self.folder_button.clicked.connect(self._ask_for_folder)
        stack(self, self.button, self.folder_button, self.problem, self.remedy, gap=4)
        self._reader = Background(self)
        self._reader.done.connect(self._show)
        self._reader.failed.connect(self._refused)
        self.button.clicked.connect(self._ask)
        self.remedy.clicked.connect(lambda: self._ask_how(None))
        self._show(None)

    @property
    def busy(self) -> bool:
        return self._reader.busy

    def read_like(self, table: Table | Facts) -> None:
        """A file that was chosen already is read again, since the columns' kinds may have changed."""
        earlier, self._like = self._like, table
        self.folder_button.setVisible(isinstance(table, Table) and is_plainly_pictures(table))
        if self.path and table is not earlier:
            self.open(self.path, self._options)

    def read_if_stale(self) -> None:
        """Read the file again if it was refused, or has been changed since."""
        origin = None if self.table is None else self.table.origin
        if self.path and not self.busy and not (origin and origin.unchanged):
            self.open(self.path, self._options)

    def open(self, path: str, options: ReadOptions | None = None) -> None:
        self.path, self._options, like, every_row = path, options, self._like, self._every_row

        def job() -> Steps[object]:
            as_table = (options or ReadOptions()).changed(layout="table")
            return reading(path, as_table, like, every_row, as_written=every_row)

        self._reader.run(job)
        self._show(None)

    def set_table(self, table: Table | Facts | None) -> None:
        self._reader.cancel()
        self.path = ""
        self._show(table)

    def _ask_for_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(
            self, self.folder_button.text(), str(Path(self.path).parent)
        ):
            self.open(path)

    def _ask(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        pictures = tr("Pictures ({patterns})", patterns=patterns)
        types = [pictures, FILE_TYPES] if getattr(self._like, "from_pictures", False) else [FILE_TYPES]
        path, _ = QFileDialog.getOpenFileName(
            self, self._prompt.rstrip("…"), str(Path(self.path).parent), ";;".join(types)
        )
        if path:
            self.open(path)

    def _ask_how(self, question: Ambiguous | None) -> None:
        dialog = ReadingDialog(self.window(), self.path, self._options, question)
        dialog.chosen.connect(lambda options: self.open(self.path, options))
        dialog.open()

    def _refused(self, error: Exception) -> None:
        self._show(None, explain(tr("Reading"), error))
        if isinstance(error, Ambiguous) and self.isVisible():
            self._ask_how(error)

    def _show(self, table: Table | Facts | None, problem: str = "") -> None:
        self.table = table
        text = tr("Reading…") if self.busy else self._prompt if table is None else table.name
        self.button.setText(
            as_caption(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 180))
        )
        show_text(self.problem, problem)
        self.remedy.setVisible(bool(problem) and Path(self.path).is_file())
        self.changed.emit()

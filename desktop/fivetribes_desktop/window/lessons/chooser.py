"""The list of lessons."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QPushButton, QWidget

from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import GAP, scrolling, show_text, stack
from fivetribes_desktop.window.welcome import Tile

if TYPE_CHECKING:
    from pathlib import Path

    from fivetribes.teaching.shelf import Shelf

_TILES_ACROSS = 2


class LessonChooser(QDialog):
    chosen = Signal(str)  # a lesson's path

    def __init__(self, parent: QWidget, shelf: "Shelf", finished: Collection[str], own: "Path") -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Lessons"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._own = own
        self.tiles: dict[str, Tile] = {}
        listing = QWidget()
        grid = QGridLayout(listing)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        for position, lesson in enumerate(shelf.lessons):
            title = f"✓ {lesson.heading}" if lesson.path.name in finished else lesson.heading
            tile = Tile(title, lesson.body, f"{lesson.body}\n{counted(len(lesson.steps), 'step')}")
            tile.setAutoDefault(True)
            tile.clicked.connect(partial(self._choose, str(lesson.path)))
            grid.addWidget(tile, *divmod(position, _TILES_ACROSS))
            self.tiles[lesson.path.stem] = tile
        grid.setRowStretch(grid.rowCount(), 1)
        self.problems = label(style="error", wrap=True)
        foot = stack(None, horizontal=True)
        buttons = {
            tr("Open a lesson file…"): self._ask_for_file,
            tr("Show the folder for your own"): self._show_folder,
            tr("Close"): self.reject,
        }
        for text, slot in buttons.items():
            foot.addWidget(button := QPushButton(text, autoDefault=False))
            button.clicked.connect(slot)
        foot.insertStretch(2)
        about = label(
            tr("Each takes a few minutes. Its runs are real, so change anything and try again."), "muted"
        )
        column = stack(self, label(tr("Pick a lesson"), "headline"), about, scrolling(listing), self.problems)
        column.addLayout(foot)
        column.setContentsMargins(2 * GAP, 2 * GAP, 2 * GAP, 2 * GAP)
        show_text(self.problems, "\n".join(shelf.problems[:3]))
        self.resize(min(820, parent.width() - 40), min(580, parent.height() - 40))
        unfinished = (each for each in shelf.lessons if each.path.name not in finished)
        if (following := next(unfinished, None)) is not None:
            self.tiles[following.path.stem].setFocus()

    def _choose(self, path: str, _checked: bool = False) -> None:
        self.accept()
        self.chosen.emit(path)

    def _ask_for_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, tr("Open a lesson"), "", tr("Lessons (*.toml)"))
        if path:
            self._choose(path)

    def _show_folder(self) -> None:
        try:
            self._own.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            said = tr("{folder} could not be written: {strerror}.", folder=self._own, strerror=error.strerror)
            return show_text(self.problems, said)
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._own))

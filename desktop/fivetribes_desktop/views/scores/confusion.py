"""Actual classes against predicted ones. A cell opens its rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent

from fivetribes.data.dataset import MOST_CLASSES
from fivetribes.evaluation.checking import Evaluation
from fivetribes.running.run import Run
from fivetribes.running.task_views import ROWS_VIEW
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.scores.base import ScoreView, count_text, counting_of
from fivetribes_desktop.views.scores.rows import UNKNOWN
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import Index, figures

LAYOUT = tr("Actual down, predicted across.")
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Matrix(ShadedTable):
    opened = Signal(object)  # the actual class and the predicted one

    def __init__(self) -> None:
        super().__init__()
        self.counts = np.empty((0, 0))
        self.setAccessibleName(tr("Confusion matrix"))
        self.setAccessibleDescription(tr("Actual classes down, predicted across. Enter opens a cell's rows."))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)

    def shade(self, row: int, column: int) -> QColor | None:
        """Blue where right and red where wrong, stronger for a larger share of the actual class."""
        colours, counts = theme.current(), self.counts[row]
        if not counts[column]:
            return None
        return tinted(
            colours.accent if row == column else colours.danger, (counts[column] / counts.sum()) ** 0.5
        )

    def show_counts(self, counts: np.ndarray, classes: Sequence[str]) -> None:
        """A last row beyond the classes is the unknown one."""
        current, self.counts = self.currentIndex(), counts
        columns = [
            figures(name, counted, count_text, tr("Predicted to be {name}", name=name))
            for name, counted in zip(classes, counts.T, strict=True)
        ]
        widest = count_text(counts.max()), "000.0" if (counts % 1).any() else ""
        self.show_cells(tr("Actual \\ predicted"), [*classes, UNKNOWN][: len(counts)], columns, widest)
        if current.isValid():
            self.mark((current.row(), current.column() - 1))

    def mark(self, cell: tuple[int, int] | None) -> None:
        if cell is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self.model().index(cell[0], cell[1] + 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS and self.currentIndex().isValid():
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _open(self, index: Index) -> None:
        self.opened.emit((index.row(), index.column() - 1))


class ConfusionView(ScoreView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.matrix = Matrix()
        self.matrix.opened.connect(self._open)
        self._marked: tuple[int, int] | None = None
        self.set_content(self.matrix)

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> np.ndarray:
        counts = evaluation.predictions.confusion()
        return counts if counts[-1].any() else counts[:-1]

    def present(self, run: Run, found: np.ndarray) -> None:
        self.matrix.show_counts(found, run.classes)
        self.remark(sentences(counting_of(run), LAYOUT), tr("Click a cell for its rows."))

    def draw(self, frame: Frame) -> None:
        if frame.run.data is not None and len(frame.run.classes) > MOST_CLASSES:
            return self.say(
                tr(
                    "There are too many symbols for a matrix: the limit is {most_classes:,}.",
                    most_classes=MOST_CLASSES,
                )
            )
        super().draw(frame)
        if self.picked.cell != self._marked and self.matrix.counts.size:
            self._marked = self.picked.cell
            self.matrix.mark(self._marked)

    def _open(self, cell: tuple[int, int]) -> None:
        self.pick(cell=cell)
        self.selection.view_wanted.emit(ROWS_VIEW)


class SmallConfusionView(ConfusionView):
    small = True

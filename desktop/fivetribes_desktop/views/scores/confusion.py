"""Actual classes against predicted ones. A cell opens its rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fivetribes.evaluation.checking import Evaluation
from fivetribes.running.run import Run
from fivetribes.running.tasks import ROWS_VIEW
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.scores.base import ScoreView, count_text, counting_of
from fivetribes_desktop.views.scores.rows import UNKNOWN
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures

_LARGEST_CELL = (220, 120)  # pixels, as is the next
_ROOM_KEPT_FOR_A_NAME = 64  # narrower columns would hide their names, so the matrix scrolls instead
_FAINTEST, _STRONGEST = 0.12, 0.55  # the opacity of a cell that has rows
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class _Cells(QStyledItemDelegate):
    """Blue where right and red where wrong, stronger for a larger share of the actual class."""

    def __init__(self, matrix: "Matrix") -> None:
        super().__init__(matrix)
        self._matrix = matrix

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, actual, predicted = theme.current(), index.row(), index.column() - 1
        counts, area = self._matrix.counts[actual], QRectF(option.rect).adjusted(1, 1, -1, -1)
        shade = QColor(colours.window)
        if counts[predicted]:
            shade = QColor(colours.accent if actual == predicted else colours.danger)
            shade.setAlphaF(_FAINTEST + (_STRONGEST - _FAINTEST) * (counts[predicted] / counts.sum()) ** 0.5)
        current = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(shade)
        painter.setPen(QPen(QColor(colours.text), 1.5) if current else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(area, 3, 3)
        painter.setPen(QColor(colours.text if counts[predicted] else colours.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, index.data())
        painter.restore()


class Matrix(ArrayTable):
    """Its first column, the actual classes, is shown as the side header so that it never scrolls away."""

    opened = Signal(object)  # the actual class and the predicted one

    def __init__(self) -> None:
        super().__init__()
        self.counts = np.empty((0, 0))
        self._names: Sequence[str] = ()
        self.setAccessibleName("Confusion matrix")
        self.setAccessibleDescription("Actual classes down, predicted across. Enter opens a cell's rows.")
        self.setItemDelegate(_Cells(self))
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalHeader().show()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(1)
            header.setSortIndicatorShown(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setStyleSheet("QHeaderView::section { border: none; padding: 1px 3px; }")
        self.clicked.connect(self._open)

    def show_counts(self, counts: np.ndarray, classes: Sequence[str]) -> None:
        """A last row beyond the classes is the unknown one."""
        current = self.currentIndex()
        self.counts, self._names = counts, [*classes, UNKNOWN][: len(counts)]
        columns = [TableColumn("Actual \\ predicted", self._names.__getitem__)]
        columns += [
            replace(figures(name, counted, count_text, f"Predicted to be {name}"), keys=None, centred=True)
            for name, counted in zip(classes, counts.T, strict=True)
        ]
        self.show_records(columns, np.arange(len(counts)))
        self.setColumnHidden(0, True)
        if current.isValid():
            self.mark((current.row(), current.column() - 1))

    def mark(self, cell: tuple[int, int] | None) -> None:
        if cell is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self.model().index(cell[0], cell[1] + 1))

    def fit_columns(self) -> None:
        if not self._names:
            return
        metrics, (rows, columns) = self.fontMetrics(), self.counts.shape
        name = metrics.horizontalAdvance(max(self._names, key=lambda name: len(name.encode()))) + 12
        side = min(name, self.width() // 4)
        digits = "000.0" if (self.counts % 1).any() else ""
        number = max(map(metrics.horizontalAdvance, (count_text(self.counts.max()), digits))) + 4
        width = max(min((self.width() - side - 12) // columns, _LARGEST_CELL[0]), number)
        height = min((self.height() - self.horizontalHeader().sizeHint().height()) // rows, _LARGEST_CELL[1])
        self.verticalHeader().setFixedWidth(side)
        self.verticalHeader().setDefaultSectionSize(max(height, metrics.height() + 2))
        self.horizontalHeader().setDefaultSectionSize(max(width, min(name, _ROOM_KEPT_FOR_A_NAME)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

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
        self.remark(f"{counting_of(run)} Actual down, predicted across.", "Click a cell for its rows.")

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if self.picked.cell != self._marked and self.matrix.counts.size:
            self._marked = self.picked.cell
            self.matrix.mark(self._marked)

    def _open(self, cell: tuple[int, int]) -> None:
        self.pick(cell=cell)
        self.selection.view_wanted.emit(ROWS_VIEW)


class SmallConfusionView(ConfusionView):
    small = True

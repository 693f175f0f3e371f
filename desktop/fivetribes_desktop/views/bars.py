"""Bars inside the cells of a table."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from fivetribes_desktop.views.table import ArrayTable, Index

Shares = Sequence[tuple[float, QColor]]  # of the full width, from the left

_THICKNESS = 10
_INSET = 8


class BarCells(QStyledItemDelegate):
    def __init__(self, table: ArrayTable, shares_of: Callable[[int], Shares]) -> None:
        super().__init__(table)
        self._table, self._shares_of = table, shares_of

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = QRectF(option.rect).adjusted(_INSET, 0, -_INSET, 0)
        left, top = cell.left(), cell.center().y() - _THICKNESS / 2
        for share, colour in self._shares_of(self._table.record_at(index.row())):
            width = max(share * cell.width(), 2) if share else 0  # what is there stays visible
            painter.fillRect(QRectF(left, top, width, _THICKNESS), colour)
            left += width

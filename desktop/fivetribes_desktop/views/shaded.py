"""A table of shaded cells that fills its card, with its rows' names down the side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fivetribes_desktop import theme
from fivetribes_desktop.text import widest
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn

_LARGEST_CELL = (220, 120)  # pixels
_FAINTEST, _STRONGEST = 0.12, 0.55  # the opacity of a cell that is shaded at all


def tinted(colour: str | QColor, strength: float) -> QColor:
    """From 0 to 1. Text can be read on the strongest."""
    shade = QColor(colour)
    shade.setAlphaF(_FAINTEST + (_STRONGEST - _FAINTEST) * strength)
    return shade


class _Cells(QStyledItemDelegate):
    def __init__(self, table: "ShadedTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, shade = theme.current(), self._table.shade(index.row(), index.column() - 1)
        area, current = (
            QRectF(option.rect).adjusted(1, 1, -1, -1),
            option.state & QStyle.StateFlag.State_Selected,
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(QColor(colours.window) if shade is None else shade)
        painter.setPen(QPen(QColor(colours.text), 1.5) if current else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(area, 3, 3)
        painter.setPen(QColor(colours.muted if shade is None else colours.text))
        text = painter.fontMetrics().elidedText(
            index.data(), Qt.TextElideMode.ElideMiddle, option.rect.width() - 3
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class ShadedTable(ArrayTable):
    """Its first column is shown as the side header, so that it never scrolls away."""

    room_for_a_name = 64  # pixels; narrower columns would hide their names, so the table scrolls instead
    side_share = 0.25  # the most of the width that the rows' names may take

    def __init__(self) -> None:
        super().__init__()
        self._names: Sequence[str] = ()
        self._titles: Sequence[str] = ()
        self._widest: Sequence[str] = ()
        self.setItemDelegate(_Cells(self))
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.verticalHeader().show()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.setHighlightSections(False)
            header.setMinimumSectionSize(1)
            header.setSortIndicatorShown(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setStyleSheet("QHeaderView::section { border: none; padding: 1px 3px; }")

    def shade(self, row: int, column: int) -> QColor | None:
        """Columns are counted from the first after the names."""
        raise NotImplementedError

    def show_cells(
        self, corner: str, names: Sequence[str], columns: Sequence[TableColumn], widest: Sequence[str]
    ) -> None:
        """`widest` are texts that a cell must have room for."""
        self._names, self._titles, self._widest = names, [column.title for column in columns], widest
        centred = [replace(column, keys=None, centred=True) for column in columns]
        self.show_records([TableColumn(corner, names.__getitem__), *centred], np.arange(len(names)))
        self.setColumnHidden(0, True)

    def fit_columns(self) -> None:
        if not self._names:
            return
        metrics, rows, columns = self.fontMetrics(), len(self._names), len(self._titles)
        name, title = (metrics.horizontalAdvance(widest(texts)) + 12 for texts in (self._names, self._titles))
        side = min(name, int(self.width() * self.side_share))
        needed = min(max(map(metrics.horizontalAdvance, self._widest)) + 4, _LARGEST_CELL[0])
        width = max(min((self.width() - side - 12) // columns, _LARGEST_CELL[0]), needed)
        width = max(width, min(title, self.room_for_a_name))
        bar = self.horizontalScrollBar().sizeHint().height() * (side + columns * width > self.width())
        room = self.height() - self.horizontalHeader().sizeHint().height() - bar
        height = min(room // rows, _LARGEST_CELL[1])
        self.verticalHeader().setFixedWidth(side)
        self.verticalHeader().setDefaultSectionSize(max(height, metrics.height() + 2))
        self.horizontalHeader().setDefaultSectionSize(width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

"""A table as a picture: its first rows, with every cell written out in full."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import MOST_ROWS, first_of, footnoted
from fivetribes_desktop.text import shortened
from fivetribes_desktop.theme import LIGHT

MOST_COLUMNS = 40
_LONGEST_CELL = 1000  # characters
_WIDEST_TEXT = 460  # pixels, as are the next
_ACROSS, _DOWN = 8, 4
_SIDE = -1  # in place of a column's number, the rows' headers
_HORIZONTAL = Qt.Orientation.Horizontal


def paint_table(view: QTableView, painter: QPainter) -> QSize:
    model, measure = view.model(), painter.fontMetrics()
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    rows, shown = range(min(model.rowCount(), MOST_ROWS)), columns[:MOST_COLUMNS]
    shown = [_SIDE] * view.verticalHeader().isVisibleTo(view) + shown
    texts = [[_text(view, row, column) for column in shown] for row in (None, *rows)]
    widths = []
    for column, down in zip(shown, zip(*texts, strict=True), strict=True):
        needed = min(max(map(measure.horizontalAdvance, down)), _WIDEST_TEXT) + 2 * _ACROSS + 2
        widths.append(max(needed, view.columnWidth(column)))
    sides = [_alignment(view, column) for column in shown]
    width, top = sum(widths), 0
    for row, cells in zip((None, *rows), texts, strict=True):
        height = max(
            0 if row is None else view.verticalHeader().defaultSectionSize(), _height(painter, cells)
        )
        if row is not None and row % 2 and view.alternatingRowColors():
            painter.fillRect(QRect(0, top, width, height), QColor(LIGHT.window))
        left = 0
        for column, text, cell_width, side in zip(shown, cells, widths, sides, strict=True):
            area, left = QRect(left, top, cell_width, height), left + cell_width
            if row is None or column == _SIDE:
                _write(painter, area, text, LIGHT.muted, side)
            elif not _paint_by_delegate(view, painter, area, row, column):
                _write(painter, area, text, LIGHT.text, side)
        top += height
        if row is None:
            painter.fillRect(QRect(0, top - 1, width, 1), QColor(LIGHT.line))
    notes = (
        first_of(model.rowCount(), "row"),
        first_of(len(columns), "column", MOST_COLUMNS),
    )
    return footnoted(painter, QSize(width, top), sentences(*notes))


def _text(view: QTableView, row: int | None, column: int) -> str:
    """Row None is the header."""
    model, role = view.model(), Qt.ItemDataRole.DisplayRole
    if column == _SIDE and row is None:
        value = model.headerData(0, _HORIZONTAL, role) if view.isColumnHidden(0) else ""
    elif row is None:
        value = model.headerData(column, _HORIZONTAL, role)
    elif column == _SIDE:
        value = model.headerData(row, Qt.Orientation.Vertical, role)
    else:
        value = model.index(row, column).data()
    return shortened("" if value is None else str(value), _LONGEST_CELL)


def _alignment(view: QTableView, column: int) -> int:
    side = column != _SIDE and view.model().headerData(column, _HORIZONTAL, Qt.ItemDataRole.TextAlignmentRole)
    return int(side or Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


def _height(painter: QPainter, cells: list[str]) -> int:
    room, measure = QRect(0, 0, _WIDEST_TEXT, 0), painter.fontMetrics()
    heights = (
        measure.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() for text in cells if text[20:]
    )
    return max(heights, default=measure.height()) + 2 * _DOWN


def _write(painter: QPainter, area: QRect, text: str, colour: str, flags: int) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(area.adjusted(_ACROSS, 0, -_ACROSS, 0), flags, text)


def _paint_by_delegate(view: QTableView, painter: QPainter, area: QRect, row: int, column: int) -> bool:
    """Cells with bars or shades paint themselves."""
    index = view.model().index(row, column)
    delegate = view.itemDelegateForIndex(index)
    if type(delegate).paint is QStyledItemDelegate.paint:
        return False
    option = QStyleOptionViewItem()
    option.initFrom(view)
    option.rect, option.font, option.state = area, view.font(), QStyle.StateFlag.State_Enabled
    painter.save()
    delegate.paint(painter, option, index)
    painter.restore()
    return True

"""A correlation matrix as coloured cells, named down the side and along the bottom."""

import math
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from fivetribes.data.exploring import Correlations
from fivetribes.data.exploring.correlation import METHODS
from fivetribes.storage.sheets import Sheet, lazy_column, number_column
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import blend
from fivetribes_desktop.explore.tips import show_tip, signed
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.diagram.lettering import RIGHT, SMALLEST_TEXT, Lettering

Cell = tuple[int, int]  # row, column
_SHADES = 101
_WIDEST_NAME = 170  # pixels, as are the rest
_LONGEST_SLANTED = 150
_LARGEST_CELL = (130, 80)
_SMALLEST_WITH_NUMBER = (34, 14)
_SLANT = 40  # degrees


def negative_to_positive() -> tuple[str, ...]:
    """Orange through the window's own colour to blue, which colour-blind eyes tell apart."""
    if theme.current().name == "dark":
        return "#f59a4a", "#8f562b", "#2a2f3a", "#315f9e", "#74aefc"
    return "#b8500a", "#f0ab70", "#f3f4f7", "#84b1e0", "#17569e"


@cache
def _shades(stops: tuple[str, ...]) -> list[QColor]:
    return [blend(stops, level) for level in np.linspace(0, 1, _SHADES)]


class HeatMap(QWidget):
    opened = Signal(object)  # the names of a cell's column and row

    def __init__(self) -> None:
        super().__init__()
        self.found: Correlations | None = None
        self._hovered: Cell | None = None
        self._names: list[str] = []
        self._grid = QRectF()
        self._slanted = False
        self.setMouseTracking(True)
        self.setMinimumSize(240, 200)

    def show_correlations(self, found: Correlations) -> None:
        self.found, self._hovered = found, None
        self._names = [shortened(name, 80) for name in found.labels]
        self._arrange()
        self.update()

    def exported_table(self) -> SheetJob:
        assert self.found is not None
        names, matrix = self.found.labels, self.found.matrix
        columns = [lazy_column(tr("Column"), names.__getitem__), *map(number_column, names, matrix.T)]
        return partial(Sheet, columns, len(names))

    def area_of(self, row: int, column: int) -> QRectF:
        width, height = self._grid.width() / len(self._names), self._grid.height() / len(self._names)
        return QRectF(self._grid.left() + column * width, self._grid.top() + row * height, width, height)

    def _lettering(self) -> Lettering:
        return Lettering(self.font(), 12 if len(self._names) <= 20 else SMALLEST_TEXT)

    def _arrange(self) -> None:
        count, longest = len(self._names), max(map(self._lettering().width, self._names))
        left = min(longest, _WIDEST_NAME, self.width() / 3) + 10
        width = min(self.width() - left - 2, count * _LARGEST_CELL[0])
        self._slanted = longest + 6 > width / count
        below = min(longest, _LONGEST_SLANTED) * math.sin(math.radians(_SLANT)) if self._slanted else 6
        height = min(self.height() - below - 18, count * _LARGEST_CELL[1])
        spare_width, spare_height = self.width() - left - width, self.height() - below - 16 - height
        self._grid = QRectF(left + spare_width / 2, spare_height / 2, width, height)

    def resizeEvent(self, event: QEvent) -> None:
        if self.found is not None:
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.found is None:
            return
        with QPainter(self) as painter:
            self._paint_cells(painter, self.found.matrix, event.region())
            self._paint_names(painter)
            if self._hovered is not None:
                painter.setPen(QPen(QColor(theme.current().text), 2))
                painter.drawRect(self.area_of(*self._hovered).toRect())

    def _paint_cells(self, painter: QPainter, matrix: np.ndarray, wanted: QRegion) -> None:
        lettering, cell = Lettering(self.font(), 11), self.area_of(0, 0)
        shades = _shades(negative_to_positive())
        numbered = cell.width() >= _SMALLEST_WITH_NUMBER[0] and cell.height() >= _SMALLEST_WITH_NUMBER[1]
        for row, values in enumerate(matrix.tolist()):
            for column, value in enumerate(values):
                area = self.area_of(row, column).adjusted(0, 0, -1, -1)
                if not wanted.intersects(area.toAlignedRect()):
                    continue
                if math.isnan(value):
                    lettering.write(painter, area, "–", theme.current().muted)
                    continue
                shade = shades[round((value + 1) / 2 * (_SHADES - 1))]
                painter.fillRect(area, shade)
                if numbered:
                    brightness = 0.299 * shade.red() + 0.587 * shade.green() + 0.114 * shade.blue()
                    ink = theme.LIGHT.text if brightness > 135 else theme.LIGHT.card
                    lettering.write(painter, area, signed(value).removeprefix("+"), ink)

    def _paint_names(self, painter: QPainter) -> None:
        lettering, colours, grid = self._lettering(), theme.current(), self._grid
        cell, (row, column) = self.area_of(0, 0), self._hovered or (None, None)
        # In a very small window some names give way, and the tip names every cell.
        for i in range(0, len(self._names), math.ceil(SMALLEST_TEXT / cell.height())):
            area = QRectF(0, self.area_of(i, 0).top(), grid.left() - 7, cell.height())
            lettering.write(painter, area, self._names[i], colours.text if i == row else colours.muted, RIGHT)
        pitch = cell.width() * math.sin(math.radians(_SLANT))
        for i in range(0, len(self._names), math.ceil(SMALLEST_TEXT / pitch) if self._slanted else 1):
            colour, middle = colours.text if i == column else colours.muted, self.area_of(0, i).center().x()
            if not self._slanted:
                area = QRectF(middle - cell.width() / 2, grid.bottom() + 3, cell.width(), 16)
                lettering.write(painter, area, self._names[i], colour)
                continue
            length = min(_LONGEST_SLANTED, (middle - 4) / math.cos(math.radians(_SLANT)))
            painter.save()
            painter.translate(middle + 2, grid.bottom() + 7)
            painter.rotate(-_SLANT)
            lettering.write(painter, QRectF(-length, -8, length, 16), self._names[i], colour, RIGHT)
            painter.restore()

    def _cell_at(self, position: QPointF) -> Cell | None:
        if self.found is None:
            return None
        cell, offset = self.area_of(0, 0), position - self._grid.topLeft()
        row, column = int(offset.y() // cell.height()), int(offset.x() // cell.width())
        return (row, column) if min(row, column) >= 0 and max(row, column) < len(self._names) else None

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            # Only the two cells and the names change, and numbering every cell again is slow.
            changed = QRegion(self.rect()) - QRegion(self._grid.toRect())
            for each in filter(None, (self._hovered, cell)):
                changed += self.area_of(*each).toAlignedRect().adjusted(-2, -2, 2, 2)
            self._hovered = cell
            self.setCursor(Qt.CursorShape.PointingHandCursor if cell else Qt.CursorShape.ArrowCursor)
            self.update(changed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(cell := self._cell_at(event.position()))
        show_tip(self, event, _lines_about(self.found, cell) if self.found and cell else ())

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        if self.found and cell and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit([self.found.columns[cell[1]], self.found.columns[cell[0]]])


def _lines_about(found: Correlations, cell: Cell) -> list[str]:
    value, rows = found.matrix[cell], counted(found.shared[cell], "row")
    verdict = tr(
        "{method} {value} over {rows}", method=METHODS[found.method], value=signed(value, 3), rows=rows
    )
    if np.isnan(value):
        verdict = tr("No correlation can be worked out from the {rows} with both values.", rows=rows)
    return [found.labels[cell[0]], found.labels[cell[1]], verdict]

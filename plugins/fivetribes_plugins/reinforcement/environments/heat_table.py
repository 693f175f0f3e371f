"""A heat map of values, with a mark for the action in each cell and names along two sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from fivetribes_desktop import theme
from fivetribes_plugins.reinforcement.environments.heat import AGENT, Heat, ink_on, round_pen

_CENTRE = Qt.AlignmentFlag.AlignCenter
_TALLEST_CELL = 60


@dataclass(frozen=True)
class Side:
    title: str
    names: Sequence[str]


@dataclass(frozen=True, eq=False)
class HeatTable:
    values: np.ndarray  # rows by columns, with NaN where nothing is known
    marks: np.ndarray | None
    heat: Heat
    rows: Side
    columns: Side
    ringed: tuple[int, int] | None = None

    def paint(self, painter: QPainter, area: QRectF) -> None:
        metrics, (rows, columns) = painter.fontMetrics(), self.values.shape
        line, margin = metrics.height(), max(map(metrics.horizontalAdvance, self.rows.names)) + 12
        cells = area.adjusted(line + margin, 0, 0, -2 * line)
        width, height = cells.width() / columns, min(cells.height() / rows, _TALLEST_CELL)
        cells.setHeight(rows * height)
        cells.moveTop(area.center().y() - line - cells.height() / 2)

        def cell(row: int, column: int) -> QRectF:
            return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

        for at, colour in zip(np.ndindex(rows, columns), self.heat.colours(self.values), strict=True):
            painter.fillRect(cell(*at).adjusted(0.5, 0.5, -0.5, -0.5), colour)
            if self.marks is not None and min(width, height) >= 0.7 * line and np.isfinite(self.values[at]):
                painter.setPen(ink_on(colour))
                painter.drawText(cell(*at), _CENTRE | Qt.TextFlag.TextDontClip, str(self.marks[at]))
        if self.ringed is not None:
            painter.setPen(round_pen(AGENT, 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(cell(*self.ringed).adjusted(1, 1, -1, -1))

        painter.setPen(QColor(theme.current().muted))
        for row in range(0, rows, 1 + int(0.8 * line / max(height, 1))):
            beside = QRectF(cells.left() - margin, cell(row, 0).center().y() - line / 2, margin - 4, line)
            painter.drawText(beside, Qt.AlignmentFlag.AlignRight, self.rows.names[row])
        widest = max(map(metrics.horizontalAdvance, self.columns.names)) + 4
        for column in range(0, columns, 1 + int(widest / max(width, 1))):
            below = QRectF(cell(0, column).center().x() - widest / 2, cells.bottom(), widest, line)
            painter.drawText(below, _CENTRE, self.columns.names[column])
        painter.drawText(
            QRectF(cells.left(), cells.bottom() + line, cells.width(), line), _CENTRE, self.columns.title
        )
        painter.save()
        painter.translate(area.left(), cells.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(-area.height() / 2, 0, area.height(), line), _CENTRE, self.rows.title)
        painter.restore()

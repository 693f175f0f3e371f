"""A pyqtgraph plot in the window's style."""

from collections.abc import Container, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QPen

from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.pens import wide_pen

_MOST_POINTS_FOR_BOLD_LINES = 300  # wide antialiased lines are a hundred times slower to draw
_LETTERING = 0.9  # of the window's size
_OVERHANG, _TITLE_GAP = 8, 7  # pixels


class Axis(pg.AxisItem):
    """Ticks as plain numbers, percentages or whole numbers only."""

    percent = False
    whole = False

    def __init__(self, side: str) -> None:
        super().__init__(side)
        small = QFont()
        small.setPointSizeF(_LETTERING * small.pointSizeF())
        self.setTickFont(small)
        self.label.setFont(small)
        self._line = QFontMetrics(small).height()

    def set_title(self, text: str) -> None:
        if text and self.labelText != as_html(text):
            self.setLabel(as_html(text), color=theme.current().muted)
            self.resizeEvent()  # centres the new text

    def showLabel(self, show: bool = True) -> None:
        super().showLabel(show)
        if self.orientation == "bottom":  # close under the ticks, since a small card has little height
            font = self.label.font()
            titled = QFontMetrics(font).height() + QFontInfo(font).pixelSize() + _TITLE_GAP
            self.setHeight(titled if show else None)

    def boundingRect(self) -> QRectF:
        """With grid lines, pyqtgraph drops a number that overhangs either end, as tall fonts' do."""
        return super().boundingRect().adjusted(0, -_OVERHANG, _OVERHANG, _OVERHANG)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        """pyqtgraph draws up to six numbers however short the axis, one on top of another."""
        levels = super().tickSpacing(low, high, size)
        if self.orientation == "left" and levels and levels[0][0] * size < self._line * abs(high - low):
            return super().tickSpacing(0, 2 * abs(high - low), size)
        return levels

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        levels = super().tickValues(low, high, size)
        if self.whole and not self.logMode:
            return [(spacing, [value for value in values if value % 1 == 0]) for spacing, values in levels]
        return levels

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            values = [10**value for value in values]
        else:
            values = [round(value, 12) + 0.0 for value in values]
        if self.percent:
            return [f"{100 * value:.6g}%" for value in values]
        return [f"{value:,.10g}" if 1000 <= abs(value) < 1e9 else short_number(value, 7) for value in values]


class Plot(pg.PlotWidget):
    def __init__(self, x_label: str = "", y_label: str = "", legend: bool = True) -> None:
        colours = theme.current()
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        super().__init__(background=colours.card, axisItems=axes, enableMenu=False)
        for axis in axes.values():
            axis.setPen(colours.line)
            axis.setTextPen(colours.muted)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=1, tickLength=3)
        self.plotItem.showGrid(y=True, alpha=0.3)
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.layout.setContentsMargins(0, _OVERHANG, 12, 2)
        self.setMinimumSize(120, 90)
        self._has_legend = legend
        self.lines: dict[str, pg.PlotDataItem] = {}
        self.label_axes(x_label, y_label)

    def label_axes(self, x_label: str, y_label: str) -> None:
        self.x_axis.set_title(x_label)
        self.y_axis.set_title(y_label)

    def add_to_legend(self, item: pg.GraphicsObject, name: str) -> None:
        backing = QColor(theme.current().card)
        backing.setAlpha(215)
        legend = self.plotItem.addLegend(
            offset=(-4, 2), labelTextColor=theme.current().muted, brush=backing, verticalSpacing=-6
        )
        legend.addItem(item, as_html(name))

    def set_line(self, name: str, x: np.ndarray, y: np.ndarray, colour: QColor, dashed: bool = False) -> None:
        """Draw or update the line with this name, which is also its legend entry."""
        if name not in self.lines:
            self.lines[name] = self.plotItem.plot()
            if self._has_legend:
                self.add_to_legend(self.lines[name], name)
        bold = len(x) <= _MOST_POINTS_FOR_BOLD_LINES
        pen: QPen = wide_pen(colour, 2) if bold else pg.mkPen(colour, width=theme.screen_density())
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        dot = {"symbol": "o" if len(x) == 1 else None, "symbolBrush": colour, "symbolPen": None}
        self.lines[name].setData(x, y, pen=pen, antialias=bold, connect="finite", symbolSize=6, **dot)

    def keep_lines(self, names: Container[str]) -> None:
        """Empty the others, which an earlier step does not have yet."""
        for name, line in self.lines.items():
            if name not in names:
                line.setData([], [])

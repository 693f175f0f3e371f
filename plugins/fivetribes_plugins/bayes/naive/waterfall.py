"""Bars that each start where the one before ended, along an axis of odds."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QMouseEvent
from scipy.special import expit

from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import Room, Tick, TickedPlot, category_ticks
from fivetribes_desktop.views.pens import guide_pen

_THICKNESS = 0.62
_TICK_WIDTH = 95  # pixels
_SUREST = 9.2  # log odds, beyond which a percentage would be all nines
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def chance_text(odds: float) -> str:
    return percent(expit(odds)) if abs(odds) < _SUREST else "> 99.99%" if odds > 0 else "< 0.01%"


class Waterfall(TickedPlot):
    """The first and last bars start from even odds."""

    line_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        colours = theme.current()
        self.names: Sequence[str] = ()
        self.chances: Sequence[str] = ()
        self.bars = pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=_THICKNESS, pen=pg.mkPen(None))
        self._links = pg.PlotCurveItem(pen=pg.mkPen(colours.muted), connect="pairs")
        even = pg.InfiniteLine(0, pen=guide_pen(colours.line))
        for item in (even, self._links, self.bars):
            self.addItem(item)
        self.plotItem.showGrid(x=False, y=False)
        self.plotItem.showAxis("right")
        self.box.invertY()
        self._right = self.plotItem.getAxis("right")
        for axis in (self.y_axis, self._right):
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(colours.text)
            axis.setStyle(tickLength=0)
        self._right.setWidth(self.fontMetrics().horizontalAdvance("> 99.99%") + 12)

    def show_steps(self, names: list[str], odds: np.ndarray, colours: list[QColor], title: str) -> None:
        """`odds` are logarithms: where each bar ends."""
        self.names, self.chances, lines = names, list(map(chance_text, odds)), np.arange(len(odds))
        starts = np.concatenate([[0], odds[:-2], [0]])
        low, high = min(odds.min(), -1), max(odds.max(), 1)
        ends = np.where(abs(odds - starts) < (high - low) / 400, starts + (high - low) / 400, odds)
        self.bars.setOpts(x0=np.minimum(starts, ends), x1=np.maximum(starts, ends), y=lines, brushes=colours)
        self._links.setData(odds[:-1].repeat(2), (lines[:-1, None] + np.array([0.3, 0.7])).ravel())
        self.box.setRange(xRange=(low, high), padding=0.04)
        self.box.setRange(yRange=(-0.6, len(odds) - 0.4), padding=0)
        self.set_axes(title, "", _odds_ticks, partial(category_ticks, names))
        self._right.setTicks([list(enumerate(self.chances))])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.line_clicked.emit(round(self.value_at(event.position()).y()))


def _odds_ticks(room: Room) -> list[Tick]:
    """At powers of ten."""
    decade = math.log(10)
    needed = max(1, _TICK_WIDTH / (room.per_unit * decade))
    size = 10 ** math.floor(math.log10(needed))
    step = next(size * times for times in (1, 2, 5, 10) if size * times >= needed)
    powers = range(math.ceil(room.low / decade / step) * step, math.floor(room.high / decade) + 1, step)
    return [(power * decade, _odds_text(power)) for power in powers]


def _odds_text(power: int) -> str:
    size = f"{10 ** abs(power):,}" if abs(power) < 5 else "10" + str(abs(power)).translate(_RAISED)
    return (
        tr("even")
        if not power
        else tr("{size} to 1", size=size)
        if power > 0
        else tr("1 to {size}", size=size)
    )

"""A plot whose axes can also name dates and categories, with as many ticks as there is room for."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent

from fivetribes.data.exploring.steps import date_steps
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.plot import Plot

Tick = tuple[float, str]
_LONGEST_TITLE = 60  # characters
_WIDEST_NAME = 170  # pixels, as are the rest
_NARROWEST_NAME = 56
_GAP = 12
_DATE_WIDTH = 130
_DATE_HEIGHT = 45


class Room:
    """The stretch of an axis that is on show, and the space that labels have along it."""

    def __init__(self, low: float, high: float, pixels: float, upright: bool, metrics: QFontMetrics) -> None:
        self.low, self.high, self.pixels, self.upright = low, high, max(pixels, 1), upright
        self.per_unit = self.pixels / (high - low)
        self._metrics = metrics

    def needed(self, text: str) -> float:
        return self._metrics.height() - 2 if self.upright else self._metrics.horizontalAdvance(text) + _GAP

    def fitted(self, text: str, units: float) -> str:
        width = _WIDEST_NAME if self.upright else min(units * self.per_unit - _GAP / 2, _WIDEST_NAME)
        return self._metrics.elidedText(shortened(text, 200), Qt.TextElideMode.ElideRight, round(width))


Ticker = Callable[[Room], list[Tick]]


def date_ticks(room: Room) -> list[Tick]:
    most = max(2, int(room.pixels / (_DATE_HEIGHT if room.upright else _DATE_WIDTH)))
    days, names = date_steps(room.low, room.high, most)
    if np.count_nonzero((days >= room.low) & (days <= room.high)) < 2:  # one date gives no scale
        closer, more = date_steps(room.low, room.high, 2 * most)
        if len(closer) > 1 and max(map(room.needed, more)) <= np.diff(closer).min() * room.per_unit:
            days, names = closer, more
    return list(zip(days.tolist(), names, strict=True))


def category_ticks(names: Sequence[str], room: Room) -> list[Tick]:
    """Names at 0, 1, 2…, cut short before any is skipped."""
    first, last = max(0, math.ceil(room.low)), min(len(names) - 1, math.floor(room.high))
    needed = max((room.needed(name) for name in names[first : first + 50]), default=1)
    stride = math.ceil(min(needed, _NARROWEST_NAME) / room.per_unit)
    if stride > 1:  # some go unnamed anyway, so the rest may as well be readable
        stride = math.ceil((min(needed, _WIDEST_NAME) + _GAP) / room.per_unit)
    return [(place, room.fitted(names[place], stride)) for place in range(first, last + 1, stride)]


def every_name(names: Sequence[str], room: Room) -> list[Tick]:
    return [(place, room.fitted(name, 1)) for place, name in enumerate(names)]


def spaced_ticks(even: Sequence[Tick], apart: Sequence[Tick], room: Room) -> list[Tick]:
    """All of `apart`, and of `even`, which are a unit apart, as many as fit in full."""
    needed = max((room.needed(name) for _, name in even), default=1)
    stride = math.ceil(needed / room.per_unit)

    def is_clear(place: float) -> bool:
        return all(abs(place - at) * room.per_unit >= (needed + room.needed(name)) / 2 for at, name in apart)

    return [*(tick for tick in even[::stride] if is_clear(tick[0])), *apart]


class TickedPlot(Plot):
    picked = Signal(object, bool)  # row positions, and whether they add to the selection

    def __init__(self, legend: bool = True) -> None:
        super().__init__(legend=legend)
        self.box = self.plotItem.vb
        self.ticks: list[list[Tick] | None] = [None, None]
        self._tickers: tuple[Ticker | None, Ticker | None] = (None, None)
        for axis in (self.x_axis, self.y_axis):
            axis.setZValue(self.box.zValue() - 1)  # grid lines go behind the data
        self.y_axis.label.document().setDocumentMargin(10)  # keeps the title clear of long names
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._place_ticks)
        self.box.sigResized.connect(self._place_ticks)

    def set_axes(self, x_title: str, y_title: str, x_ticker: Ticker | None, y_ticker: Ticker | None) -> None:
        """An axis with no ticker shows plain numbers."""
        self.label_axes(shortened(x_title, _LONGEST_TITLE), shortened(y_title, _LONGEST_TITLE))
        self._tickers = (x_ticker, y_ticker)
        self._place_ticks()

    def value_at(self, position: QPointF) -> QPointF:
        return self.box.mapSceneToView(self.mapToScene(position.toPoint()))

    def position_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))

    def is_inside(self, position: QPointF) -> bool:
        return self.box.sceneBoundingRect().contains(self.mapToScene(position.toPoint()))

    def pick(self, rows: np.ndarray, event: QMouseEvent) -> None:
        adding = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        self.picked.emit(rows, bool(event.modifiers() & adding))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.picked.emit(np.empty(0, np.int64), False)
        else:
            event.ignore()

    def _place_ticks(self) -> None:
        lengths = (self.box.width(), self.box.height())
        for side, axis in enumerate((self.x_axis, self.y_axis)):
            low, high = self.box.viewRange()[side]
            ticker = self._tickers[side]
            ticks = None
            if ticker is not None:
                room = Room(low, high, lengths[side], side == 1, self.fontMetrics())
                ticks = [tick for tick in ticker(room) if low <= tick[0] <= high]
            if ticks != self.ticks[side]:
                self.ticks[side] = ticks
                axis.setTicks(None if ticks is None else [ticks])

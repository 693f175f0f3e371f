"""A distribution as bars split by class, to hover over and select. Categories lie along, to be readable."""

from functools import partial
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from fivetribes.data.exploring.distribution import Distribution
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop.explore.colours import colour_of, faded
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_desktop.views.axes import Room, Tick, TickedPlot, spaced_ticks

Measure = Literal["rows", "of_bar", "of_class"]
MEASURES: dict[Measure, str] = {
    "rows": tr("Rows"),
    "of_bar": tr("Share of each bar"),
    "of_class": tr("Share of each class"),
}

_FEWEST_SLOTS = 6  # two categories should not fill the card
_UNSELECTED_OPACITY = 0.25
_GROUPS_IN_TIP = 12


class BarPlot(TickedPlot):
    def __init__(self) -> None:
        super().__init__()
        self.found: Distribution | None = None
        self.counts = np.zeros((0, 0), np.int64)  # (groups, bars)
        self.lengths = np.zeros((0, 0))  # the same, as drawn
        self._items: list[pg.BarGraphItem] = []
        self._pressed_at: QPointF | None = None

    @property
    def lying(self) -> bool:
        return self.found is not None and self.found.column.is_coded

    def show_bars(self, found: Distribution, measure: Measure, selected: np.ndarray | None) -> None:
        if found is not self.found:
            self.found, self.counts = found, found.counts()
        groups = found.grouping.groups
        wholes = {
            "rows": np.ones((1, 1)),
            "of_bar": self.counts.sum(axis=0, keepdims=True),
            "of_class": np.bincount(found.grouping.of_row, minlength=len(groups))[:, None],
        }[measure].clip(min=1)
        self.lengths = self.counts / wholes
        chosen = self.lengths if selected is None else found.counts(selected) / wholes
        # Shares of different classes do not add up to anything, so they stand side by side.
        beside = measure == "of_class"
        starts = np.zeros_like(self.lengths) if beside else self.lengths.cumsum(axis=0) - self.lengths
        span = 0.76 if self.lying else 0.84 if beside else 0.94
        thickness = span / len(groups) if beside else span
        while self._items:
            self.plotItem.removeItem(self._items.pop())
        for i, group in enumerate(groups):
            sides = np.array(found.bars.places) - span / 2 + i * thickness * beside
            colour = colour_of(group)
            rest = (starts[i] + chosen[i], self.lengths[i] - chosen[i], faded(colour, _UNSELECTED_OPACITY))
            for start, length, brush in ((starts[i], chosen[i], colour), rest):
                self._add_bars(sides, thickness, start, length, pg.mkBrush(brush))
        self._frame(found, measure, float((starts + self.lengths).max()))

    def _add_bars(
        self, sides: np.ndarray, thickness: float, starts: np.ndarray, lengths: np.ndarray, brush: object
    ) -> None:
        if (some := lengths > 0).any():
            names = ("y0", "height", "x0", "width") if self.lying else ("x0", "width", "y0", "height")
            shape = dict(zip(names, (sides[some], thickness, starts[some], lengths[some]), strict=True))
            self._items.append(pg.BarGraphItem(**shape, brush=brush, pen=pg.mkPen(None)))
            self.plotItem.addItem(self._items[-1])

    def _frame(self, found: Distribution, measure: Measure, longest: float) -> None:
        bars, lying = found.bars, self.lying
        low, high = min(bars.places), max(bars.places)
        margin = max(0.7 + len(bars.places) / 30 * (not lying), (_FEWEST_SLOTS - (high - low)) / 2)
        along, length = (low - margin, high + margin), (0, 1.04 * longest)
        self.box.invertY(lying)
        self.box.setRange(xRange=length if lying else along, yRange=along if lying else length, padding=0)
        self.plotItem.showGrid(x=lying, y=not lying)
        amounts = self.x_axis if lying else self.y_axis
        amounts.whole, amounts.percent = measure == "rows", measure != "rows"
        amounts.setTicks(None)  # redraws them
        name, title = found.column.name, MEASURES[measure].lower()
        if len(found.grouping.groups) == 1 and measure == "of_class":
            title = tr("share of all rows")
        if lying:
            self.set_axes(title, name, None, partial(_names_of_bars, bars.ticks + bars.apart))
        else:
            self.set_axes(name, title, partial(spaced_ticks, bars.ticks, bars.apart), None)

    def _bars_between(self, start: QPointF, end: QPointF) -> np.ndarray:
        if self.found is None or not (self.is_inside(start) or self.is_inside(end)):
            return np.empty(0, np.int64)
        low, high = sorted(at.y() if self.lying else at.x() for at in map(self.value_at, (start, end)))
        places = np.array(self.found.bars.places)
        return np.flatnonzero((places + 0.5 > low) & (places - 0.5 <= high))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed_at = self._pressed_at, None
        if start is None or self.found is None:
            return
        bars, end = self._bars_between(start, event.position()), self.value_at(event.position())
        if len(bars) == 1 and not self._reaches(int(bars[0]), end.x() if self.lying else end.y()):
            bars = bars[:0]
        self.pick(np.flatnonzero(np.isin(self.found.bars.of_row, bars, kind="table")), event)

    def _reaches(self, bar: int, amount: float) -> bool:
        """A click well past a bar's end clears the selection; one near it hits even a very short bar."""
        slack = 0.08 * self.box.viewRange()[0 if self.lying else 1][1]
        return amount <= self.lengths[:, bar].sum() + slack

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        bars = self._bars_between(event.position(), event.position())
        show_tip(self, event, self._lines_about(int(bars[0])) if len(bars) else ())

    def _lines_about(self, bar: int) -> list[str]:
        assert self.found is not None
        counts, groups = self.counts[:, bar], self.found.grouping.groups
        total = int(counts.sum())
        lines = [
            self.found.bars.names[bar],
            tr(
                "{rows}, {share} of all",
                rows=counted(total, "row"),
                share=percent(total / len(self.found.bars.of_row)),
            ),
        ]
        largest = [
            i for i in np.argsort(-counts, kind="stable")[:_GROUPS_IN_TIP] if counts[i] and len(groups) > 1
        ]
        return lines + [
            tr(
                "{name}: {count:,} ({share})",
                name=groups[i].name,
                count=counts[i],
                share=percent(counts[i] / total),
            )
            for i in largest
        ]


def _names_of_bars(ticks: list[Tick], room: Room) -> list[Tick]:
    return [(place, room.fitted(name, 1)) for place, name in spaced_ticks(ticks, (), room)]

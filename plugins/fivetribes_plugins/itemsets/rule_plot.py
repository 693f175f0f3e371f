"""Each rule as a point at its support and confidence, coloured by its lift. A click selects it."""

import math
from functools import cache, partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QHelpEvent, QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QToolTip, QWidget

from fivetribes.algorithms.itemsets.results import Rules
from fivetribes.algorithms.itemsets.wording import share
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.itemsets.rules import ratio
from fivetribes_plugins.itemsets.shortlist import Answer, Request, Shortlist, why_no_rules

MOST_POINTS = 4000
_GRID = (100, 40)  # past that, each cell of this grid shows only its rule with the highest lift
_REACH = 10  # how near a click must come to a point, in pixels
_SHADES = 24
# From weak to strong. Lightness changes steadily, so the order does not rest on hue.
_RAMPS = {"light": ("#a9cbe8", "#7d6bc4", "#8c0d4f"), "dark": ("#3f5a8c", "#c078b8", "#ffd966")}


def _scaled(values: np.ndarray, steps: int) -> np.ndarray:
    """Whole numbers from 0 for the lowest value to `steps - 1` for the highest."""
    return np.minimum((values - values.min()) * (steps / (np.ptp(values) or 1)), steps - 1).astype(np.int64)


def thinned(rules: Rules, rows: np.ndarray) -> np.ndarray:
    """At most `MOST_POINTS` of these rules, spread over the plot, in order of rising lift."""
    lift = rules.measure("lift", rows)
    if len(rows) > MOST_POINTS:
        across = _scaled(np.log(rules.measure("support", rows)), _GRID[0])
        cells = across * _GRID[1] + _scaled(rules.measure("confidence", rows), _GRID[1])
        best = np.zeros(_GRID[0] * _GRID[1])
        np.maximum.at(best, cells, lift)
        leaders = np.flatnonzero(lift == best[cells])
        leaders = leaders[np.unique(cells[leaders], return_index=True)[1]]
        rows, lift = rows[leaders], lift[leaders]
    return rows[np.argsort(lift, kind="stable")]


class LiftKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.ends = ("", "")
        self.setToolTip(tr("Lift: how many times likelier a rule makes its “Then” items"))

    def set_range(self, low: float, high: float) -> None:
        self.ends = (ratio(low), ratio(high))
        self.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, (*self.ends, tr("lift")))) + 6)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, height = self.fontMetrics().height(), min(self.height(), 190)
        strip = QRectF(self.width() / 2 - 5, 2 * line + 2, 10, height - 3 * line - 4)
        gradient, ramp = QLinearGradient(strip.bottomLeft(), strip.topLeft()), _RAMPS[theme.current().name]
        for position, colour in enumerate(ramp):
            gradient.setColorAt(position / (len(ramp) - 1), QColor(colour))
        with QPainter(self) as painter:
            painter.fillRect(strip, gradient)
            painter.setPen(QColor(theme.current().muted))
            for top, text in ((0, tr("lift")), (line, self.ends[1]), (height - line, self.ends[0])):
                painter.drawText(QRectF(0, top, self.width(), line), Qt.AlignmentFlag.AlignCenter, text)


class _Points(pg.ScatterPlotItem):
    """They are coloured again for a picture, which is in the light theme, and again after it."""

    _shades = np.empty(0, np.int64)
    _theme = ""

    def show_shades(self, places: np.ndarray, shades: np.ndarray) -> None:
        self._shades = shades
        self.setData(*places, brush=self._brushes(), size=7 if len(shades) < 500 else 5)

    def paint(self, *arguments: object) -> None:
        if len(self._shades) and self._theme != theme.current().name:
            self.setBrush(self._brushes())
        super().paint(*arguments)

    def _brushes(self) -> list[QBrush]:
        self._theme = theme.current().name
        return list(map(_ramp(self._theme).__getitem__, self._shades.tolist()))


@cache
def _ramp(theme_name: str) -> list[QBrush]:
    return list(map(QBrush, pg.ColorMap(None, _RAMPS[theme_name]).map(np.linspace(0, 1, _SHADES), "qcolor")))


class RulePlot(Plot):
    picked = Signal(int)
    rules: Rules | None = None

    def __init__(self) -> None:
        super().__init__(tr("support"), tr("confidence"))
        self.x_axis.percent = self.y_axis.percent = True
        self.rows, self._places, self._logarithmic = np.empty(0, dtype=np.int64), np.empty((2, 0)), False
        self._points = _Points(pen=None)
        self.ring = pg.ScatterPlotItem(pen=wide_pen(theme.current().text, 2), brush=None, size=13)
        self.plotItem.addItem(self._points)
        self.plotItem.addItem(self.ring)

    def show_rules(self, rules: Rules, rows: np.ndarray) -> None:
        support = rules.measure("support", rows)
        self.rules, self.rows, self._logarithmic = rules, rows, bool(support.max() > 8 * support.min())
        self._places = self._place(rows)
        shades = _scaled(np.log(rules.measure("lift", rows)), _SHADES)
        self._points.show_shades(self._places, shades if shades.any() else shades - 1)
        self.x_axis.setLogMode(self._logarithmic)
        (left, bottom), (right, top) = self._places.min(axis=1), self._places.max(axis=1)
        margin = 0.07 * (right - left) or 0.1 * left
        self.plotItem.setXRange(left - margin, right + margin, padding=0)
        self.x_axis.setTicks([_round_shares(left, right)] if self._logarithmic else None)
        levels = _round_levels(bottom, top)
        halfway = (levels[1:] + levels[:-1]) / 2
        self.plotItem.setYRange(levels[0], levels[-1], padding=0.13)  # room for the end labels
        self.y_axis.setTicks([[(level, share(level)) for level in ticks] for ticks in (levels, halfway)])

    def mark(self, rule: int | None) -> None:
        known = self.rules is not None and rule is not None and rule < len(self.rules)
        self.ring.setData(*(self._place(np.array([rule])) if known else ([], [])))

    def pixels(self) -> np.ndarray:
        """Where the points are in the widget, as a row of x and a row of y."""
        matrix = self.plotItem.vb.childGroup.sceneTransform() * self.viewportTransform()
        return self._places * [[matrix.m11()], [matrix.m22()]] + [[matrix.dx()], [matrix.dy()]]

    def rule_at(self, pixel: QPoint) -> int | None:
        # Backwards, so that of points on one spot the uppermost is found.
        distances = np.hypot(*(self.pixels() - [[pixel.x()], [pixel.y()]]))[::-1]
        return int(self.rows[::-1][distances.argmin()]) if distances.min(initial=np.inf) <= _REACH else None

    def _place(self, rows: np.ndarray) -> np.ndarray:
        assert self.rules is not None
        support, confidence = self.rules.measure("support", rows), self.rules.measure("confidence", rows)
        return np.array([np.log10(support) if self._logarithmic else support, confidence])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (rule := self.rule_at(event.position().toPoint())) is not None:
            self.picked.emit(rule)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.rules is not None:
            QToolTip.showText(event.globalPos(), self.tooltip_at(event.pos()), self)
            return True
        return bool(super().viewportEvent(event))

    def tooltip_at(self, pixel: QPoint) -> str:
        if self.rules is None or (row := self.rule_at(pixel)) is None:
            return ""
        rule = self.rules[row]
        figures = {
            "support": share(rule.support),
            "confidence": share(rule.confidence),
            "lift": ratio(rule.lift),
        }
        lines = [str(rule), tr("support {support}, confidence {confidence}, lift {lift}", **figures)]
        if len(self.rows) < len(self.rules):
            lines.append(tr("Where rules crowd together, the one with the highest lift is drawn."))
        return as_html("\n".join(lines))


def _round_shares(low: float, high: float) -> list[tuple[float, str]]:
    """Ticks for a logarithmic axis between these powers of ten."""
    steps = (1, 2, 5) if high - low < 1.8 else (1, 3) if high - low < 2.8 else (1,)
    shares = [step * 10.0**power for power in range(int(low) - 1, 1) for step in steps]
    return [(np.log10(value), share(value)) for value in shares if value <= 1]


def _round_levels(low: float, high: float) -> np.ndarray:
    """From two to four round shares that span these."""
    for step in (2, 4, 10, 20, 50):
        last = max(1, math.ceil(round(100 * high / step, 9)))
        first = min(last - 1, math.floor(round(100 * low / step, 9)))
        if last - first <= 3:
            break
    return np.arange(first, last + 1) * step / 100


class RulePlotView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key, self.shortlist = RulePlot(), LiftKey(), Shortlist(self)
        self.plot.picked.connect(selection.set)
        self.shortlist.changed.connect(self._show)
        content = QWidget()
        layout = QHBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.plot, 1)
        layout.addWidget(self.key)
        self.set_content(content)

    def draw(self, frame: Frame) -> None:
        if waiting := why_no_rules(frame):
            self.say(waiting)
            return
        self.say(tr("Placing the rules…") if self.plot.rules is None else "")
        rules = frame.model.rules
        self.shortlist.ask(Request(frame.model, len(rules), partial(thinned, rules)))
        self.plot.mark(self.selection.value)

    def _show(self, answer: Answer) -> None:
        rules = answer.request.model.rules
        self.plot.show_rules(rules, answer.picked)
        self.plot.mark(self.selection.value)
        self.key.set_range(*rules.measure("lift", answer.picked[[0, -1]]))
        self.say("")

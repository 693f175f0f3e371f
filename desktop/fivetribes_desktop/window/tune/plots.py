"""Scores trial by trial, and training and test error along a curve."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.running.curves import Curve
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.window.parts import stack

_MOST_DOTS = 1000
_NARROWEST_AXIS = 480  # pixels, in the smallest window
_GAP_BETWEEN_TICKS = 12


class _ScorePlot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.key, self.plot = Key(), Plot(legend=False)
        self.plot.setAccessibleName(name)
        self._ink, self._muted = QColor(theme.current().text), QColor(theme.current().muted)
        self.dots = pg.ScatterPlotItem(pen=None, size=7)
        self.ring = pg.ScatterPlotItem(pen=wide_pen(self._ink, 1.6), brush=None, size=15)
        for item in (self.dots, self.ring):
            item.setZValue(1)
            self.plot.addItem(item)
        stack(self, self.key.above(self.plot))

    def _frame(self, x_title: str, metric: Metric, x: tuple[float, float], y: np.ndarray) -> None:
        self.plot.label_axes(x_title, metric.title)
        self.plot.setToolTip(as_html(metric.help))
        self.plot.y_axis.percent = metric.is_share
        low, high = np.nanmin(y), np.nanmax(y)
        margin = 0.14 * (high - low) or 0.05 * abs(low) or 0.01
        least, most = _bounds(metric)
        self.plot.plotItem.setXRange(*x, padding=0.03)
        self.plot.plotItem.setYRange(max(low - margin, least), min(high + margin, most), padding=0.04)


class TrialPlot(_ScorePlot):
    def __init__(self) -> None:
        super().__init__(tr("The score of each trial"))
        self.rounds: list[pg.InfiniteLine] = []

    def show_trials(self, trials: Sequence[Trial], metric: Metric, chosen: Trial, honest: float) -> None:
        """`honest` is the search's score on rows that it never saw, or NaN."""
        x, rounds = np.arange(1.0, len(trials) + 1), np.array([trial.round for trial in trials])
        scores = np.array([trial.score for trial in trials])
        scores, in_sight = _tamed(scores, metric, honest)
        leading = np.concatenate(
            [metric.sign * np.fmax.accumulate(metric.sign * scores[rounds == r]) for r in np.unique(rounds)]
        )
        blue, green = QColor(theme.current().accent), theme.class_colour(2)
        scored = np.flatnonzero(~np.isnan(scores))
        some = scored[:: 1 + len(scored) // _MOST_DOTS]
        self.dots.setData(x=x[some], y=scores[some], brush=blue)
        self.ring.setData(x=[trials.index(chosen) + 1], y=[chosen.score])
        self.plot.set_line("leading", *_stairs(x[scored], leading[scored], rounds[scored]), green)
        ends = 0.5, len(trials) + 0.5
        self.plot.set_line("honest", np.array(ends), np.full(2, honest), theme.class_colour(1), dashed=True)
        self._mark_rounds(trials, np.flatnonzero(np.diff(rounds, prepend=0)) if trials[0].share < 1 else [])
        self.plot.x_axis.whole = True
        self._frame(tr("Trial"), metric, ends, np.append(scores[in_sight], honest))
        key = [
            ("dot", blue, tr("a trial")),
            ("line", green, tr("best so far")),
            ("ring", self._ink, tr("chosen")),
        ]
        unseen = [
            ("dashed line", theme.class_colour(1), tr("honest score: {score}", score=metric.spell(honest)))
        ]
        self.key.show_entries(key if np.isnan(honest) else key + unseen)

    def _mark_rounds(self, trials: Sequence[Trial], firsts: Sequence[int] | np.ndarray) -> None:
        while self.rounds:
            self.plot.removeItem(self.rounds.pop())
        for first in firsts:
            pen = guide_pen(theme.current().line)
            self.rounds.append(pg.InfiniteLine(first + 0.5, pen=pen))
            last_of_few = first / len(trials) > 0.94  # no room for its label
            number = trials[first].round
            text = str(number) if last_of_few else tr("round {number}", number=number)
            pg.InfLineLabel(self.rounds[-1], text, position=0.04, anchors=[(0, 0.5)] * 2, color=self._muted)
            self.plot.addItem(self.rounds[-1])


class CurvePlot(_ScorePlot):
    def __init__(self) -> None:
        super().__init__(tr("Scores on training rows and on unseen rows"))
        self._edges = pg.PlotCurveItem(), pg.PlotCurveItem()
        shade = theme.class_colour(1)
        shade.setAlpha(45)
        self.plot.addItem(pg.FillBetweenItem(*self._edges, brush=shade))

    def show_curve(self, curve: Curve) -> None:
        """At least one point must have a score."""
        metric, plot, best = curve.metric, self.plot, curve.best
        points = [point for point in curve.points if curve.knob or point.scored]
        everywhere, x_title = self._place(curve, points)
        scored = np.array([point.scored for point in points])
        x, figures = everywhere[scored], np.array([(p.score, p.training, p.spread) for p in points])[scored].T
        (unseen, in_sight), (training, _) = (_tamed(each, metric, curve.baseline) for each in figures[:2])
        spread = np.where(in_sight, np.nan_to_num(figures[2]), 0)
        band = np.array([unseen - spread, unseen + spread]).clip(*_bounds(metric))
        for edge, y in zip(self._edges, band, strict=True):
            edge.setData(x, y)
        blue, orange = QColor(theme.current().accent), theme.class_colour(1)
        self.dots.clear()
        for name, y, colour in (("training", training, blue), ("unseen", unseen, orange)):
            plot.set_line(name, x, y, colour)
            if len(x) <= _MOST_DOTS // 10:
                self.dots.addPoints(x=x, y=y, brush=[pg.mkBrush(colour)] * len(x))
        marked = [] if best is None else [(everywhere[points.index(best)], best.score)]
        self.ring.setData(pos=marked)
        shown = np.concatenate([band[:, in_sight].ravel(), training[in_sight]])
        low, high = np.nanmin(shown), np.nanmax(shown)
        # A far baseline would flatten the curves, so then only the key gives it.
        near = low - (high - low) <= curve.baseline <= high + (high - low)
        ends = everywhere.min(), everywhere.max()
        plot.set_line("baseline", np.array(ends), np.full(2, curve.baseline), self._muted, dashed=True)
        self._frame(x_title, metric, ends, np.append(shown, curve.baseline) if near else shown)
        self.key.show_entries(
            [
                ("line", blue, tr("training rows")),
                ("line", orange, tr("unseen rows, with spread" if spread.any() else "unseen rows")),
                *[("ring", self._ink, tr("best"))] * len(marked),
                (
                    "dashed line" if near else "",
                    self._muted,
                    tr("{naive}: {score}", naive=curve.run.task.naive, score=metric.spell(curve.baseline)),
                ),
            ]
        )

    def _place(self, curve: Curve, points: Sequence[Trial]) -> tuple[np.ndarray, str]:
        """Each point's place on the axis, which this labels, and the axis's title."""
        x, axis = np.array([curve.x(point) for point in points], float), self.plot.x_axis
        axis.whole = curve.knob is None or curve.knob.kind != "number"
        if curve.knob is None or not _by_ratio(x):
            axis.setTicks(None)
            return x, curve.x_title
        logs = np.log10(x[x > 0])
        x = np.concatenate([np.full(len(x) - len(logs), logs[0] - np.ptp(logs) / 6), logs])  # 0 goes first
        ticks, free_from = [], -np.inf
        for place, point in zip(x, points, strict=True):
            text = curve.spell_x(point)
            half = (self.fontMetrics().horizontalAdvance(text) + _GAP_BETWEEN_TICKS) / 2
            pixel = (place - x[0]) / np.ptp(x) * _NARROWEST_AXIS
            if pixel - half >= free_from:
                ticks.append((place, text))
                free_from = pixel + half
        axis.setTicks([ticks])
        return x, tr("{x_title} (log scale)", x_title=curve.x_title)


def _bounds(metric: Metric) -> tuple[float, float]:
    """No error is below 0, and no other score above 1."""
    return (
        0 if metric.is_share or metric.sign < 0 else -np.inf,
        1 if metric.is_share or metric.sign > 0 else np.inf,
    )


def _by_ratio(x: np.ndarray) -> bool:
    """Whether these sorted values are more evenly spread on a log axis, and cover enough to need one."""
    above = x[x > 0]
    if x[0] < 0 or len(above) < 3 or above[-1] < 30 * above[0]:
        return False
    return bool(np.diff(np.log(above)).max() / np.log(above[-1] / above[0]) < np.diff(x).max() / np.ptp(x))


def _tamed(scores: np.ndarray, metric: Metric, landmark: float) -> tuple[np.ndarray, np.ndarray]:
    """Scores with wild ones, as of a fit that diverged, brought in to be drawn; and which are not wild."""
    losses = -metric.sign * scores
    best, good = np.nanquantile(losses, [0, 0.25], method="lower")
    reach = np.nanmax(
        [1.0 * metric.is_share, 3 * abs(best), 20 * (good - best), 2 * abs(-metric.sign * landmark - best)]
    )
    return -metric.sign * losses.clip(max=best + 5 * reach), losses <= best + reach


def _stairs(x: np.ndarray, y: np.ndarray, rounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A line that steps where `y` changes, and breaks between rounds."""
    corners: list[tuple[float, float]] = []
    for number in np.unique(rounds):
        part = np.flatnonzero(rounds == number)
        steps = part[np.diff(y[part], prepend=np.inf) != 0]
        for first, last in zip(steps, [*steps[1:], part[-1]], strict=True):
            corners += [(x[first], y[first]), (x[last], y[first])]
        corners.append((x[-1], np.nan))
    across, up = np.array(corners).T
    return across, up

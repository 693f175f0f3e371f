"""Checks on a least-squares fit: residuals, their Q-Q plot, and leverage with Cook's distance."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.regression.linear.diagnostics import Diagnostics, diagnosing
from fivetribes.algorithms.regression.linear.models import LeastSquaresModel
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background
from fivetribes_plugins.regression.linear.base import ModelView, faded

_MOST_DOTS, _MARKED = 2000, 3
_EXTREMES = 15  # more would stand out from the sample as a band that the data does not have
_MARK_COLOURS = (5, 1, 3)


class Dots(NamedTuple):
    """A sample of the rows with the most extreme among them, those first."""

    model: LeastSquaresModel
    x: np.ndarray
    y: np.ndarray
    rows: np.ndarray
    oddness: np.ndarray
    total: int


class DiagnosticView(ModelView):
    """Works off the GUI thread, and takes up the latest model whenever it is free."""

    x_label = y_label = help = guide = ""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.key, self.plot, self.caption = Key(), Plot(legend=False), Caption()
        self.dots = pg.ScatterPlotItem(pen=None, brush=pg.mkBrush(faded(colours.accent, 150)))
        self.marks = pg.ScatterPlotItem(pen=None, size=9)
        self.line = pg.PlotCurveItem(pen=guide_pen(colours.muted), connect="finite")
        for item in (self.line, self.dots, self.marks):
            self.plot.addItem(item)
        self.set_content(stacked(self.key.above(self.plot), self.caption))
        self.caption.write(self.help)
        self._found: Dots | None = None
        self._background = Background(self)
        self._background.done.connect(self._studied)

    @property
    def busy(self) -> bool:
        return self._background.busy

    @staticmethod
    def axes(found: Diagnostics) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's x and y, and how odd it is."""
        raise NotImplementedError

    def guide_line(self, dots: Dots) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    @staticmethod
    def is_in_sight(heights: np.ndarray, reach: float) -> bool:
        return True

    def obstacle(self, model: LeastSquaresModel) -> str:
        return tr("The fit passes through every row, so there are no residuals.") * (model.ending == "exact")

    def mark(self, dots: Dots, position: int) -> str:
        return tr("row {number:,}", number=dots.rows[position] + 1)

    def present(self, frame: Frame) -> None:
        data = frame.run.prepared
        if obstacle := self.obstacle(frame.model) or tr("This run's rows are not at hand.") * (data is None):
            self._background.cancel()
            self.say(obstacle)
        elif self._found is not None and self._found.model is frame.model:
            self._show(self._found)
        elif not self.busy:
            if self._found is None:
                self.say(tr("Going through the rows…"))
            self._background.run(partial(self._studying, frame.model, data))

    @classmethod
    def _studying(cls, model: LeastSquaresModel, data: Dataset) -> Pauses[Dots]:
        found = yield from diagnosing(model, data)
        x, y, oddness = cls.axes(found)
        usable = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        order = usable[np.argsort(-oddness[usable])]
        shown, rest = order[:_EXTREMES], order[_EXTREMES:]
        shown = np.append(shown, rest[:: 1 + len(rest) // _MOST_DOTS])
        return Dots(model, x[shown], y[shown], found.rows[shown], oddness[shown], len(usable))

    def _studied(self, dots: Dots) -> None:
        self._found = dots
        self._show(dots)
        if self.frame is not None and self.frame.model is not None and self.frame.model is not dots.model:
            self.present(self.frame)

    def _show(self, dots: Dots) -> None:
        self.say("" if len(dots.x) else tr("There are no residuals to show."))
        if not len(dots.x):
            return
        marked, muted = range(min(_MARKED, len(dots.x))), QColor(theme.current().muted)
        colours = [theme.class_colour(_MARK_COLOURS[position]) for position in marked]
        self.dots.setData(dots.x[_MARKED:], dots.y[_MARKED:], size=6 if len(dots.x) < _MOST_DOTS / 2 else 4)
        self.marks.setData(dots.x[:_MARKED], dots.y[:_MARKED], brush=[pg.mkBrush(each) for each in colours])
        guide, reach = self.guide_line(dots), np.abs(dots.y).max() or 1
        self.line.setData(*guide)
        entries: list[Entry] = [("dot", colours[position], self.mark(dots, position)) for position in marked]
        if not self.small:
            rows = (
                counted(dots.total, "row") if len(dots.x) == dots.total else tr("a sample, and the extremes")
            )
            if self.is_in_sight(guide[1], reach):
                entries.append(("dashed line", muted, self.guide))
            entries.append(("", muted, rows))
        self.key.show_entries(entries)
        self.caption.setVisible(not self.small)
        self.plot.label_axes(self.x_label, tr("residual") if self.small else self.y_label)
        self.plot.setXRange(dots.x.min(), dots.x.max(), padding=0.04)
        self.plot.setYRange(-reach, reach, padding=0.08)


class ResidualsView(DiagnosticView):
    x_label, y_label, guide = tr("fitted value"), tr("actual − fitted"), tr_in("no residual", "exact")
    help = tr(
        "Training rows. A bend suggests a higher degree, and a funnel that the errors are not all alike."
    )

    @staticmethod
    def axes(found: Diagnostics) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return found.fitted, found.residuals, np.abs(found.residuals)

    def guide_line(self, dots: Dots) -> tuple[np.ndarray, np.ndarray]:
        return np.array([dots.x.min(), dots.x.max()]), np.zeros(2)


class QuantilesView(DiagnosticView):
    x_label, y_label, guide = (
        tr("normal quantile"),
        tr("standardised residual"),
        tr_in("distribution", "normal"),
    )
    help = tr("Near the line the errors are normal, as p-values and intervals assume.")

    @staticmethod
    def axes(found: Diagnostics) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return found.quantiles, found.standardised, np.abs(found.standardised)

    def guide_line(self, dots: Dots) -> tuple[np.ndarray, np.ndarray]:
        ends = np.array([dots.x.min(), dots.x.max()])
        return ends, ends


class LeverageView(DiagnosticView):
    x_label, y_label, guide = tr("leverage"), tr("standardised residual"), "D = 0.5"
    help = tr("Rows far to the right have unusual inputs. A Cook's distance D over 0.5 sways the fit.")

    @staticmethod
    def axes(found: Diagnostics) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if found.leverage is None or found.cooks is None:
            return (np.empty(0),) * 3
        return found.leverage, found.standardised, found.cooks

    @staticmethod
    def is_in_sight(heights: np.ndarray, reach: float) -> bool:
        return bool((np.abs(heights) <= reach).any())

    def obstacle(self, model: LeastSquaresModel) -> str:
        if model.penalty != "none" or model.ending == "wide":
            return tr("Leverage is for a fit with no penalty and with more rows than terms.")
        return super().obstacle(model) or tr("Leverage appears when the fit is complete.") * (
            model.ending != "fitted"
        )

    def mark(self, dots: Dots, position: int) -> str:
        distance = f"D = {short_number(dots.oddness[position], 2)}"
        return tr("{title}: {value}", title=super().mark(dots, position), value=distance)

    def guide_line(self, dots: Dots) -> tuple[np.ndarray, np.ndarray]:
        leverage = np.geomspace(dots.x.max() / 50, min(1, 1.04 * dots.x.max()), 60)
        bound = np.append(np.sqrt(0.5 * len(dots.model.design) * (1 - leverage) / leverage), np.nan)
        bound[bound > 3 * np.abs(dots.y).max()] = np.nan  # dashes far off the plot are slow to lay out
        return np.tile(np.append(leverage, 1), 2), np.append(bound, -bound)

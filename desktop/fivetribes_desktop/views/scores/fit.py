"""Predicted against actual values, and the residuals, in the target's own units."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.predictions import Predictions
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.views.scores.base import ScoreView, unit_of

MOST_DOTS = 3_000
_WIDEST_NAME = 200  # pixels


class FitPlot(QWidget):
    """Rows as dots, and the line that exact predictions would lie on."""

    def __init__(self, residuals: bool = False) -> None:
        super().__init__()
        self._residuals = residuals
        self._muted, self._colour = QColor(theme.current().muted), QColor(theme.current().accent)
        self._colour.setAlpha(150)
        self.key, self.plot = Key(), Plot(legend=False)
        self.plot.setAccessibleName(tr("Residuals") if residuals else tr("Predicted against actual"))
        self.rows = pg.ScatterPlotItem(pen=None, brush=pg.mkBrush(self._colour))
        self.baseline = pg.InfiniteLine(angle=0, pen=guide_pen(self._muted))
        self._exact = pg.PlotCurveItem(pen=self._muted, antialias=True)
        for item in (self._exact, self.baseline, self.rows):
            self.plot.addItem(item)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.key.above(self.plot))

    def show_rows(
        self, shown: Predictions, target: str, total: int, unit: str, mean: float | None = None
    ) -> None:
        """`shown` is a sample of `total` rows, each called a `unit`. `mean` is the baseline's guess."""
        actual, predicted = shown.truth, shown.predicted
        target = self.fontMetrics().elidedText(target, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
        if self._residuals:
            x, y, reach = predicted, actual - predicted, predicted - actual  # zero stays in the middle
            self.plot.label_axes(tr("predicted {target}", target=target), tr("actual − predicted"))
        else:
            x, y, reach = actual, predicted, actual
            self.plot.label_axes(tr("actual {target}", target=target), tr("predicted"))
        self.rows.setData(x, y, size=6 if len(x) < MOST_DOTS / 2 else 4)
        ends = np.array([x.min(), x.max()])
        self._exact.setData(ends, np.zeros(2) if self._residuals else ends)
        self.plot.setXRange(*ends, padding=0.05)
        self.plot.setYRange(min(y.min(), reach.min()), max(y.max(), reach.max()), padding=0.06)
        rows = (
            counted(total, unit)
            if len(x) == total
            else tr("{shown:,} of {rows}", shown=len(x), rows=counted(total, unit))
        )
        entries = [("dot", self._colour, rows), ("line", self._muted, tr("exact"))]
        self.baseline.setVisible(mean is not None)
        if mean is not None:
            self.baseline.setValue(mean)
            entries.append(("dashed line", self._muted, tr("baseline")))
        self.key.show_entries(entries)


class FitView(ScoreView):
    residuals = False
    help = tr("The nearer the diagonal, the better.")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.fit = FitPlot(self.residuals)
        self.set_content(self.fit)

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> tuple[Predictions, int, float]:
        predictions = evaluation.predictions
        sample = np.random.default_rng(0).choice(len(predictions), min(len(predictions), MOST_DOTS), False)
        mean = float(np.mean([fold.guess[0] for fold in evaluation.folds]))
        return predictions.take(np.sort(sample)), len(predictions), mean

    def present(self, run: Run, found: tuple[Predictions, int, float]) -> None:
        shown, total, mean = found
        level = not self.residuals and shown.repeated is None  # a series' baseline is no one number
        self.fit.show_rows(shown, run.dataset.target.name, total, unit_of(run), mean if level else None)
        self.remark(self.help)


class ResidualsView(FitView):
    residuals = True
    help = tr("A slope, a bend or a funnel is a pattern that the model has missed.")

"""Each fold's scores as dots, and for numbers the share of rows within each size of error."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fivetribes.contract.pauses import Pauses
from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.predictions import Predictions, guessed
from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.thresholds import Points, error_points
from fivetribes.running.entries import Entry
from fivetribes.storage.sheets import Sheet, coded_column, number_column
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.window.parts import scrolling, stack
from fivetribes_desktop.workers.background import Background

_MOST_DOTS = 2000
_WIDEST_NAME = 180
_AXIS_HEIGHT = 55
_SHARE_SHOWN = 0.98  # of each model's rows, so that one wild error does not squash the curves


class FoldPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.key, self.plot = Key(), Plot(legend=False)
        self.plot.setAccessibleName(tr("The score in each fold"))
        self.plot.plotItem.showGrid(x=True, y=False)
        self.plot.plotItem.invertY()
        self.plot.y_axis.setStyle(tickLength=0, textFillLimits=[(0, 1.0)])
        self.dots = pg.ScatterPlotItem(pen=None, size=8)
        self.means = pg.PlotCurveItem(connect="pairs", pen=wide_pen(theme.current().text, 2))
        self.plot.addItem(self.dots)
        self.plot.addItem(self.means)
        self._table: SheetJob
        stack(self, self.key.above(scrolling(self.plot)))

    def exported_table(self) -> SheetJob:
        return self._table

    def show_entries(self, entries: Sequence[Entry], metric: Metric, colours: Mapping[str, QColor]) -> None:
        plot, fonts, self._table = self.plot, self.fontMetrics(), partial(_sheet, entries)
        by_fold = entries[0].unit == "fold"
        dot = tr("one fold; a bar is the mean") if by_fold else tr("one part; a bar is the mean")
        self.key.show_colours([(dot, QColor(theme.current().muted))])
        self.dots.clear()
        means = np.full(len(entries), np.nan)
        for row, entry in enumerate(entries):
            scores = entry.by_part(metric)
            if len(scores := scores[np.isfinite(scores)]):
                means[row] = scores.mean()
                scores = scores[:: 1 + len(scores) * len(entries) // _MOST_DOTS]
                ink = QColor(colours[entry.name])
                ink.setAlpha(170)
                # Spread across the row, so that equal scores do not hide each other.
                y = row + np.linspace(-0.22, 0.22, len(scores))
                self.dots.addPoints(x=scores, y=y, brush=[pg.mkBrush(ink)] * len(y))  # one would colour all
        rows = np.flatnonzero(np.isfinite(means))
        self.means.setData(means[rows].repeat(2), (rows[:, None] + [-0.34, 0.34]).ravel())
        names = [fonts.elidedText(e.name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME) for e in entries]
        plot.y_axis.setTicks([list(enumerate(names))])
        plot.y_axis.setWidth(max(map(fonts.horizontalAdvance, names)) + 12)
        plot.x_axis.percent = metric.is_share
        axis = (
            marked("{score} (higher is better)") if metric.sign > 0 else marked("{score} (lower is better)")
        )
        plot.label_axes(tr(axis, score=metric.title), "")
        plot.plotItem.setYRange(-0.5, len(entries) - 0.5, padding=0)
        plot.setMinimumHeight(_AXIS_HEIGHT + len(entries) * (fonts.height() + 4))


class ErrorCurves(QWidget):
    """Rows are sorted off the GUI thread."""

    def __init__(self) -> None:
        super().__init__()
        self.key, self.plot = Key(), Plot(y_label=tr("rows within it"), legend=False)
        self.plot.y_axis.percent = True
        self.plot.setAccessibleName(tr("The share of rows within each size of error"))
        self.plot.setToolTip(tr("The nearer the top left corner, the better."))
        self.plot.plotItem.setYRange(0, 1, padding=0.04)
        self._colours: Mapping[str, QColor] = {}
        self._sorter = Background(self)
        self._sorter.done.connect(self._show)
        stack(self, self.key.above(self.plot))

    @property
    def busy(self) -> bool:
        return self._sorter.busy

    def show_evaluations(
        self, evaluations: Mapping[str, Evaluation], target: str, colours: Mapping[str, QColor]
    ) -> None:
        self._colours = colours
        self.plot.label_axes(tr("size of error in {target}", target=target), "")
        self._sorter.run(partial(_sorting, evaluations))

    def _show(self, found: tuple[dict[str, Points], Points]) -> None:
        (curves, baseline), muted = found, QColor(theme.current().muted)
        for line in self.plot.lines.values():
            line.setData([], [])
        self.plot.set_line("baseline", *baseline, muted, dashed=True)
        for index, (name, points) in enumerate(curves.items()):
            self.plot.set_line(str(index), *points, self._colours[name])
        widest = max(float(x[np.searchsorted(y, _SHARE_SHOWN)]) for x, y in [baseline, *curves.values()])
        self.plot.plotItem.setXRange(0, widest or 1, padding=0.02)
        lines = [("line", self._colours[name], name) for name in curves]
        self.key.show_entries([*lines, ("dashed line", muted, tr("baseline"))])


def _sheet(entries: Sequence[Entry]) -> Sheet:
    """A row for each algorithm in each fold, with every score."""
    counts, metrics = [len(e.parts) for e in entries], next((e.run.metrics for e in entries if e.run), ())
    unit = tr("Fold") if entries[0].unit == "fold" else tr("Part")
    columns = [
        coded_column(tr("Algorithm"), np.arange(len(entries)).repeat(counts), [e.name for e in entries]),
        number_column(unit, np.concatenate([_part_numbers(e) for e in entries])),
        *(number_column(m.title, np.concatenate([e.by_part(m) for e in entries])) for m in metrics),
    ]
    return Sheet(columns, sum(counts))


def _part_numbers(entry: Entry) -> np.ndarray:
    """Folds finish in any order, so those of a run that has not finished are not numbered."""
    return np.arange(1.0, len(entry.parts) + 1) if entry.finished else np.full(len(entry.parts), np.nan)


def _sorting(evaluations: Mapping[str, Evaluation]) -> Pauses[tuple[dict[str, Points], Points]]:
    curves = {}
    for name, evaluation in evaluations.items():
        curves[name] = error_points(evaluation.predictions)
        yield
    guesses = [guessed(fold.predictions, fold.guess) for fold in evaluation.folds]
    return curves, error_points(Predictions.joined(guesses))

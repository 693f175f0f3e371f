"""Partial dependence: lines along a number or a date, and a row for each category."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.data.table import Column
from fivetribes.evaluation.explaining import Dependence
from fivetribes.storage.sheets import Sheet, lazy_column, number_column
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.views.axes import TickedPlot, category_ticks, date_ticks
from fivetribes_desktop.views.pens import wide_pen

MOST_CLASSES = 8
_FEWEST_SLOTS = 5  # two categories should not fill the card
_THICKNESS = 0.7


def drawn_classes(found: Dependence) -> list[int]:
    """Of many, those that the column moves most."""
    return sorted(np.argsort(-np.ptp(found.averages, axis=0), kind="stable")[:MOST_CLASSES].tolist())


class DependencePlot(TickedPlot):
    def __init__(self, found: Dependence, classes: Sequence[str]) -> None:
        super().__init__()
        self._table, classify = partial(_sheet, found, classes), bool(classes)
        self.setAccessibleName(tr("How the answer changes with {name}", name=found.feature.name))
        measure = (
            tr("average {measure}", measure=tr(found.measure))
            if classify
            else tr("average predicted {measure}", measure=found.measure)
        )
        colours = {
            code: theme.class_colour(code) if classify else QColor(theme.current().accent)
            for code in drawn_classes(found)
        }
        answers = (0.0, 1.0) if classify else _padded(found.averages)
        if found.feature.categories is None:
            self._lines(found, colours)
            self.y_axis.percent = classify
            self.box.setRange(xRange=_padded(found.values, 0.02), yRange=answers, padding=0.02)
            self.set_axes(found.feature.name, measure, date_ticks if found.feature.form else None, None)
            return
        places = np.arange(len(found.values))
        (self._stacks if classify else self._dots)(found, places, colours)
        margin = max(0.6, (_FEWEST_SLOTS - places[-1]) / 2)
        self.x_axis.percent = classify
        self.box.invertY(True)
        self.plotItem.showGrid(x=True, y=not classify)
        self.box.setRange(xRange=answers, yRange=(-margin, places[-1] + margin), padding=0.05)
        self.set_axes(measure, found.feature.name, None, partial(category_ticks, found.names))

    def exported_table(self) -> SheetJob:
        return self._table

    def _lines(self, found: Dependence, colours: dict[int, QColor]) -> None:
        for code, colour in colours.items():
            dots = {"symbol": "o", "symbolSize": 4, "symbolBrush": colour, "symbolPen": None}
            pen = wide_pen(colour, 2)
            self.plotItem.plot(found.values, found.averages[:, code], pen=pen, antialias=True, **dots)

    def _stacks(self, found: Dependence, places: np.ndarray, colours: dict[int, QColor]) -> None:
        starts = np.zeros(len(places))
        for code, colour in colours.items():
            shape = {"x0": starts, "width": found.averages[:, code], "y": places, "height": _THICKNESS}
            self.plotItem.addItem(pg.BarGraphItem(**shape, brush=colour, pen=pg.mkPen(None)))
            starts = starts + found.averages[:, code]

    def _dots(self, found: Dependence, places: np.ndarray, colours: dict[int, QColor]) -> None:
        self.plotItem.addItem(
            pg.ScatterPlotItem(found.averages[:, 0], places, brush=colours[0], pen=None, size=11)
        )


def _sheet(found: Dependence, classes: Sequence[str]) -> Sheet:
    name, count = found.feature.name, len(found.values)
    varied = number_column(name, found.values)
    if found.feature.categories is not None:
        varied = lazy_column(name, found.names.__getitem__)
    elif found.feature.form:
        varied = lazy_column(name, Column(name, "date", found.values).cell)
    titles = [
        tr("average {measure} of {answer}", measure=tr(found.measure), answer=each) for each in classes
    ] or [tr("average predicted {measure}", measure=found.measure)]
    return Sheet([varied, *map(number_column, titles, found.averages.T)], count)


def _padded(values: np.ndarray, share: float = 0.1) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return low - margin, high + margin

"""The two weights that a row gets: for being near the chosen point, and for being near the curve."""

import pyqtgraph as pg

from fivetribes.translation import tr, tr_in
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Entry
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_plugins.regression.loess.window import Window, WindowView
from fivetribes_plugins.regression.tints import tinted


class WeightsView(WindowView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.bell = pg.PlotCurveItem(pen=self.warm, brush=tinted(self.warm, 40), fillLevel=0, antialias=True)
        self.bell.setZValue(-1)
        self.plot.addItem(self.bell)
        self.plot.setYRange(0, 1, padding=0.1)
        self.set_content(self.key.above(self.plot))

    def present(self, window: Window) -> None:
        self.name_axes(window.axis.name, tr("weight"))
        nearness = window.nearness()
        weights, rejected = nearness * window.trust, (window.trust == 0) & (nearness > 0)
        self.bell.setData(*window.bell())
        self.rows.setData(window.x, weights)
        self.outliers.setData(window.x[rejected], weights[rejected])
        entries: list[Entry] = [
            ("line", self.warm, tr("by distance alone")),
            ("dot", self.muted, tr_in("as dots", "rows")),
        ]
        self.key.show_entries(entries)


class OutliersView(WindowView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        pen = guide_pen(self.danger)
        self.limits = [pg.InfiniteLine(angle=0, pen=pen) for _ in range(2)]
        for line in (pg.InfiniteLine(0, angle=0, pen=self.accent), *self.limits):
            self.plot.addItem(line)
        self.set_content(self.key.above(self.plot))

    def present(self, window: Window) -> None:
        self.name_axes(window.axis.name, tr("residual"))
        model, residuals, rejected = window.model, window.residuals(), window.trust == 0
        self.rows.setData(window.x, residuals)
        self.outliers.setData(window.x[rejected], residuals[rejected])
        limit = (model.limit or 0) * model.unit
        for line, side in zip(self.limits, (-1, 1), strict=True):
            line.setVisible(bool(limit))
            line.setValue(side * limit)
        self.plot.setYRange(min(residuals.min(), -limit), max(residuals.max(), limit), padding=0.12)
        self.key.show_entries(
            [("dashed line", self.danger, tr("no weight beyond"))]
            if limit
            else [("dot", self.muted, tr("none is down-weighted"))]
        )

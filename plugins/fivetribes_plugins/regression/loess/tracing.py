"""The curve as it is traced, with the window and the local fit at one point."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent

from fivetribes.translation import tr
from fivetribes.words import counted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Entry
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_plugins.regression.loess.window import Spot, Window, WindowView
from fivetribes_plugins.regression.tints import tinted

_KEY_STEPS: dict[int, float] = {Qt.Key.Key_Left: -0.02, Qt.Key.Key_Right: 0.02}


class TracingView(WindowView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.band = pg.LinearRegionItem(brush=tinted(self.warm, 28), pen=pg.mkPen(None), movable=False)
        self.band.setZValue(-1)
        self.near = pg.ScatterPlotItem(pen=None, brush=tinted(self.warm, 170))
        self.curve = pg.PlotCurveItem(pen=wide_pen(self.accent, 2.5), antialias=True)
        self._local_colour = theme.class_colour(2)
        self.local = pg.PlotCurveItem(pen=wide_pen(self._local_colour, 2), antialias=True)
        self.point = pg.ScatterPlotItem(pen=wide_pen(theme.current().card, 2), brush=self.accent, size=12)
        for item in (self.band, self.near, self.local, self.curve, self.point):
            self.plot.addItem(item)
        self.caption = Caption()
        self.set_content(stacked(self.key.above(self.plot), self.caption))
        self.next_input = QAction(tr("Next input"), self)
        self.next_input.triggered.connect(self._turn)
        self.plot.setAccessibleName(tr("Local fits"))
        self.plot.installEventFilter(self)
        self.plot.viewport().installEventFilter(self)

    def tools(self) -> list[QAction]:
        return [self.next_input]

    def present(self, window: Window) -> None:
        model, nearness = window.model, window.nearness()
        self.next_input.setEnabled(len(model.axes) > 1)
        self.name_axes(window.axis.name, model.target)
        weights, rejected = nearness * window.trust, window.trust == 0
        inside = weights > 0
        self.rows.setData(window.x[~inside], window.y[~inside])
        sizes = (3 + (6 if len(weights) < 300 else 3) * weights[inside]).round()  # few sizes draw faster
        self.near.setData(window.x[inside], window.y[inside], size=sizes)
        self.outliers.setData(window.x[rejected], window.y[rejected])
        x, y = window.curve()
        traced = x <= window.axis.original(window.front)
        self.curve.setData(x[traced], y[traced])
        self.band.setRegion(window.axis.original(window.edges))
        self.local.setData(*window.polynomial(np.linspace(window.edges[0], window.edges[1], 60)))
        at, value = window.polynomial(np.array([window.at]))
        self.point.setData(at, value)
        self.plot.setYRange(min(window.y.min(), y.min()), max(window.y.max(), y.max()), padding=0.06)

        entries: list[Entry] = [
            ("line", self.accent, tr("curve")),
            ("line", self._local_colour, (tr("local line"), tr("local parabola"))[model.smoother.degree - 1]),
            ("dot", self.warm, tr("in the window, by weight")),
        ]
        if model.outliers:
            entries.append(("ring", self.danger, counted(model.outliers, "outlier")))
        self.key.show_entries(entries)
        place, fit = short_number(at[0]), short_number(value[0])
        self.caption.write(
            tr("At {place}, with the other inputs at their means, the fit is {fit}.", place=place, fit=fit)
            if len(model.axes) > 1
            else tr("At {place} the fit is {fit}.", place=place, fit=fit),
            tr("Click to move the window."),
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        window = self.shown
        if window is None or window.low == window.high:
            return False
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            low, high = window.axis.original(np.array([window.low, window.high]))
            along = (self.plot.value_at(event.position()).x() - low) / (high - low)
        elif (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in _KEY_STEPS
        ):
            along = (window.at - window.low) / (window.high - window.low) + _KEY_STEPS[event.key()]
        else:
            return False
        self.selection.set(replace(self.selection.value or Spot(), along=min(max(along, 0), 1)))
        return True

    def _turn(self) -> None:
        self.selection.set(Spot((self.selection.value or Spot()).axis + 1))

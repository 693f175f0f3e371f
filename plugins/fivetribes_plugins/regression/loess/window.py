"""The window at one point of a LOESS model, and the base of the views that draw it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.algorithms.regression.loess.model import LocalFits
from fivetribes.algorithms.regression.loess.smoother import Locals, values_at
from fivetribes.algorithms.regression.smoothing import done
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import TickedPlot
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_plugins.regression.tints import tinted

_MOST_DOTS = 700
_WORK_PER_DRAWING = 30_000_000
_FEWEST_ROWS, _ROWS_FOR_A_WINDOW = 1000, 100_000
_POINTS = 150


@dataclass(frozen=True)
class Spot:
    """What the views share: an axis, and a share of the way along it. None follows the fit."""

    axis: int = 0
    along: float | None = None


class Window:
    """Positions are normalised, as the model's are. The other inputs are at their means, which are zero."""

    def __init__(self, model: LocalFits, choice: Spot) -> None:
        self.model, self.line = model, choice.axis % len(model.axes)
        self.axis, (self.low, self.high) = model.axes[self.line], model.box[self.line]
        smoother = model.smoother
        self.rows = np.linspace(0, len(smoother.y) - 1, min(len(smoother.y), _MOST_DOTS)).astype(np.int64)
        self.x = self.axis.original(smoother.points[self.line, self.rows])
        self.y = model.original(smoother.y[self.rows])
        self.trust = smoother.weights[self.rows] / smoother.counts[self.rows]
        along = smoother.points[self.line, self.rows]
        self.front = self.high if model.traced == 1 else np.quantile(along, model.traced)
        following = np.median(along) if model.traced == 1 else self.front
        self.at = following if choice.along is None else self.low + choice.along * (self.high - self.low)

    @cached_property
    def _local(self) -> Locals:
        return done(self.model.smoother.thinned(_ROWS_FOR_A_WINDOW).fitting(self._points([self.at]).T))

    @property
    def edges(self) -> np.ndarray:
        return np.clip(self.at + self._local.radii[0] * np.array([-1, 1]), self.low, self.high)

    def nearness(self) -> np.ndarray:
        """Of each row on show."""
        offsets = self.model.smoother.points[:, self.rows] - self._points([self.at])
        return self._tricube(np.linalg.norm(offsets, axis=0))

    def bell(self) -> tuple[np.ndarray, np.ndarray]:
        x = np.linspace(self.edges[0], self.edges[1], _POINTS // 2)
        return self.axis.original(x), self._tricube(abs(x - self.at))

    def polynomial(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = values_at(self._local.polynomials[0], self._points(x - self.at))
        return self.axis.original(x), self.model.original(values)

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        x = np.linspace(self.low, self.high, _POINTS)
        return self.axis.original(x), self.model.original(self._smoothed(self._points(x)))

    def residuals(self) -> np.ndarray:
        model = self.model
        if model.fitted is not None:
            return self.y - model.original(model.fitted[self.rows])
        return self.y - model.original(self._smoothed(model.smoother.points[:, self.rows]))

    def _smoothed(self, points: np.ndarray) -> np.ndarray:
        """From a sample of the rows, where all of them would stall the window."""
        model, smoother = self.model, self.model.smoother
        if model.grid is None:
            affordable = int(len(smoother.y) * _WORK_PER_DRAWING / (smoother.work * points.shape[1]))
            thinner = smoother.thinned(max(_FEWEST_ROWS, affordable))
            model = model.model_copy(update={"smoother": thinner, "fitted": None})
        return done(model.smoothing(points))

    def _points(self, along: "np.ndarray | list[float]") -> np.ndarray:
        points = np.zeros((len(self.model.axes), len(along)))
        points[self.line] = along
        return points

    def _tricube(self, distances: np.ndarray) -> np.ndarray:
        return (1 - np.minimum(distances / self._local.radii[0], 1) ** 3) ** 3


class WindowView(View):
    """A plot along the chosen input, with the rows as dots and those that have no weight as rings."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.muted, self.accent, self.warm = (
            tinted(colours.muted, 110),
            QColor(colours.accent),
            theme.class_colour(1),
        )
        self.danger = QColor(colours.danger)
        self.key, self.plot = Key(), TickedPlot()
        self.rows = pg.ScatterPlotItem(pen=None, brush=self.muted, size=4)
        self.outliers = pg.ScatterPlotItem(pen=wide_pen(self.danger, 1.5), brush=None, size=9)
        self.plot.addItem(self.rows)
        self.plot.addItem(self.outliers)
        self.shown: Window | None = None

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            return self.say(tr("Arranging the rows…") if frame.learning else tr("This run has no model."))
        self.say("")
        self.shown = window = Window(frame.model, self.selection.value or Spot())
        self.plot.setXRange(*window.axis.original(np.array([window.low, window.high])), padding=0.03)
        self.present(window)

    def present(self, window: Window) -> None:
        raise NotImplementedError

    def name_axes(self, x_name: str, y_name: str) -> None:
        fitted, middle = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
        width, height = max(self.width() - 130, 150), max(self.height() - 100, 100)
        self.plot.label_axes(fitted(x_name, middle, width), fitted(y_name, middle, height))

"""The population on a map of the scores."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fivetribes.algorithms.evolution.genetic.model import Evolved
from fivetribes.contract.problem import Objective
from fivetribes.contract.spaces import Reals
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background
from fivetribes_plugins.evolution.genetic.shades import INK, shades
from fivetribes_plugins.evolution.genetic.terrain import centres, goodness, surveying


class Landscape(QWidget):
    """With more than two numbers it is a slice through the best, and the members are its shadows on that."""

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.key, self.choices = Plot(legend=False), Key(), (Choice(), Choice())
        self.plot.plotItem.showGrid(y=False)
        self.image = pg.ImageItem(axisOrder="col-major")
        colours = theme.current()
        self.members = pg.ScatterPlotItem(
            size=7, brush=theme.class_colour(1), pen=pg.mkPen(colours.card, width=0.6)
        )
        self.best = pg.ScatterPlotItem(size=15, brush=None, pen=wide_pen(colours.text, 2))
        for item in (self.image, self.members, self.best):
            self.plot.addItem(item)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.plot, 1)
        row.addWidget(self.key, 1)
        for choice, name in zip(self.choices, (tr("Across"), tr_in("axis", "Up")), strict=True):
            choice.setAccessibleName(name)
            choice.setToolTip(name)
            choice.changed.connect(self._draw)
            row.addWidget(choice)
        self._surveyor = Background(self)
        self._surveyor.done.connect(self._surveyed)
        self._surveyor.failed.connect(self._failed)
        self._asked: Any = None
        self._curve: np.ndarray | None = None

    @property
    def busy(self) -> bool:
        return self._surveyor.busy

    def show_population(self, objective: Objective, model: Evolved) -> None:
        assert isinstance(objective.space, Reals)
        self._objective, self._space, self._model = objective, objective.space, model
        count = model.members.shape[1]
        for first, choice in enumerate(self.choices):
            if choice.count() != count:
                choice.offer({axis: self._name(axis) for axis in range(count)}, first)
            choice.setVisible(count > 2)
        self._draw()

    def _name(self, axis: int) -> str:
        return self._model.names[axis] if self._model.names else f"x{axis + 1}"

    def _draw(self) -> None:
        space, model = self._space, self._model
        axes = tuple(dict.fromkeys(choice.value() for choice in self.choices))
        sliced = space.size > len(axes)
        wanted = axes, np.delete(model.best, axes).tobytes()
        if wanted != self._asked and not self.busy:  # a survey under way may finish, or none ever would
            self._asked = wanted
            self._surveyor.run(partial(surveying, self._objective, model.best, axes))
        x = model.members[:, axes[0]]
        self.plot.plotItem.setXRange(space.low[axes[0]], space.high[axes[0]], padding=0)
        self.plot.label_axes(self._name(axes[0]), self._name(axes[1]) if len(axes) > 1 else tr("score"))
        entries: list[Entry] = [
            ("dot", theme.class_colour(1), tr_in("of a population", "members")),
            ("ring", QColor(theme.current().text), tr("best")),
        ]
        if len(axes) > 1:
            self.plot.plotItem.setYRange(space.low[axes[1]], space.high[axes[1]], padding=0)
            self.members.setData(x, model.members[:, axes[1]])
            self.best.setData(model.best[[axes[0]]], model.best[[axes[1]]])
            entries.append(("thick line", INK, tr("better scores")))
        elif self._curve is not None:
            self.plot.plotItem.enableAutoRange(y=True)
            along = centres(space, axes[0], len(self._curve))
            self.plot.set_line("score", along, self._curve, INK)
            self.members.setData(x, np.interp(x, along, self._curve))
            self.best.setData(
                model.best[[axes[0]]], [model.best_value if np.isfinite(model.best_value) else np.nan]
            )
        self.image.setVisible(len(axes) > 1)
        for line in self.plot.lines.values():
            line.setVisible(len(axes) == 1)
        self.key.show_entries(entries + [("", INK, tr("a slice through the best"))] * sliced)

    def _surveyed(self, scores: np.ndarray) -> None:
        space, axes = self._space, list(self._asked[0])
        if scores.ndim == 1:
            self._curve = np.where(np.isfinite(scores), scores, np.nan)
        else:
            self.image.setImage(shades(goodness(self._objective.sign * scores)), levels=(0, 255))
            self.image.setRect(QRectF(*space.low[axes], *space.width[axes]))
        self._draw()

    def _failed(self, error: Exception) -> None:
        """The problem cannot score some corner that the search never visited, so the members stand alone."""
        self.image.clear()
        self._draw()

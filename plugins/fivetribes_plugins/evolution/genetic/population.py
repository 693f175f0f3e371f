"""The population: on its landscape where it is numbers, and otherwise gene by gene."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QStackedWidget

from fivetribes.algorithms.evolution.genetic.model import Evolved
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.evolution.genetic.landscape import Landscape
from fivetribes_plugins.evolution.genetic.shades import INK, shades


class PopulationView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.landscape, self.plot, self.key = (
            Landscape(),
            Plot(tr("gene"), tr("members, best first"), False),
            Key(),
        )
        self.genes = pg.ImageItem(axisOrder="row-major")
        self.plot.addItem(self.genes)
        self.plot.plotItem.invertY()
        self.plot.plotItem.showGrid(y=False)
        self.plot.x_axis.whole = self.plot.y_axis.whole = True
        self._pages = QStackedWidget()
        self._pages.addWidget(self.key.above(self.plot))
        self._pages.addWidget(self.landscape)
        self.set_content(self._pages)

    @property
    def busy(self) -> bool:
        return self.landscape.busy

    def draw(self, frame: Frame) -> None:
        if not isinstance(model := frame.model, Evolved):
            return self.say(tr("There is no generation yet."))
        self.say("")
        source: Any = frame.run.source
        objective = source.checked
        if objective.form == "reals":
            self._pages.setCurrentWidget(self.landscape)
            return self.landscape.show_population(objective, model)
        size, shown, bits = len(model.best), model.members.shape[1], objective.form == "bits"
        self.genes.setImage(shades(model.members / (1 if bits else max(size - 1, 1))), levels=(0, 255))
        self.genes.setRect(area := QRectF(0.5, 0.5, shown, model.population_size))
        self.plot.plotItem.setRange(area, padding=0)
        meaning = tr("a gene that is 1") if bits else tr("stronger is a higher number")
        cut = [("", INK, tr("the first {shown:,} of {size:,} genes", shown=shown, size=size))] * (
            shown < size
        )
        self.key.show_entries([("thick line", INK, meaning), *cut])

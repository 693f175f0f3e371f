"""The hidden state as a heat map: units down, steps across."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from fivetribes.translation import tr
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.neural.recurrent.base import PassageView, colour_key
from fivetribes_plugins.neural.recurrent.passage import Passage, coloured


class StateView(PassageView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("step"), tr("unit"), legend=False), Key()
        self.plot.setAccessibleName(tr("Hidden state"))
        self.image = pg.ImageItem(axisOrder="col-major")
        self.plot.addItem(self.image)
        self.plot.plotItem.showGrid(y=False)
        self.plot.x_axis.whole = self.plot.y_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def present(self, passage: Passage | None) -> str:
        if passage is None:
            return tr("Run it again to see the hidden state on its data.")
        steps, units = passage.states.shape
        self.image.setImage(coloured(passage.states), levels=(0, 255))
        self.image.setRect(area := QRectF(passage.first - 0.5, 0.5, steps, units))
        self.plot.plotItem.setRange(area, padding=0)
        self.key.show_entries(colour_key())
        return ""

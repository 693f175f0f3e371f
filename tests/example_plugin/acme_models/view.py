"""A pyqtgraph view of its own, which follows the weights as they are learnt."""

import numpy as np
import pyqtgraph as pg

from fivetribes_desktop import theme
from fivetribes_desktop.views.base import View
from fivetribes_desktop.views.plot import Plot

MOST_BARS = 12


class WeightsView(View):
    def __init__(self, selection):
        super().__init__(selection)
        self.plot = Plot("weight, on standardised inputs")
        self.plot.showGrid(x=True, y=False)
        self.plot.invertY()
        self.bars = pg.BarGraphItem(
            x0=0, y=[0], width=[0], height=0.7, brush=theme.class_colour(0), pen=pg.mkPen(None)
        )
        self.plot.addItem(self.bars)
        self.set_content(self.plot)

    def draw(self, frame):
        if frame.model is None:
            return self.say("There are no weights yet.")
        self.say("")
        weights, features = frame.model.weights, frame.run.prepared.features
        largest = np.argsort(-np.abs(weights), kind="stable")[:MOST_BARS]
        self.bars.setOpts(y=np.arange(len(largest)), width=weights[largest])
        self.plot.y_axis.setTicks([[(row, features[column].name) for row, column in enumerate(largest)]])

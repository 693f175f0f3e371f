"""Every structure that was tried, by its size and its error."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.algorithms.evolution.networks.model import EvolvedNetwork
from fivetribes.algorithms.neural.models import ACTIVATION_NAMES
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_desktop.views.plot import Plot

_PAST, _ALIVE, _RING = 6, 9, 16  # pixels across
_FADED = 110
_WORST_SHOWN = 1.5  # errors above this are drawn at it, so that one wild network does not flatten the rest


class PopulationView(View):
    """Pointing at a dot names its structure."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr_in("how many", "weights"), tr("error"), legend=False), Key()
        colours = theme.current()
        self.dots = pg.ScatterPlotItem(pen=None, hoverable=True, tip=lambda x, y, data: data)
        self.ring = pg.ScatterPlotItem(pen=wide_pen(colours.text, 1.5), brush=None, size=_RING)
        guessing = pg.InfiniteLine(1, angle=0, pen=guide_pen(colours.muted, Qt.PenStyle.DotLine))
        for item in (guessing, self.ring, self.dots):
            self.plot.addItem(item)
        self._brushes = {}
        for code in range(len(ACTIVATION_NAMES)):
            faded = QColor(theme.class_colour(code))
            faded.setAlpha(_FADED)
            self._brushes[code] = pg.mkBrush(faded), pg.mkBrush(theme.class_colour(code))
        self.key.show_entries(
            [
                *(("dot", theme.class_colour(at), name) for at, name in enumerate(ACTIVATION_NAMES.values())),
                ("ring", QColor(colours.text), tr("fittest")),
                ("dashed line", QColor(colours.muted), tr("guessing")),
                ("dot", QColor(colours.line), tr("pale: died out")),
            ]
        )
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        model: EvolvedNetwork | None = frame.model
        if model is None:
            self.say(tr("Training the first networks…") if frame.learning else tr("No network was trained."))
            return
        self.say("")
        census, weights = model.census, model.weight_counts
        x, y = np.log10(weights), census.errors.clip(max=_WORST_SHOWN)
        alive = (census.copies > 0).tolist()
        self.dots.setData(
            x,
            y,
            size=np.where(alive, _ALIVE, _PAST),
            brush=[self._brushes[code][lives] for code, lives in zip(census.activations, alive, strict=True)],
            data=[
                tr(
                    "{structure}: {weights:,.0f} weights, error {error}",
                    structure=census.structure(at),
                    weights=weights[at],
                    error=short_number(error, 3),
                )
                for at, error in enumerate(census.errors)
            ],
        )
        self.ring.setData(x[:1], y[:1])
        powers = range(int(x.min()), int(x.max()) + 2)
        self.plot.x_axis.setTicks([[(power, f"{10**power:,}") for power in powers]])
        self.plot.setXRange(powers[0], max(x.max(), powers[0] + 1), padding=0.06)
        self.plot.setYRange(min(y.min(), 0.9), max(1, y.max()), padding=0.18)

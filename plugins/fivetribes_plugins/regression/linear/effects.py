"""The largest effects with their 95% intervals, on a scale that lets terms be compared."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.regression.linear.design import Design
from fivetribes.algorithms.regression.linear.inference import lengths
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import TickedPlot
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_plugins.regression.linear.base import WIDEST_NAME, ModelView

_CELLS_SAMPLED, _FEWEST_SAMPLED = 300_000, 50
_FURNITURE = 5  # lines of text that the key and the axis take


class EffectsView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        muted = theme.current().muted
        self.key, self.plot = Key(), TickedPlot()
        self.plot.box.invertY()
        self.whiskers = pg.PlotCurveItem(pen=wide_pen(muted, 2), connect="pairs")
        self.dots = pg.ScatterPlotItem(size=9)
        zero = pg.InfiniteLine(0, pen=guide_pen(muted))
        for item in (zero, self.whiskers, self.dots):
            self.plot.addItem(item)
        self.set_content(self.key.above(self.plot))

    def present(self, frame: Frame) -> None:
        model, data, table = frame.model, frame.run.prepared, frame.model.table()
        terms = len(model.design)
        steps = np.tile(_typical_steps(model.design, data.X), len(model.weights)) if data else 0.0
        with np.errstate(all="ignore"):
            effects, low, high = table.estimates * steps, table.low * steps, table.high * steps
        entries = np.flatnonzero(np.isfinite(effects) & (effects != 0))
        self.say("" if len(entries) else tr("No term has an effect."))
        if not len(entries):
            return
        room = max(2, self.height() // self.fontMetrics().height() - _FURNITURE)
        shown = entries[np.argsort(-np.abs(effects[entries]), kind="stable")[:room]]
        effects, low, high, places = effects[shown], low[shown], high[shown], np.arange(len(shown))
        known, unsure = np.isfinite(low + high), (low < 0) & (high > 0)
        self.whiskers.setData(np.column_stack([low, high])[known].ravel(), places[known].repeat(2))

        colours = [QColor(theme.current().accent)]
        if len(model.weights) > 1:
            colours = [theme.class_colour(code) for code in model.classes[-len(model.weights) :]]
        own = [colours[entry // terms] for entry in shown]
        fills = [theme.current().card if hollow else c for hollow, c in zip(unsure, own, strict=True)]
        pens = [wide_pen(colour, 1.5) for colour in own]
        self.dots.setData(effects, places, pen=pens, brush=[pg.mkBrush(fill) for fill in fills])
        names, classes = [table.name(entry) for entry in shown], {}
        if len(colours) > 1 and max(map(self.fontMetrics().horizontalAdvance, names)) > WIDEST_NAME:
            # The key names the classes, which leaves the room to the terms.
            names = [table.terms[entry % terms] for entry in shown]
            classes = {table.equations[at]: colours[at] for at in np.unique(shown // terms)}
        self._explain(classes, len(shown), len(entries), known.any(), unsure.any())

        title = tr("change in log odds") if table.odds else tr("change in prediction")
        if not self.small:
            title = tr("{title} per standard deviation, or per level", title=title)
        self.plot.set_axes(title, "", None, self.name_ticks(names))
        ends = np.concatenate([[0], effects, low[known], high[known]])
        self.plot.setXRange(ends.min(), ends.max(), padding=0.05)
        self.plot.setYRange(-0.6, len(shown) - 0.4, padding=0)

    def _explain(
        self, classes: dict[str, QColor], shown: int, total: int, intervals: bool, unsure: bool
    ) -> None:
        muted = QColor(theme.current().muted)
        entries: list[tuple[Entry, bool]] = [
            *((("dot", colour, name), True) for name, colour in classes.items()),
            (("", muted, tr("largest {shown} of {total:,}", shown=shown, total=total)), shown < total),
            (("line", muted, tr("95% interval")), intervals),
            (("ring", muted, tr("could be 0")), unsure),
        ]
        self.key.show_entries([entry for entry, wanted in entries if wanted])


def _typical_steps(design: Design, X: np.ndarray) -> np.ndarray:
    """By term: a number's standard deviation in some rows, 1 for a level and 0 for the constant."""
    steps, numbers = (design.source >= 0).astype(float), np.flatnonzero(design.power)
    stride = 1 + len(X) // max(_FEWEST_SAMPLED, _CELLS_SAMPLED // len(design))
    with np.errstate(all="ignore"):
        values = X[::stride, design.source[numbers]]
        values = values ** design.power[numbers] if design.power.max() > 1 else values
        counts = np.count_nonzero(~np.isnan(values), axis=0)
        steps[numbers] = lengths(np.nan_to_num(values - np.nansum(values / counts, axis=0))) / np.sqrt(counts)
    # A column such as a rare word may not vary in the sample at all.
    return np.where((steps > 0) | (design.source < 0), steps, design.units() / np.sqrt(len(X)))

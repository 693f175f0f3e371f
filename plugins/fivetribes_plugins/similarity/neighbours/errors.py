"""Leave-one-out error against the number of neighbours."""

import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot


class ErrorsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.plot, self.key = Plot(tr("neighbours"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.own = pg.InfiniteLine(pen=guide_pen(colours.muted))
        self.lowest = pg.ScatterPlotItem(pen=None, brush=theme.class_colour(1), size=9)
        self.lowest.setZValue(1)
        self.plot.addItem(self.own)
        self.plot.addItem(self.lowest)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        model, colours = frame.model, theme.current()
        if model is None or model.errors is None:
            return self.say(
                tr("Waiting for the first rows…") if frame.learning else tr("No row was left out.")
            )
        self.say("")
        self.plot.set_line("error", model.ks, model.errors, QColor(colours.accent))
        self.lowest.setData([model.best_k], [model.errors.min()])
        self.own.setPos(model.k)
        entries: list[Entry] = [
            ("dot", theme.class_colour(1), tr("lowest at {best_k:,}", best_k=model.best_k))
        ]
        if model.error is not None:
            entries.insert(
                0,
                (
                    "dashes",
                    QColor(colours.muted),
                    tr("{error} at {k:,}", error=model.spell(model.error), k=model.k),
                ),
            )
        self.key.show_entries(entries)
        self.plot.y_axis.percent = bool(model.classes)
        turns = tr("neighbours ({rows} left out in turn)", rows=counted(model.left_out, "row"))
        self.plot.label_axes(turns, tr_in("share of rows", "wrong") if model.classes else tr("error"))
        self.plot.setXRange(1, max(2, model.ks[-1]), padding=0.03)
        low, high = model.errors.min(), model.errors.max()
        self.plot.setYRange(low if low < high else 0, high or 1, padding=0.15)

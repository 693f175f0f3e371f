"""GCV against the number of terms, on the way up and on the way down."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.regression.mars.model import Splines
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot

_HEADROOM = 1.5  # times the constant's error; an overgrown model on few rows is far above it
_HELP = tr("The root of GCV estimates the typical error on new rows, in the target's units.")


class SizesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot = Key(), Plot(tr("terms"), "√GCV", legend=False)
        self.plot.x_axis.whole = True
        self.plot.setToolTip(as_html(_HELP))
        self.kept = pg.InfiniteLine(pen=guide_pen(theme.current().muted))
        self.plot.addItem(self.kept, ignoreBounds=True)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        model: Splines | None = frame.model
        if model is None or not np.isfinite(model.growing[0, 1]):
            return self.say(
                tr("Waiting for the first term…") if frame.learning else tr("There is no error to show.")
            )
        self.say("")
        entries: list[Entry] = []
        down = np.concatenate([model.growing[-1:], model.pruning]) if len(model.pruning) else model.pruning
        for name, path, colour in (
            (tr("adding"), model.growing, QColor(theme.current().accent)),
            (tr("pruning"), down, theme.class_colour(1)),
        ):
            path = path[np.isfinite(path[:, 1])]
            self.plot.set_line(name, path[:, 0], np.sqrt(path[:, 1]) * model.unit, colour)
            entries += [("line", colour, name)] * bool(len(path))
        self.kept.setVisible(model.ending != "unfinished")
        self.kept.setValue(len(model.terms))
        if model.ending != "unfinished":
            entries.append(
                ("dashes", QColor(theme.current().muted), tr("{count} kept", count=len(model.terms)))
            )
        self.key.show_entries(entries)
        errors = np.sqrt(np.append(model.growing[:, 1], model.pruning[:, 1])) * model.unit
        self.plot.setXRange(1, max(2, model.growing[-1, 0]), padding=0.04)
        self.plot.setYRange(errors.min(), min(errors.max(), _HEADROOM * errors[0]), padding=0.12)

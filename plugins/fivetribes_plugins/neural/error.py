"""Training and validation error by epoch, for any model that has a `history`."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.neural.history import History
from fivetribes.translation import marked, tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot

_AXIS_LABELS = {  # for a small card, and for a tall one
    "cross-entropy": (tr("loss"), tr("loss (cross-entropy)")),
    "rmse": (tr("error"), tr("typical error (RMSE)")),
    "share wrong": (tr_in("axis", "wrong"), tr("rows wrong")),
}
_TALL = 220
_MOST_POINTS = 1000
_HEADROOM = 3  # the untrained error may be off the top if it is more than this many times any later one


class ErrorView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.plot = Plot(tr("epoch"), legend=False)
        self.plot.x_axis.whole = True
        self._colours = {
            marked("training"): QColor(colours.accent),
            marked("validation"): theme.class_colour(1),
        }
        for name, colour in self._colours.items():
            self.plot.set_line(name, np.empty(0), np.empty(0), colour)
        self.lines = self.plot.lines
        self.best = pg.InfiniteLine(pen=guide_pen(colours.muted))
        self.plot.addItem(self.best)
        self.key = Key()
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        history: History | None = frame.model and frame.model.history
        if history is None or not len(history.training):
            self.say(
                tr("Waiting for the first epoch…")
                if frame.learning
                else tr("It ended before the first epoch.")
            )
            return
        self.say("")
        curves = {"training": history.training, "validation": history.validation}
        curves = {name: errors for name, errors in curves.items() if len(errors)}
        epochs = np.linspace(0, history.epochs, min(history.epochs + 1, _MOST_POINTS)).round().astype(int)
        for name, errors in curves.items():
            self.plot.set_line(name, epochs, errors[epochs], self._colours[name])

        entries = [("line", self._colours[name], tr(name)) for name in curves]
        self.best.setVisible(history.best_epoch is not None)
        if history.best_epoch is not None:
            self.best.setPos(history.best_epoch)
            entries.append(
                (
                    "dashes",
                    QColor(theme.current().muted),
                    tr("best: epoch {best_epoch:,}", best_epoch=history.best_epoch),
                )
            )
        self.key.show_entries(entries)

        highest = max(errors[epochs].max() for errors in curves.values())
        later = max(errors[epochs[1:]].max(initial=0) for errors in curves.values())
        self.plot.y_axis.percent = history.measure == "share wrong"
        self.plot.label_axes(tr("epoch"), _AXIS_LABELS[history.measure][self.height() >= _TALL])
        self.plot.setXRange(0, max(1, history.epochs), padding=0.02)
        self.plot.setYRange(0, min(highest, _HEADROOM * later or highest) or 1, padding=0.1)

"""Training and validation loss by round."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_MOST_POINTS = 1000


class LossView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot("round", legend=False), Key()
        self.plot.x_axis.whole = True
        self.best = pg.InfiniteLine(pen=pg.mkPen(theme.current().muted, style=Qt.PenStyle.DashLine))
        self.plot.addItem(self.best)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            self.say("Waiting for the first round…" if frame.learning else "It ended before the first round.")
            return
        self.say("")
        history, colours = frame.model.history, theme.current()
        curves = [("training", history.training, QColor(colours.accent))]
        remark = ("", QColor(), "(early stopping is off)")
        if (best := history.best_round) is not None:
            curves.append(("validation", history.validation, theme.class_colour(1)))
            remark = ("dashes", QColor(colours.muted), f"best: {best:,}")
            self.best.setPos(best)
        self.best.setVisible(best is not None)
        rounds = np.unique(np.linspace(0, history.rounds, _MOST_POINTS).round()).astype(int)
        for name, losses, colour in curves:
            self.plot.set_line(name, rounds, losses[rounds], colour)
        self.key.show_entries([*(("line", colour, name) for name, _, colour in curves), remark])
        self.plot.label_axes("round", "loss" if frame.model.classes else "error")
        self.plot.setXRange(0, history.rounds or 1, padding=0.02)
        every = np.append(history.training, history.validation)
        self.plot.setYRange(every.min() if np.ptp(every) else 0, every.max() or 1, padding=0.1)

"""The error of each trial, and the leader's."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_SHARE_IN_SIGHT = 0.85  # the very worst would flatten the rest


def why_no_race(frame: Frame) -> str:
    if frame.replayed:
        return tr("The race is not replayed. Go to the last step to see it.")
    return tr("Waiting for the first candidate…") if frame.learning else tr("There was no race.")


class TrialsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("trial"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.plot.y_axis.setTickDensity(0.6)
        self.dots = pg.ScatterPlotItem(size=5, pen=None, brush=theme.class_colour(1))
        self.plot.addItem(self.dots)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if not frame.history:
            return self.say(why_no_race(frame))
        self.say("")
        classify, accent = frame.run.task.name == "classification", QColor(theme.current().accent)
        trials = np.array([step.step for step in frame.history], float)
        leader, tried = (
            np.array([step.metrics.get(name, np.nan) for step in frame.history]) * (100 if classify else 1)
            for name in ("leader", "candidate")
        )
        self.plot.set_line("leader", trials, leader, accent)
        self.dots.setData(trials[np.isfinite(tried)], tried[np.isfinite(tried)])
        self.key.show_entries(
            [("line", accent, tr("leader")), ("dot", theme.class_colour(1), tr("each trial"))]
        )
        self.plot.label_axes(tr("trial"), tr("% wrong") if classify else "RMSE")
        every = np.append(leader, tried[np.isfinite(tried)])
        low, high = every.min(), max(np.quantile(every, _SHARE_IN_SIGHT), leader[-1])
        self.plot.setXRange(0, trials[-1] + 1, padding=0.02)
        self.plot.setYRange(low if high > low else 0, high + (high - low) / 2 or 1, padding=0.1)

"""The error and the size of the formulas, generation by generation."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot


class _ByGeneration(View):
    lines: tuple[tuple[str, str], ...]  # each metric, and its name in the key
    y_label: str
    percent = False

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("generation"), self.y_label, legend=False), Key()
        self.plot.x_axis.whole, self.plot.y_axis.percent = True, self.percent
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if not frame.history:
            return self.say(
                tr("Waiting for the first generation…") if frame.learning else tr("Nothing was bred.")
            )
        self.say("")
        generations = np.array([step.step for step in frame.history])
        colours, drawn = (QColor(theme.current().accent), theme.class_colour(1)), []
        for (metric, name), colour in zip(self.lines, colours, strict=False):
            values = np.array([step.metrics[metric] for step in frame.history])
            self.plot.set_line(name, generations, values, colour)
            drawn.append(values)
        self.key.show_entries([("line", c, name) for (_, name), c in zip(self.lines, colours, strict=False)])
        self.plot.setXRange(1, max(2, generations[-1]), padding=0.02)
        low, high = np.min(drawn), np.max(drawn)
        self.plot.setYRange(max(0, min(low, 0.8 * high)), high or 1, padding=0.1)  # so that small gains show


class ErrorView(_ByGeneration):
    lines = (("best", tr("best")), ("median", tr("median (100% is guessing)")))
    y_label = tr("error")
    percent = True


class SizeView(_ByGeneration):
    lines = (("size", tr("mean size of the formulas in the population")),)
    y_label = tr("nodes")

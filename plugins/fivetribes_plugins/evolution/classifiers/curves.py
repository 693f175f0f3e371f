"""How the population changes, trial by trial."""

import numpy as np

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot


class _TrialsView(View):
    names: dict[str, str]  # of each metric, in the key
    shares = False

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("trial"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.plot.y_axis.percent, self.plot.y_axis.whole = self.shares, not self.shares
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if not frame.history:
            self.say(
                tr("Waiting for the first trials…") if frame.learning else tr("It ended before any trial.")
            )
            return
        self.say("")
        trials = np.array([step.step for step in frame.history], float)
        curves = np.array([[step.metrics[name] for step in frame.history] for name in self.names], float)
        colours = [theme.class_colour(at) for at in range(len(curves))]
        for name, values, colour in zip(self.names, curves, colours, strict=True):
            self.plot.set_line(name, trials, values, colour)
        self.key.show_entries([("line", *each) for each in zip(colours, self.names.values(), strict=True)])
        self.plot.setXRange(0, trials[-1], padding=0.04)
        self.plot.setYRange(0, 1 if self.shares else curves.max(initial=1), padding=0.15)


class AccuracyView(_TrialsView):
    names = {"accuracy": tr("trials right"), "generality": tr("rows that a rule matches")}  # noqa: RUF012
    shares = True


class SizeView(_TrialsView):
    names = {"rules": tr("rules, not counting copies")}  # noqa: RUF012

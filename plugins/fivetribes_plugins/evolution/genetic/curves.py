"""Fitness and diversity, generation by generation."""

import numpy as np

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_WIDEST_PLAIN_RATIO = 1000
_MOST_POINTS = 300


def _curves(frame: Frame, *names: str) -> np.ndarray:
    """A row of generations, then one for each name. They are thinned to what a small card can show."""
    steps = [step for step in frame.history if names[0] in step.metrics]
    kept = np.linspace(0, len(steps) - 1, min(len(steps), _MOST_POINTS)).round().astype(int)
    return np.array([[steps[at].step, *(steps[at].metrics[name] for name in names)] for at in kept]).T


class FitnessView(View):
    """Scores that shrink towards 0 are shown on a logarithmic scale, which leaves out 0 itself."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("generation"), tr("score"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if not (curves := _curves(frame, "best", "mean")).size:
            return self.say(
                tr("No candidate has been allowed.") if frame.history else tr("There is no generation yet.")
            )
        self.say("")
        generations, best, mean = curves
        least = best[best > 0].min(initial=np.inf)
        shrinks = bool(curves.min() >= 0 and least < mean[0] / _WIDEST_PLAIN_RATIO)
        if shrinks != self.plot.y_axis.logMode:
            self.plot.plotItem.setLogMode(y=shrinks)
        self.plot.set_line("mean", generations, mean, theme.class_colour(1))
        self.plot.set_line("best", generations, best, theme.class_colour(0))
        self.key.show_entries(
            [("line", theme.class_colour(0), tr("best")), ("line", theme.class_colour(1), tr("mean"))]
        )


class DiversityView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(tr("generation"), tr("variety left"), legend=False)
        self.plot.x_axis.whole = self.plot.y_axis.percent = True
        self.set_content(self.plot)

    def draw(self, frame: Frame) -> None:
        if not (curves := _curves(frame, "diversity")).size:
            return self.say(tr("There is no generation yet."))
        self.say("")
        self.plot.set_line("diversity", curves[0], curves[1], theme.class_colour(2))
        self.plot.plotItem.setYRange(0, max(curves[1].max(), 1), padding=0.1)

"""The stock view "curves": a run's metrics against its steps."""

from collections.abc import Sequence

import numpy as np

from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.plot import Plot


class CurvesView(View):
    """Subclass it to choose the metrics and name the axes."""

    metrics: Sequence[str] = ()  # empty: all that the algorithm reports
    x_label = "step"
    y_label = "value"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(self.x_label, self.y_label)
        self.plot.x_axis.whole = True
        self.set_content(self.plot)

    def draw(self, frame: Frame) -> None:
        reported = dict.fromkeys(name for step in frame.history for name in step.metrics)
        names = [name for name in self.metrics or reported if name in reported]
        waiting = "Waiting for the first step…" if frame.learning else "This run reported nothing to plot."
        self.say("" if names else waiting)
        for index, name in enumerate(names):
            points = np.array([(s.step, s.metrics[name]) for s in frame.history if name in s.metrics], float)
            self.plot.set_line(name, points[:, 0], points[:, 1], theme.class_colour(index))

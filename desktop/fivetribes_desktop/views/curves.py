"""The stock view "curves": a run's metrics against its steps."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.plot import Plot


class CurvesView(View):
    """Subclass it to choose the metrics and name the axes, in English: they are translated when shown."""

    metrics: Sequence[str] = ()  # empty: all that the algorithm reports
    x_label = marked("step")
    y_label = marked("value")
    baseline = ("", "")  # the key of a score to draw as a level line, and its name

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(tr(self.x_label), tr(self.y_label))
        self.plot.x_axis.whole = True
        self.set_content(self.plot)

    def draw(self, frame: Frame) -> None:
        reported = dict.fromkeys(name for step in frame.history for name in step.metrics)
        names = [name for name in self.metrics or reported if name in reported]
        waiting = (
            tr("Waiting for the first step…") if frame.learning else tr("This run reported nothing to plot.")
        )
        self.say("" if names else waiting)
        self.plot.keep_lines([tr(name) for name in names])
        for index, name in enumerate(names):
            points = np.array([(s.step, s.metrics[name]) for s in frame.history if name in s.metrics], float)
            self.plot.set_line(tr(name), points[:, 0], points[:, 1], theme.class_colour(index))
        if names and self.baseline[0]:  # such curves level off at the top or the bottom
            self.plot.plotItem.legend.anchor((1, 0.5), (1, 0.5), (-4, 0))
        if names and np.isfinite(naive := frame.run.scores.get("train", {}).get(self.baseline[0], np.nan)):
            ends = np.array([frame.history[0].step, frame.history[-1].step], float)
            self.plot.set_line(
                tr(self.baseline[1]), ends, np.full(2, naive), QColor(theme.current().muted), True
            )


class BestView(CurvesView):
    """The stock view "best-so-far"."""

    y_label = marked("score")
    baseline = ("baseline_best_value", marked("random search"))


class ReturnsView(CurvesView):
    """The stock view "returns"."""

    y_label = marked("return in an episode")
    baseline = ("baseline_greedy_return", marked("acting at random"))

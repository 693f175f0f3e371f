"""Logistic regression's loss at each iteration."""

import numpy as np

from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.curves import CurvesView


class LossView(CurvesView):
    x_label = "iteration"
    y_label = "loss"

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if losses := [loss for step in frame.history for loss in step.metrics.values()]:
            self.plot.setYRange(0, np.max(losses) or 1, padding=0.08)

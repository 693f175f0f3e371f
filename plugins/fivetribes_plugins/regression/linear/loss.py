"""Logistic regression's loss at each iteration."""

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.curves import CurvesView
from fivetribes_desktop.views.key import Key


class LossView(CurvesView):
    x_label = tr("iteration")
    y_label = tr("loss")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key = Key()  # on a small card, the plot's own legend would cover the curve
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if self.plot.lines and frame.history:
            self.plot.plotItem.legend.hide()
            self.key.show_entries(
                [("line", theme.class_colour(n), tr(name)) for n, name in enumerate(self.plot.lines)]
            )
            self.plot.setYRange(0, max(frame.history[0].metrics.values()) or 1, padding=0.1)

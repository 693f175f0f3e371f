"""A committee's error as its members arrive."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.committees.bag import Bag
from fivetribes.algorithms.ensembles.committees.boosted import Boosted
from fivetribes.algorithms.ensembles.committees.committee import error_text
from fivetribes.algorithms.ensembles.committees.stack import Stack
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_NONE_LEFT_OUT = tr("Every member drew every row, so none is out of bag.")


def no_members(frame: Frame) -> str:
    return tr("Waiting for the first member…") if frame.learning else tr("It ended before the first member.")


class _ErrorView(View):
    across = tr("members")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(self.across, legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            return self.say(no_members(frame))
        self.say("")
        self.plot.y_axis.percent = bool(frame.model.classes)
        self.plot.label_axes(self.across, tr("error") if frame.model.classes else "RMSE")
        self.plot_errors(frame.model)

    def plot_errors(self, model: Any) -> None:
        raise NotImplementedError

    def curves(self, together: tuple[str, np.ndarray], *others: tuple[str, np.ndarray]) -> None:
        """The first is the committee's own. NaN is a point that was not measured."""
        colours = theme.current()
        looks = [("line", QColor(colours.accent)), *[("dashed line", QColor(colours.muted))] * len(others)]
        entries = []
        for (name, errors), (mark, colour) in zip((together, *others), looks, strict=True):
            known = np.flatnonzero(~np.isnan(errors))
            self.plot.set_line(name, known + 1, errors[known], colour, dashed=mark != "line")
            entries.append((mark, colour, name))
        self.key.show_entries(entries)
        self.fit_to(len(together[1]), np.concatenate([errors for _, errors in (together, *others)]))

    def fit_to(self, members: int, errors: np.ndarray) -> None:
        low, high = np.fmin.reduce(errors), np.fmax.reduce(errors)
        self.plot.setXRange(1 - (members == 1), members + (members == 1), padding=0.03)
        self.plot.setYRange(low if low < high else 0, high if high > 0 else 1, padding=0.1)


class OutOfBagView(_ErrorView):
    def plot_errors(self, model: Bag) -> None:
        if np.isnan(model.errors[-1]):
            return self.say(_NONE_LEFT_OUT)
        alone = np.full(len(model.errors), model.typical_error)
        self.curves((tr("together"), model.errors), (tr("an average member"), alone))


class AloneView(_ErrorView):
    """A dot for each member's error on the rows that it did not draw."""

    across = tr("member")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.dots = pg.ScatterPlotItem(pen=None, brush=theme.class_colour(1), size=6)
        self.plot.addItem(self.dots)

    def plot_errors(self, model: Bag) -> None:
        errors, whole, accent = model.member_errors, model.errors[-1], QColor(theme.current().accent)
        if np.isnan(whole):
            return self.say(_NONE_LEFT_OUT)
        known = np.flatnonzero(~np.isnan(errors))
        self.dots.setData(known + 1, errors[known])
        self.plot.set_line("together", np.array([0.5, len(errors) + 0.5]), np.full(2, whole), accent)
        together = tr("together: {error}", error=error_text(whole, model.classes))
        self.key.show_entries([("dot", theme.class_colour(1), tr("alone")), ("line", accent, together)])
        self.fit_to(len(errors), np.append(errors, whole))


class RoundsView(_ErrorView):
    across = tr("round")

    def plot_errors(self, model: Boosted) -> None:
        # For numbers a member's weighted error is a share of its largest miss, and so in other units.
        others = [(tr("each member, weighted"), model.member_errors)] if model.classes else []
        self.curves((tr("training"), model.errors), *others)


class JoiningView(_ErrorView):
    across = tr("learners")

    def plot_errors(self, model: Stack) -> None:
        best = np.minimum.accumulate(model.member_errors)
        self.curves((tr("averaged"), model.blend_errors), (tr("the best alone"), best))

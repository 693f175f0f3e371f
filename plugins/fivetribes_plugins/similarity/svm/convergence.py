"""The solver's progress: its objective, its optimality gap, and the labels that it switched."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot


class MetricView(View):
    """One metric by step, with its latest value in the key."""

    reported, name, x_label = "", "", tr("iteration")
    waiting = tr("Waiting for the first iteration…")
    nothing = tr("There was nothing to optimise.")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(self.x_label, legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        points = np.array(
            [(s.step, s.metrics[self.reported]) for s in frame.history if self.reported in s.metrics]
        )
        if not len(points):
            return self.say(self.waiting if frame.learning else self.nothing)
        self.say("")
        steps, values = points.T
        colour = QColor(theme.current().accent)
        self.plot.set_line(self.name, steps, self.heights(frame, values), colour)
        self.plot.setXRange(0, max(1, steps[-1]), padding=0.03)
        latest = tr("{title}: {value}", title=self.name, value=short_number(values[-1], 3))
        self.key.show_entries([("line", colour, latest), *self.remarks(frame)])

    def heights(self, frame: Frame, values: np.ndarray) -> np.ndarray:
        return values

    def remarks(self, frame: Frame) -> list[Entry]:
        return []


class ObjectiveView(MetricView):
    reported, name = "objective", tr("objective")

    def remarks(self, frame: Frame) -> list[Entry]:
        if frame.model is None:
            return []
        aim = (
            tr("rises to its optimum") if frame.model.outcome.solver == "smo" else tr("falls to its optimum")
        )
        return [("", QColor(), aim)]


class GapView(MetricView):
    reported, name = marked("optimality gap"), tr_in("from the optimum", "gap")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.goal = pg.InfiniteLine(angle=0, pen=guide_pen(theme.current().muted))
        self.plot.addItem(self.goal)

    def heights(self, frame: Frame, values: np.ndarray) -> np.ndarray:
        """Powers of ten, since the gap falls through several."""
        goal = np.log10(_tolerance(frame))
        heights = np.log10(values.clip(10 ** (goal - 1)))
        low, high = min(goal, heights.min()), max(goal + 1, heights.max())
        powers = range(int(np.floor(low)), int(high) + 2, 1 + int(high - low) // 4)
        self.plot.y_axis.setTicks([[(power, short_number(10.0**power)) for power in powers]])
        self.plot.setYRange(low, high, padding=0.12)
        self.goal.setPos(goal)
        return heights

    def remarks(self, frame: Frame) -> list[Entry]:
        entries = [("dashed line", QColor(theme.current().muted), tr("goal"))]
        if frame.model is not None and not frame.learning:
            entries.append(
                ("", QColor(), tr("converged") if frame.model.outcome.converged else tr("not converged"))
            )
        return entries


class TransductiveObjectiveView(MetricView):
    reported, name, x_label = marked("transductive objective"), tr("objective"), tr("round")
    waiting = tr("Waiting for the first round…")
    nothing = tr("No labels were guessed.")

    def remarks(self, frame: Frame) -> list[Entry]:
        return [("", QColor(), tr("it jumps as the cost is raised"))]


class SwitchesView(MetricView):
    reported, name, x_label = "switched", tr("last round"), tr("round")
    waiting = TransductiveObjectiveView.waiting
    nothing = TransductiveObjectiveView.nothing

    def heights(self, frame: Frame, values: np.ndarray) -> np.ndarray:
        self.plot.y_axis.whole = True
        self.plot.setYRange(0, max(1, values.max()), padding=0.12)
        return values

    def remarks(self, frame: Frame) -> list[Entry]:
        return (
            []
            if frame.model is None
            else [("", QColor(), tr("all rounds: {switches:,}", switches=frame.model.switches))]
        )


def _tolerance(frame: Frame) -> float:
    return float(frame.run.parameters["tol"])

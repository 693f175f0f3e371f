"""Approximate answers as they settle."""

import math

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.network.bayes_net import STAGE
from fivetribes.algorithms.bayes.network.model import Inferred
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.plot import Plot

_MOST_LINES = 5
_SMALLEST_ERROR, _HIGHEST_FLOOR = 1e-12, 0.01
_MOST_DECADES = 5
_ERRORS = {"error": tr("gap from exact"), "change": tr("change"), "standard error": tr("standard error")}


class _ConvergenceView(View):
    def __init__(self, selection: Selection, y_label: str) -> None:
        super().__init__(selection)
        self.key, self.plot = Key(), Plot("", y_label, legend=False)
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        model = frame.model
        if model is not None and model.method == "exact":
            return self.say(
                tr("Exact inference needs no converging. Choose another method to watch it settle.")
            )
        if model is None or model.trace is None:
            return self.say(
                tr("Waiting for the first estimate…") if frame.learning else tr("There is no estimate.")
            )
        self.say("")
        self.plot.label_axes(tr("samples") if model.method == "gibbs" else tr("rounds"), "")
        self.plot.plotItem.setLogMode(x=(sampled := model.method == "gibbs"))
        self.plot.x_axis.setTicks(_decades(0, math.log10(model.steps[-1])) if sampled else None)
        for line in self.plot.lines.values():
            line.clear()
        self.key.show_entries(self._plot(frame, model))

    def _plot(self, frame: Frame, model: Inferred) -> list[Entry]:
        """Gives the entries of the key."""
        raise NotImplementedError


class EstimatesView(_ConvergenceView):
    """Of the selected variable, or else the one that strayed furthest."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, tr("probability"))
        self.plot.y_axis.percent = True
        self._chosen: tuple[object, int] = (None, 0)

    def _plot(self, frame: Frame, model: Inferred) -> list[Entry]:
        assert model.trace is not None
        variable = self.selection.value
        if variable is None or model.evidence[variable] >= 0:
            variable = self._furthest(frame, model, model.trace)
        steps, trace = np.array(model.steps), model.part(model.trace, variable)
        states = sorted(np.argsort(-trace[-1], kind="stable")[:_MOST_LINES].tolist())
        for line, state in enumerate(states):
            self.plot.set_line(str(line), steps, trace[:, state], theme.class_colour(state))
            if model.exact is not None:
                level = np.full(2, model.part(model.exact, variable)[state])
                self.plot.set_line(f"exact {line}", steps[[0, -1]], level, theme.class_colour(state), True)
        muted = QColor(theme.current().muted)
        return [
            ("", muted, f"{shortened(model.names[variable], 16)}:"),
            *[("dashed line", muted, tr_in("inference", "exact"))] * (model.exact is not None),
            *(
                ("dot", theme.class_colour(at), shortened(model.shown_network.states[variable][at], 12))
                for at in states
            ),
        ]

    def _furthest(self, frame: Frame, model: Inferred, trace: np.ndarray) -> int:
        """It is kept while the estimates come in, so that the plot does not hop about."""
        if self._chosen[0] is not frame.run or not frame.learning:
            gaps = np.abs(trace[-1] - (trace[0] if model.exact is None else model.exact))
            gaps[np.repeat(model.evidence >= 0, model.network.widths)] = -1
            self._chosen = (
                frame.run,
                int(np.searchsorted(model.network.state_starts, gaps.argmax(), "right")) - 1,
            )
        return self._chosen[1]


class ErrorView(_ConvergenceView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, tr_in("error", "largest"))
        self.plot.plotItem.setLogMode(y=True)

    def _plot(self, frame: Frame, model: Inferred) -> list[Entry]:
        entries, lowest = [], _HIGHEST_FLOOR
        for code, (metric, title) in enumerate(_ERRORS.items()):
            points = [
                (s.step, s.metrics[metric]) for s in frame.history if s.stage == STAGE and metric in s.metrics
            ]
            if points:
                steps, values = np.array(points).T
                self.plot.set_line(metric, steps, values.clip(_SMALLEST_ERROR), theme.class_colour(code))
                lowest = min(lowest, max(values.min(), _SMALLEST_ERROR))
                entries.append(("line", theme.class_colour(code), title))
        self.plot.plotItem.setYRange(floor := math.floor(math.log10(lowest)), 0)
        self.plot.y_axis.setTicks(_decades(floor, 0))
        return entries


def _decades(low: int, high: float) -> list[list[tuple[int, str]]]:
    """A logarithmic axis would label the steps between them too, one over another."""
    powers = range(math.floor(high), low - 1, -max(1, math.ceil((high - low) / _MOST_DECADES)))
    return [[(power, f"{10**power:,}" if power >= -3 else f"1e{power}") for power in powers]]

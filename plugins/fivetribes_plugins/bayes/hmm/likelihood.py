"""The log-likelihood: by iteration for Baum-Welch, and by sequence for a model that was counted at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.hmm.model import HiddenMarkovModel
from fivetribes.contract.pauses import Pauses
from fivetribes.data.sequences import Sequences
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.views.shaded import tinted
from fivetribes_plugins.bayes.markov.states import ModelView

_MOST_SEQUENCES, _MOST_BARS = 1000, 24

Curve = tuple[np.ndarray, np.ndarray]


class LikelihoodView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(legend=False)
        self.set_content(self.plot)

    def obstacle(self, frame: Frame) -> str:
        lacking = frame.model is not None and not frame.model.hidden and frame.run.prepared is None
        return tr("The training sequences are not at hand.") if lacking else super().obstacle(frame)

    def job(self, frame: Frame) -> Callable[[], Any]:
        if not frame.model.hidden:
            return partial(_spreading, frame.model, frame.run.prepared)
        points = [(step.step, step.metrics["log_likelihood"]) for step in frame.history]
        return lambda: np.array(points, float).reshape(-1, 2).T

    def present(self, curve: Curve) -> str:
        climbing, colour = self.frame.model.hidden, QColor(theme.current().accent)
        self.plot.x_axis.whole, self.plot.y_axis.whole = climbing, not climbing
        names = (
            (tr("iteration"), tr("log-likelihood"))
            if climbing
            else (tr("log-likelihood per token"), tr("sequences"))
        )
        self.plot.label_axes(*names)
        self.plot.set_line("log-likelihood", *curve, colour)
        if not climbing:
            self.plot.lines["log-likelihood"].setFillLevel(0)
            self.plot.lines["log-likelihood"].setBrush(tinted(colour, 0.2))
        return ""


def _spreading(model: HiddenMarkovModel, data: Sequences) -> Pauses[Curve]:
    """The outline of a histogram."""
    some = data.take(np.arange(0, len(data), -(-len(data) // _MOST_SEQUENCES)))
    each = (yield from model.likelihoods(some)) / some.lengths
    counts, edges = np.histogram(each[np.isfinite(each)].round(6), min(_MOST_BARS, len(each)))
    return edges.repeat(2), np.pad(counts.repeat(2), 1)

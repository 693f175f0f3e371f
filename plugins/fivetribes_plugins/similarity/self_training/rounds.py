"""How self-training went, round by round."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.similarity.self_training.model import SelfTrained
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_desktop.views.plot import Plot

_MOST_CLASSES, _MOST_BARS = 12, 41
_NO_PEN = pg.mkPen(None)


class _RoundsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("round"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(stacked(self.key, self.plot))

    def draw(self, frame: Frame) -> None:
        model: SelfTrained | None = frame.model
        if model is not None and not len(model.guesses):
            return self.say(tr("There are no unlabelled rows to guess."))
        if model is None or not model.rounds:
            return self.say(
                tr("Waiting for the first guesses…") if frame.learning else tr("It made no guesses.")
            )
        self.say("")
        self.plot_rounds(model)

    def plot_rounds(self, model: SelfTrained) -> None:
        raise NotImplementedError


class GrowthView(_RoundsView):
    """A bar for each round, made of the rows that each class has by then and those still unlabelled."""

    def plot_rounds(self, model: SelfTrained) -> None:
        rounds = np.unique(np.linspace(0, model.rounds, _MOST_BARS).round()).astype(np.int64)
        largest = np.argsort(np.negative(model.labelled), kind="stable")[:_MOST_CLASSES]
        codes = np.sort(largest).tolist()
        rows = {code: model.labelled[code] + _reached(model, model.guesses == code)[rounds] for code in codes}
        parts = [(rows[code], theme.class_colour(code), shortened(model.classes[code], 30)) for code in codes]
        known = sum(model.labelled) + _reached(model, model.guesses >= 0)[rounds]
        if len(codes) < len(model.classes):
            parts.append((known - sum(rows.values()), QColor(theme.current().muted), tr("other classes")))
        total = sum(model.labelled) + len(model.guesses)
        parts.append((total - known, QColor(theme.current().border), tr("no label")))
        self.plot.clear()
        foot, width = np.zeros(len(rounds)), 0.85 * np.diff(rounds).min()
        for heights, colour, _ in parts:
            self.plot.addItem(
                pg.BarGraphItem(x=rounds, y0=foot, height=heights, width=width, brush=colour, pen=_NO_PEN)
            )
            foot = foot + heights
        self.plot.y_axis.whole = True
        self.key.show_entries([("dot", colour, name) for _, colour, name in parts])


def _reached(model: SelfTrained, wanted: np.ndarray) -> np.ndarray:
    """How many of these rows had a guess after each round."""
    return np.bincount(model.guessed_in[wanted], minlength=model.rounds + 1).cumsum()


class SurenessView(_RoundsView):
    def plot_rounds(self, model: SelfTrained) -> None:
        if not model.has_probabilities:
            return self.say(tr("This classifier gives no probabilities, so the nearest rows go first."))
        known = model.guessed_in > 0
        at, chances = model.guessed_in[known] - 1, model.confidence[known]
        means = np.bincount(at, chances, model.rounds) / np.bincount(at, minlength=model.rounds).clip(1)
        least = np.ones(model.rounds)
        np.fmin.at(least, at, chances)
        rounds, accent, muted = np.arange(1, model.rounds + 1), theme.current().accent, theme.current().muted
        self.plot.set_line("least", rounds, least, QColor(muted), dashed=True)
        self.plot.set_line("average", rounds, means, QColor(accent))
        self.plot.y_axis.percent = True
        self.plot.setYRange(min(0.5, least.min()), 1.05)
        self.key.show_entries(
            [("line", QColor(accent), tr("average")), ("dashed line", QColor(muted), tr("least"))]
        )

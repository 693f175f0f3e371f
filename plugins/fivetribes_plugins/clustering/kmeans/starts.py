"""Each start's score, round by round."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.clustering.kmeans.restarts import Starts
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_MOST_POINTS = 200  # of one curve


def _points(curve: np.ndarray) -> np.ndarray:
    """Its rounds and scores, and then a break in the line."""
    rounds = np.unique(np.linspace(0, len(curve) - 1, min(len(curve), _MOST_POINTS)).round().astype(int))
    return np.array([[*rounds, np.nan], [*curve[rounds], np.nan]])


class StartsView(View):
    measure = tr_in("short", "inertia")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot = Key(), Plot(tr("round"), self.measure, legend=False)
        self.plot.x_axis.whole = True
        self.others = self.plot.plotItem.plot(pen=faded(QColor(theme.current().muted), 0.4), antialias=True)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            self.say(
                tr("Waiting for the first round…")
                if frame.learning
                else tr("It ended before the first round.")
            )
            return
        self.say("")
        starts: Starts = frame.model.starts
        accent, muted = QColor(theme.current().accent), QColor(theme.current().muted)
        curves = [_points(curve) for curve in (starts.curve, *starts.others)]
        self.plot.set_line("best", curves[0][0, :-1], curves[0][1, :-1], accent)
        self.others.setData(*np.hstack([np.empty((2, 0)), *curves[1:]]), connect="finite")

        score, tried = self.score(frame), len(starts.finals)
        best = tr("best of {tried:,}", tried=tried) if tried > 1 else counted(starts.rounds, "round")
        entries = [("line", accent, tr("{title}: {value}", title=best, value=score) if score else best)]
        self.key.show_entries([*entries, *[("line", muted, tr("others"))] * (tried > 1)])
        self.setToolTip(starts.sentence() if starts.settled is not None else "")

        # Poor starts may run off the plot, so that it shows where they all end.
        seen = np.concatenate([starts.curve, [curve[-1] for curve in starts.others]])
        margin = 0.1 * np.ptp(seen) or 0.05 * abs(seen[0]) or 1
        self.plot.setXRange(0, max(1, *(curve[0, -2] for curve in curves)), padding=0.02)
        self.plot.setYRange(seen.min() - margin, seen.max() + margin, padding=0)

    def score(self, frame: Frame) -> str:
        return short_number(frame.model.inertia)

"""How a learner's return and error change with its experience."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.plot import Plot

_WIDE_RANGE = 300  # from this many episodes, the early ones would be lost on an even scale
_PREFIXES = ("", *"kMGT")


def _short(power: int) -> str:
    """A power of ten, such as 100k."""
    return f"{10 ** (power % 3)}{_PREFIXES[power // 3]}"


class _ByEpisode(View):
    reported: str  # the metric
    label: str

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("episodes"), self.label, legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        found = (step.metrics for step in frame.history if self.reported in step.metrics)
        points = {each["episodes"]: each[self.reported] for each in found if each["episodes"]}
        self.say("" if points else self._absence(frame))
        if points:
            episodes, figures = np.array(list(points.items())).T
            wide = episodes[-1] >= _WIDE_RANGE
            powers = [(power, _short(power)) for power in range(int(np.log10(episodes[-1])) + 1)]
            self.plot.x_axis.setTicks([powers, []] if wide else None)
            self.key.show_entries(self._plotted(frame, np.log10(episodes) if wide else episodes, figures))

    def _absence(self, frame: Frame) -> str:
        return (
            tr("Waiting for the first episode to end…")
            if frame.learning
            else tr("No episode came to an end.")
        )

    def _plotted(self, frame: Frame, x: np.ndarray, y: np.ndarray) -> list[Entry]:
        raise NotImplementedError


class ReturnView(_ByEpisode):
    reported, label = "return", tr("return")

    def _plotted(self, frame: Frame, x: np.ndarray, y: np.ndarray) -> list[Entry]:
        self.plot.keep_lines(["exploring"])
        self.plot.set_line("exploring", x, y, theme.class_colour(0))
        entries = [("line", theme.class_colour(0), tr("while exploring"))]
        if (final := frame.run.scores.get("train", {}).get("greedy_return")) is not None:
            self.plot.set_line("learnt", x[[0, -1]], np.full(2, final), theme.class_colour(1), dashed=True)
            entries.append(("dashed line", theme.class_colour(1), tr("the learnt policy")))
        return entries


class ErrorView(_ByEpisode):
    reported, label = "value error", tr("error")

    def _absence(self, frame: Frame) -> str:
        if frame.model is not None and frame.model.exact_values is None:
            return tr("The exact values are not known for this environment.")
        return super()._absence(frame)

    def _plotted(self, frame: Frame, x: np.ndarray, y: np.ndarray) -> list[Entry]:
        self.plot.set_line("error", x, y, theme.class_colour(2))
        self.plot.setYRange(0, y.max() or 1)
        return [("", QColor(), tr("root mean square over visits"))]

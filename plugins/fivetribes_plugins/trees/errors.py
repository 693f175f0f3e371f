"""Error against the size of the tree."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.trees.model import Curve, Tree
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.trees.selection import WAITING

_MOST_LEAVES_ON_A_PLAIN_AXIS = 60  # beyond this, the small sizes that matter would be squeezed together
_MOST_POINTS = 300  # a plot draws longer lines thin
_HELP = tr(
    "training: error on the training rows as leaves were added\npruned: error on the training rows as "
    "leaves were cut\ntuning: error on rows kept back to choose the size, which flatters the size "
    "chosen\nunseen: the finished run's error on rows that had no say in it\ndashed line: the size that was "
    "kept"
)


class ErrorsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        colours = theme.current()
        self.plot = Plot(y_label=tr("error"), legend=False)
        self.plot.x_axis.whole = True
        self.chosen = pg.InfiniteLine(pen=guide_pen(colours.muted))
        self.plot.addItem(self.chosen, ignoreBounds=True)
        self.curves: dict[str, Curve] = {}
        self._colours = {
            marked("training"): QColor(colours.accent),
            marked("pruned"): theme.class_colour(2),
            marked("tuning"): theme.class_colour(3),
            marked("unseen"): theme.class_colour(1),
        }
        self.key = Key()
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        tree = frame.model
        if tree is None or tree.history.growing is None:
            self.say(WAITING)
            return
        self.say("")
        self.curves = _curves(frame)
        largest, chosen = int(self.curves["training"].leaves.max()), tree.history.chosen
        logarithmic = largest > _MOST_LEAVES_ON_A_PLAIN_AXIS
        place = np.log10 if logarithmic else np.asarray
        powers = [(power, f"{10**power:,}") for power in range(len(str(largest)))]
        self.plot.x_axis.setTicks([powers[:: 1 if len(powers) <= 5 else 2]] if logarithmic else None)
        self.plot.y_axis.percent = bool(tree.classes)
        self.plot.keep_lines(self.curves)
        for name, curve in self.curves.items():
            points = np.linspace(0, len(curve.leaves) - 1, min(len(curve.leaves), _MOST_POINTS)).astype(int)
            self.plot.set_line(name, place(curve.leaves[points]), curve.errors[points], self._colours[name])
        self.key.show_colours([(tr(name), self._colours[name]) for name in self.curves])
        self.key.setToolTip(as_html(_HELP))
        highest = max(float(curve.errors.max()) for curve in self.curves.values())
        self.plot.setRange(xRange=place([1, max(largest, 2)]), yRange=(0, highest or 1), padding=0.09)
        self.chosen.setVisible(chosen is not None)
        self.chosen.setValue(float(place(chosen or 1)))
        leaves = tr("leaves") if chosen is None else tr("leaves ({chosen:,} kept)", chosen=chosen)
        self.plot.x_axis.set_title(leaves)


def _curves(frame: Frame) -> dict[str, Curve]:
    history = frame.model.history
    curves = {"training": history.growing}
    if history.pruning is not None and len(history.pruning.leaves) > 1:
        curves["pruned"] = history.pruning
    if history.unseen is not None:
        curves["tuning"] = history.unseen
    if unseen := _checked(frame):
        curves["unseen"] = unseen
    return curves


def _checked(frame: Frame) -> Curve | None:
    """The run's own score on unseen rows, which is known for the finished tree only."""
    tree: Tree = frame.model
    scores = frame.run.scores.get(frame.run.leading)
    if scores is None or frame.run.leading == "train":
        return None
    error = 1 - scores["accuracy"] if tree.classes else scores["rmse"]
    return Curve(leaves=np.array([tree.history.chosen or tree.leaves]), errors=np.array([error]))

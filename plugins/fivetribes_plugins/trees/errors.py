"""Error against the size of the tree."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.algorithms.trees.model import Curve, Tree
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.trees.selection import WAITING

_MOST_LEAVES_ON_A_PLAIN_AXIS = 200  # beyond this, the small sizes that matter would be squeezed to nothing


class ErrorsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot("leaves", "error")
        self.plot.x_axis.whole = True
        self.chosen = pg.InfiniteLine(pen=pg.mkPen(theme.current().muted, style=Qt.PenStyle.DashLine))
        self.plot.addItem(self.chosen, ignoreBounds=True)
        self.set_content(self.plot)
        self.curves: dict[str, Curve] = {}

    def draw(self, frame: Frame) -> None:
        tree = frame.model
        if tree is None or tree.history.growing is None:
            self.say(WAITING)
            return
        self.say("")
        history = tree.history
        found = {
            "training": history.growing,
            "pruned": history.pruning,
            "unseen": history.unseen or _checked(frame),
        }
        self.curves = {name: curve for name, curve in found.items() if curve is not None}
        largest = int(history.growing.leaves.max())
        logarithmic = largest > _MOST_LEAVES_ON_A_PLAIN_AXIS
        place = np.log10 if logarithmic else np.asarray
        powers = [(power, f"{10**power:,}") for power in range(len(str(largest)))]
        self.plot.x_axis.setTicks([powers] if logarithmic else None)
        self.plot.y_axis.percent = bool(tree.classes)
        for name, curve in self.curves.items():
            self.plot.set_line(name, place(curve.leaves), curve.errors, _colour(name))
        highest = max(float(curve.errors.max()) for curve in self.curves.values())
        self.plot.setRange(xRange=place([1, max(largest, 2)]), yRange=(0, highest or 1), padding=0.06)
        self.chosen.setVisible(history.chosen is not None)
        self.chosen.setValue(float(place(history.chosen or 1)))
        kept = "" if history.chosen is None else f" (dashed line: {history.chosen:,} kept)"
        self.plot.label_axes("leaves" + kept, "error" if tree.classes else "typical error")


def _colour(name: str) -> QColor:
    return {"training": QColor(theme.current().accent), "unseen": theme.class_colour(1)}.get(
        name
    ) or theme.class_colour(2)


def _checked(frame: Frame) -> Curve | None:
    """The run's own score on unseen rows, which is known for the finished tree only."""
    tree: Tree = frame.model
    check = frame.run.check
    scores = frame.run.scores.get(check.key) if check else None
    if scores is None:
        return None
    error = 1 - scores["accuracy"] if tree.classes else scores["rmse"]
    return Curve(leaves=np.array([tree.history.chosen or tree.leaves]), errors=np.array([error]))

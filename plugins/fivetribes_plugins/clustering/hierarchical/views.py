"""The dendrogram, whose line changes the run, and the heights of the last merges."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QAction, QColor

from fivetribes.algorithms.clustering.hierarchical.tree import MergeTree
from fivetribes.contract.clustering import MOST_CLUSTERS
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.clustering.hierarchical.canvas import TreeCanvas
from fivetribes_plugins.clustering.hierarchical.names import Names

_FEWEST_PLOTTED = 20  # merges
_ABOVE_ALL = 1.06  # times the top, for a cut that leaves one cluster


def height_after(tree: MergeTree, merges: int) -> float:
    """Midway from the last of these merges to the next."""
    low = float(tree.heights[merges - 1]) if merges else 0.0
    return low / 2 + float(tree.heights[merges]) / 2 if merges < len(tree.heights) else low * _ABOVE_ALL


def rounded(tree: MergeTree, height: float) -> float:
    """To as few digits as leave the cut the same, but at least three."""
    shorter = (float(f"{height:.{digits}g}") for digits in range(3, 18))
    return next(each for each in shorter if tree.merges_below(each) == tree.merges_below(height))


def _no_tree(frame: Frame) -> str:
    if frame.model is not None:
        return ""
    return tr("Waiting for the first merge…") if frame.learning else tr("It ended before the first merge.")


class DendrogramView(View):
    """Moving the line changes whichever the run was cut by: the number of clusters, or the height."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.canvas, self.caption = TreeCanvas(), Caption()
        self.whole = QAction(tr("Whole tree"), self, enabled=False)
        self._frame: Frame
        self._names: Names
        self._leaves: np.ndarray | None = None  # what the names and the open stretch belong to
        self._stretch: tuple[int, int] | None = None
        self._asked: dict[str, Any] = {}  # until a run has it, since keys can come faster than runs
        self.canvas.dragged.connect(self._cut_at)
        self.canvas.nudged.connect(self._nudge)
        self.canvas.opened.connect(self._open)
        self.canvas.resized.connect(self._explain)
        self.whole.triggered.connect(lambda: self._open(None))
        selection.refused.connect(self._asked.clear)
        self.set_content(stacked(self.canvas, self.caption))

    def tools(self) -> Sequence[QAction]:
        return (self.whole,)

    def draw(self, frame: Frame) -> None:
        self.say(_no_tree(frame))
        if (model := frame.model) is None:
            return
        self._frame, tree = frame, model.tree
        if tree.leaf_of_row is not self._leaves:
            self._names, self._leaves, self._stretch = Names(frame.run, tree), tree.leaf_of_row, None
        if all(getattr(frame.run.algorithm, name) == value for name, value in self._asked.items()):
            self._asked.clear()
        stretch, line = self._stretch or (0, len(tree.weights)), None
        if tree.complete and len(tree.heights):
            height = self._setting("distance_threshold")
            line = height_after(tree, self._merges()) if height is None else height
        self.canvas.show_tree(model, self._names, stretch, line)
        self.whole.setEnabled(self._stretch is not None)
        self._explain()

    def _explain(self) -> None:
        tree, drawing = self._frame.model.tree, self.canvas.drawing
        stretch = drawing.branches.edges[[0, -1]]
        said = tr("A branch of {rows}.", rows=counted(self._names.size(*stretch), "row")) * (
            self._stretch is not None
        )
        hint = tr("Drag the line or press ↑ ↓.") * (self.canvas.line is not None)
        if not tree.complete:
            said = tr(
                "{count:,} of {merges} so far.",
                count=len(tree.heights),
                merges=counted(len(tree.turns), "merge"),
            )
        elif len(drawing.labels) < stretch[1] - stretch[0]:
            said, hint = (
                tr("{said} In brackets: the rows of a folded branch.", said=said),
                tr("Click one to open it. {hint}", hint=hint),
            )
        self.caption.write(said, hint)

    def _setting(self, name: str) -> Any:
        return self._asked.get(name, getattr(self._frame.run.algorithm, name))

    def _merges(self) -> int:
        tree, height = self._frame.model.tree, self._setting("distance_threshold")
        return (
            max(0, len(tree.weights) - self._setting("n_clusters"))
            if height is None
            else tree.merges_below(height)
        )

    def _cut_at(self, height: float) -> None:
        tree = self._frame.model.tree
        if self._setting("distance_threshold") is None:
            self._cut_after(tree.merges_below(height))
        else:
            self._ask("distance_threshold", rounded(tree, height))

    def _nudge(self, step: int) -> None:
        tree = self._frame.model.tree
        merges = int(np.clip(self._merges() + step, 0, len(tree.heights)))
        if self._setting("distance_threshold") is None:
            return self._cut_after(merges)
        if step > 0:  # a height cannot part merges that tie
            merges = int(np.searchsorted(tree.heights, tree.heights[merges - 1], "right"))
        elif merges < len(tree.heights):
            merges = tree.merges_below(tree.heights[merges])
        self._cut_at(height_after(tree, merges))

    def _cut_after(self, merges: int) -> None:
        self._ask("n_clusters", min(MOST_CLUSTERS, len(self._frame.model.tree.weights) - merges))

    def _ask(self, name: str, value: float) -> None:
        if value != self._setting(name):
            self._asked[name] = value
            self.selection.adjust(**{name: value})
            self.draw(self._frame)

    def _open(self, stretch: tuple[int, int] | None) -> None:
        self._stretch = stretch
        self.draw(self._frame)


class HeightsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot(tr("clusters left"), tr("height"), legend=False)
        self.plot.x_axis.whole = True
        self.cut = pg.InfiniteLine(pen=guide_pen(theme.current().muted))
        self.plot.addItem(self.cut, ignoreBounds=True)
        self.set_content(self.plot)

    def draw(self, frame: Frame) -> None:
        self.say(_no_tree(frame))
        if (model := frame.model) is None:
            return
        tree = model.tree
        fewest, chosen = len(tree.weights) - len(tree.heights), len(model.numbers)
        heights = tree.heights[::-1][
            : int(np.clip(2 * (chosen - fewest), _FEWEST_PLOTTED, 2 * MOST_CLUSTERS))
        ]
        self.plot.set_line(
            "height", fewest + np.arange(len(heights)), heights, QColor(theme.current().accent)
        )
        self.cut.setValue(chosen)

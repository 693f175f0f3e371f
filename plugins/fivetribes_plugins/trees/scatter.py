"""The selected node's rows among the others, plotted on the columns that matter there."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush

from fivetribes.contract.model import Feature
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.trees.node_view import NodeView, Subject

TARGET = -1  # in place of a column's position
_MOST_DOTS = 1200  # of the node's rows, and again of the others
_JITTER = 0.3
_CROWD = 300  # more dots than this are drawn smaller
_NODES_SEARCHED = 200
_WIDEST_NAME = 64  # on the upright axis, in pixels
_NARROWEST_NAME = 26


class Dots(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    classes: np.ndarray  # all 0 for regression
    inside: np.ndarray  # whether each is one of the node's rows; those come last, to be drawn on top
    sampled: bool


class ScatterView(NodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot = Plot()
        self.plot.plotItem.showGrid(y=False)
        self.dots = pg.ScatterPlotItem(pen=None, antialias=True)
        self.threshold = pg.InfiniteLine(pen=guide_pen(theme.current().muted))
        self.plot.addItem(self.dots)
        self.plot.addItem(self.threshold, ignoreBounds=True)
        self.plot.plotItem.vb.sigResized.connect(self._label_axes)
        self.key = Key()
        only_in_pictures(self.key)  # on the screen, the tree's key is near
        self.set_content(self.key.above(self.plot))
        self.features: tuple[Feature, Feature] | None = None
        self._remark = ""

    def question(self, subject: Subject) -> Hashable:
        return super().question(subject), _axes(subject)

    @staticmethod
    def study(subject: Subject) -> Dots:
        data, rng = subject.data, np.random.default_rng(0)
        across, up = (data.y if column == TARGET else data.X[:, column] for column in _axes(subject))
        inside = np.zeros(len(data), bool)
        inside[subject.rows()[0]] = True
        known = ~np.isnan(across) & ~np.isnan(up)
        # One shuffle and one jitter for every node, so that a row stays put as the selection changes.
        order = rng.permutation(len(data))
        groups = [order[(known & wanted)[order]] for wanted in (~inside, inside)]
        rows = np.concatenate([group[:_MOST_DOTS] for group in groups])
        x, y = (
            values[rows]
            + (0 if feature.categories is None else rng.uniform(-_JITTER, _JITTER, len(data))[rows])
            for values, feature in zip((across, up), _features(subject), strict=True)
        )
        classes = data.y[rows] if data.classes else np.zeros(len(rows), np.int64)
        return Dots(x, y, classes, inside[rows], len(rows) < int(known.sum()))

    def present(self, subject: Subject, found: Dots) -> None:
        if not found.inside.any():
            self.say(tr("Every row here has a gap in one of the two columns that would be plotted."))
        self.key.show_colours(
            [(name, theme.class_colour(code)) for code, name in enumerate(subject.data.classes)]
        )
        looks = list(zip(found.classes.tolist(), found.inside.tolist(), strict=True))
        inside = int(found.inside.sum())
        others_crowded = len(looks) - inside > _CROWD
        brushes = {look: _brush(*look, others_crowded) for look in set(looks)}
        size = np.where(found.inside, 4 if inside > _CROWD else 7, 3 if others_crowded else 6)
        self.dots.setData(found.x, found.y, brush=[brushes[look] for look in looks], size=size)
        threshold = subject.tree.nodes["threshold"][_tested_at(subject)]
        self.threshold.setVisible(bool(subject.tree.branches[0] and np.isfinite(threshold)))
        self.threshold.setValue(np.nan_to_num(threshold))
        self.features, self._remark = _features(subject), tr(" (sample of rows)") if found.sampled else ""
        for axis, feature in enumerate(self.features):
            if feature.categories is None:
                self.plot.plotItem.enableAutoRange(axis)
            else:
                self.plot.setRange(
                    **{("xRange", "yRange")[axis]: (-0.5, len(feature.categories) - 0.5)}, padding=0
                )
        self._label_axes()

    def _label_axes(self) -> None:
        """Cut names to the room that they have, and leave out categories that have none."""
        if self.features is None:
            return
        (across, up), area, metrics = self.features, self.plot.plotItem.vb.size(), self.plot.fontMetrics()

        def cut(text: str, width: float) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))

        each_across = area.width() / len(across.categories or "x") - 6
        each_up = area.height() / len(up.categories or "y")
        for axis, feature, width, named in (
            (self.plot.x_axis, across, each_across, each_across >= _NARROWEST_NAME),
            (self.plot.y_axis, up, _WIDEST_NAME, each_up >= 0.8 * metrics.height()),
        ):
            ticks = [(code, cut(name, width)) for code, name in enumerate(feature.categories or ()) if named]
            axis.setTicks(None if feature.categories is None else [ticks])
        room = area.width() - metrics.horizontalAdvance(self._remark)
        self.plot.label_axes(cut(across.name, room) + self._remark, cut(up.name, area.height() + 12))


def _brush(code: int, inside: bool, crowded: bool) -> QBrush:
    colour = theme.class_colour(code)
    colour.setAlpha(230 if inside else 30 if crowded else 50)
    return QBrush(colour)


def _tested_at(subject: Subject) -> int:
    """The node whose test is shown: the selected one, or for a leaf its parent."""
    tree, node = subject.tree, subject.node
    return node if tree.branches[node] or not node else int(tree.parent[node])


def _axes(subject: Subject) -> tuple[int, int]:
    """The column tested, against the nearest other one that the tree tests or else against the target."""
    tree = subject.tree
    nearest_first = np.array([*tree.path(subject.node)[::-1], *range(min(len(tree.nodes), _NODES_SEARCHED))])
    tested = tree.nodes["column"][nearest_first[tree.branches[nearest_first] > 0]].tolist()
    across, *others = dict.fromkeys([*tested, *range(min(len(tree.features), 2))])
    return across, others[0] if others and tree.classes else TARGET


def _features(subject: Subject) -> tuple[Feature, Feature]:
    across, up = _axes(subject)
    return subject.tree.features[across], subject.tree.target if up == TARGET else subject.tree.features[up]

"""The tree itself, as it grows and is pruned."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QAction, QColor

from fivetribes.algorithms.trees import wording
from fivetribes.algorithms.trees.model import Tree
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import percent, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_plugins.trees.selection import WAITING, rows_text

_SHADES = 12
_CLASSES_IN_TOOLTIP = 8
_CONDITIONS_IN_TOOLTIP = 12


class ClassColours:
    """A node's bar shows its share of each class."""

    def __init__(self, data: Dataset) -> None:
        self.palette = [theme.class_colour(code) for code in range(len(data.classes))]
        self.key = list(zip(data.classes, self.palette, strict=True))

    def tints(self, predictions: np.ndarray) -> np.ndarray:
        return predictions.astype(np.int64)

    def bar(self, tree: Tree, node: int) -> list[tuple[float, QColor]]:
        counts = tree.class_counts(node)
        shares = counts / (counts.sum() or 1)
        return [(shares[code], self.palette[code]) for code in np.flatnonzero(counts)] or [(0, QColor())]


class MeanColours:
    """A node's bar shows where its mean lies between the target's lowest and highest values."""

    def __init__(self, data: Dataset) -> None:
        self._low, self._high = float(data.y.min()), float(data.y.max())
        low, high = (np.array(theme.class_colour(code).getRgb()) for code in (0, 1))
        self.palette = [QColor(*shade) for shade in np.linspace(low, high, _SHADES).astype(int).tolist()]
        self.key = [
            (tr("short bar: {low}", low=short_number(self._low)), self.palette[0]),
            (tr("full bar: {high}", high=short_number(self._high)), self.palette[-1]),
        ]

    def _shares(self, predictions: np.ndarray) -> np.ndarray:
        return np.clip((predictions - self._low) / (self._high - self._low or 1), 0, 1)

    def tints(self, predictions: np.ndarray) -> np.ndarray:
        return np.rint(self._shares(predictions) * (_SHADES - 1)).astype(np.int64)

    def bar(self, tree: Tree, node: int) -> list[tuple[float, QColor]]:
        mean = tree.prediction[node]
        return [(0.05 + 0.95 * float(self._shares(mean)), self.palette[self.tints(mean)])]


Colours = ClassColours | MeanColours


class TreeView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.diagram, self.key = TreeDiagram(), Key()
        self.diagram.picked.connect(selection.set)
        self.set_content(stacked(self.diagram, self.key))
        self._tree: Tree | None = None
        self._colours: Colours | None = None

    def tools(self) -> Sequence[QAction]:
        return self.diagram.tools

    def draw(self, frame: Frame) -> None:
        tree, data = frame.model, frame.run.prepared
        self.say(WAITING if tree is None else "")
        if tree is None or not isinstance(data, Dataset):
            return
        if self._colours is None:
            self._colours = ClassColours(data) if data.classes else MeanColours(data)
            self.key.show_colours(self._colours.key)
        if tree is not self._tree:
            self._tree = tree
            self.diagram.show_tree(outline := outline_of(tree, self._colours))
            node = _news(tree) if frame.paused and self.selection.value is None else None
            self.diagram.point_out(None if node is None else outline.route_to(node))
        self.diagram.select(self.selection.value)


def _news(tree: Tree) -> int | None:
    """A node that is about to be pruned, or else the one that grew last."""
    if tree.doomed is not None:
        return int(tree.doomed.argmax())
    return len(tree.nodes) - 1 if tree.history.chosen is None else None


def outline_of(tree: Tree, colours: Colours) -> Outline:
    tints = colours.tints(tree.prediction)
    if tree.doomed is not None:
        tints[tree.doomed] = len(colours.palette)
    palette = [*colours.palette, QColor(theme.current().line)]
    content, tooltip = partial(_content, tree, colours), partial(_tooltip, tree)
    return Outline(tree.parent, tree.weight, content, tooltip, tints, palette)


def _content(tree: Tree, colours: Colours, node: int) -> NodeContent:
    is_leaf = not tree.branches[node]
    return NodeContent(
        title=wording.outcome_text(tree, node) if is_leaf else wording.column_name(tree, node),
        count=rows_text(tree.weight[node]),
        bar=colours.bar(tree, node),
        branch=wording.branch_text(tree, node),
        bold=is_leaf,
        leaving=tree.doomed is not None and bool(tree.doomed[node]),
    )


def _tooltip(tree: Tree, node: int) -> str:
    rule = wording.rule(tree, node)
    conditions = rule.conditions[-_CONDITIONS_IN_TOOLTIP:]
    lines = ["…"] * (conditions != rule.conditions) + conditions + [""] * bool(conditions)
    rows = tr(
        "{weight} training row" if rule.weight == 1 else "{weight} training rows",
        weight=rows_text(rule.weight),
    )
    if not rule.weight:
        lines.append(tr("No training row came here"))
    elif tree.classes:
        counts = tree.class_counts(node)
        lines.append(rows)
        for code in np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _CLASSES_IN_TOOLTIP)]:
            share = percent(counts[code] / counts.sum())
            lines.append(f"    {tree.classes[code]}: {rows_text(counts[code])} ({share})")
    else:
        lines.append(
            tr(
                "{rows}, mean {outcome}, typical error ±{error}",
                rows=rows,
                outcome=rule.outcome,
                error=short_number(rule.error, 3),
            )
        )
    if tree.branches[node]:
        lines.append(tr("Splits on {column}", column=wording.column_name(tree, node)))
    else:
        lines.append(tr("Predicts {name}: {outcome}", name=tree.target.name, outcome=rule.outcome))
    if tree.doomed is not None and tree.doomed[node]:
        lines.append(tr("The next step prunes this node"))
    return "\n".join(lines)

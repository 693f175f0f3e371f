"""The FP-tree, with the nodes and the pattern base of the item being mined or the one clicked."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from fivetribes.algorithms.itemsets.model import FPTree, Patterns
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.diagram import NodeContent, Outline, TreeDiagram
from fivetribes_plugins.itemsets.shortlist import why_no_itemsets

_HINT = tr("Click one for the paths that its item is mined from.")
_MOST_PATHS = 12
_MOST_BRANCHES, _BRANCHES_KEPT = 5, 3


class FPTreeView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._model: Patterns | None = None
        self._learning = False
        self._drawn: tuple[FPTree, int | None, Outline] | None = None
        self.diagram, self.caption = TreeDiagram(), label(style="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.diagram.picked.connect(self._show)
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.diagram, 1)
        layout.addWidget(self.caption)
        self.set_content(content)

    def tools(self) -> list[QAction]:
        return self.diagram.tools

    def draw(self, frame: Frame) -> None:
        if frame.model is None or frame.model.tree is None:
            self.say(why_no_itemsets(frame))
            return
        self.say("")
        self._model, self._learning = frame.model, frame.learning
        self._show()

    def _show(self) -> None:
        assert self._model is not None and self._model.tree is not None
        tree, names = self._model.tree, self._model.itemsets.names
        item = self._model.mining if self._learning else None
        if self._drawn is not None and self.diagram.selected:
            drawn, _, outline = self._drawn
            if 0 < (node := outline.along(self.diagram.selected)[-1]) < len(drawn.item):
                item = int(drawn.item[node])
        if self._drawn is None or self._drawn[0] is not tree or self._drawn[1] != item:
            self._drawn = tree, item, _outline(tree, names, item)
            self.diagram.show_tree(self._drawn[2])
        description = _describe(tree, names, item)
        said = sentences(description, _HINT) if item is None else description
        self.caption.setText(self.fontMetrics().elidedText(said, Qt.TextElideMode.ElideRight, self.width()))
        self.caption.setToolTip(as_html(said))
        print_as(self.caption, description)


def _path(tree: FPTree, names: tuple[str, ...], node: int) -> str:
    items = []
    while node > 0:
        items.append(names[tree.item[node]])
        node = tree.parent[node]
    return ", ".join(reversed(items))


def _outline(tree: FPTree, names: tuple[str, ...], marked: int | None) -> Outline:
    """Where a node has many branches, the lighter ones go under one extra node, so the heavy ones show."""
    parents, groups = tree.parent.copy(), []
    for crowded in np.flatnonzero(np.bincount(parents[1:], minlength=1) > _MOST_BRANCHES):
        branches = np.flatnonzero(tree.parent == crowded)
        groups.append(branches[np.argsort(-tree.count[branches], kind="stable")[_BRANCHES_KEPT:]])
        parents[groups[-1]] = len(parents)
        parents = np.append(parents, crowded)
    colours = [QColor(theme.current().accent), theme.class_colour(1)]

    def content(node: int) -> NodeContent:
        if node >= len(tree.item):
            return NodeContent(tr("{count:,} more…", count=len(groups[node - len(tree.item)])))
        item, count = int(tree.item[node]), int(tree.count[node])
        bar = [(count / tree.count[0], colours[item == marked])]
        return NodeContent(names[item] if node else tr("All baskets"), f"{count:,}", bar, bold=item == marked)

    def tooltip(node: int) -> str:
        if node >= len(tree.item):
            return tr("Lighter branches of the node above")
        baskets = counted(tree.count[node], "basket")
        return (
            tr(
                "{baskets}, listed commonest item first, begin:\n{path}",
                baskets=baskets,
                path=_path(tree, names, node),
            )
            if node
            else baskets
        )

    weights, tints = (np.pad(values, (0, len(groups))) for values in (tree.count, tree.item == marked))
    return Outline(parents, weights, content, tooltip, tints.astype(int), colours)


def _describe(tree: FPTree, names: tuple[str, ...], item: int | None) -> str:
    whole = len(tree.item) == tree.size
    if item is None:
        nodes = counted(tree.size - 1, "node")
        return tr(
            "{nodes}." if whole else "The {shown:,} heaviest of {nodes}.",
            nodes=nodes,
            shown=len(tree.item) - 1,
        )
    leaves = np.flatnonzero((tree.item == item) & (tree.parent > 0))
    leaves = leaves[np.argsort(-tree.count[leaves], kind="stable")]
    paths = [
        f"{_path(tree, names, tree.parent[leaf])} ×{tree.count[leaf]:,}" for leaf in leaves[:_MOST_PATHS]
    ]
    more = ["…"] if len(leaves) > _MOST_PATHS or (item and not whole) else []
    base = "; ".join(paths + more) or tr("empty, as nothing lies above it")
    return tr("Pattern base of “{item}”: {paths}", item=names[item], paths=base)

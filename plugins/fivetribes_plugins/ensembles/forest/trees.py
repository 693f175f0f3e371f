"""The browser for a forest's trees, which can be huge, and which say where gaps go."""

from dataclasses import dataclass, replace
from typing import Any

from fivetribes.algorithms.ensembles.boosting.wording import branch_text
from fivetribes.algorithms.ensembles.forest.model import Forest
from fivetribes.algorithms.trees.model import Tree
from fivetribes.algorithms.trees.wording import column_name
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.diagram import NodeContent
from fivetribes_plugins.ensembles.browser import Drawing, TreeBrowser

MOST_NODES = 10_000
_TESTS_IN_TOOLTIP = 12


@dataclass(frozen=True)
class Tops:
    """A forest with its trees cut to as many levels as can be drawn at once."""

    forest: Forest

    @property
    def tree_count(self) -> int:
        return self.forest.tree_count

    def tree(self, index: int) -> Tree:
        return self.forest.tree(index, MOST_NODES)

    def tree_title(self, index: int) -> str:
        cut = self.forest.tree_size(index) > MOST_NODES
        return self.forest.tree_title(index) + tr(", top levels shown") * cut


class ForestBrowser(TreeBrowser):
    def draw(self, frame: Frame) -> None:
        super().draw(replace(frame, model=Tops(frame.model)) if isinstance(frame.model, Forest) else frame)

    def drawing(self, model: Any, tree: Tree, data: Dataset) -> Drawing:
        plain, key = super().drawing(model, tree, data)
        has_gaps, plain_tooltip = model.forest.has_gaps, plain.tooltip
        if not has_gaps.any() or plain_tooltip is None:
            return plain, key

        def content(node: int) -> NodeContent:
            return replace(plain.content(node), branch=branch_text(tree, has_gaps, node))

        def tooltip(node: int) -> str:
            """With gaps, the tests on one column do not merge into a range, so each is given."""
            path = tree.path(node)[1:]
            tests = ["…"] * (len(path) > _TESTS_IN_TOOLTIP) + [
                f"{column_name(tree, tree.parent[each])}: {branch_text(tree, has_gaps, each)}"
                for each in path[-_TESTS_IN_TOOLTIP:]
            ]
            return "\n".join([*tests, *[""] * bool(path), plain_tooltip(node).rpartition("\n\n")[2]])

        return replace(plain, content=content, tooltip=tooltip), key

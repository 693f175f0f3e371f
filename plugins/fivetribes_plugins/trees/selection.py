"""The views share the selected node as a route, which still leads somewhere after growth or pruning."""

import numpy as np

from fivetribes.algorithms.trees import wording
from fivetribes.algorithms.trees.model import Tree
from fivetribes.translation import tr
from fivetribes_desktop.views.diagram.outline import Route

WAITING = tr("Waiting for the first step…")


def node_on(tree: Tree, route: Route | None) -> int:
    """The last node on a route that this tree has; the root if nothing is selected."""
    node = 0
    for branch in route or ():
        if branch >= tree.branches[node]:
            break
        node = int(tree.first_child[node]) + branch
    return node


def route_to(tree: Tree, node: int) -> Route:
    path = np.array(tree.path(node))
    return tuple((path[1:] - tree.first_child[path[:-1]]).tolist())


def conditions_text(tree: Tree, node: int) -> str:
    """What the rows at a node have in common; empty for the root."""
    return wording.all_conditions(wording.rule(tree, node).conditions)


def rows_text(weight: float) -> str:
    """Gaps and row weights make fractions of rows."""
    return (
        f"{weight:,.0f}" if weight >= 100 else f"{weight:.{1 if weight >= 1 else 2}f}".rstrip("0").rstrip(".")
    )

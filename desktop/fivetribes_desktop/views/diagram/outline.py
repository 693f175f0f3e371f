"""What a diagram is given: a tree's shape as flat arrays, and its words on request."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtGui import QColor

# Which branch to take at each level. It names a node even when a growing tree renumbers them.
Route = tuple[int, ...]


@dataclass(frozen=True)
class NodeContent:
    """All text is plain."""

    title: str
    count: str = ""
    bar: Sequence[tuple[float, QColor]] = ()  # shares of the bar, adding up to one at most
    branch: str = ""  # labels the edge from the parent
    bold: bool = False
    leaving: bool = False  # about to be removed: drawn faint, with a dashed outline


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree whose root is node 0. Siblings are drawn in the order of their numbers.

    The arrays must not change. The callbacks run on the GUI thread, and only for nodes on show.
    """

    parents: np.ndarray  # -1 for the root
    weights: np.ndarray  # such as rows: heavier nodes have wider edges and are unfolded first
    content: Callable[[int], NodeContent]
    tooltip: Callable[[int], str] | None = None
    tints: np.ndarray | None = None  # positions in `palette`, for nodes too small to hold words
    palette: Sequence[QColor] = ()

    @cached_property
    def by_parent(self) -> np.ndarray:
        """Every node, with siblings side by side."""
        return np.argsort(self.parents, kind="stable")

    @cached_property
    def starts(self) -> np.ndarray:
        """Node `n`'s children are `by_parent[starts[n] : starts[n + 1]]`."""
        return np.cumsum(np.bincount(self.parents + 1, minlength=len(self.parents) + 1))

    @cached_property
    def descendants(self) -> np.ndarray:
        """How many nodes lie below each one. Every pass doubles the depth that has been counted."""
        sizes, ancestors = np.ones(len(self.parents)), self.parents.copy()
        while len(below := np.flatnonzero(ancestors >= 0)):
            above = ancestors[below]
            sizes += np.bincount(above, sizes[below], len(sizes))
            ancestors[below] = ancestors[above]
        return sizes.astype(np.int64) - 1

    def children(self, node: int) -> np.ndarray:
        return self.by_parent[self.starts[node] : self.starts[node + 1]]

    def route_to(self, node: int) -> Route:
        branches = []
        while (parent := int(self.parents[node])) >= 0:
            branches.append(int(self.children(parent).searchsorted(node)))
            node = parent
        return tuple(reversed(branches))

    def along(self, route: Route) -> list[int]:
        """The nodes from the root down a route, for as far as the tree has it."""
        nodes = [0]
        for branch in route:
            if branch >= len(children := self.children(nodes[-1])):
                break
            nodes.append(int(children[branch]))
        return nodes

"""Decides which nodes are unfolded, and places them in columns and levels."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from fivetribes_desktop.views.diagram.outline import Outline, Route
from fivetribes_desktop.views.diagram.tidy import tidy_columns

_MOST_TRIALS = 80  # each one lays out the few nodes opened so far


@dataclass(frozen=True)
class Folds:
    """The user's choices, over a start of either everything or just what can be read unfolded."""

    everything: bool = False
    unfolded: Mapping[Route, bool] = field(default_factory=dict)
    revealed: Route = ()  # everything above this node is unfolded too

    def setting(self, route: Route, unfolded: bool) -> "Folds":
        return replace(self, unfolded={**self.unfolded, route: unfolded})

    def revealing(self, route: Route) -> "Folds":
        kept = {
            other: unfolded
            for other, unfolded in self.unfolded.items()
            if unfolded or other == route or route[: len(other)] != other
        }
        return replace(self, unfolded=kept, revealed=route)


@dataclass(frozen=True, eq=False)
class Scene:
    """The nodes that no fold hides, in reading order. A place is a position in that order."""

    outline: Outline
    nodes: np.ndarray
    above: np.ndarray  # the parent's place; -1 for the root
    columns: np.ndarray  # from 0
    levels: np.ndarray
    hidden: np.ndarray  # how many nodes each one's fold hides
    places: np.ndarray  # of every node in the outline; -1 if hidden
    width: float  # in columns
    height: int  # in levels

    def on_levels(self, first: int, last: int) -> slice:
        return slice(*self.levels.searchsorted([first, last + 1]).tolist())

    def place_of(self, route: Route) -> int:
        """The place of the last node on a route that is there and not hidden."""
        return int(self.places[self.outline.along(route)].max())

    def route_to(self, place: int) -> Route:
        return self.outline.route_to(int(self.nodes[place]))

    def nearest(self, column: float, level: int) -> int:
        """The place on a level that is nearest to a column."""
        row = self.on_levels(level, level)
        return row.start + int(np.abs(self.columns[row] - column).argmin())

    def below(self, place: int) -> range:
        return range(*self.above.searchsorted([place, place + 1]).tolist())


def arrange(outline: Outline, folds: Folds, room: tuple[float, float]) -> Scene:
    """`room` is how many columns and levels can be read at once."""
    chosen = dict.fromkeys(outline.along(folds.revealed)[:-1], True)
    for route, unfolded in folds.unfolded.items():
        if len(passed := outline.along(route)) > len(route):
            chosen[passed[-1]] = unfolded
    readable = set() if folds.everything else _readable(outline, room)
    return _scene(outline, lambda node: chosen.get(node, folds.everything or node in readable))


def arrange_most(outline: Outline, nodes: int, levels: int, columns: float = np.inf) -> Scene:
    """All of the tree, or as many of its heaviest branches as keep within these limits."""
    opened, waiting, shown = [], [(0.0, 0, 1)], 1
    while waiting:
        _, node, level = heapq.heappop(waiting)
        children = outline.children(node)
        if node == 0 or (level < levels and shown + len(children) <= nodes):
            opened.append(node)
            shown += len(children)
            _queue(waiting, outline, children, level + 1)
    counts = range(2, len(opened) + 1)
    fitting = 1 + bisect_right(counts, columns, key=lambda count: _width(outline, set(opened[:count])))
    return _scene(outline, set(opened[:fitting]).__contains__)


def _scene(outline: Outline, is_unfolded: Callable[[int], bool]) -> Scene:
    nodes, counts = _walk(outline, is_unfolded)
    columns = tidy_columns(counts)
    columns -= columns.min()
    shown, child_counts = np.array(nodes), np.array(counts)
    places = np.full(len(outline.parents), -1)
    places[shown] = np.arange(len(shown))
    above = np.concatenate([[-1], np.repeat(np.arange(len(shown)), child_counts)])
    hidden = np.where(child_counts > 0, 0, outline.descendants[shown])
    levels = _levels(child_counts)
    return Scene(outline, shown, above, columns, levels, hidden, places, columns.max() + 1, levels[-1] + 1)


def _walk(outline: Outline, is_unfolded: Callable[[int], bool]) -> tuple[list[int], list[int]]:
    """The nodes in breadth-first order, and how many children each shows."""
    by_parent, starts = outline.by_parent.data, outline.starts.data  # these index far faster than arrays
    nodes, counts = [0], []
    for node in nodes:
        count = starts[node + 1] - starts[node]
        if count and is_unfolded(node):
            nodes += by_parent[starts[node] : starts[node + 1]]
            counts.append(count)
        else:
            counts.append(0)
    return nodes, counts


def _levels(child_counts: np.ndarray) -> np.ndarray:
    reached = (np.cumsum(child_counts) + 1).data
    ends = [0, 1]
    while ends[-1] < len(child_counts):
        ends.append(reached[ends[-1] - 1])
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def _readable(outline: Outline, room: tuple[float, float]) -> set[int]:
    """The nodes to unfold: the root, then the heaviest for as long as the tree still fits the room."""
    columns, levels = room
    unfolded: set[int] = set()
    waiting = [(0.0, 0, 1)]
    for _ in range(_MOST_TRIALS):
        if not waiting:
            break
        _, node, level = heapq.heappop(waiting)
        children = outline.children(node)
        unfolded.add(node)
        if len(children) > columns or level + 1 > levels or _width(outline, unfolded) > columns:
            unfolded.remove(node)
            continue
        _queue(waiting, outline, children, level + 1)
    return unfolded | {0}


def _queue(waiting: list[tuple[float, int, int]], outline: Outline, nodes: np.ndarray, level: int) -> None:
    """Those that have branches join a heap, the heaviest on top."""
    for node in nodes.tolist():
        if outline.descendants[node]:
            heapq.heappush(waiting, (-float(outline.weights[node]), node, level))


def _width(outline: Outline, unfolded: set[int]) -> float:
    return float(np.ptp(tidy_columns(_walk(outline, unfolded.__contains__)[1]))) + 1

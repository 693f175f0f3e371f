"""How far a row must reach to gather some weight: to its k-th nearest row, or to the nearest core row."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.dbscan.grid import CHILD
from fivetribes.algorithms.clustering.dbscan.lanes import lanes_within
from fivetribes.algorithms.clustering.dbscan.tree import HIGH, LOW, OVERHEAD, Tree, Weights, span
from fivetribes.algorithms.clustering.sweeps import sweeping
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import lowest_bit


class _Search(NamedTuple):
    columns: np.ndarray
    rows: np.ndarray  # those to search from
    enough: float
    limit: float
    squares: np.ndarray  # the answers
    points: np.ndarray


class _Scratch(NamedTuple):
    row: np.ndarray
    stack: np.ndarray  # of nodes, with
    gaps: np.ndarray  # their squared distances
    points: np.ndarray  # a heap of the nearest so far with the furthest on top, and
    squares: np.ndarray  # their squared distances


def reaching(
    tree: Tree, weights: Weights, X: np.ndarray, rows: np.ndarray, enough: float, limit: float
) -> Pauses[tuple[np.ndarray, np.ndarray]]:
    """For these rows of `X`, the point at which the weight met is enough, and its squared distance.

    They are -1 and `limit` where that is out of reach. Of points equally far, earlier rows come first.
    """
    columns = np.require(X.T, np.float64, ["C", "W"])
    search = _Search(columns, rows, enough, limit, np.full(len(rows), limit), np.full(len(rows), -1))

    def advance(first: int, end: int, budget: int) -> int:
        nodes, points = len(tree.nodes), len(tree.rows)
        stack, heap = np.empty(nodes, np.int64), np.empty(points, np.int64)
        scratch = _Scratch(np.empty(len(columns)), stack, np.empty(nodes), heap, np.empty(points))
        return _reach(tree, weights, search, scratch, first, end, budget)

    yield from sweeping(advance, len(rows))
    return search.points, search.squares


@entry
def _reach(
    tree: Tree, weights: Weights, search: _Search, scratch: _Scratch, first: int, end: int, budget: int
) -> int:
    row, stack, gaps, width = scratch.row, scratch.stack, scratch.gaps, len(scratch.row)
    while first < end and budget > 0:
        for column in range(width):
            row[column] = search.columns[column, search.rows[first]] * tree.unit
        stack[0], gaps[0], depth, held, weight, limit = 0, 0.0, 1, 0, 0.0, search.limit
        while depth:
            depth -= 1
            node = stack[depth]
            if gaps[depth] > limit or not weights.nodes[node]:
                continue
            budget -= 2 * (width + OVERHEAD)
            child = tree.nodes[node, CHILD]
            if child:
                left, right = _to_box(tree, row, child), _to_box(tree, row, child + 1)
                stack[depth], stack[depth + 1] = child + (left <= right), child + (left > right)
                gaps[depth], gaps[depth + 1] = max(left, right), min(left, right)
                depth += 2
                continue
            start, size = span(tree, node)
            near = lanes_within(row, 0, 1, tree.values, start * width, size, width, limit) & (1 << size) - 1
            while near:
                lane, near, square = lowest_bit(near), near & near - 1, 0.0
                if not weights.points[start + lane]:
                    continue
                for column in range(width):
                    apart = tree.values[start * width + column * size + lane] - row[column]
                    square += apart * apart
                budget -= width + 4 * OVERHEAD
                if square > limit:
                    continue
                _settle(tree, scratch, held, start + lane, square)
                held, weight = held + 1, weight + weights.points[start + lane]
                while weight - weights.points[scratch.points[0]] >= search.enough:
                    held, weight = held - 1, weight - weights.points[scratch.points[0]]
                    _settle(
                        tree,
                        scratch,
                        _sink_gap(tree, scratch, held),
                        scratch.points[held],
                        scratch.squares[held],
                    )
                if weight >= search.enough:
                    search.points[first] = scratch.points[0]
                    search.squares[first] = limit = scratch.squares[0]
        first += 1
    return first


@inlined
def _to_box(tree: Tree, row: np.ndarray, node: int) -> float:
    total, box = 0.0, tree.boxes[node]
    for column in range(len(row)):
        gap = max(box[column, LOW] - row[column], row[column] - box[column, HIGH], 0.0)
        total += gap * gap
    return total


@inlined
def _is_nearer(tree: Tree, scratch: _Scratch, place: int, point: int, square: float) -> bool:
    own = scratch.squares[place]
    return own < square or (own == square and tree.rows[scratch.points[place]] < tree.rows[point])


@inlined
def _settle(tree: Tree, scratch: _Scratch, gap: int, point: int, square: float) -> None:
    """Put a point into a gap at the bottom of the heap, and let it rise to its place."""
    while gap and _is_nearer(tree, scratch, (gap - 1) // 2, point, square):
        above = (gap - 1) // 2
        scratch.points[gap], scratch.squares[gap], gap = scratch.points[above], scratch.squares[above], above
    scratch.points[gap], scratch.squares[gap] = point, square


@inlined
def _sink_gap(tree: Tree, scratch: _Scratch, size: int) -> int:
    """Drop the top of the heap, and say where at the bottom that leaves a gap."""
    gap, below = 0, 1
    while below < size:
        if below + 1 < size:
            below += _is_nearer(tree, scratch, below, scratch.points[below + 1], scratch.squares[below + 1])
        scratch.points[gap], scratch.squares[gap] = scratch.points[below], scratch.squares[below]
        gap, below = below, 2 * below + 1
    return gap

"""A k-d tree (Friedman, Bentley and Finkel, 1977) whose leaves are the screen's blocks."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.similarity.neighbours.distance import MISMATCH, Ruler
from fivetribes.algorithms.similarity.neighbours.vectors import BLOCK
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses

# A node's children are CHILD and CHILD + 1, and a leaf has ~block instead.
START, END, CHILD, COLUMN = range(4)
LOW, HIGH = range(2)  # of a box
DEEPEST = 512  # more than 2³¹ rows could need
_LEAST = 16  # each side of a split gets this many rows, and one row in this many
_SAMPLED = 15
_ROWS_PER_STEP = 2_000_000


class _Growth(NamedTuple):
    nodes: np.ndarray
    pivots: np.ndarray
    waiting: np.ndarray  # a stack of nodes
    counts: np.ndarray  # of nodes and of those waiting
    spare: np.ndarray
    sample: np.ndarray


def growing(ruler: Ruler, rows: np.ndarray, members: np.ndarray) -> Pauses[tuple[np.ndarray, np.ndarray]]:
    """The nodes and their pivots. Each is a run of `members`, which is rearranged, and follows its parent."""
    nodes = np.zeros((2 * len(members) // _LEAST + 1, 4), np.int64)
    nodes[0, END] = len(members)
    growth = _Growth(
        nodes,
        np.zeros(len(nodes)),
        np.zeros(DEEPEST, np.int64),
        np.ones(2, np.int64),
        np.empty_like(members),
        np.empty(_SAMPLED),
    )
    while _grow(ruler, rows, members, growth, _ROWS_PER_STEP):
        yield
    return nodes[: growth.counts[0]].copy(), growth.pivots[: growth.counts[0]].copy()


@entry
def _grow(ruler: Ruler, rows: np.ndarray, members: np.ndarray, growth: _Growth, budget: int) -> bool:
    nodes, waiting, (made, depth) = growth.nodes, growth.waiting, (growth.counts[0], growth.counts[1])
    while depth and budget > 0:
        depth -= 1
        node = waiting[depth]
        start, end = nodes[node, START], nodes[node, END]
        if end - start <= BLOCK:
            continue
        own, least = members[start:end], max(_LEAST, (end - start) // _LEAST)
        column = _widest(ruler, rows, own)
        growth.pivots[node] = pivot = _pivot(rows, own, column, growth.sample)
        below = _partition(rows, own, column, pivot, growth.spare)
        cut = start + min(max(below, least), len(own) - least)  # any cut is right, since boxes come from rows
        nodes[node, CHILD], nodes[node, COLUMN] = made, column
        nodes[made, START], nodes[made, END] = start, cut
        nodes[made + 1, START], nodes[made + 1, END] = cut, end
        waiting[depth], waiting[depth + 1] = made + 1, made
        made, depth, budget = made + 2, depth + 2, budget - len(own)
    growth.counts[0], growth.counts[1] = made, depth
    return depth > 0


@inlined
def _widest(ruler: Ruler, rows: np.ndarray, own: np.ndarray) -> int:
    """Judged by the first rows, which are a fair sample because the rows are scrambled."""
    widest, width = 0, 0.0
    for column in range(rows.shape[1]):
        low, high = math.inf, -math.inf
        for at in range(_SAMPLED):
            value = rows[own[at], column]
            low, high = value if value < low else low, value if value > high else high
        span = MISMATCH * (high > low) if ruler.categories[column] else high - low
        if span > width:
            widest, width = column, span
    return widest


@inlined
def _pivot(rows: np.ndarray, own: np.ndarray, column: int, sample: np.ndarray) -> float:
    """Midway between the two different values nearest the sample's middle. Gaps count as the lowest."""
    for at in range(_SAMPLED):
        value = rows[own[at], column]
        value = -math.inf if math.isnan(value) else value
        for place in range(at):  # an insertion sort with no branches to guess
            sample[place], value = min(sample[place], value), max(sample[place], value)
        sample[at] = value
    for step in range(_SAMPLED // 2):
        for place in (_SAMPLED // 2 + step, _SAMPLED // 2 - 1 - step):
            if sample[place] < sample[place + 1]:
                return sample[place] / 2 + sample[place + 1] / 2
    return sample[0]


@inlined
def _partition(rows: np.ndarray, own: np.ndarray, column: int, pivot: float, spare: np.ndarray) -> np.int64:
    below = above = np.uint64(0)  # unsigned, so that indexing need not allow for counting from the end
    for at in range(len(own)):
        row = own[at]
        high = np.uint64(rows[np.uint64(row), column] > pivot)
        own[below] = spare[above] = row
        below, above = below + (np.uint64(1) - high), above + high
    for at in range(above):
        own[below + np.uint64(at)] = spare[at]
    return np.int64(below)


@entry
def enclose(nodes: np.ndarray, blocks: np.ndarray, boxes: np.ndarray, first: int, last: int) -> None:
    """The least box round the known values of each of these nodes. Later nodes must have theirs."""
    for node in range(last - 1, first - 1, -1):
        child = nodes[node, CHILD]
        for column in range(blocks.shape[1]):
            low, high = np.float32(math.inf), np.float32(-math.inf)
            if child > 0:
                low = min(boxes[child, column, LOW], boxes[child + 1, column, LOW])
                high = max(boxes[child, column, HIGH], boxes[child + 1, column, HIGH])
            else:
                for lane in range(nodes[node, END] - nodes[node, START]):
                    value = blocks[~child, column, lane]
                    low, high = value if value < low else low, value if value > high else high
            boxes[node, column, LOW], boxes[node, column, HIGH] = low, high


def leaf_order(nodes: np.ndarray, pivots: np.ndarray, X: np.ndarray) -> np.ndarray:
    """New rows by the leaf that they fall in. Each search then finds what it needs still in the cache."""
    places = np.empty(len(X), np.uint16)  # so short that sorting takes linear time
    _place(nodes, pivots, X, places)
    return places.argsort(kind="stable")


@entry
def _place(nodes: np.ndarray, pivots: np.ndarray, X: np.ndarray, places: np.ndarray) -> None:
    for row in range(len(X)):
        node = 0
        while nodes[node, CHILD] > 0:
            node = nodes[node, CHILD] + (X[row, nodes[node, COLUMN]] > pivots[node])
        places[row] = nodes[node, START] / nodes[0, END] * 0xFFFF

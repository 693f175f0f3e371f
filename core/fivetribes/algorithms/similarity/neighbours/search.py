"""The exact nearest rows: down the tree where there is one, otherwise through every block."""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from fivetribes.algorithms.similarity.neighbours.compiling import helper, lean
from fivetribes.algorithms.similarity.neighbours.distance import Ruler, cap, coarse, distance, gap_difference
from fivetribes.algorithms.similarity.neighbours.index import Index
from fivetribes.algorithms.similarity.neighbours.screen import (
    BLOCK,
    LARGEST,
    SQUARES,
    SUM,
    TILE,
    Probes,
    screen,
)
from fivetribes.algorithms.similarity.neighbours.tree import CHILD, DEEPEST, HIGH, LOW
from fivetribes.contract.kernels import kernel

_ROUNDING = 2.0**-22  # four times what one float32 operation can be out by
_TINY = 1e-18  # more than is lost where float32 squares underflow
_CELLS_PER_SWEEP = 50_000  # of new rows, which stay in the cache while every block passes by

_called = kernel(_nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True)


class _Hunt(NamedTuple):
    """New rows, with the nearest found so far for each: a heap with the furthest on top."""

    rows: np.ndarray
    distances: np.ndarray
    ranks: np.ndarray
    to_gaps: np.ndarray
    slack: np.ndarray  # by row: the most that rounding its values and a neighbour's can add to their distance
    stretch: float  # the most that the screen's norm can be, beside the true one
    waiting: np.ndarray  # a stack of nodes, and
    nearness: np.ndarray  # the least total that a row in each can have


def nearest(ruler: Ruler, index: Index, X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the distances (times `ruler.unit`) and positions of its neighbours, nearest first."""
    (size, width), power = X.shape, ruler.power
    norm, screened = (SUM, 1) if power < 2 else (SQUARES, 2) if power <= 4 else (LARGEST, power)
    padded = size + TILE
    hunt = _Hunt(
        np.array(X, np.float64, order="C"),
        np.full((size, count), np.inf),
        np.zeros((size, count), np.int64),
        np.zeros((size, width)),
        np.empty(size),
        width ** (1 / screened - 1 / power) * (1 + _ROUNDING * (width + 8)),  # Hölder's inequality
        np.empty(DEEPEST, np.int64),
        np.empty(DEEPEST),
    )
    probes = Probes(
        np.zeros((padded, width), np.float32),
        np.zeros((padded, width), np.float32),
        np.empty(width, np.float32),
        (ruler.categories == 0) & ~ruler.has_gaps,
        np.full(padded, -1, np.float32),
        np.empty((TILE, BLOCK), np.float32),
        np.empty(TILE, np.uint64),
        norm,
    )
    _search(ruler, index, hunt, probes)
    return hunt.distances, index.order[hunt.ranks]


@lean
def _search(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes) -> None:
    size, width = hunt.rows.shape
    for row in range(size):
        _pose(ruler, hunt, probes, row)
    if len(index.nodes):
        for row in range(size):
            _descend(ruler, index, hunt, probes, row)
    else:
        batch = TILE * (1 + min(64, _CELLS_PER_SWEEP // (TILE * width)))
        for first in range(0, size, batch):
            for block in range(len(index.blocks)):
                for row in range(first, min(first + batch, size), TILE):
                    if screen(index.blocks, block, probes, row, TILE):
                        for offset in range(min(TILE, size - row)):
                            if probes.masks[offset]:
                                _measure(ruler, index, hunt, probes, block, row + offset, offset)
    for row in range(size):
        distances, ranks = hunt.distances[row], hunt.ranks[row]
        for end in range(len(ranks) - 1, 0, -1):  # a heap sort
            moved, rank = distances[end], ranks[end]
            distances[end], ranks[end] = distances[0], ranks[0]
            _replace_top(distances, ranks, end, moved, rank)


@helper
def _pose(ruler: Ruler, hunt: _Hunt, probes: Probes, row: int) -> None:
    size = 0.0
    for column in range(hunt.rows.shape[1]):
        value = hunt.rows[row, column]
        probes.values[row, column], probes.caps[column] = coarse(ruler, column, value), cap(ruler, column)
        if math.isnan(value):
            probes.plain[column] = False
            continue
        if ruler.has_gaps[column]:
            probes.to_gaps[row, column] = hunt.to_gaps[row, column] = gap_difference(ruler, column, value)
        if not ruler.categories[column]:
            size += abs(probes.values[row, column])
    hunt.slack[row], probes.limits[row] = _ROUNDING * size + _TINY, math.inf


@helper
def _descend(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, row: int) -> None:
    """Visit the nearer child first, and skip a node whose box is beyond the furthest neighbour so far."""
    hunt.waiting[0], hunt.nearness[0], depth = 0, 0.0, 1
    while depth:
        depth -= 1
        if hunt.nearness[depth] > probes.limits[row]:
            continue
        child = index.nodes[hunt.waiting[depth], CHILD]
        if child < 0:
            if screen(index.blocks, ~child, probes, row, 1):
                _measure(ruler, index, hunt, probes, ~child, row, np.int64(0))
            continue
        left, right = _to_box(ruler, index, probes, row, child), _to_box(ruler, index, probes, row, child + 1)
        hunt.waiting[depth], hunt.waiting[depth + 1] = child + (left <= right), child + (left > right)
        hunt.nearness[depth], hunt.nearness[depth + 1] = max(left, right), min(left, right)
        depth += 2


@helper
def _to_box(ruler: Ruler, index: Index, probes: Probes, row: int, node: int) -> float:
    """No row in the node has a smaller total on the screen."""
    total = 0.0
    for column in range(index.boxes.shape[1]):
        value = probes.values[row, column]
        away = max(
            index.boxes[node, column, LOW] - value, value - index.boxes[node, column, HIGH], np.float32(0)
        )
        if not probes.plain[column]:
            gap = ruler.has_gaps[column] or math.isnan(value)
            most = min(probes.caps[column], probes.to_gaps[row, column]) if gap else probes.caps[column]
            away = away if away < most else most
        total = (
            max(total, away)
            if probes.norm == LARGEST
            else total + away * (away if probes.norm == SQUARES else 1)
        )
    return total


@_called
def _measure(
    ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, block: int, row: int, offset: int
) -> None:
    """Measure exactly the rows that passed the screen, and keep those that are among the nearest."""
    mask, distances, ranks = probes.masks[offset], hunt.distances[row], hunt.ranks[row]
    while mask:
        lane = np.int64(trailing_zeros(mask))
        mask &= mask - np.uint64(1)
        member = index.starts[block] + lane
        if member >= index.starts[block + 1]:
            return
        rank = index.members[member]
        if probes.totals[offset, lane] > probes.limits[row] or (distances[0] == 0 and rank > ranks[0]):
            continue
        away = distance(ruler, hunt.rows[row], index.rows[rank], hunt.to_gaps[row])
        if _before(away, rank, distances[0], ranks[0]):
            _replace_top(distances, ranks, len(ranks), away, rank)
            reach = distances[0] * hunt.stretch + hunt.slack[row]
            probes.limits[row] = math.inf if reach > 1e15 else reach**2 if probes.norm == SQUARES else reach


@helper
def _before(away: float, rank: int, other: float, other_rank: int) -> bool:
    return (away < other) | ((away == other) & (rank < other_rank))


@helper
def _replace_top(distances: np.ndarray, ranks: np.ndarray, size: int, away: float, rank: int) -> None:
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += _before(distances[child], ranks[child], distances[child + 1], ranks[child + 1])
        if not _before(away, rank, distances[child], ranks[child]):
            break
        distances[place], ranks[place], place = distances[child], ranks[child], child
    distances[place], ranks[place] = away, rank

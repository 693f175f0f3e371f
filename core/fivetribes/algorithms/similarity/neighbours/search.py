"""The exact nearest rows: down the tree where there is one, otherwise through every block."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.similarity.neighbours.distance import (
    MISMATCH,
    ROUNDING,
    Ruler,
    coarse,
    distance,
    doubt,
    gap_difference,
)
from fivetribes.algorithms.similarity.neighbours.index import Index
from fivetribes.algorithms.similarity.neighbours.screen import (
    CODED,
    GAPS,
    LARGEST,
    SIFTED,
    SQUARES,
    SUM,
    TILE,
    Probes,
    next_key,
    screen,
    sift,
)
from fivetribes.algorithms.similarity.neighbours.tree import CHILD, DEEPEST, HIGH, LOW, leaf_order
from fivetribes.algorithms.similarity.neighbours.vectors import BLOCK
from fivetribes.contract.kernels import entry, inlined

_TINY = 1e-18  # more than is lost where float32 squares underflow
_CELLS_PER_SWEEP = 50_000  # of new rows, which stay in the cache while every block passes by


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


def nearest(ruler: Ruler, index: Index, X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Each row's distances (times `ruler.unit`) and neighbours, nearest first; and the leaves visited."""
    (size, width), power = X.shape, ruler.power
    norm, screened = (SUM, 1) if power < 2 else (SQUARES, 2) if power <= 4 else (LARGEST, power)
    padded, kinds = (
        size + SIFTED,
        CODED * (ruler.categories > 0) + GAPS * (ruler.has_gaps | np.isnan(X).any(axis=0)),
    )
    columns = kinds.argsort(kind="stable")
    rows = np.array(X, np.float64, order="C")
    turns = leaf_order(index.nodes, index.pivots, rows) if len(index.nodes) else np.arange(size)
    hunt = _Hunt(
        rows.take(turns, axis=0),
        np.full((size, count), np.inf),
        np.zeros((size, count), np.int64),
        np.zeros((size, width)),
        np.empty(size),
        width ** (1 / screened - 1 / power),  # Hölder's inequality
        np.empty(DEEPEST, np.int64),
        np.empty(DEEPEST),
    )
    probes = Probes(
        np.zeros((padded, width), np.float32),
        np.zeros((padded, width), np.float32),
        np.float32(MISMATCH * ruler.unit if kinds.max() >= CODED else 0),
        columns,
        kinds[columns].searchsorted(np.arange(GAPS + CODED + 2)),
        np.full(padded, -1, np.float32),
        np.zeros(padded, np.float32),
        np.empty((TILE, BLOCK), np.float32),
        norm,
    )
    visits = _search(ruler, index, hunt, probes)
    back = np.empty_like(turns)
    back[turns] = np.arange(size)
    return hunt.distances.take(back, axis=0), index.order.take(hunt.ranks.take(back, axis=0)), visits


@entry
def _search(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes) -> int:
    (size, width), visits = hunt.rows.shape, 0
    for row in range(size):
        _pose(ruler, hunt, probes, row)
    if len(index.nodes):
        for row in range(size):
            visits += _descend(ruler, index, hunt, probes, row)
    else:
        batch = SIFTED * (1 + min(64, _CELLS_PER_SWEEP // (SIFTED * width)))
        for first in range(0, size, batch):
            _sweep(ruler, index, hunt, probes, first, min(first + batch, size))
    for row in range(size):
        distances, ranks = hunt.distances[row], hunt.ranks[row]
        for end in range(len(ranks) - 1, 0, -1):  # a heap sort
            moved, rank = distances[end], ranks[end]
            distances[end], ranks[end] = distances[0], ranks[0]
            _replace_top(distances, ranks, end, moved, rank)
    return visits


@inlined
def _pose(ruler: Ruler, hunt: _Hunt, probes: Probes, row: int) -> None:
    size = squares = 0.0
    for column in range(hunt.rows.shape[1]):
        value = hunt.rows[row, column]
        probes.values[row, column] = rough = coarse(ruler, column, value)
        if math.isnan(value):
            continue
        if ruler.has_gaps[column]:
            probes.to_gaps[row, column] = hunt.to_gaps[row, column] = gap_difference(ruler, column, value)
        if not ruler.categories[column]:
            size, squares = size + float(abs(rough)), squares + np.float64(rough) ** 2
    hunt.slack[row], probes.limits[row] = ROUNDING * size + _TINY, math.inf
    probes.squares[row] = squares * (1 - doubt(ruler))


@inlined
def _sweep(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, first: int, last: int) -> None:
    sifting = probes.norm == SQUARES and probes.edges[1] == len(probes.columns)
    together = SIFTED if sifting else TILE
    for block in range(len(index.blocks)):
        for row in range(first, last, together):
            if sifting:
                passing = sift(index.blocks, index.halves, block, probes, row)
            else:
                passing = (1 << TILE) - 1 if screen(index.blocks, block, probes, row, TILE) else 0
            for offset in range(min(together, last - row) if passing else 0):
                if passing >> offset & 1 and (
                    not sifting or screen(index.blocks, block, probes, row + offset, 1)
                ):
                    _measure(ruler, index, hunt, probes, block, row + offset, 0 if sifting else offset)


@inlined
def _descend(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, row: int) -> int:
    """Visit the nearer child first, and skip a node whose box is beyond the furthest neighbour so far."""
    hunt.waiting[0], hunt.nearness[0], depth, visits = 0, 0.0, 1, 0
    while depth:
        depth -= 1
        if hunt.nearness[depth] > probes.limits[row]:
            continue
        child = index.nodes[hunt.waiting[depth], CHILD]
        if child < 0:
            visits += 1
            if screen(index.blocks, ~child, probes, row, 1):
                _measure(ruler, index, hunt, probes, ~child, row, np.int64(0))
            continue
        left, right = _to_box(ruler, index, probes, row, child), _to_box(ruler, index, probes, row, child + 1)
        hunt.waiting[depth], hunt.waiting[depth + 1] = child + (left <= right), child + (left > right)
        hunt.nearness[depth], hunt.nearness[depth + 1] = max(left, right), min(left, right)
        depth += 2
    return visits


@inlined
def _to_box(ruler: Ruler, index: Index, probes: Probes, row: int, node: int) -> np.float32:
    """No row in the node has a smaller total on the screen."""
    total = np.float32(0)
    for column in range(index.boxes.shape[1]):
        value, box = probes.values[row, column], index.boxes[node, column]
        away = max(box[LOW] - value, value - box[HIGH], np.float32(0))
        if probes.edges[1] < len(probes.columns):
            if ruler.categories[column] and away > probes.mismatch:
                away = probes.mismatch
            if math.isnan(value) or (ruler.has_gaps[column] and away > probes.to_gaps[row, column]):
                away = probes.to_gaps[row, column]
        term = away * away if probes.norm == SQUARES else away
        total = max(total, term) if probes.norm == LARGEST else total + term
    return total


@inlined
def _measure(
    ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, block: int, row: int, offset: int | np.int64
) -> None:
    """Measure exactly the rows that passed the screen, likeliest first, and keep those among the nearest."""
    distances, ranks, least = hunt.distances[row], hunt.ranks[row], np.uint32(0)
    for _ in range(BLOCK):
        key = next_key(probes.totals[offset], least)
        lane, least = np.int64(key) % BLOCK, np.uint32(key + 1)
        if np.uint32(key - lane).view(np.float32) > probes.limits[row]:
            return
        member = index.starts[block] + lane
        if member >= index.starts[block + 1]:
            continue
        rank = index.members[member]
        if distances[0] == 0 and rank > ranks[0]:
            continue
        away = distance(ruler, hunt.rows[row], index.rows[member], hunt.to_gaps[row])
        if _before(away, rank, distances[0], ranks[0]):
            _replace_top(distances, ranks, len(ranks), away, rank)
            reach = distances[0] * hunt.stretch * (1 + doubt(ruler)) + hunt.slack[row]
            probes.limits[row] = math.inf if reach > 1e15 else reach**2 if probes.norm == SQUARES else reach


@inlined
def _before(away: float, rank: int, other: float, other_rank: int) -> bool:
    return (away < other) | ((away == other) & (rank < other_rank))


@inlined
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

"""The exact nearest rows: down the tree where there is one, otherwise through every block."""

import math
from typing import NamedTuple

import numpy as np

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
    next_key,
    screen,
)
from fivetribes.algorithms.similarity.neighbours.tree import CHILD, DEEPEST, HIGH, LOW

_ROUNDING = 2.0**-22  # four times what one float32 operation can be out by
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
    padded, awkward = size + TILE, (ruler.categories > 0) | ruler.has_gaps | np.isnan(X).any(axis=0)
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
        awkward.argsort(kind="stable"),
        width - int(np.count_nonzero(awkward)),
        np.full(padded, -1, np.float32),
        np.empty((TILE, BLOCK), np.float32),
        norm,
    )
    visits = _search(ruler, index, hunt, probes)
    return hunt.distances, index.order[hunt.ranks], visits


@lean
def _search(ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes) -> int:
    (size, width), visits = hunt.rows.shape, 0
    for row in range(size):
        _pose(ruler, hunt, probes, row)
    if len(index.nodes):
        for row in range(size):
            visits += _descend(ruler, index, hunt, probes, row)
    else:
        batch = TILE * (1 + min(64, _CELLS_PER_SWEEP // (TILE * width)))
        for first in range(0, size, batch):
            for block in range(len(index.blocks)):
                for row in range(first, min(first + batch, size), TILE):
                    if screen(index.blocks, block, probes, row, TILE):
                        for offset in range(min(TILE, size - row)):
                            _measure(ruler, index, hunt, probes, block, row + offset, offset)
    for row in range(size):
        distances, ranks = hunt.distances[row], hunt.ranks[row]
        for end in range(len(ranks) - 1, 0, -1):  # a heap sort
            moved, rank = distances[end], ranks[end]
            distances[end], ranks[end] = distances[0], ranks[0]
            _replace_top(distances, ranks, end, moved, rank)
    return visits


@helper
def _pose(ruler: Ruler, hunt: _Hunt, probes: Probes, row: int) -> None:
    size = 0.0
    for column in range(hunt.rows.shape[1]):
        value = hunt.rows[row, column]
        probes.values[row, column], probes.caps[column] = coarse(ruler, column, value), cap(ruler, column)
        if math.isnan(value):
            continue
        if ruler.has_gaps[column]:
            probes.to_gaps[row, column] = hunt.to_gaps[row, column] = gap_difference(ruler, column, value)
        if not ruler.categories[column]:
            size += abs(probes.values[row, column])
    hunt.slack[row], probes.limits[row] = _ROUNDING * size + _TINY, math.inf


@helper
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


@helper
def _to_box(ruler: Ruler, index: Index, probes: Probes, row: int, node: int) -> float:
    """No row in the node has a smaller total on the screen."""
    total = np.float32(0)
    for at in range(index.boxes.shape[1]):
        column = np.uint64(probes.columns[at])
        value, box = probes.values[row, column], index.boxes[node, column]
        away = max(box[LOW] - value, value - box[HIGH], np.float32(0))
        if at >= probes.plain:
            gap = ruler.has_gaps[column] or math.isnan(value)
            most = min(probes.caps[column], probes.to_gaps[row, column]) if gap else probes.caps[column]
            away = away if away < most else most
        term = away * away if probes.norm == SQUARES else away
        total = max(total, term) if probes.norm == LARGEST else total + term
    return total


@helper
def _measure(
    ruler: Ruler, index: Index, hunt: _Hunt, probes: Probes, block: int, row: int, offset: int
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

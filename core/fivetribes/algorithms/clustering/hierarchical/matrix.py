"""Complete, average and Ward linkage, by keeping the distance between every two clusters."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.hierarchical import blocks as boxed
from fivetribes.algorithms.clustering.hierarchical.blocks import BLOCK, Blocks
from fivetribes.algorithms.clustering.hierarchical.chain import Chain, follow, last_link
from fivetribes.algorithms.clustering.hierarchical.pairs import Pairs, add_pair
from fivetribes.algorithms.clustering.hierarchical.points import Linkage, Metric
from fivetribes.algorithms.clustering.sweeps import sweeping
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.lanes import LANES, store

_COMPLETE, _AVERAGE, _WARD = range(3)
_RULES = {"complete": _COMPLETE, "average": _AVERAGE, "ward": _WARD}
_TOGETHER = 8  # points that are measured against a block while it is in the cache
_RECENT = 32  # rows


class _Matrix(NamedTuple):
    """The distance from slot i to a later slot j is `between[starts[i] + j]`."""

    between: np.ndarray
    starts: np.ndarray
    points: np.ndarray
    weights: np.ndarray
    left: np.ndarray  # begins with the slots that still hold a cluster, in order


class _Recent(NamedTuple):
    """Whole rows of the matrix. Half of a row lies scattered, and the chain keeps coming back to a few."""

    rows: np.ndarray
    slots: np.ndarray  # whose each is, or -1
    turns: np.ndarray  # higher for those that were used later


def matrix_bytes(points: int) -> int:
    return 4 * points * (points - 1)


def matrix_pairs(
    places: np.ndarray, weights: np.ndarray, metric: Metric, linkage: Linkage, pairs: Pairs
) -> Pauses[None]:
    count, slots = len(places), np.arange(len(places))
    blocks, points = yield from boxed.blocking(places, slots)  # neighbours then share the processor's cache
    starts = slots * (2 * count - slots - 3) // 2 - 1
    matrix = _Matrix(np.empty(count * (count - 1) // 2), starts, points, weights[points], slots)
    kinds = metric == "manhattan", metric == "cosine", linkage == "ward"

    def measure(first: int, end: int, budget: int) -> int:
        room = np.empty((_TOGETHER, blocks.cells.shape[1])), np.empty((_TOGETHER, len(blocks.cells) * BLOCK))
        return _measure(blocks, matrix, *kinds, *room, first, end, budget)

    yield from sweeping(measure, count)
    recent = _Recent(np.empty((_RECENT, count)), np.full(_RECENT, -1), np.zeros(_RECENT, np.int64))
    advance = partial(_advance, matrix, recent, _RULES[linkage], Chain.among(count), pairs)
    yield from pairs.finding(advance, count - 1)


@entry
def _measure(
    blocks: Blocks,
    matrix: _Matrix,
    manhattan: bool,
    cosine: bool,
    ward: bool,
    points: np.ndarray,
    measured: np.ndarray,
    slot: int,
    end: int,
    budget: int,
) -> int:
    count = len(matrix.points)
    while slot < end and budget > 0:
        size = min(_TOGETHER, end - slot)
        for each in range(size):
            boxed.read(blocks, slot + each, points[each])
        for first in range(slot - slot % LANES, count, LANES):
            for each in range(size):
                sums = boxed.distances(blocks, first // BLOCK, first % BLOCK, points[each], manhattan)
                store(measured, (each, first), sums)
        for each in range(size):
            row, later = matrix.between[matrix.starts[slot] + slot + 1 :], measured[each, slot + 1 : count]
            ease, weights = 1 / matrix.weights[slot], matrix.weights[slot + 1 :]
            for at in range(len(later)):
                if ward:
                    row[at] = later[at] / (ease + 1 / weights[at])
                else:
                    row[at] = boxed.length(later[at], manhattan, cosine)
            budget -= len(later) * (points.shape[1] + 8) // 8
            slot += 1
    return slot


@entry
def _advance(
    matrix: _Matrix, recent: _Recent, rule: int, chain: Chain, pairs: Pairs, until: int, budget: int
) -> None:
    while pairs.found[0] < until and budget > 0:
        left = matrix.left[: len(matrix.left) - pairs.found[0]]
        last, cost = last_link(chain, left[0])  # the first have most of their distances side by side
        row = recent.rows[_recall(matrix, recent, left, last)]
        nearer, least, budget = -1, cost, budget - 6 * len(left)
        for slot in left:
            if row[np.uint64(slot)] < least:
                nearer, least = slot, row[slot]
        other = follow(chain, nearer, least)
        if other >= 0:
            gone, kept = min(last, other), max(last, other)
            height = np.sqrt(2 * cost) if rule == _WARD else cost
            add_pair(pairs, matrix.points[gone], matrix.points[kept], height)
            _merge(matrix, recent, rule, left, gone, kept)


@inner
def _recall(matrix: _Matrix, recent: _Recent, left: np.ndarray, slot: int) -> int:
    """Which recent row holds its distances to the clusters that are left. That to itself is infinite."""
    place, turn = 0, 0
    for at in range(_RECENT):
        turn = max(turn, recent.turns[at] + 1)
        staler = recent.turns[at] < recent.turns[place] and recent.slots[place] != slot
        place = at if staler or recent.slots[at] == slot else place
    row, between, starts = recent.rows[place], matrix.between, matrix.starts
    if recent.slots[place] != slot:
        position, start = np.searchsorted(left, slot), starts[slot]
        for earlier in left[:position]:  # short loops, so that the processor waits for many cells at once
            row[np.uint64(earlier)] = between[np.uint64(starts[np.uint64(earlier)] + slot)]
        for later in left[position + 1 :]:
            row[np.uint64(later)] = between[np.uint64(start + later)]
    recent.slots[place], recent.turns[place], row[slot] = slot, turn, np.inf
    return place


@inner
def _merge(matrix: _Matrix, recent: _Recent, rule: int, left: np.ndarray, gone: int, kept: int) -> None:
    """The merged cluster's distances follow from those of its parts (Lance and Williams, 1967)."""
    between, starts, weights = matrix.between, matrix.starts, matrix.weights
    ours = recent.rows[_recall(matrix, recent, left, kept)]
    theirs = recent.rows[_recall(matrix, recent, left, gone)]
    own, joining, cost = weights[kept], weights[gone], ours[gone]
    share = joining / (own + joining)
    after = left[np.searchsorted(left, gone) :]
    for at in range(len(after) - 1):
        after[at] = after[at + 1]
    left = left[:-1]
    for at in range(len(left)):
        slot = np.uint64(left[at])
        if rule == _AVERAGE:
            ours[slot] += share * (theirs[slot] - ours[slot])
        elif rule == _WARD:
            other, part = weights[slot], 1 / (own + joining + weights[slot])
            sides = (own + other) * part * ours[slot] + (joining + other) * part * theirs[slot]
            ours[slot] = sides - other * part * cost
        else:
            ours[slot] = max(ours[slot], theirs[slot])
    weights[kept] += joining

    position, start = np.searchsorted(left, kept), starts[kept]
    for earlier in left[:position]:
        between[np.uint64(starts[np.uint64(earlier)] + kept)] = ours[np.uint64(earlier)]
    for later in left[position + 1 :]:
        between[np.uint64(start + later)] = ours[np.uint64(later)]
    for at in range(_RECENT):
        if recent.slots[at] == gone:
            recent.slots[at], recent.turns[at] = -1, 0
        elif recent.slots[at] >= 0:
            recent.rows[at, kept] = ours[recent.slots[at]]

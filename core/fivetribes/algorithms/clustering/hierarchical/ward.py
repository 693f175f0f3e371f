"""Ward's merges, from the clusters' centres and weights alone."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.hierarchical import blocks as boxed
from fivetribes.algorithms.clustering.hierarchical.blocks import BLOCK, Blocks
from fivetribes.algorithms.clustering.hierarchical.chain import Chain, follow, last_link
from fivetribes.algorithms.clustering.hierarchical.pairs import Pairs, add_pair
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import lowest_bit
from fivetribes.contract.primitives.lanes import LANES, load, store

_SHARE_MERGED = 0.35  # of the clusters, before the rest are put in fresh blocks
_FEWEST_MERGED = 200
_SLACK = 1 + 1e-14  # so that rounding never decides what is looked at


class _Clusters(NamedTuple):
    """By slot. Merging two adds their squared distance over the sum of their `ease` to the sum of squares."""

    centres: np.ndarray  # by point, unlike the rest
    points: np.ndarray  # one of each
    weights: np.ndarray  # 0 for one that is gone
    ease: np.ndarray  # 1 / weight
    most_ease: np.ndarray  # by block
    gaps: np.ndarray  # room for one search
    near: np.ndarray


def ward_pairs(places: np.ndarray, weights: np.ndarray, pairs: Pairs) -> Pauses[None]:
    centres, weights, points = places.copy(), weights.copy(), np.arange(len(places))
    while len(points) > 1:
        blocks, points = yield from boxed.blocking(centres, points)
        held, ease = weights[points], np.zeros((len(blocks.lows) * BLOCK, BLOCK))
        ease.flat[: len(held)] = 1 / held
        room = np.empty(len(ease)), np.empty(LANES)
        clusters = _Clusters(centres, points, held, ease.ravel(), ease.max(axis=1), *room)
        merges = min(len(points) - 1, max(_FEWEST_MERGED, int(_SHARE_MERGED * len(points))))
        advance = partial(_advance, blocks, clusters, Chain.among(len(points)), pairs)
        yield from pairs.finding(advance, int(pairs.found[0]) + merges)
        weights[points], points = held, points[held > 0]


@entry
def _advance(
    blocks: Blocks, clusters: _Clusters, chain: Chain, pairs: Pairs, until: int, budget: int
) -> None:
    centres, weights = clusters.centres, clusters.weights
    while pairs.found[0] < until and budget > 0:
        start = chain.links[0]
        while chain.length[0] == 0:  # each begins a chain in turn, so that they grow evenly
            start = (start + 1) % len(weights)
            if weights[start] > 0:
                break
        last, cost = last_link(chain, start)
        nearer, least, searched = _nearer(blocks, clusters, last, cost)
        budget -= (searched + len(blocks.lows)) * (centres.shape[1] + 2) * BLOCK // 4 + 1000
        other = follow(chain, nearer, least)
        if other < 0:
            continue
        kept, gone = (last, other) if weights[last] > weights[other] else (other, last)
        stays, joins = clusters.points[kept], clusters.points[gone]
        add_pair(pairs, stays, joins, np.sqrt(2 * cost))
        weight = weights[kept] + weights[gone]
        for column in range(centres.shape[1]):
            centres[stays, column] += (centres[joins, column] - centres[stays, column]) * (
                weights[gone] / weight
            )
            blocks.cells[kept // BLOCK, column, kept % BLOCK] = centres[stays, column]
        weights[kept], weights[gone], clusters.ease[kept] = weight, 0, 1 / weight
        boxed.remove(blocks, gone)
        if kept // BLOCK != gone // BLOCK:
            boxed.fit_box(blocks, kept // BLOCK)


@inlined
def _nearer(blocks: Blocks, clusters: _Clusters, slot: int, least: float) -> tuple[int, float, int]:
    """The cheapest to merge with if any costs under `least`, else -1; its cost; and the blocks searched."""
    centre, own = clusters.centres[clusters.points[slot]], clusters.ease[slot]
    home, groups, nearer, searched = slot // BLOCK, len(blocks.lows), -1, 0
    boxed.measure_boxes(blocks, centre, False, clusters.gaps)
    nearer, least = _nearer_in(blocks, clusters, home, slot, nearer, least)  # the likeliest first
    for turn in range(groups):
        group = home // BLOCK + turn
        start = BLOCK * (group if group < groups else group - groups)
        for first in range(start, min(start + BLOCK, len(blocks.cells)), LANES):
            bounds = (load(clusters.most_ease, (first,)) + own) * (least * _SLACK)
            hopeful = boxed.where_less(load(clusters.gaps, (first,)), bounds)
            while hopeful:
                block, hopeful = first + lowest_bit(hopeful), hopeful & (hopeful - 1)
                if block != home:
                    nearer, least = _nearer_in(blocks, clusters, block, slot, nearer, least)
                    searched += 1
    return nearer, least, searched


@inlined
def _nearer_in(
    blocks: Blocks, clusters: _Clusters, block: int, slot: int, nearer: int, least: float
) -> tuple[int, float]:
    centre, own = clusters.centres[clusters.points[slot]], clusters.ease[slot]
    for lane in range(0, BLOCK, LANES):
        first, squares = block * BLOCK + lane, boxed.distances(blocks, block, lane, centre, False)
        hopeful = boxed.where_less(squares, (load(clusters.ease, (first,)) + own) * (least * _SLACK))
        if hopeful:
            store(clusters.near, (0,), squares)
        while hopeful:
            at, hopeful = lowest_bit(hopeful), hopeful & (hopeful - 1)
            cost = clusters.near[at] / (clusters.ease[first + at] + own)
            if cost < least and first + at != slot:
                nearer, least = first + at, cost
    return nearer, least

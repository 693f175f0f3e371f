"""Single linkage's merges are the edges of the shortest spanning tree, which Prim's method grows."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.hierarchical import blocks as boxed
from fivetribes.algorithms.clustering.hierarchical.blocks import BLOCK, Blocks
from fivetribes.algorithms.clustering.hierarchical.pairs import Pairs, add_pair
from fivetribes.algorithms.clustering.hierarchical.points import Metric
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.lanes import LANES, if_less, load, store

_JOINED = -1.0


class _Fringe(NamedTuple):
    points: np.ndarray  # by slot
    reach: np.ndarray  # how far each is from the tree
    via: np.ndarray  # the point of the tree that is that near, as a float so that it fits the lanes
    least: np.ndarray  # by block: the extremes of `reach` among those yet to join
    most: np.ndarray
    gaps: np.ndarray  # room for one step
    point: np.ndarray


def spanning_pairs(places: np.ndarray, metric: Metric, pairs: Pairs) -> Pauses[None]:
    blocks, points = yield from boxed.blocking(places, np.arange(len(places)))
    count, width, _ = blocks.cells.shape
    reach = np.where(np.arange(count * BLOCK) < len(points), np.inf, _JOINED)
    reach[0] = 0
    least, most = reach[::BLOCK].copy(), np.full(count, np.inf)
    room = np.empty(len(blocks.lows) * BLOCK), np.empty(width)
    fringe = _Fringe(points, reach, np.full(len(reach), -1.0), least, most, *room)
    advance = partial(_advance, blocks, fringe, metric == "manhattan", metric == "cosine", pairs)
    yield from pairs.finding(advance, len(points) - 1)


@entry
def _advance(
    blocks: Blocks, fringe: _Fringe, manhattan: bool, cosine: bool, pairs: Pairs, until: int, budget: int
) -> None:
    reach, count, block_work = fringe.reach, len(blocks.cells), (len(fringe.point) + 4) * BLOCK // 4
    while pairs.found[0] < until and budget > 0:
        slot, least = 0, np.inf
        for block in range(count):
            if fringe.least[block] < least:
                slot, least = block * BLOCK, fringe.least[block]
        while reach[slot] != least:
            slot += 1
        joining = fringe.points[slot]
        if fringe.via[slot] >= 0:
            add_pair(pairs, int(fringe.via[slot]), joining, boxed.length(least, manhattan, cosine))
        boxed.read(blocks, slot, fringe.point)
        boxed.remove(blocks, slot)
        reach[slot] = _JOINED
        _note_extremes(fringe, slot // BLOCK)
        boxed.measure_boxes(blocks, fringe.point, manhattan, fringe.gaps)
        budget -= 2 * count + len(blocks.lows) * block_work
        for block in range(count):
            if fringe.gaps[block] >= fringe.most[block]:
                continue
            budget, changed = budget - block_work, False
            for lane in range(0, BLOCK, LANES):
                at = (block * BLOCK + lane,)
                new, old = boxed.distances(blocks, block, lane, fringe.point, manhattan), load(reach, at)
                if boxed.where_less(new, old):
                    store(reach, at, if_less(new, old, new, old))
                    store(fringe.via, at, if_less(new, old, float(joining), load(fringe.via, at)))
                    changed = True
            if changed:
                _note_extremes(fringe, block)


@inlined
def _note_extremes(fringe: _Fringe, block: int) -> None:
    least, most = np.inf, _JOINED
    for lane in range(BLOCK):
        reach = fringe.reach[block * BLOCK + lane]
        least, most = min(least, np.inf if reach == _JOINED else reach), max(most, reach)
    fringe.least[block], fringe.most[block] = least, most

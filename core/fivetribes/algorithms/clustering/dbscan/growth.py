"""Growing each cluster from a seed, to every point within the radius of a core point that it has.

The queue holds leaves and not points, and a branch with no free point is never entered. So no list of
neighbours is kept, and a large radius makes the work less.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.dbscan.grid import CHILD, END, PARENT
from fivetribes.algorithms.clustering.dbscan.tree import OVERHEAD, Tree, between, neighbours, span
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.primitives.bits import count_bits, lowest_bit

CLUSTERS, JOINED, _SEED, _HEAD, _TAIL = range(5)


class Growth(NamedTuple):
    clusters: np.ndarray  # by point: NOISE until it joins one
    core: np.ndarray  # by leaf, the mask of its core points
    free: np.ndarray  # by leaf, the mask of those that may yet join; by branch, how many halves have any
    fresh: np.ndarray  # by leaf, the mask of core points that have joined, and whose neighbours have yet to
    queue: np.ndarray  # a ring of the leaves with fresh points
    stack: np.ndarray
    seeds: np.ndarray  # the point of each core row, in the table's order
    tally: np.ndarray  # the CLUSTERS begun, the points JOINED, and places among the seeds and in the queue


def sown(tree: Tree, core: np.ndarray, lonely: np.ndarray) -> Growth:
    """`core` and `lonely` mark points. A lonely one has no neighbour, so no cluster need look for it."""
    cores, free, fresh, queue, stack = np.zeros((5, len(tree.nodes)), np.int64)
    clusters, seeds = np.full(len(core), NOISE, np.int32), tree.points[core[tree.points]]
    growth = Growth(clusters, cores, free, fresh, queue, stack, seeds, np.zeros(5, np.int64))
    _mark(tree, growth, core, core | ~lonely)
    return growth


@entry
def _mark(tree: Tree, growth: Growth, core: np.ndarray, free: np.ndarray) -> None:
    for node in range(len(tree.nodes) - 1, -1, -1):
        if not tree.nodes[node, CHILD]:
            start, size = span(tree, node)
            for lane in range(size):
                growth.core[node] |= np.int64(core[start + lane]) << lane
                growth.free[node] |= np.int64(free[start + lane]) << lane
        if node and growth.free[node]:
            growth.free[tree.nodes[node, PARENT]] += 1


@entry
def grow(tree: Tree, growth: Growth, limit: float, most: int, budget: int) -> bool:
    """Go on until about `most` more points have joined or the budget is spent. False at the end."""
    tally, goal = growth.tally, growth.tally[JOINED] + most
    while tally[JOINED] < goal and budget > 0:
        if tally[_HEAD] == tally[_TAIL] and not _begin_cluster(tree, growth):
            return False
        leaf = growth.queue[tally[_HEAD] % len(growth.queue)]
        tally[_HEAD] += 1
        budget -= _spread(tree, growth, leaf, limit) * (tree.boxes.shape[1] + OVERHEAD)
    return True


@inlined
def _begin_cluster(tree: Tree, growth: Growth) -> bool:
    """From the first core row that is in none, if there is one."""
    for at in range(growth.tally[_SEED], len(growth.seeds)):
        seed, leaf = growth.seeds[at], 0
        if growth.clusters[seed] == NOISE:
            while tree.nodes[leaf, CHILD]:
                child = tree.nodes[leaf, CHILD]
                leaf = child + (seed >= tree.nodes[child, END])
            growth.tally[_SEED] = at
            growth.tally[CLUSTERS] += 1
            _join(tree, growth, leaf, 1 << seed - span(tree, leaf)[0])
            return True
    return False


@inlined
def _spread(tree: Tree, growth: Growth, leaf: int, limit: float) -> int:
    """Let the free neighbours of a leaf's fresh points join, and count the visits that this takes."""
    free, stack, visits = growth.free, growth.stack, 0
    rest = growth.fresh[leaf]
    while rest and free[leaf]:  # first within the leaf, so that its points go down the tree together
        lane, rest, visits = lowest_bit(rest), rest & rest - 1, visits + 1
        reached = neighbours(tree, leaf, lane, leaf, limit) & free[leaf]
        if reached:
            _join(tree, growth, leaf, reached)
            rest |= reached & growth.core[leaf]
    fresh, growth.fresh[leaf], stack[0], depth = growth.fresh[leaf], 0, 0, 1
    while depth:
        depth, visits = depth - 1, visits + 1
        node = stack[depth]
        if not free[node] or node == leaf or between(tree, leaf, node)[0] > limit:
            continue
        child = tree.nodes[node, CHILD]
        if child:
            stack[depth], stack[depth + 1] = child + 1, child
            depth += 2
            continue
        reached, tests = _reached(tree, leaf, fresh, node, free[node], limit)
        visits += tests
        if reached:
            _join(tree, growth, node, reached)
    return visits


@inlined
def _reached(tree: Tree, leaf: int, fresh: int, other: int, free: int, limit: float) -> tuple[int, int]:
    """Which free points of `other` are near a fresh one of `leaf`, tested from the side that has fewer."""
    reached, tests = 0, 0
    while fresh and count_bits(free) >= count_bits(fresh):
        reached |= neighbours(tree, leaf, lowest_bit(fresh), other, limit) & free
        fresh, free, tests = fresh & fresh - 1, free & ~reached, tests + 1
    while fresh and free:
        lane, free, tests = lowest_bit(free), free & free - 1, tests + 1
        reached |= np.int64(neighbours(tree, other, lane, leaf, limit) & fresh != 0) << lane
    return reached, tests


@inlined
def _join(tree: Tree, growth: Growth, leaf: int, mask: int) -> None:
    tally, node = growth.tally, leaf
    if mask & growth.core[leaf] and not growth.fresh[leaf]:
        growth.queue[tally[_TAIL] % len(growth.queue)] = leaf
        tally[_TAIL] += 1
    growth.fresh[leaf] |= mask & growth.core[leaf]
    growth.free[leaf] ^= mask
    tally[JOINED] += count_bits(mask)
    while node and not growth.free[node]:
        node = tree.nodes[node, PARENT]
        growth.free[node] -= 1
    while mask:
        growth.clusters[span(tree, leaf)[0] + lowest_bit(mask)] = tally[CLUSTERS] - 1
        mask &= mask - 1

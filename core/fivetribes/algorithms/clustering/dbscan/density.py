"""Counting the rows within the radius of each point, but only until there are enough."""

import numpy as np

from fivetribes.algorithms.clustering.dbscan.grid import CHILD, END
from fivetribes.algorithms.clustering.dbscan.tree import OVERHEAD, Tree, Weights, between, neighbours, span
from fivetribes.algorithms.clustering.sweeps import sweeping
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import count_bits, lowest_bit


def counting(tree: Tree, weights: Weights, limit: float, enough: float, counts: np.ndarray) -> Pauses[None]:
    """Add to `counts` the weight within the squared distance `limit` of each point, its own included."""

    def advance(first: int, end: int, budget: int) -> int:
        stack = np.empty(len(tree.nodes) + 1, np.int64)
        return _count(tree, weights, limit, enough, counts, stack, first, end, budget)

    return sweeping(advance, len(tree.leaves))


@entry
def _count(
    tree: Tree,
    weights: Weights,
    limit: float,
    enough: float,
    counts: np.ndarray,
    stack: np.ndarray,
    first: int,
    end: int,
    budget: int,
) -> int:
    """A leaf's points go down the tree together, and meet their own leaf first."""
    while first < end and budget > 0:
        leaf = tree.leaves[first]
        start, size = span(tree, leaf)
        short, stack[0], stack[1], depth, visits = (1 << size) - 1, 0, leaf, 2, 0
        while depth and short:
            depth, visits = depth - 1, visits + 1
            node = stack[depth]
            if node == leaf and visits > 1:
                continue
            (least, greatest), child = between(tree, leaf, node), tree.nodes[node, CHILD]
            if least > limit:
                continue
            whole = greatest <= limit
            if child and (not whole or _holds(tree, node, start)):
                later = start >= tree.nodes[child, END]
                stack[depth], stack[depth + 1] = child + 1 - later, child + later
                depth += 2
                continue
            rest = short
            while rest:
                lane, rest, visits = lowest_bit(rest), rest & rest - 1, visits + 1
                if whole:
                    counts[start + lane] += weights.nodes[node]
                else:
                    near = neighbours(tree, leaf, lane, node, limit)
                    counts[start + lane] += _weight(weights, span(tree, node)[0], near)
                short ^= np.int64(counts[start + lane] >= enough) << lane
        first, budget = first + 1, budget - visits * (tree.boxes.shape[1] + OVERHEAD)
    return first


@inlined
def _holds(tree: Tree, node: int, point: int) -> bool:
    start, size = span(tree, node)
    return start <= point < start + size


@inlined
def _weight(weights: Weights, start: int, mask: int) -> float:
    if weights.even:
        return float(count_bits(mask))
    total = 0.0
    while mask:
        total, mask = total + weights.points[start + lowest_bit(mask)], mask & mask - 1
    return total

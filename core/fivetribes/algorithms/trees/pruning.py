"""Pruning that only turns nodes into leaves. Each method lists the nodes of a tidy tree to cut, in order."""

from math import lgamma, log

import numpy as np

from fivetribes.algorithms.trees.layout import NO_BRANCH, Arrays
from fivetribes.algorithms.trees.routing import arrivals
from fivetribes.algorithms.trees.shaping import leaf_sums, tidied
from fivetribes.algorithms.trees.workspace import TIE
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import entry
from fivetribes.data.dataset import Dataset

_ROWS_PER_SLICE = 50_000


def collapsed(tree: Arrays) -> Arrays:
    """Without the subtrees that get no more training rows right than a leaf, which C4.5 never keeps."""
    errors = tree.nodes["error"]
    return tidied(tree, leaf_sums(tree.nodes, errors) >= errors - 1e-3)


def pessimistic_cuts(tree: Arrays) -> np.ndarray:
    """Charge each leaf half an error more than it made. From the root down, cut a subtree unless it beats a
    leaf by more than its standard error, √(E (N - E) / N). Quinlan, "Simplifying decision trees" (1987)."""
    nodes = tree.nodes
    weight = np.maximum(nodes["weight"], TIE)
    errors = leaf_sums(nodes, nodes["error"] + 0.5 * (nodes["weight"] > 0))
    standard_error = np.sqrt(errors * np.maximum(weight - errors, 0) / weight)
    return np.flatnonzero((nodes["branches"] > 0) & (nodes["error"] + 0.5 <= errors + standard_error))


def reduced_error_cuts(tree: Arrays, losses: np.ndarray) -> np.ndarray:
    """From the leaves up, cut wherever a leaf does no worse on rows kept back. Quinlan (1987)."""
    return _cheapest_subtree(tree.nodes, losses, np.zeros(len(losses)))


def description_length_cuts(tree: Arrays, columns: int, classes: int, multiway: bool) -> np.ndarray:
    """Keep the subtree that takes the fewest bits to send along with the training rows' classes.

    A node costs one bit, a test the bits that name its column and its threshold or subset, and a leaf the
    Krichevsky-Trofimov code of its classes. After Mehta, Rissanen and Agrawal, "MDL-based decision tree
    pruning" (1995).
    """
    nodes = tree.nodes
    owners = np.repeat(np.arange(len(nodes)), nodes["counts_size"])
    by_class = np.bincount(owners, _log2_rising(0.5, tree.counts["weight"]), len(nodes))
    leaf_bits = _log2_rising(classes / 2, nodes["weight"]) - by_class
    threshold_bits = np.log2(np.maximum(nodes["weight"] - 1, 1))
    seen, starts = np.append(0, np.cumsum(tree.routes["branch"] != NO_BRANCH)), nodes["routes_start"]
    subset_bits = 0 if multiway else seen[starts + nodes["routes_size"]] - seen[starts] - 1
    test_bits = np.log2(columns) + np.where(np.isnan(nodes["threshold"]), subset_bits, threshold_bits)
    node_bits = nodes["weight"] > 0  # the receiver has the inputs, and can see that a branch is empty
    return _cheapest_subtree(nodes, node_bits + leaf_bits, node_bits + test_bits)


def losses_at_nodes(tree: Arrays, data: Dataset, rows: np.ndarray, weights: np.ndarray) -> Steps[np.ndarray]:
    """What each node would lose on these rows as a leaf: weighted sums of the losses and their squares."""
    sums = np.zeros((2, len(tree.nodes)))
    for first in range(0, len(rows), _ROWS_PER_SLICE):
        some = rows[first : first + _ROWS_PER_SLICE]
        part, part_weights = data.take(some), weights[some]
        for arrived, at, shares in arrivals(tree, part.X):
            targets = part.y[arrived].astype(float)
            _add_losses(tree.nodes, at, targets, shares * part_weights[arrived], bool(data.classes), sums)
            yield Progress()
    return sums


def _log2_rising(start: float, counts: np.ndarray) -> np.ndarray:
    """log2 of start (start + 1) … (start + count - 1), for counts that need not be whole."""
    distinct, places = np.unique(counts, return_inverse=True)
    return np.array([lgamma(start + count) - lgamma(start) for count in distinct.tolist()])[places] / log(2)


def _cheapest_subtree(nodes: np.ndarray, leaf_costs: np.ndarray, split_costs: np.ndarray) -> np.ndarray:
    cut = np.zeros(len(nodes), bool)
    _cut_from_below(nodes, leaf_costs, split_costs.copy(), cut)
    return np.flatnonzero(cut)[::-1]


@entry
def _cut_from_below(nodes: np.ndarray, leaf_costs: np.ndarray, costs: np.ndarray, cut: np.ndarray) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        cut[index] = nodes[index].branches > 0 and leaf_costs[index] <= costs[index] * (1 + TIE)
        if index:
            is_leaf = cut[index] or nodes[index].branches == 0
            costs[nodes[index].parent] += leaf_costs[index] if is_leaf else costs[index]


@entry
def _add_losses(
    nodes: np.ndarray,
    at: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    classify: bool,
    sums: np.ndarray,
) -> None:
    for row in range(len(at)):
        node = at[row]
        while node >= 0:
            miss = targets[row] - nodes[node].prediction
            loss = np.float64(miss != 0) if classify else miss * miss
            sums[0, node] += weights[row] * loss
            sums[1, node] += weights[row] * loss * loss
            node = nodes[node].parent

"""Rearranging a tree's arrays."""

import numpy as np

from fivetribes.algorithms.trees.layout import NODE, Arrays
from fivetribes.contract.kernels import entry


def tidied(tree: Arrays, cut: np.ndarray | None = None) -> Arrays:
    """A copy in the model's order, of what can be reached from the root without going below a `cut` node.

    Equal trees come out as equal arrays, however they were put together.
    """
    nodes = np.empty(len(tree.nodes), NODE)
    cut = np.zeros(len(nodes), bool) if cut is None else cut
    nodes = nodes[: _level_by_level(tree.nodes, cut, nodes, np.empty(len(nodes), np.int64))]
    nodes = nodes.copy() if 2 * len(nodes) < len(tree.nodes) else nodes
    counts, surrogates = (
        _gathered(nodes, "counts", tree.counts),
        _gathered(nodes, "surrogates", tree.surrogates),
    )
    routes = _gathered(nodes, "routes", tree.routes)
    if len(surrogates):
        more_routes = _gathered(surrogates, "routes", tree.routes)
        surrogates["routes_start"] += len(routes)
        routes = np.concatenate([routes, more_routes])
    return Arrays(nodes, counts, routes, surrogates)


def _gathered(owners: np.ndarray, name: str, pool: np.ndarray) -> np.ndarray:
    """The owners' runs of a pool, in order and with nothing between. The owners are pointed at them."""
    if not len(pool):
        owners[f"{name}_start"] = 0
        return pool.copy()
    starts, sizes = owners[f"{name}_start"].astype(np.int64), owners[f"{name}_size"].astype(np.int64)
    gathered, words = np.empty(sizes.sum(), pool.dtype), pool.itemsize // 8
    _copy_runs(pool.view(np.int64), starts * words, sizes * words, gathered.view(np.int64))
    owners[f"{name}_start"] = sizes.cumsum() - sizes
    return gathered


@entry
def _copy_runs(source: np.ndarray, starts: np.ndarray, sizes: np.ndarray, out: np.ndarray) -> None:
    filled = 0
    for run in range(len(starts)):
        for index in range(starts[run], starts[run] + sizes[run]):
            out[filled] = source[index]
            filled += 1


@entry
def _level_by_level(nodes: np.ndarray, cut: np.ndarray, out: np.ndarray, sources: np.ndarray) -> int:
    out[0], sources[0] = nodes[0], 0
    out[0].parent = -1
    index, count = 0, 1
    while index < count:
        node = out[index]
        if cut[sources[index]] or not node.branches:
            node.column, node.threshold, node.fallback = -1, 0.0, 0
            node.branches = node.merged = node.routes_size = node.surrogates_size = 0
        for branch in range(node.branches):
            sources[count + branch] = source = node.first_child + branch
            out[count + branch] = nodes[source]
            out[count + branch].parent, out[count + branch].depth = index, node.depth + 1
        node.first_child = count
        index, count = index + 1, count + node.branches
    return count


def leaf_sums(nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each node of a tidy tree, the sum of `values` over the leaves at or below it."""
    sums = np.where(nodes["branches"] > 0, 0.0, values)
    _add_to_parents(nodes, sums)
    return sums


def split_savings(nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each split of a tidy tree, its node's value less its children's; 0 for leaves."""
    below = np.bincount(nodes["parent"][1:], values[1:], len(nodes))
    return np.where(nodes["branches"] > 0, values - below, 0.0)


def least_on_path(nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each node of a tidy tree, the least of `values` over it and its ancestors."""
    least = values.astype(float)
    _cap_by_parents(nodes, least)
    return least


@entry
def _add_to_parents(nodes: np.ndarray, values: np.ndarray) -> None:
    for index in range(len(nodes) - 1, 0, -1):
        values[nodes[index].parent] += values[index]


@entry
def _cap_by_parents(nodes: np.ndarray, values: np.ndarray) -> None:
    for index in range(1, len(nodes)):
        values[index] = min(values[index], values[nodes[index].parent])

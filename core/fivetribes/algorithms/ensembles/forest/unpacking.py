"""One of a forest's trees in the form of a lone tree, to be drawn, worded or used by itself."""

import numpy as np

from fivetribes.algorithms.ensembles.forest.layout import MOST_CATEGORIES_AS_BITS, Grove
from fivetribes.algorithms.trees.layout import COUNT, NODE, ROUTE, SURROGATE, Arrays, ranges


def unpacked(tree: Grove, values: np.ndarray, classes: int, unit: float, most_nodes: float) -> Arrays:
    """As many whole levels as `most_nodes` allows. The nodes of the last stand for all that is below them."""
    links, levels = np.ascontiguousarray(tree.splits["link"]), [np.zeros(1, np.int64)]
    size, below = 1, _children(links[:1])
    while len(below) and size + len(below) <= most_nodes:
        levels.append(below)
        size, below = size + len(below), _children(links[below])
    sources, nodes = np.concatenate(levels), np.zeros(size, NODE)
    splits = np.flatnonzero(links[sources[: size - len(levels[-1])]] > 0)
    tests = tree.splits[sources[splits]]
    nodes["id"], nodes["column"], nodes["parent"] = sources, -1, np.append(-1, splits.repeat(2))
    nodes["depth"] = np.repeat(np.arange(len(levels)), [len(level) for level in levels])
    nodes["branches"][splits], nodes["first_child"][splits] = 2, 1 + 2 * np.arange(len(splits))
    nodes["column"][splits], nodes["fallback"][splits] = tests["column"], tests["link"] & 1
    coded = values[tests["column"]] > 0
    nodes["threshold"][splits] = np.where(coded, np.nan, tests["test"])
    routes = _routes(nodes, splits[coded], tests["test"][coded], tree.codes, values)

    leaves, owners = _leaves_below(links, sources, np.flatnonzero(nodes["branches"] == 0))
    if classes:
        counts = _tally_classes(nodes, tree.leaves.take(leaves), owners, tree.shares, classes)
    else:
        counts = np.empty(0, COUNT)
        _tally_numbers(nodes, tree.leaves.take(leaves), owners, unit)
    return Arrays(nodes, counts, routes, np.empty(0, SURROGATE))


def _children(links: np.ndarray) -> np.ndarray:
    children = (links[links > 0] >> 1).repeat(2)
    children[1::2] += 1
    return children


def _leaves_below(
    links: np.ndarray, sources: np.ndarray, owners: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Every stored leaf, and the node that stands for it."""
    owner_of, below = np.empty(len(links), np.int32), sources[owners]
    owner_of[below] = owners
    while len(below := below[links[below] > 0]):
        owners, below = owner_of[below].repeat(2), _children(links[below])
        owner_of[below] = owners
    leaves = np.flatnonzero(links <= 0)
    return leaves, owner_of[leaves]


def _upwards(nodes: np.ndarray) -> list[np.ndarray]:
    """The splits of each level, from the deepest."""
    splits = np.flatnonzero(nodes["branches"])
    return np.split(splits, np.flatnonzero(np.diff(nodes["depth"][splits])) + 1)[::-1]


def _tally_numbers(nodes: np.ndarray, leaves: np.ndarray, owners: np.ndarray, unit: float) -> None:
    amounts, size = leaves["weight"].astype(float), len(nodes)
    weight = np.bincount(owners, amounts, size)
    mean = np.bincount(owners, amounts * leaves["value"], size) / np.where(weight > 0, weight, 1)
    error = np.bincount(owners, amounts * ((leaves["value"] - mean[owners]) ** 2 - leaves["mixture"]), size)
    for splits in _upwards(nodes):
        left, right = nodes["first_child"][splits], nodes["first_child"][splits] + 1
        weight[splits] = weight[left] + weight[right]
        step, share = mean[right] - mean[left], weight[right] / weight[splits]
        mean[splits] = mean[left] + share * step
        error[splits] = error[left] + error[right] + weight[left] * share * step**2
    with np.errstate(over="ignore"):
        nodes["weight"], nodes["prediction"], nodes["error"] = weight, mean * unit, error * unit * unit


def _tally_classes(
    nodes: np.ndarray, leaves: np.ndarray, owners: np.ndarray, shares: np.ndarray, classes: int
) -> np.ndarray:
    """Only the pairs of a node and a class that occur are listed, so that many classes cost little."""
    sizes, values = -leaves["mixture"].astype(np.int64), leaves["value"].astype(np.int64)
    pure, listed = sizes == 0, shares[ranges(values, sizes)]
    pairs = np.append(owners[pure], owners.repeat(sizes)).astype(np.int64) * classes
    pairs += np.append(values[pure], listed["label"])
    amounts = np.append(leaves["weight"][pure], leaves["weight"].repeat(sizes) * listed["weight"])
    pairs, amounts = _summed(pairs, amounts)
    levels: list[tuple[np.ndarray, np.ndarray]] = []
    lifted, lifted_amounts, end = pairs[:0], amounts[:0], len(pairs)
    for first in np.unique(nodes["depth"], return_index=True)[1][::-1]:
        start = int(np.searchsorted(pairs, first * classes))
        level = _summed(np.append(pairs[start:end], lifted), np.append(amounts[start:end], lifted_amounts))
        lifted = nodes["parent"][level[0] // classes].astype(np.int64) * classes + level[0] % classes
        lifted_amounts, end = level[1], start
        levels.append(level)
    pairs, amounts = map(np.concatenate, zip(*levels[::-1], strict=True))
    counts, owners = np.empty(len(pairs), COUNT), pairs // classes
    counts["label"], counts["weight"] = pairs % classes, amounts
    nodes["counts_size"] = np.bincount(owners)
    nodes["counts_start"] = nodes["counts_size"].cumsum() - nodes["counts_size"]
    commonest = counts[np.lexsort((-amounts, owners))[nodes["counts_start"]]]
    nodes["weight"], nodes["prediction"] = np.bincount(owners, amounts), commonest["label"]
    nodes["error"] = nodes["weight"] - commonest["weight"]
    return counts


def _summed(keys: np.ndarray, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, amounts)


def _routes(
    nodes: np.ndarray, splits: np.ndarray, tests: np.ndarray, codes: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """Of a column with few categories, all that can reach the node are listed; otherwise those it names."""
    columns, parents, gaps = (nodes[field].tolist() for field in ("column", "parent", "fallback"))
    firsts, starts = nodes["first_child"].tolist(), [0]
    routes: list[tuple[int, int]] = []
    passed: dict[int, list[int]] = {}  # by child: the categories that its parent sent there
    for node, test in zip(splits.tolist(), tests.astype(np.int64).tolist(), strict=True):
        if (count := values[columns[node]]) > MOST_CATEGORIES_AS_BITS:
            routes += [(code, 1 - gaps[node]) for code in codes[test + 1 :][: codes[test]].tolist()]
        else:
            above = node
            while above and columns[parents[above]] != columns[node]:
                above = parents[above]
            own = [(code, test >> code & 1 ^ gaps[node]) for code in passed.get(above) or range(count)]
            for branch in range(2):
                passed[firsts[node] + branch] = [code for code, taken in own if taken == branch]
            routes += own
        starts.append(len(routes))
    nodes["routes_start"][splits], nodes["routes_size"][splits] = starts[:-1], np.diff(starts)
    return np.array(routes, ROUTE)

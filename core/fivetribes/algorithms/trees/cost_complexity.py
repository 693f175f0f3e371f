"""Cost-complexity pruning: keep the smallest subtree with the least error + alpha * leaves.

Error is the fraction misclassified or the mean squared error. As alpha rises, the best subtrees are nested:
each loses the weakest link of the one before. Breiman, Friedman, Olshen and Stone, "Classification and
Regression Trees" (1984), chapter 3.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.growing import Grower
from fivetribes.algorithms.trees.layout import Arrays, leaves_added
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.pruning import losses_at_nodes
from fivetribes.algorithms.trees.shaping import least_on_path, split_savings
from fivetribes.algorithms.trees.sorting import Sample, reweighted
from fivetribes.algorithms.trees.workspace import TIE
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.threads import together
from fivetribes.evaluation.splits import row_folds

# A split with the subtree that falls when it does, and its place in a heap of them.
_LINK = np.dtype([("saving", "f8"), ("leaves", "f8"), ("below", "i8"), ("left", "i8"), ("right", "i8")])


class Path(NamedTuple):
    """The nested subtrees, largest first. Each is the best from its alpha up to the next."""

    alphas: np.ndarray
    leaves: np.ndarray
    errors: np.ndarray  # on the training rows, in total


def critical_alphas(nodes: np.ndarray) -> np.ndarray:
    """The alpha at which each split goes, by being cut itself or with an ancestor; 0 for leaves."""
    links = np.zeros(len(nodes), _LINK)
    savings = split_savings(nodes, nodes["error"])
    links["saving"] = np.where(savings > TIE * nodes["error"], savings, 0)
    links["leaves"], links["below"] = leaves_added(nodes), -1
    _pool_links(nodes, links)
    return least_on_path(nodes, links["saving"] / np.maximum(links["leaves"], 1) / nodes["weight"][0])


def cost_complexity_cuts(tree: Arrays, alpha: float) -> np.ndarray:
    """The weakest links, in order, up to this alpha."""
    alphas = critical_alphas(tree.nodes)
    cuts = np.flatnonzero((tree.nodes["branches"] > 0) & (alphas <= alpha * (1 + TIE)))
    return cuts[np.argsort(alphas[cuts], kind="stable")]


def pruning_path(tree: Arrays) -> Path:
    nodes = tree.nodes
    critical = critical_alphas(nodes)
    alphas = np.unique(critical)
    alphas = alphas[np.append(alphas[1:] > alphas[:-1] * (1 + TIE), True)]
    leaves = 1 + _kept(critical, leaves_added(nodes), alphas).astype(np.int64)
    return Path(
        alphas, leaves, nodes["error"][0] - _kept(critical, split_savings(nodes, nodes["error"]), alphas)
    )


def cross_validate(
    sample: Sample, growth: Growth, path: Path, folds: int, rng: np.random.Generator
) -> Steps[tuple[np.ndarray, np.ndarray]]:
    """The mean loss on unseen rows of each subtree on the path, and its standard error.

    `sample` holds all of its data. A fold's tree is pruned at the geometric middle of each alpha's range.
    """
    data, weights = sample.data, sample.weights
    middles = np.append(np.sqrt(path.alphas[:-1]) * np.sqrt(path.alphas[1:]), np.inf)
    deal = row_folds(data, folds, rng)
    folds = int(deal.max()) + 1

    def one_fold(fold: int, seed: int) -> Steps[np.ndarray]:
        rest = yield from reweighted(sample, np.where(deal == fold, 0.0, weights))
        tree = yield from Grower(rest, growth, seed).grow()
        sums = yield from losses_at_nodes(tree, data, np.flatnonzero(deal == fold), weights)
        critical = critical_alphas(tree.nodes)
        return np.array(
            [part[0] - _kept(critical, split_savings(tree.nodes, part), middles) for part in sums]
        )

    jobs = [one_fold(fold, seed) for fold, seed in enumerate(rng.integers(2**62, size=folds).tolist())]
    mean, mean_square = np.sum((yield from together(jobs, "")), axis=0) / weights.sum()
    return np.maximum(mean, 0), np.sqrt(np.maximum(mean_square - mean**2, 0) / weights.sum())


def best_on_path(losses: np.ndarray, standard_errors: np.ndarray, one_standard_error: bool) -> int:
    """The smallest subtree that is as good as the best, or within a standard error of it."""
    best = losses.argmin()
    allowed = losses[best] + (standard_errors[best] if one_standard_error else 0) + TIE * losses[-1]
    return int(np.flatnonzero(losses <= allowed)[-1])


def _kept(critical: np.ndarray, values: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """For each of some rising alphas, the sum of `values` over the splits that survive it."""
    survived = np.searchsorted(alphas * (1 + TIE), critical)
    return np.bincount(survived, values, len(alphas) + 1)[:0:-1].cumsum()[::-1]


@entry
def _pool_links(nodes: np.ndarray, links: np.ndarray) -> None:
    """From the leaves up, let each split absorb those below that save more per leaf: they fall with it.

    Keeping them in a heap finds every alpha in n log n, where cutting one link at a time is quadratic.
    """
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].branches:
            link, top = links[index], links[index].below
            while top >= 0 and links[top].saving * link.leaves >= link.saving * links[top].leaves:
                link.saving += links[top].saving
                link.leaves += links[top].leaves
                top = _merged(links, links[top].left, links[top].right)
            link.left, link.right = top, -1
            if index:
                parent = links[nodes[index].parent]
                parent.below = _merged(links, parent.below, index)


@inner
def _merged(links: np.ndarray, one: int, other: int) -> int:
    """Join two skew heaps, which have the greatest saving per leaf on top."""
    top = last = -1
    while one >= 0 or other >= 0:
        if one < 0 or (
            other >= 0 and links[other].saving * links[one].leaves > links[one].saving * links[other].leaves
        ):
            one, other = other, one
        if last < 0:
            top = one
        else:
            links[last].left = one
        if other < 0:
            break
        last, one = one, links[one].right
        links[last].right = links[last].left
    return top

"""A forest's trees are the ones that trying every cut would give."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from fivetribes.algorithms.ensembles.forest.algorithm import RandomForest
from fivetribes.algorithms.trees.inspection import rows_at
from fivetribes.algorithms.trees.learners import CART
from support.trees import check_tree, dataset, fitted, mixed

WHOLE = {"n_estimators": 1, "bootstrap": False, "max_features": None}


def varied(seed, rows, classes, gaps):
    """Categories, numbers with ties and numbers without, some skewed. Gaps say something about the target."""
    rng = np.random.default_rng(seed)
    data = mixed(seed, rows, classes, gaps, weighted=seed % 2, values=(5, 0, 0, 0))
    data.X[:, 2:] += rng.normal(0, 0.05, (rows, 2))
    data.X[:, 3] = np.maximum(data.X[:, 3], 0) ** 3
    data.X[(data.y > np.median(data.y)) & (rng.random(rows) < gaps), 2] = np.nan
    return data if classes else replace(data, y=data.y + rng.standard_t(2, rows) / 10)


def best_gain(data, rows, criterion, least):
    """By brute force over thresholds and subsets, with the gaps on either side."""
    weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
    targets = np.eye(len(data.classes))[data.y[rows]] if data.classes else data.y[rows, None]
    best = -np.inf
    for feature, values in zip(data.features, data.X[rows].T, strict=True):
        gaps, distinct = np.isnan(values), np.unique(values[~np.isnan(values)])
        if feature.categories:
            subsets = [part for size in range(len(distinct) + 1) for part in combinations(distinct, size)]
            lefts = np.array([np.isin(values, subset) for subset in subsets])
        else:
            lefts = values <= distinct[:, None]
        lefts = np.concatenate([lefts, lefts | gaps])
        lefts = lefts[(lefts @ weights >= least) & (~lefts @ weights >= least)]
        best = max(best, gains(lefts, targets, weights, criterion).max(initial=-np.inf))
    return best


def gains(lefts, targets, weights, criterion):
    def purity(sides):
        sums, total = (sides * weights) @ targets, (sides @ weights)[:, None]
        terms = (
            sums * np.log2(np.maximum(sums / total, 1e-300)) if criterion == "entropy" else sums**2 / total
        )
        return terms.sum(axis=1)

    return purity(lefts) + purity(~lefts) - purity(np.ones((1, len(weights))))


@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize(
    ("seed", "classes", "criterion", "least"),
    [
        (0, 2, "gini", 1),
        (1, 2, "gini", 9),
        (2, 4, "gini", 1),
        (3, 3, "gini", 5),
        (4, 0, None, 1),
        (5, 0, None, 7),
        (6, 2, "entropy", 1),
        (7, 3, "entropy", 4),
    ],
)
def test_each_split_is_the_best_there_is(seed, classes, criterion, least, gaps):
    data = varied(seed, 500, classes, gaps)
    tree = fitted(RandomForest, data, criterion=criterion, min_samples_leaf=least, **WHOLE).tree(0)
    assert tree.weight.min() >= least and len(tree.nodes) > 60
    for node in np.flatnonzero(tree.branches)[:30]:
        rows, left = (rows_at(tree, data, each)[0] for each in (node, tree.first_child[node]))
        weights = np.ones(len(rows)) if data.weights is None else data.weights[rows]
        targets = np.eye(classes)[data.y[rows]] if classes else data.y[rows, None]
        made, best = (
            gains(np.isin(rows, left)[None], targets, weights, criterion)[0],
            best_gain(data, rows, criterion, least),
        )
        by_order = least > 1 and not np.isfinite(
            tree.nodes["threshold"][node]
        )  # may miss a subset that is allowed
        assert made == pytest.approx(best, rel=1e-7, abs=1e-9) or by_order


@pytest.mark.parametrize("classes", [0, 2, 7])
def test_with_nothing_random_a_tree_is_carts(classes):
    data = varied(1, 20_000, classes, 0)
    limits = {"max_depth": 8, "min_samples_split": 300}
    ours, carts = fitted(RandomForest, data, **limits, **WHOLE), fitted(CART, data, pruning="none", **limits)
    assert np.array_equal(ours.tree(0).nodes["threshold"], carts.nodes["threshold"], equal_nan=True)
    np.testing.assert_allclose(ours.predict(data.X), carts.predict(data.X), atol=1e-9)


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("depth", [3, None])
def test_an_unpacked_tree_describes_its_rows(classes, depth):
    data = mixed(3, 600, classes, gaps=0.1, values=(3, 52, 53, 300, 0))
    forest = fitted(RandomForest, data, max_depth=depth, **WHOLE | {"max_features": 2})
    tree, top = forest.tree(0), forest.tree(0, most_nodes=10)
    for each in (tree, top):
        each.verify()
    np.testing.assert_allclose(top.error, tree.error[: len(top.nodes)], atol=1e-5)
    assert len(top.nodes) <= 10 and np.allclose(top.weight, tree.weight[: len(top.nodes)])
    if depth is None or classes:  # a leaf keeps its variance to seven digits only
        check_tree(tree, data)


def test_a_node_draws_on_until_a_column_can_split_it():
    rng = np.random.default_rng(0)
    X = np.zeros((60, 40))
    X[0, :20], X[:, 33] = 1, rng.normal(size=60)  # the first twenty vary, but would leave a row alone
    y = (X[:, 33] > 0).astype(np.int64)
    forest = fitted(
        RandomForest, dataset(X, y), n_estimators=20, max_features=1, min_samples_leaf=2, bootstrap=False
    )
    assert [forest.tree(index).nodes["column"][0] for index in range(20)] == [33] * 20


def test_rows_are_drawn_by_their_weight():
    weights = np.array([1e-9, 1, 2, 3, 4, 1e-9, 10])
    forest = fitted(RandomForest, dataset(np.zeros(7), np.arange(7), weights=weights), n_estimators=2000)
    np.testing.assert_allclose(forest.predict_proba(np.zeros((1, 1)))[0], weights / 20, rtol=0.1, atol=1e-6)


def test_columns_and_rows_are_drawn_evenly():
    data = dataset(np.random.default_rng(0).normal(size=(50, 4)), np.arange(50))
    forest = fitted(RandomForest, data, n_estimators=200, max_features=1, max_depth=1)
    trees = [forest.tree(index) for index in range(200)]
    assert np.bincount([tree.nodes["column"][0] for tree in trees]) == pytest.approx([50] * 4, abs=20)
    drawn = np.array([tree.class_counts(0) for tree in trees])
    assert np.allclose(drawn.sum(axis=1), 50) and np.abs(drawn.mean(axis=0) - 1).max() < 0.25
    assert np.mean(drawn == 0) == pytest.approx(0.98**50, abs=0.015)

"""Each node's test, against brute force and scikit-learn."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fivetribes.algorithms.trees.inspection import candidates, rows_at
from fivetribes.algorithms.trees.learners import C45, CART, ID3
from fivetribes.algorithms.trees.wording import branch_text
from support.trees import LEARNERS, dataset, fitted, mixed


def entropy(amounts):
    shares = np.array([amount / sum(amounts) for amount in amounts if amount > 0])
    return -(shares * np.log2(shares)).sum()


def impurity(criterion, y, w):
    """Times the weight."""
    if criterion == "squared-error":
        return (w * (y - np.average(y, weights=w)) ** 2).sum()
    counts = np.bincount(y, w)
    return w.sum() * (1 - ((counts / w.sum()) ** 2).sum() if criterion == "gini" else entropy(counts))


def partitions(x, is_category, multiway):
    values = np.unique(x)
    if not is_category:
        return [[x <= value, x > value] for value in values[:-1]]
    if multiway:
        return [[x == value for value in values]]
    subsets = [subset for size in range(1, len(values)) for subset in combinations(values[1:], size)]
    return [[np.isin(x, subset), ~np.isin(x, subset)] for subset in subsets]


def best_split(tree, column, x, y, w):
    """The gain and the score of a column, or None."""
    criterion, least, total = tree.growth.criterion, tree.growth.min_samples_leaf, w.sum()
    x, y, w = (part[~np.isnan(x)] for part in (x, y, w))
    is_category = tree.features[column].categories is not None
    if criterion == "gain-ratio" and not is_category:
        least = max(least, min(25, 0.1 * w.sum() / len(tree.classes)))
    offers = []
    for parts in partitions(x, is_category, tree.growth.multiway):
        sizes = [w[part].sum() for part in parts]
        if sum(size >= least - 1e-7 for size in sizes) >= 2:
            after = sum(impurity(criterion, y[part], w[part]) for part in parts)
            offers.append(((impurity(criterion, y, w) - after) / total, sizes))
    if not offers:
        return None
    gain, sizes = max(offers, key=lambda offer: round(offer[0], 9))
    if criterion != "gain-ratio":
        return gain, gain
    gain -= np.log2(len(offers)) / total
    return (gain, gain / entropy([*sizes, total - w.sum()])) if gain > 1e-6 or is_category else None


@pytest.mark.parametrize(("gaps", "weighted"), [(0, False), (0.15, False), (0.15, True)])
@pytest.mark.parametrize(
    ("learner", "classes"), [(ID3, 3), (C45, 2), (C45, 4), (CART, 0), (CART, 2), (CART, 4)]
)
def test_every_node_takes_the_best_split_that_brute_force_finds(learner, classes, gaps, weighted):
    data = mixed(1, 150, classes, gaps, weighted)
    tree = fitted(learner, data, pruning="none", max_depth=4)
    assert tree.depth[-1] >= 3
    for node in np.flatnonzero(tree.branches):
        rows, shares = rows_at(tree, data, node)
        w = shares * (data.weights[rows] if weighted else 1)
        expected = {c: best_split(tree, c, data.X[rows, c], data.y[rows], w) for c in range(4)}
        expected = {column: best for column, best in expected.items() if best}
        offers = candidates(tree, data, node)
        assert {offer.column for offer in offers} == expected.keys()
        average = np.mean([gain for gain, _ in expected.values()])
        for offer in offers:
            assert (offer.gain, offer.score) == pytest.approx(expected[offer.column], abs=2e-6)
            assert offer.eligible == (learner is not C45 or offer.gain >= average - 1e-3)
        assert next(offer for offer in offers if offer.eligible).chosen


@pytest.mark.parametrize(
    "limits",
    [{"max_depth": 4}, {"min_samples_leaf": 25}, {"min_samples_split": 90}, {"min_impurity_decrease": 0.008}],
)
@pytest.mark.parametrize(("learner", "classes"), [(CART, 0), (CART, 2), (CART, 5), (ID3, 3)])
def test_numbers_are_split_as_scikit_learn_splits_them(learner, classes, limits):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(1500, 4)).astype(np.float32)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=1500)
    y = y.argsort().argsort() * classes // 1500 if classes else y
    tree = fitted(learner, dataset(X, y), pruning="none", **limits)
    criterion = "entropy" if learner is ID3 else "gini"
    peer = DecisionTreeClassifier(criterion=criterion) if classes else DecisionTreeRegressor()
    peer.set_params(random_state=0, **limits).fit(X, y)
    assert tree.leaves == peer.get_n_leaves() > 2
    method = "predict_proba" if classes else "predict"
    # Sorted, because where two splits tie, different rows end in leaves that are otherwise the same.
    ours, theirs = (np.sort(getattr(model, method)(X), axis=0) for model in (tree, peer))
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize("learner", [ID3, CART])
def test_a_split_that_gains_nothing_is_taken_so_that_xor_is_learnt(learner):
    data = dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], values=(2, 0))
    assert fitted(learner, data, pruning="none").predict(data.X).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_whole_weight_acts_as_that_many_copies(learner):
    data = mixed(3, gaps=0.1)
    copies = np.random.default_rng(3).integers(1, 4, len(data))
    weighted = fitted(learner, dataset(data.X, data.y, (3, 6), copies + 0.0), pruning="error-based")
    repeated = fitted(learner, data.take(np.repeat(np.arange(len(data)), copies)), pruning="error-based")
    assert weighted.text() == repeated.text()


@pytest.mark.parametrize("learner", LEARNERS)
def test_weights_that_sum_to_one_act_as_no_weights(learner):
    data = mixed(4, rows=256)
    assert (
        fitted(learner, dataset(data.X, data.y, (3, 6), np.full(256, 1 / 256))).text()
        == fitted(learner, data).text()
    )


def test_a_full_tree_fits_even_its_lightest_rows():
    rng = np.random.default_rng(5)
    data = dataset(
        rng.normal(size=(300, 2)), rng.integers(3, size=300), weights=10 ** rng.uniform(-6, 2, 300)
    )
    assert (fitted(CART, data, pruning="none").predict(data.X) == data.y).all()


def test_many_values_and_classes_are_still_split_into_like_groups():
    rng = np.random.default_rng(6)
    family, codes = rng.permutation(400) % 2, rng.integers(400, size=8000)
    data = dataset(codes, 3 * family[codes] + rng.integers(3, size=8000), values=[400])
    tree = fitted(CART, data, pruning="none", max_depth=1)
    assert sorted(tuple(np.flatnonzero(tree.class_counts(leaf))) for leaf in (1, 2)) == [(0, 1, 2), (3, 4, 5)]


def test_c45_thresholds_are_values_in_the_data_and_cart_takes_midpoints():
    data = dataset([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1])
    assert branch_text(fitted(C45, data), 1) == "≤ 3"
    assert branch_text(fitted(CART, data, pruning="none"), 2) == "> 5"


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("low", "high"), [(1.0, np.nextafter(1.0, 2)), (-1e308, 1.7e308), (0, 5e-324), (-np.inf, np.inf)]
)
def test_a_threshold_parts_any_two_numbers(learner, low, high):
    data = dataset([low] * 4 + [high] * 4, [0] * 4 + [1] * 4)
    assert (fitted(learner, data, pruning="none").predict(data.X) == data.y).all()


def test_regression_keeps_its_precision_far_from_zero():
    data = mixed(7, classes=0)
    near = fitted(CART, data, pruning="none", max_depth=3)
    far = fitted(CART, dataset(data.X, data.y + 1e9, (3, 6)), pruning="none", max_depth=3)
    np.testing.assert_allclose(far.error, near.error, atol=1e-4)


def test_columns_are_drawn_evenly_and_by_the_seed():
    data = mixed(8)
    roots = [fitted(CART, data, seed, pruning="none", max_depth=1, max_features=1) for seed in range(200)]
    assert np.bincount([tree.nodes["column"][0] for tree in roots]).tolist() == pytest.approx(
        [50] * 4, abs=20
    )

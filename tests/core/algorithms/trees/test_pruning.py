"""Each pruning method, against a slow and plain statement of it."""

from math import lgamma, log, log2, sqrt

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.tree import DecisionTreeRegressor

from fivetribes.algorithms.trees import error_based
from fivetribes.algorithms.trees.cost_complexity import pruning_path
from fivetribes.algorithms.trees.error_based import expected_errors
from fivetribes.algorithms.trees.inspection import rows_at
from fivetribes.algorithms.trees.learners import C45, CART, ID3
from fivetribes.errors import InputError
from support.trees import LEARNERS, PRUNINGS, check_tree, dataset, fitted, mixed


def leaf_ids(tree):
    return set(tree.ids[tree.branches == 0])


def cheapest(tree, leaf_cost, split_cost=lambda node: 0, node=0):
    """The least cost of a subtree, and its leaves."""
    below = [cheapest(tree, leaf_cost, split_cost, child) for child in tree.children(node)]
    cost = sum(cost for cost, _ in below)
    if not below or leaf_cost(node) <= cost + split_cost(node) + 1e-9:
        return leaf_cost(node), {tree.ids[node]}
    return cost + split_cost(node), set().union(*(leaves for _, leaves in below))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("alpha", [0, 0.002, 0.005, 0.011, 0.03, 1])
def test_cost_complexity_keeps_the_smallest_cheapest_subtree(learner, alpha):
    data = mixed(1, 400, gaps=0.05, weighted=True)
    full = fitted(learner, data, pruning="none")
    pruned = fitted(learner, data, pruning="cost-complexity", ccp_alpha=alpha)
    assert leaf_ids(pruned) == cheapest(full, lambda node: full.error[node] + alpha * full.weight[0])[1]


def test_the_pruning_path_is_that_of_scikit_learn_on_regression():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(300, 3)).astype(np.float32)
    y = X[:, 0] + rng.normal(size=300)
    path = pruning_path(fitted(CART, dataset(X, y), pruning="none").arrays)
    expected = DecisionTreeRegressor(random_state=0).cost_complexity_pruning_path(X, y)
    np.testing.assert_allclose(path.alphas, expected.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(path.errors / 300, expected.impurities, atol=1e-12)


@pytest.mark.parametrize("classes", [0, 3])
def test_cross_validation_scores_each_size_as_refitting_would(classes):
    data = mixed(3, 30, classes, gaps=0.1)
    tree = fitted(CART, data, pruning_folds=30)
    alphas = pruning_path(fitted(CART, data, pruning="none").arrays).alphas
    expected = []
    for alpha in [*np.sqrt(alphas[:-1] * alphas[1:]), 1e9]:
        others = (data.take(np.delete(np.arange(30), row)) for row in range(30))
        guesses = [
            fitted(CART, rest, ccp_alpha=alpha).predict(data.X[[row]])[0] for row, rest in enumerate(others)
        ]
        misses = np.array(guesses) - data.y
        expected.append(np.mean(misses != 0) if classes else np.sqrt(np.mean(misses**2)))
    unseen = tree.history.unseen
    np.testing.assert_allclose(unseen.errors, expected)
    assert tree.leaves == tree.history.chosen == unseen.leaves[unseen.errors <= min(expected) + 1e-9].min()
    assert leaf_ids(fitted(CART, data, ccp_alpha=tree.history.alpha)) == leaf_ids(tree)


def test_the_one_standard_error_rule_takes_a_smaller_tree():
    data = mixed(4, 1500, classes=2)
    best, smaller = fitted(CART, data), fitted(CART, data, one_standard_error=True)
    unseen = best.history.unseen
    limit = unseen.errors.min() + sqrt(unseen.errors.min() * (1 - unseen.errors.min()) / 1500)
    assert best.leaves > smaller.leaves == unseen.leaves[unseen.errors <= limit].min()


@pytest.mark.parametrize(("learner", "classes"), [(ID3, 3), (C45, 2), (CART, 3), (CART, 0)])
def test_reduced_error_keeps_the_subtree_that_is_best_on_the_rows_kept_back(learner, classes):
    data = mixed(5, 450, classes, gaps=0.05)
    pruned = fitted(learner, data, pruning="reduced-error")
    assert len(pruned.held_out) == 148
    full = fitted(learner, data.take(np.delete(np.arange(450), pruned.held_out)), pruning="none")
    held = data.take(pruned.held_out)

    def loss(node):
        rows, shares = rows_at(full, held, node)
        misses = held.y[rows] - full.prediction[node]
        return shares @ (misses != 0 if classes else misses**2)

    least, leaves = cheapest(full, loss)
    assert leaf_ids(pruned) == leaves
    assert pruned.history.unseen.errors[-1] ** (1 if classes else 2) == pytest.approx(least / 148)


@pytest.mark.parametrize("learner", LEARNERS)
def test_pessimistic_pruning_cuts_from_the_root_down(learner):
    data = mixed(6, 500)
    full = fitted(learner, data, pruning="none")

    def corrected(node):
        return sum(map(corrected, full.children(node))) or full.error[node] + 0.5 * (full.weight[node] > 0)

    def leaves(node):
        errors, rows = corrected(node), full.weight[node]
        if not full.branches[node] or full.error[node] + 0.5 <= errors + sqrt(
            errors * (rows - errors) / rows
        ):
            return {full.ids[node]}
        return set().union(*map(leaves, full.children(node)))

    assert 1 < len(leaves(0)) < full.leaves
    assert leaf_ids(fitted(learner, data, pruning="pessimistic")) == leaves(0)


def test_description_length_pruning_keeps_the_shortest_message():
    data = mixed(7, 900)
    full = fitted(CART, data, pruning="none")

    def leaf_bits(node):
        nats = lgamma(full.weight[node] + 1.5) - lgamma(1.5)
        return 1 + (nats - sum(lgamma(count + 0.5) - lgamma(0.5) for count in full.class_counts(node))) / log(
            2
        )

    def split_bits(node):
        values = np.unique(data.X[rows_at(full, data, node)[0], full.nodes["column"][node]])
        return 1 + 2 + (len(values) - 1 if full.nodes["column"][node] < 2 else log2(full.weight[node] - 1))

    pruned = fitted(CART, data, pruning="mdl")
    assert 1 < pruned.leaves < full.leaves
    assert leaf_ids(pruned) == cheapest(full, leaf_bits, split_bits)[1]


def expected(weight, errors):
    return expected_errors(float(weight), float(errors), 0.25, norm.ppf(0.75))


def test_upper_limits_for_flawless_leaves_are_those_in_quinlans_book():
    assert [expected(rows, 0) / rows for rows in (6, 9, 1)] == pytest.approx([0.206, 0.143, 0.750], abs=5e-4)


def plain_error_based(full, data, raising):
    """The pruned tree as nested (node of `full`, children), and how many times a branch was raised."""
    raised = []

    def shape(node):
        return node, [shape(child) for child in full.children(node)]

    def divide(tree, w):
        test = full.nodes[tree[0]]
        x = data.X[:, test["column"]]
        branches = x if np.isnan(test["threshold"]) else np.where(np.isnan(x), np.nan, x > test["threshold"])
        known = [w * (branches == branch) for branch in range(len(tree[1]))]
        return [own + w * np.isnan(x) * own.sum() / np.sum(known) for own in known]

    def estimate(tree, w):
        if tree[1]:
            return sum(map(estimate, tree[1], divide(tree, w)))
        return expected(w.sum(), w.sum() - np.bincount(data.y, w).max())

    def prune(tree, w):
        if not tree[1]:
            return tree
        parts = divide(tree, w)
        tree, leaf = (tree[0], list(map(prune, tree[1], parts))), (tree[0], [])
        largest = tree[1][max(range(len(parts)), key=lambda branch: (round(parts[branch].sum(), 6), branch))]
        rival = estimate(largest, w) if raising else np.inf
        if estimate(leaf, w) <= min(estimate(tree, w), rival) + 0.1:
            return leaf
        if rival <= estimate(tree, w) + 0.1:
            raised.append(largest)
            return prune(largest, w)
        return tree

    return prune(shape(0), np.ones(len(data))), len(raised)


@pytest.mark.parametrize("raising", [True, False])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_error_based_pruning_matches_a_plain_recursive_version(raising, gaps, monkeypatch):
    monkeypatch.setattr(error_based, "SLICE_CELLS", 100)

    def tests_of(tree, nested):
        node, children = nested
        return [tree.nodes["column"][node], [tests_of(tree, child) for child in children]] if children else []

    def nested(tree, node=0):
        return node, [nested(tree, child) for child in tree.children(node)]

    raisings = 0
    for seed in range(6):
        data = mixed(seed, 400, gaps=gaps, values=(2, 3, 4, 0, 0))
        full, pruned = fitted(C45, data, pruning="none"), fitted(C45, data, subtree_raising=raising)
        plain, count = plain_error_based(full, data, raising)
        assert tests_of(pruned, nested(pruned)) == tests_of(full, plain)
        check_tree(pruned, data)
        raisings += count
    assert bool(raisings) == raising


@pytest.mark.parametrize("pruning", PRUNINGS[1:])
def test_pruning_finds_a_simple_rule_under_noise(pruning):
    rng = np.random.default_rng(8)
    X = rng.normal(size=(4000, 3))
    truth = (X[:, 0] > 0) & (X[:, 1] > 0)
    data = dataset(X[:2000], (truth ^ (rng.random(4000) < 0.05))[:2000].astype(int))
    tree = fitted(CART, data, pruning=pruning)
    assert tree.leaves < fitted(CART, data, pruning="none").leaves / 4
    assert np.mean(tree.predict(X[2000:]) == truth[2000:]) > 0.98


@pytest.mark.parametrize("pruning", ["error-based", "pessimistic", "mdl"])
def test_pruning_that_needs_classes_refuses_a_number(pruning):
    with pytest.raises(InputError, match="works on classes, and “y” is a number"):
        fitted(CART, mixed(9, classes=0), pruning=pruning)

"""Missing values and categories that a tree has not seen."""

import numpy as np
import pytest

from fivetribes.algorithms.trees import routing
from fivetribes.algorithms.trees.inspection import rows_at
from fivetribes.algorithms.trees.learners import C45, CART, ID3
from fivetribes.algorithms.trees.wording import branch_text
from support.trees import LEARNERS, dataset, fitted, mixed

NAN = np.nan


def test_c45_shares_a_row_with_a_gap_in_proportion_to_the_branches():
    data = dataset([0] * 6 + [1] * 2 + [NAN], [0] * 6 + [1] * 2 + [1], values=[2])
    tree = fitted(C45, data, pruning="none")
    np.testing.assert_allclose(tree.class_counts(np.array([1, 2])), [[6, 0.75], [0, 2.25]])
    np.testing.assert_allclose(tree.predict_proba(np.array([[NAN]])), [[6 / 9, 3 / 9]])
    rows, shares = rows_at(tree, data, 2)
    assert (rows.tolist(), shares.tolist()) == ([6, 7, 8], [1, 1, 0.25])


@pytest.mark.parametrize("stand_in", ["number", "reversed number", "category"])
@pytest.mark.parametrize("gaps", [[], [10, 60]])
def test_cart_follows_a_surrogate_and_failing_that_the_heavier_branch(stand_in, gaps):
    x = np.arange(100.0)
    y = (x >= 30).astype(int)
    other = {"number": x, "reversed number": -x, "category": x // 10}[stand_in].copy()
    other[[0, 1, 2, 97, 98, 99]] = other[[97, 98, 99, 0, 1, 2]]
    x[gaps] = NAN
    data = dataset(np.c_[x, other], y, values=(0, 10 * (stand_in == "category")))
    tree = fitted(CART, data, pruning="none")
    assert (tree.summary()["root"], tree.weight.tolist()) == ("x0", [100, 30, 70])
    asked = np.array([[NAN, other[5]], [NAN, other[80]], [NAN, NAN], [5, other[80]]])
    assert tree.predict(asked).tolist() == [0, 1, 1, 0]


def test_surrogates_are_ranked_by_agreement_and_must_beat_the_heavier_branch():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    X = np.c_[x, x + rng.normal(0, 0.8, 400), x + rng.normal(0, 0.3, 400), np.arange(400) % 2]
    X[:8, 0] = NAN
    tree = fitted(CART, dataset(X, (x > 0.5).astype(int)), pruning="none", max_depth=1)
    assert tree.surrogates["column"].tolist() == [2, 1]
    for test in tree.surrogates:
        values, goes_right = X[8:, test["column"]], x[8:] > 0.5
        best = max(((values > cut) == goes_right).sum() for cut in values)
        assert ((values > test["threshold"]) == goes_right).sum() == best


def test_an_empty_branch_predicts_as_its_parent():
    tree = fitted(ID3, dataset([0, 0, 1, 1, 1], [0, 0, 1, 1, 1], values=[3]))
    assert tree.summary() == {"leaves": 3, "size": 4, "root": "x0", "depth": 1}
    assert tree.predict(np.array([[2.0]])).tolist() == [1]
    np.testing.assert_allclose(tree.predict_proba(np.array([[2.0]])), [[0.4, 0.6]])


def test_thousands_of_empty_branches_are_counted_but_stored_as_one():
    tree = fitted(ID3, dataset([7, 7, 4000, 4000, 4000], [0, 0, 1, 1, 1], values=[5000]))
    assert (tree.summary()["leaves"], tree.summary()["size"]) == (5000, 5001)
    assert [branch_text(tree, node) for node in tree.children(0)] == ["v7", "v4000", "any other value"]
    np.testing.assert_allclose(tree.predict_proba(np.array([[7.0], [8.0]])), [[1, 0], [0.4, 0.6]])


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("gaps_in_training", [0, 0.2])
def test_any_row_gets_probabilities_that_agree_with_its_class(learner, gaps_in_training, monkeypatch):
    tree = fitted(learner, mixed(1, gaps=gaps_in_training, values=(3, 60, 0, 0)), pruning="none")
    X = mixed(2, gaps=0.5, values=(3, 60, 0, 0)).X
    probabilities = tree.predict_proba(X)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert (tree.predict(X) == probabilities.argmax(axis=1)).all()
    assert tree.predict(X[:0]).shape == (0,)
    assert tree.predict_proba(X[:0]).shape == (0, 3)
    monkeypatch.setattr(routing, "_BATCH", 70)
    np.testing.assert_allclose(tree.predict_proba(X), probabilities)

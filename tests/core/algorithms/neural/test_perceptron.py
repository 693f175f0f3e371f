import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model

import fivetribes
from fivetribes.algorithms.neural.perceptron import Perceptron


def gate(*answers):
    return pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["yes" if a else "no" for a in answers]})


def test_corrections_are_those_of_scikit_learn(dataset, watch):
    rng = np.random.default_rng(0)
    X, weights = rng.standard_normal((300, 5), np.float32).astype(float), np.tile([0.5, 1.5], 150)
    y = (X[:, 0] + rng.standard_normal(300) > 0).astype(int)
    first, *_, last = watch(
        Perceptron(epochs=6, shuffle=False, pocket=False, eta0=0.3), dataset(X, y, weights)
    )
    start = first.weights[0][:, 0].copy()
    peer = linear_model.Perceptron(max_iter=6, tol=None, shuffle=False, eta0=0.3)
    peer.fit(X, y, coef_init=start[:-1], intercept_init=start[-1:], sample_weight=weights)
    np.testing.assert_allclose(last.weights[0][:, 0], [*peer.coef_[0], *peer.intercept_], atol=1e-9)
    np.testing.assert_array_equal(last.predict(X), peer.predict(X))
    assert last.history.training[-1] == pytest.approx(1 - peer.score(X, y, weights))


def test_several_classes_follow_the_textbook_rule(dataset, watch):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((200, 3), np.float32), rng.integers(0, 4, 200)
    first, *_, last = watch(Perceptron(epochs=3, shuffle=False, pocket=False), dataset(X, y))
    weights = first.weights[0].copy()
    for row, right in [*zip(np.column_stack([X, np.ones(200)]), y, strict=True)] * 3:
        if (given := (row @ weights).argmax()) != right:
            weights[:, right] += row
            weights[:, given] -= row
    np.testing.assert_allclose(last.weights[0], weights, atol=1e-9)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_it_separates_whatever_a_line_can(dataset, watch, seed, classes):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((80, 3))
    sums = X @ rng.standard_normal((3, classes))
    clear = np.diff(np.sort(sums)[:, -2:])[:, 0] > 0.1
    X, y = X[clear], sums[clear].argmax(axis=1)
    *_, model = watch(Perceptron(epochs=2000), dataset(X, y), seed)
    np.testing.assert_array_equal(model.predict(X), y)
    assert model.separated and not model.notes()


@pytest.mark.parametrize("answers", [(0, 0, 0, 1), (0, 1, 1, 1), (1, 1, 1, 0)])
def test_it_learns_and_or_and_nand_and_stops(answers):
    run = fivetribes.fit("perceptron", gate(*answers), target="y")
    assert list(run.predict(gate(*answers))) == list(gate(*answers).y)
    assert run.summary["epochs"] < 20
    assert "“yes” where the sum is above 0" in run.model.text()


@pytest.mark.parametrize("seed", range(5))
def test_on_xor_the_error_never_settles(seed):
    run = fivetribes.fit("perceptron", gate(0, 1, 1, 0), target="y", seed=seed)
    errors = run.model.history.training
    assert len(errors) == 101 and errors.min() >= 0.25
    assert len(set(errors[50:])) > 1
    assert not run.summary["separated"]
    assert "No straight line was found that separates the classes" in run.notes[-1]


def test_the_pocket_holds_the_best_epoch_and_snapshots_the_latest(dataset, watch):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 2))
    y = (X[:, 0] + rng.standard_normal(200) > 0).astype(int)
    *snapshots, kept = watch(Perceptron(epochs=30), dataset(X, y))
    errors = kept.history.training
    assert np.mean(kept.predict(X) != y) == pytest.approx(errors[1:].min())
    assert np.mean(snapshots[-1].predict(X) != y) == pytest.approx(errors[-1])
    assert errors[-1] > errors[1:].min()
    assert len(snapshots) > 60  # the first epochs are shown a few rows at a time
    assert all(json.dumps(model.summary(), allow_nan=False) and model.caption() for model in snapshots)


def test_validation_rows_choose_the_epoch(dataset, watch):
    rng = np.random.default_rng(0)
    data = dataset(rng.standard_normal((200, 2)), rng.integers(0, 2, 200))
    *_, model = watch(Perceptron(validation_fraction=0.3, n_iter_no_change=5), data)
    history = model.history
    assert (history.validation_rows, history.ending) == (60, "no longer improving")
    assert history.validation[history.best_epoch] == history.validation[1:].min()

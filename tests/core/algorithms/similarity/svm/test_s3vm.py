"""The transductive machine."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_blobs, make_circles, make_moons
from sklearn.svm import SVC

import fivetribes
from fivetribes.algorithms.similarity.svm.switching import Balance, switched
from fivetribes.running.fit import plan


def digits(_):
    X, y = load_digits(n_class=3, return_X_y=True)
    return X[:350], y[:350]


SHAPES = {
    "moons": lambda seed: make_moons(300, noise=0.08, random_state=seed),
    "circles": lambda seed: make_circles(300, noise=0.06, factor=0.5, random_state=seed),
    "blobs": lambda seed: make_blobs(300, 5, cluster_std=2.5, random_state=seed),
    "unequal": lambda seed: make_blobs([255, 45], 8, cluster_std=4, random_state=seed),
    "digits": digits,
}


def few_labels(X, y, seed=0):
    """2% of the rows keep their label, drawn at random until every class has one."""
    rng, known = np.random.default_rng(seed), np.zeros(len(y), bool)
    while len(set(y[known])) <= y.max():
        known = rng.permutation(len(y)) < len(y) // 50
    labels = pd.Categorical.from_codes(np.where(known, y, -1), [f"c{code}" for code in range(y.max() + 1)])
    return pd.DataFrame(X).rename(columns=str).assign(y=labels), ~known


@pytest.mark.parametrize("shape", SHAPES)
def test_it_beats_the_plain_machine_with_few_labels(shape):
    scores = []
    for seed in range(10):
        X, y = SHAPES[shape](seed)
        rows, blank = few_labels(X, y, seed)
        runs = [fivetribes.fit(name, rows, target="y") for name in ("s3vm", "svm")]
        scores.append(
            [np.mean(run.predict(rows)[blank] == [f"c{code}" for code in y[blank]]) for run in runs]
        )
    ours, plain = np.mean(scores, axis=0)
    assert ours > plain + 0.02 and ours > 0.88


def test_it_ends_as_the_machine_of_its_own_guesses():
    X, y = SHAPES["circles"](0)
    rows, blank = few_labels(X, y)
    run = fivetribes.fit("s3vm", rows, target="y", scale=False, gamma=2, unlabelled_weight=0.5)
    y[blank] = run.model.guesses
    theirs = SVC(gamma=2).fit(X, y, np.where(blank, 0.5, 1))
    np.testing.assert_allclose(run.decision_function(rows), theirs.decision_function(X), atol=5e-3)
    alone = SVC(gamma=2).fit(X[~blank], y[~blank]).decision_function(X)
    np.testing.assert_allclose(run.model.supervised_only().decision_function(X), alone, atol=5e-3)


def test_labels_spread_and_then_switch():
    rows, blank = few_labels(*SHAPES["moons"](0))
    run = plan("s3vm", rows, {}, target="y")
    models = [step.model() for step in run.learning() if step.model]
    guessed = [np.count_nonzero(model.guesses >= 0) for model in models]
    assert guessed[0] == 0 and guessed == sorted(guessed) and len(set(guessed)) > 5
    assert guessed[-1] == blank.sum() and (run.model.confidence >= 0.5).all()
    assert (run.model.guesses == run.model.predict(run.prepared.unlabelled.X)).all()


def test_joachims_own_start_keeps_the_labelled_shares_and_goes_downhill():
    rows, _ = few_labels(*make_blobs(300, 20, centers=2, cluster_std=14, random_state=0))
    run = plan("s3vm", rows, {"start": "svm", "balance_slack": 0}, target="y")
    rounds = [(step.metrics, step.model()) for step in run.learning() if "switched" in step.metrics]
    assert run.model.switches > 0
    for (before, _), (after, model) in pairwise(rounds):
        assert model.guesses.mean() == pytest.approx(run.prepared.y.mean(), abs=0.01)
        assert not before["switched"] or after["transductive objective"] < before["transductive objective"]


@pytest.mark.parametrize("seed", range(5))
def test_switching_lowers_the_loss_within_the_balance(seed):
    rng = np.random.default_rng(seed)
    guesses, losses = rng.integers(0, 4, 200), rng.random((200, 4)) + np.arange(4) / 5
    balance = Balance.around(guesses, 4, 50, 1.0)
    new = switched(guesses, losses, balance)
    assert losses[np.arange(200), new].sum() < losses[np.arange(200), guesses].sum() - 10
    assert (balance.fewest <= np.bincount(new)).all() and (np.bincount(new) <= balance.most).all()


def test_with_every_label_it_is_the_plain_machine_and_says_so():
    X, y = SHAPES["blobs"](0)
    rows = pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y))
    ours, plain = fivetribes.fit("s3vm", rows), fivetribes.fit("svm", rows)
    np.testing.assert_array_equal(ours.predict_proba(rows), plain.predict_proba(rows))
    assert "plain support vector machine" in ours.notes[0] and not len(ours.model.guesses)


def test_rows_beyond_the_sample_get_a_class_too():
    X, y = SHAPES["circles"](0)
    rows, blank = few_labels(X, y)
    run = fivetribes.fit("s3vm", rows, target="y", max_unlabelled=200, probability=False)
    assert np.mean(run.model.guesses == y[blank]) > 0.95 and "sample of 200 of the 294" in run.notes[0]


@pytest.mark.parametrize("start", ["neighbours", "svm"])
@pytest.mark.parametrize("x", [[1.0, 2, 3], [1.0] * 30, [0.0, 1] * 15], ids=["three", "constant", "copies"])
def test_awkward_rows(start, x):
    rows = pd.DataFrame({"x": x, "y": ["a", "b"] + [None] * (len(x) - 2)})
    model = fivetribes.fit("s3vm", rows, target="y", start=start).model
    model.verify()
    assert len(model.guesses) == len(x) - 2 and (model.guesses >= 0).all()

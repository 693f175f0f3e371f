from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor

import fivetribes
from fivetribes import InputError, Plugin
from fivetribes.algorithms.ensembles.baseline import Baseline
from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed

STUMP = {"id": "cart", "parameters": {"pruning": "none", "max_depth": 1}}


def table(X, y):
    return pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y) if y.dtype.kind == "i" else y)


@pytest.mark.parametrize(("classes", "rate"), [(2, 1.0), (2, 0.3), (4, 1.0)])
def test_samme_with_stumps_is_scikit_learns(classes, rate):
    X, y = make_classification(300, 6, n_informative=4, n_redundant=0, n_classes=classes, random_state=1)
    model = fivetribes.fit(
        "adaboost", table(X, y), estimator=STUMP, n_estimators=30, learning_rate=rate
    ).model
    peer = AdaBoostClassifier(n_estimators=30, learning_rate=rate, random_state=0).fit(X, y)
    assert model.weights == pytest.approx(peer.estimator_weights_)
    assert model.member_errors == pytest.approx(peer.estimator_errors_)
    assert model.errors == pytest.approx([1 - score for score in peer.staged_score(X, y)])
    assert np.array_equal(model.predict(X), peer.predict(X))


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_r2_follows_druckers_recipe(loss):
    X, y = make_friedman1(80, 5, random_state=0)
    settings = {"estimator": "ols", "n_estimators": 4, "sampling": "reweight", "loss": loss}
    model = fivetribes.fit("adaboost", table(X, y), **settings).model
    design, weights, answers, says = np.column_stack([X, np.ones(80)]), np.ones(80), [], []
    for _ in model.members:
        roots = np.sqrt(weights)
        answers.append(design @ np.linalg.lstsq(design * roots[:, None], y * roots)[0])
        miss = np.abs(answers[-1] - y) / np.abs(answers[-1] - y).max()
        losses = {"linear": miss, "square": miss**2, "exponential": 1 - np.exp(-miss)}[loss]
        error = np.average(losses, weights=weights)
        says.append(np.log((1 - error) / error))
        weights = weights * (error / (1 - error)) ** (1 - losses)
    medians = np.quantile(answers, 0.5, axis=0, weights=says, method="inverted_cdf")
    assert len(says) > 2 and model.weights == pytest.approx(says)
    assert model.predict(X) == pytest.approx(medians)
    assert model.row_weights == pytest.approx(weights / weights.mean())
    assert model.errors[-1] == pytest.approx(np.mean((medians - y) ** 2) ** 0.5)


def test_the_default_suits_many_classes_and_numbers():
    assert fivetribes.fit("adaboost", "sample:digits", n_estimators=15, cv=2).scores["cv"]["accuracy"] > 0.92
    X, y = make_friedman1(1000, 5, random_state=0)
    ours = fivetribes.fit("adaboost", table(X[::2], y[::2])).model.predict(X[1::2])
    theirs = AdaBoostRegressor(random_state=0).fit(X[::2], y[::2]).predict(X[1::2])
    assert np.std(ours - y[1::2]) < np.std(theirs - y[1::2])


def test_a_weight_is_that_many_rows():
    run = fivetribes.fit("adaboost", "sample:breast-cancer", n_estimators=6)
    data, counts = run.prepared, np.random.default_rng(0).integers(1, 4, len(run.prepared))
    weighted, repeated = (
        finish(run.algorithm.with_values({"estimator.max_depth": 2}).fit(each, np.random.default_rng(0)))
        for each in (replace(data, weights=counts * 1.0), data.take(np.arange(len(data)).repeat(counts)))
    )
    assert weighted.weights == pytest.approx(repeated.weights)


def test_the_hardest_rows_are_the_mislabelled_ones():
    x = np.arange(100.0)
    y = (x > 50).astype(int)
    y[[10, 80]] ^= 1
    model = fivetribes.fit("adaboost", table(x[:, None], y), estimator=STUMP, n_estimators=10).model
    assert set(np.argsort(model.mean_weights)[-2:]) == {10, 80}


@pytest.mark.parametrize(
    ("y", "ending", "said"),
    [([0, 0, 1, 1], "perfect", "every training row right"), ([0, 1, 1, 0], "too_weak", "too badly")],
)
def test_a_perfect_or_useless_first_member_stands_alone(y, ending, said):
    X = np.tile([[0.5, 0.5], [0.5, 1.5], [1.5, 0.5], [1.5, 1.5]], (5, 1))
    model = fivetribes.fit("adaboost", table(X, np.tile(y, 5)), estimator=STUMP).model
    assert (len(model.members), model.ending) == (1, ending) and said in model.notes()[0]
    assert np.array_equal(model.predict(X), model.members[0].predict(X))


def test_a_long_run_keeps_its_weights_finite():
    model = fivetribes.fit(
        "adaboost", "sample:iris", estimator=STUMP, n_estimators=300, learning_rate=2
    ).model
    model.verify()
    assert model.row_weights.min() > 0 and model.row_weights.mean() == pytest.approx(1)


def test_a_refusal_in_a_later_round_keeps_the_earlier_ones(monkeypatch):
    class Even(Baseline):
        def fit(self, data, rng):
            if data.weights is not None:
                raise InputError("It wants even weights.")
            return super().fit(data, rng)

    monkeypatch.setitem(installed().plugins, "even", Plugin("even", "Even", ["classification"], Even))
    model = fivetribes.fit("adaboost", "sample:wine", estimator="even").model
    assert (len(model.members), model.ending) == (1, "refused") and "Even refused" in model.notes()[0]

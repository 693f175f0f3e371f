"""The forest as a whole: its answers, its out-of-bag error, its settings and its file."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import fivetribes
from fivetribes.algorithms.ensembles.forest import planting, reporting
from fivetribes.algorithms.ensembles.forest.algorithm import RandomForest
from fivetribes.contract.soundness import Damaged
from fivetribes.errors import InputError
from support.reference import reference_answers, reference_path
from support.trees import dataset, fitted, mixed


def answers(model, X):
    return model.predict_proba(X) if model.classes else model.predict(X)


@pytest.mark.parametrize("classes", [0, 3])
def test_it_averages_its_trees(classes):
    data, new = (mixed(seed, 1500, classes, gaps=0.1, values=(3, 80, 0)) for seed in (0, 1))
    forest = fitted(RandomForest, data, n_estimators=25, min_samples_leaf=3, max_features=1)
    forest.verify()
    each = [answers(forest.tree(index), new.X) for index in range(25)]
    np.testing.assert_allclose(answers(forest, new.X), np.mean(each, axis=0), atol=1e-9)
    assert len(forest.predict(new.X[:0])) == 0


@pytest.mark.parametrize("classes", [0, 3])
def test_the_out_of_bag_error_is_of_trees_that_never_drew_the_row(classes, monkeypatch):
    bags, adding = [], reporting.OutOfBag.adding
    monkeypatch.setattr(reporting.OutOfBag, "adding", lambda *given: bags.extend(given[2]) or adding(*given))
    data = mixed(2, 2500, classes, gaps=0.05, weighted=True)
    forest = fitted(RandomForest, data, n_estimators=8, max_depth=5)
    sums, votes = 0, np.cumsum(bags, axis=0)
    for index, left_out in enumerate(bags):
        sums = sums + answers(forest.tree(index), data.X).T * left_out
        judged = votes[index] > 0
        losses = (
            sums.round(9).argmax(axis=0) != data.y
            if classes
            else (sums / np.maximum(votes[index], 1) - data.y) ** 2
        )
        error = np.average(losses[judged], weights=data.weights[judged])
        assert forest.errors[index] == pytest.approx(error if classes else error**0.5)
    assert forest.summary()["oob_rows"] == judged.sum()
    assert forest.errors_alone[0] == pytest.approx(forest.errors[0])


def test_copies_of_a_row_do_not_flatter_the_out_of_bag_error():
    rng = np.random.default_rng(0)
    noise = replace(dataset(rng.normal(size=(200, 3)), rng.integers(2, size=200)), rows=np.arange(200))
    assert fitted(RandomForest, noise.take(np.tile(np.arange(200), 3))).oob_error > 0.4


def test_it_predicts_as_well_as_scikit_learn_and_ranks_inputs_alike():
    X, y = make_classification(3000, 10, n_informative=5, n_classes=3, random_state=0)
    X[(y == 1) & (np.arange(3000) % 3 == 0), 0] = np.nan
    tables = [
        (RandomForestClassifier, X, y),
        (RandomForestRegressor, *make_friedman1(3000, noise=1, random_state=0)),
    ]
    for kind, X, y in tables:
        theirs = kind(60, random_state=0).fit(X[:700], y[:700])
        ours = fitted(RandomForest, dataset(X[:700], y[:700]), n_estimators=60)
        predicted, truth = ours.predict(X[700:]), y[700:]
        score = (
            np.mean(predicted == truth)
            if ours.classes
            else 1 - np.mean((predicted - truth) ** 2) / truth.var()
        )
        assert score == pytest.approx(theirs.score(X[700:], truth), abs=0.015)
        np.testing.assert_allclose(ours.importances, theirs.feature_importances_, atol=0.025)


def test_it_is_as_accurate_as_wekas():
    reference_path("answers/weka_cv.json")
    entries, differences = [each.values[0] for each in reference_answers("weka_cv")], []
    for entry in entries:
        if (
            entry["learner"] == "RandomForest"
            and len(table := fivetribes.read(reference_path(entry["data"]))) > 100
        ):
            run = fivetribes.fit("random-forest", table, target=entry["target"], cv=10, seed=0)
            differences.append(run.scores["cv"]["accuracy"] - entry["values"]["mean_accuracy"])
    assert len(differences) == 5 and np.mean(differences) > -0.01


def test_threads_slices_and_stopping_change_nothing(monkeypatch):
    data = mixed(4, 3000, 0, gaps=0.1, values=(70, 0, 0))
    monkeypatch.setenv("FIVETRIBES_THREADS", "1")
    short = fitted(RandomForest, data, n_estimators=9)
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(planting, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(planting, "_CELLS_PER_CALL", 20_000)
    steps = [
        step for step in RandomForest(n_estimators=20).fit(data, np.random.default_rng(0)) if step.metrics
    ]
    assert [step.step for step in steps] == list(range(1, 21))
    stopped = steps[8].model()
    stopped.verify()
    for field in ("nodes", "starts", "codes", "errors", "errors_alone", "importances"):
        assert np.array_equal(getattr(stopped, field), getattr(short, field))
    assert steps[8].metrics == {"out-of-bag error": short.oob_error}


@pytest.mark.parametrize("unit", [2.0**-900, 2.0**900])
def test_units_change_nothing(unit):
    data = mixed(5, classes=0, values=(0, 0))
    plain, scaled = fitted(RandomForest, data), fitted(RandomForest, dataset(data.X * unit, data.y * unit))
    assert np.array_equal(scaled.predict(data.X * unit), plain.predict(data.X) * unit)
    assert scaled.oob_error == plain.oob_error * unit


@pytest.mark.parametrize(
    ("asked", "classes", "tried"),
    [
        ("auto", 2, 5),
        ("auto", 0, 30),
        ("sqrt", 0, 5),
        ("log2", 2, 4),
        (1, 2, 1),
        (1.0, 2, 30),
        (0.1, 2, 3),
        (0.001, 2, 1),
        (np.int64(99), 2, 30),
        (None, 2, 30),
    ],
)
def test_max_features(asked, classes, tried):
    forest = fitted(RandomForest, mixed(0, 10, classes, values=[0] * 30), n_estimators=1, max_features=asked)
    assert forest.summary()["max_features"] == tried


@pytest.mark.parametrize(
    ("settings", "rows"), [({}, 200), ({"max_samples": 0.25}, 50), ({"max_samples": 7}, 7)]
)
def test_max_samples(settings, rows):
    assert fitted(RandomForest, mixed(0), n_estimators=2, **settings).tree(1).weight[0] == pytest.approx(rows)


def test_without_a_bootstrap_there_is_no_out_of_bag_error():
    forest = fitted(RandomForest, mixed(0), n_estimators=3, bootstrap=False, min_samples_leaf=150)
    assert forest.summary()["oob_error"] is None and "Out-of-bag" not in forest.text()
    assert "No tree found a split" in forest.notes()[0]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"max_features": 1.5}, "share above 0"),
        ({"max_features": "half"}, "sqrt, log2"),
        ({"max_samples": 0}, "from 1"),
        ({"criterion": "squared_error"}, "holds classes"),
    ],
)
def test_bad_settings_are_explained(settings, said):
    with pytest.raises(InputError, match=said):
        fivetribes.fit("random-forest", "sample:iris", **settings)


def test_a_forest_too_large_is_refused_at_its_first_trees(monkeypatch):
    monkeypatch.setattr(reporting, "MOST_GIGABYTES", 0.001)
    with pytest.raises(InputError, match="Grow fewer trees"):
        fitted(RandomForest, mixed(0), n_estimators=10_000)


@pytest.mark.parametrize("classes", [0, 3])
def test_damage_is_refused_or_harmless(classes):
    data, rng = mixed(6, 80, classes, gaps=0.1, values=(3, 60, 0)), np.random.default_rng(0)
    forest, refused = fitted(RandomForest, data, n_estimators=2, max_depth=3, max_features=1), 0
    fields = [name for name in ("nodes", "nodes", "starts", "shares", "codes") if getattr(forest, name).size]
    for _ in range(300):
        array = getattr(forest, field := rng.choice(fields)).copy()
        words = array.reshape(-1).view(np.int32)
        words[rng.integers(len(words))] = rng.choice([-1, 0, 1, 2, 7, 1000, 2**31 - 1])
        damaged = forest.model_copy(update={field: array})
        try:
            damaged.verify()
        except Damaged:
            refused += 1
        else:
            assert np.isfinite(answers(damaged, data.X)).all() and damaged.tree(1).text()
    assert refused > 100

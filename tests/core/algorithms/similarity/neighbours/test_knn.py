"""Nearest neighbours through the public API, beside scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

import fivetribes
from fivetribes.algorithms.similarity.neighbours import finder
from fivetribes.contract.algorithm import finish
from fivetribes.contract.soundness import Damaged
from fivetribes.evaluation import checking
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator


def rows(count=400, columns=4, classes=True):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(count, columns))
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(0, 0.5, count)
    return X * np.arange(1, columns + 1), np.digitize(y, [-0.6, 0.6]) if classes else y


def frame_of(X, y):
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def fit(frame, **keywords):
    return fivetribes.fit("knn", frame, target="y", **keywords)


@pytest.mark.parametrize("classes", [True, False])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"n_neighbors": 1}, {"n_neighbors": 40, "p": 1}, {"p": 3}]
    + [{"metric": name} for name in ("euclidean", "manhattan", "chebyshev")],
    ids=str,
)
def test_it_answers_as_scikit_learn_does(classes, weights, settings):
    X, y = rows(classes=classes)
    scaled = StandardScaler().fit(X[:300]).transform(X)
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    theirs = kind(weights=weights, **settings).fit(scaled[:300], y[:300])
    ours = estimator("knn", weights=weights, **settings).fit(X[:300], y[:300])
    np.testing.assert_allclose(ours.predict(X[250:]), theirs.predict(scaled[250:]), atol=1e-10)
    if classes:
        np.testing.assert_allclose(
            ours.predict_proba(X[250:]), theirs.predict_proba(scaled[250:]), atol=1e-10
        )


def test_unscaled_numbers_keep_their_units_and_categories_are_as_one_hot_columns():
    X, y = rows(classes=False)
    frame = frame_of(X + 1e9, y).assign(kind=np.random.default_rng(1).choice(list("abc"), len(y)))
    coded = pd.get_dummies(frame.drop(columns="y"), dtype=float)
    theirs = KNeighborsRegressor(weights="distance", algorithm="kd_tree").fit(coded[:300], y[:300])
    run = fit(frame[:300], scale=False, weights="distance")
    np.testing.assert_allclose(run.predict(frame[300:]), theirs.predict(coded[300:]))


@pytest.mark.filterwarnings("ignore:.*not seen in training")
@pytest.mark.parametrize(("column", "value"), [("x3", np.nan), ("kind", None), ("kind", "new")])
def test_what_a_new_row_lacks_is_left_out(column, value):
    frame = frame_of(*rows(classes=False)).assign(kind=np.random.default_rng(1).choice(list("abc"), 400))
    new = frame[300:].assign(**{column: value})
    np.testing.assert_allclose(fit(frame[:300]).predict(new), fit(frame[:300], ignore=column).predict(new))


def test_exact_copies_decide_alone_when_nearer_rows_count_more():
    frame = pd.DataFrame({"x": [1.5, 1.5, 1.5001, 3, 4], "y": [10.5, 20.5, 900, 900, 900]})
    assert fit(frame, weights="distance", task="regression").predict({"x": 1.5}) == [15.5]


def test_more_neighbours_than_rows_means_all_of_them():
    X, y = rows(12, classes=False)
    run = fit(frame_of(X, y), n_neighbors=50)
    np.testing.assert_allclose(run.predict(frame_of(X, y)), y.mean())
    assert run.summary["n_neighbors"] == 12 and "only 12" in run.notes[0]


def test_ties_favour_no_class_of_a_sorted_file():
    frame = pd.DataFrame({"x": ["same"] * 999 + ["other"], "y": ["first"] * 200 + ["second"] * 800})
    chances = [fit(frame, n_neighbors=20, seed=seed).predict_proba({"x": "same"})[0, 0] for seed in (0, 1)]
    assert chances[0] == chances[1] == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_counts_are_repeated_rows(weights):
    X, y = rows(classes=False)
    counts = np.random.default_rng(1).integers(0, 4, 300)
    weighted = estimator("knn", weights=weights).fit(X[:300], y[:300], sample_weight=counts)
    repeated = estimator("knn", weights=weights).fit(X[:300].repeat(counts, axis=0), y[:300].repeat(counts))
    np.testing.assert_allclose(weighted.predict(X[300:]), repeated.predict(X[300:]))


def test_a_table_of_counts_gives_their_shares():
    frame = pd.DataFrame({"x": list("aabb"), "y": ["no", "yes"] * 2, "n": [90, 10, 1, 3]})
    np.testing.assert_allclose(fit(frame, weights="n").predict_proba({"x": "a"}), [[0.9, 0.1]])


@pytest.mark.parametrize("unit", [1e-9, 1000])
def test_other_weights_multiply_the_votes(unit):
    X, y = rows(classes=False)
    weights = np.random.default_rng(1).integers(1, 9, 300) * unit
    weights[:3] = 2  # a few light rows do not turn a survey's weights into counts
    found = KNeighborsRegressor().fit(X[:300], y[:300]).kneighbors(X[300:])[1]
    ours = estimator("knn", scale=False).fit(X[:300], y[:300], sample_weight=weights)
    np.testing.assert_allclose(ours.predict(X[300:]), np.average(y[found], axis=1, weights=weights[found]))


@pytest.mark.parametrize("classes", [True, False])
def test_the_errors_are_those_of_leaving_each_row_out(classes):
    X, y = rows(40, classes=classes)
    model = fit(frame_of(X, y), scale=False).model
    for k in (1, 4, 25):
        kind = KNeighborsClassifier if classes else KNeighborsRegressor
        answers = cross_val_predict(kind(k), X, y, cv=LeaveOneOut())
        error = np.mean(answers != y) if classes else np.sqrt(np.mean((answers - y) ** 2))
        assert model.errors[model.ks == k] == pytest.approx([error])
    assert f"{model.spell(model.error)}  this model" in model.text()


def test_a_run_that_is_stopped_at_once_predicts_as_a_whole_one():
    frame = frame_of(*rows())
    steps = (run := plan("knn", frame, {}, target="y")).learning()
    early = next(step.model() for step in steps if step.model)
    finish(steps)
    assert early.errors is None
    assert (early.predict(run.prepared.X) == run.model.predict(run.prepared.X)).all()


def test_slices_and_threads_change_nothing(monkeypatch):
    model = fit(frame_of(*rows())).model
    whole = model.predict_proba(model.X)
    monkeypatch.setattr(finder, "_MOST_CELLS", 100)
    monkeypatch.setattr(finder, "_SECONDS_WORTH_A_THREAD", 1e-9)
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    assert len(list(model.answering(model.X, True))) >= 6
    assert (model.predict_proba(model.X) == whole).all()


def test_weights_names_the_votes_or_a_column_and_scripts_repeat_both(tmp_path):
    frame = frame_of(*rows(60)).assign(distance=np.linspace(0.5, 2, 60), w=np.linspace(2, 0.5, 60))
    frame.to_csv(path := tmp_path / "rows.csv", index=False)
    for keywords, votes, weighted in [
        ({"weights": "distance"}, "distance", False),
        ({"weights": "w"}, "uniform", True),
        ({"weights": "w", "parameters": {"weights": "distance"}}, "distance", True),
        ({"weights": "distance", "parameters": {"weights": "uniform"}}, "uniform", True),
    ]:
        exec((run := fit(path, **keywords)).as_python(), script := {})
        for each in (run, script["run"]):
            assert (each.parameters["weights"], each.source.weights is not None) == (votes, weighted)


def test_a_large_table_is_scored_on_a_stated_sample_of_its_training_rows(monkeypatch):
    frame = frame_of(*rows(20_000, 16))
    run = fit(frame)
    assert len(run.evaluations["train"].predictions) == 2000
    assert run.notes == ["Training scores are of a sample of 2,000 of the 20,000 rows, to save time."]
    monkeypatch.setattr(checking, "_MOST_TRAINING_WORK", 10**12)
    whole = fit(frame)
    assert not whole.notes
    assert run.scores["train"]["accuracy"] == pytest.approx(whole.scores["train"]["accuracy"], abs=0.03)


@pytest.mark.parametrize(
    "change",
    [
        {"y": np.full(400, 3)},
        {"X": np.zeros((399, 4))},
        {"k": 0},
        {"power": 0.0},
        {"row_weights": np.ones(3)},
        {"ks": np.array([400])},
        {"categories": (1, 0, 0, 0)},
        {"latest": 400},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_damaged_model_is_refused(change):
    model = fit(frame_of(*rows())).model
    model.verify()
    with pytest.raises(Damaged):
        model.model_copy(update=change).verify()

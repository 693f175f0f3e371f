"""Gradient boosting against scikit-learn's, and against its own definition."""

import threading
from itertools import combinations

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from fivetribes.algorithms.ensembles.boosting import outputs, team, training, workspace
from fivetribes.algorithms.ensembles.boosting.booster import GradientBoosting
from fivetribes.algorithms.ensembles.boosting.wording import branch_text
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Feature
from fivetribes.contract.soundness import Damaged
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError


def dataset(X, y, categories=None, weights=None, classes=None):
    def feature(name, count):
        return Feature(name=name, categories=tuple(map(str, range(count))) if count else None)

    X, y = np.asfortranarray(X, float), np.asarray(y)
    features = tuple(feature(f"x{i}", (categories or {}).get(i)) for i in range(X.shape[1]))
    return Dataset(X, y, features, feature("y", classes or (y.dtype.kind == "i" and y.max() + 1)), weights)


def mixed(rows=600, classes=0, seed=0, columns=10, weighted=False):
    """Numbers with few enough values for a bin each, gaps that mean something, and a category."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).round(1)
    X[:, 2] = rng.integers(0, 6, rows)
    y = X[:, 0] * X[:, 1] + X[:, 2] % 3 + X[:, -1] + rng.normal(size=rows)
    X[(rng.random(rows) < 0.3) & (y > 1), 0] = np.nan
    if classes:
        y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))
    return dataset(X, y, {2: 6}, rng.uniform(0.5, 2, rows) if weighted else None)


def steps_of(data, **parameters):
    return GradientBoosting.configured(parameters).fit(data, np.random.default_rng(0))


def fit(data, **parameters):
    model = finish(steps_of(data, **parameters))
    model.verify()
    return model


def same(first, second):
    return all(
        np.array_equal(first.nodes[field], second.nodes[field], equal_nan=True)
        for field in first.nodes.dtype.names
    ) and np.array_equal(first.history.training, second.history.training)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(
    "parameters",
    [{}, {"max_depth": 2, "l2_regularization": 5.0}, {"max_leaf_nodes": 5, "learning_rate": 0.3}],
    ids=["defaults", "shallow", "few leaves"],
)
def test_it_gives_scikit_learns_answers(classes, parameters):
    data = mixed(classes=classes, weighted=True)
    data = dataset(data.X, data.y, weights=data.weights)
    ours = fit(data, max_iter=4, **parameters)
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    with threadpool_limits(1):
        theirs = kind(max_iter=4, **parameters).fit(data.X, data.y, sample_weight=data.weights)
        method = "predict_proba" if classes else "predict"
        np.testing.assert_allclose(getattr(ours, method)(data.X), getattr(theirs, method)(data.X), atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_categories_get_the_best_of_all_subsets(seed):
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(7), 30)
    y = rng.normal(size=7)[codes] + rng.normal(size=len(codes))
    X = np.where(codes == 6, np.nan, codes)[:, None]

    def error(left):
        inside = np.isin(codes, left)
        return y[inside].var() * inside.sum() + y[~inside].var() * (~inside).sum()

    model = fit(dataset(X, y, {0: 6}), max_iter=1, learning_rate=1, max_leaf_nodes=2)
    least = min(error(left) for size in (1, 2, 3) for left in combinations(range(7), size))
    assert ((model.predict(X) - y) ** 2).sum() == pytest.approx(least)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_the_trees_on_show_add_up_to_the_prediction_and_its_loss(classes):
    data = mixed(classes=classes, weighted=True)
    model, unseen = fit(data, max_iter=6), mixed(3000, seed=1).X
    unseen[::7, 2], unseen[::5, 1] = np.nan, np.nan
    added = np.array([model.tree(i).predict(unseen) for i in range(model.tree_count)])
    summed = model.baseline[:, None] + added.reshape(6, -1, len(unseen)).sum(axis=0)
    np.testing.assert_allclose(model.scores(unseen), summed, atol=1e-12)
    if classes:
        loss = log_loss(data.y, model.predict_proba(data.X), sample_weight=data.weights)
    else:
        loss = np.average((model.predict(data.X) - data.y) ** 2, weights=data.weights) ** 0.5
    assert model.summary()["training_loss"] == pytest.approx(loss)
    assert (np.diff(model.history.training) < 0).all()


def test_being_missing_can_be_the_whole_signal():
    x = np.r_[np.arange(50.0), np.full(50, np.nan)]
    model = fit(dataset(x[:, None], np.isnan(x).astype(np.int64)))
    assert model.predict(np.array([[np.nan], [-1e9], [1e9]])).tolist() == [1, 0, 0]
    assert [branch_text(model.tree(0), model.has_gaps, node) for node in (1, 2)] == ["known", "missing"]


def test_what_training_never_saw_goes_with_most_rows():
    codes = np.repeat([0, 1], [30, 70])
    model = fit(dataset(np.c_[codes], codes, {0: 3}))
    assert model.predict(np.array([[0], [1], [2], [np.nan], [99], [-5]])).tolist() == [0, 1, 1, 1, 1, 1]


def test_more_categories_than_bins_are_still_told_apart():
    rng = np.random.default_rng(0)
    codes, effects = rng.integers(0, 600, 15_000), rng.normal(size=600)
    model = fit(dataset(np.c_[codes], effects[codes], {0: 600}), max_iter=10, learning_rate=0.5)
    assert np.corrcoef(model.predict(np.c_[np.arange(600.0)]), effects)[0, 1] > 0.99


def test_bins_hold_equal_numbers_of_rows():
    x = np.exp(np.random.default_rng(0).normal(size=(1000, 1)))
    model = fit(dataset(x, np.log(x[:, 0])), max_bins=10, max_iter=1)
    assert np.unique(model.predict(x), return_counts=True)[1].tolist() == [100] * 10


@pytest.mark.parametrize(("rows", "columns"), [(12_000, 10), (500, 150)], ids=["long", "wide"])
def test_threads_pauses_and_scarce_memory_change_nothing(monkeypatch, rows, columns):
    data, parameters = mixed(rows, 3, columns=columns), {"max_iter": 3, "max_features": 0.7}
    monkeypatch.setenv("FIVETRIBES_THREADS", "1")
    alone = fit(data, **parameters)
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(team, "_SECONDS_PER_PAUSE", 0)
    assert same(alone, fit(data, **parameters))
    monkeypatch.setattr(workspace, "_HISTOGRAM_BYTES", 0)
    assert same(alone, fit(data, **parameters))


def test_stopping_leaves_whole_rounds_and_no_thread(monkeypatch):
    monkeypatch.setenv("FIVETRIBES_THREADS", "2")
    monkeypatch.setattr(team, "_SECONDS_PER_PAUSE", 0)
    data, threads = mixed(6000, 3), threading.active_count()
    steps = steps_of(data)
    progress = next(each for each in steps if each.step == 2 and not each.metrics)
    steps.close()
    assert threading.active_count() == threads
    assert same(progress.model(), fit(data, max_iter=2))


def test_early_stopping_keeps_the_best_round():
    data = mixed(classes=2)
    model = fit(data, early_stopping=True, validation_fraction=0.25, n_iter_no_change=4, learning_rate=0.3)
    history = model.history
    assert (history.ending, history.validation_rows) == ("no longer improving", 150)
    assert model.rounds == history.validation.argmin() == history.rounds - 4
    assert model.tree(0).weight[0] == 450
    overall = 0.75 * history.training[model.rounds] + 0.25 * history.validation.min()
    assert log_loss(data.y, model.predict_proba(data.X)) == pytest.approx(overall)


def test_only_large_tables_spare_rows_unasked():
    spared = [fit(mixed(rows), max_iter=1).history.validation_rows for rows in (10_000, 10_010)]
    assert spared == [0, 1001]


def test_drawing_columns_spreads_the_splits_and_importances_find_the_signal():
    X = np.random.default_rng(0).normal(size=(300, 4))
    data = dataset(X, X[:, 3])
    assert fit(data, max_depth=1, max_iter=20).importances.tolist() == [0, 0, 0, 1]
    drawn = fit(data, max_depth=1, max_iter=40, max_features=0.25).importances
    assert drawn.all() and drawn.argmax() == 3


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_make_no_difference(unit):
    data = mixed()
    plain = fit(dataset(data.X, data.y), max_iter=5).predict(data.X)
    scaled = fit(dataset(data.X * unit, data.y * unit, weights=np.full(600, unit)), max_iter=5)
    np.testing.assert_allclose(scaled.predict(data.X * unit) / unit, plain, atol=1e-9)


@pytest.mark.parametrize("y", [[1], [2, 2, 2], [0, 3, 0, 3], [0, 1, 3, 3]], ids=str)
@pytest.mark.parametrize("early_stopping", ["off", "on"])
def test_tiny_tables_with_absent_classes(y, early_stopping):
    data = dataset(np.c_[y, np.full(len(y), np.nan)], y, classes=4)
    model = fit(data, early_stopping=early_stopping)
    chances = model.predict_proba(data.X)
    assert np.flatnonzero(chances.sum(axis=0)).tolist() == sorted(set(y))
    assert early_stopping == "on" or model.predict(data.X).tolist() == y
    assert model.text()


def test_a_rare_class_does_not_make_it_diverge():
    rng = np.random.default_rng(0)
    y = np.r_[rng.integers(0, 2, 2000), np.arange(2, 8).repeat(3)]
    history = fit(dataset(rng.normal(size=(len(y), 4)), y), max_iter=15, learning_rate=0.5).history
    assert history.training.max() == history.training[0] > 1.5 * history.training[-1]


def test_useless_inputs_are_explained():
    model = fit(dataset(np.ones((30, 2)), np.arange(30.0)))
    assert (model.tree_count, model.predict(np.zeros((1, 2)))[0]) == (0, pytest.approx(14.5))
    assert "No column gave a split" in model.notes()[0]


def test_limits_and_the_other_name_for_rounds(monkeypatch):
    with pytest.raises(InputError, match="max_iter"):
        GradientBoosting.configured({"n_estimators": 5})
    monkeypatch.setattr(training, "MOST_BYTES", 20_000)
    assert "limit on size" in fit(mixed()).notes()[0]
    monkeypatch.setattr(outputs, "MOST_SCORES", 1000)
    with pytest.raises(InputError, match="merge some classes"):
        fit(mixed(classes=3))


@pytest.mark.parametrize(
    ("array", "field", "value"),
    [
        ("nodes", "column", 10),
        ("nodes", "first_child", 500),
        ("nodes", "fallback", -1),
        ("nodes", "prediction", np.nan),
        ("routes", "code", -1),
        ("starts", 1, 10**9),
        ("codes", 0, 7),
    ],
)
def test_a_damaged_model_is_refused(array, field, value):
    model = fit(mixed(classes=2), max_iter=3)
    damaged = getattr(model, array).copy()
    damaged[field] = value
    with pytest.raises(Damaged):
        model.model_copy(update={array: damaged}).verify()


def test_small_whole_weights_are_repeated_rows():
    data, repeats = mixed(120, classes=3), np.random.default_rng(0).integers(1, 6, 120)
    weighted = dataset(data.X, data.y, {2: 6}, repeats.astype(float))
    repeated = data.take(np.arange(120).repeat(repeats))
    np.testing.assert_allclose(*(fit(each, max_iter=10).scores(data.X) for each in (weighted, repeated)))

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

import fivetribes
from fivetribes import InputError
from fivetribes.algorithms.neural import descent
from fivetribes.algorithms.neural.mlp import MultiLayerPerceptron
from fivetribes.evaluation.splits import validation_split
from support.reference import reference_path
from support.trees import dataset

XOR = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["no", "yes", "yes", "no"]})


def table(X, y):
    return pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y) if y.dtype.kind == "i" else y)


def fit(frame, **options):
    return fivetribes.fit("mlp", frame, target="y", **options)


@pytest.fixture(scope="module")
def curve():
    return table(*datasets.make_friedman1(600, 6, noise=0.5, random_state=0))


@pytest.fixture(scope="module")
def noisy():
    return datasets.make_classification(400, 20, flip_y=0.3, random_state=0)


@pytest.mark.parametrize("classify", [True, False])
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("solver", ["adam", "sgd"])
def test_takes_the_same_steps_as_scikit_learn(dataset, watch, solver, activation, classify):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((50, 4))
    y = X[:, :3].argmax(axis=1) if classify else X[:, 0] * X[:, 1]
    y = y if classify else (y - y.mean()) / y.std()
    shared = {"hidden_layer_sizes": (9, 5), "activation": activation, "solver": solver, "alpha": 0.1}
    shared |= {"batch_size": 16, "learning_rate_init": 0.01, "shuffle": False}
    first, *_, last = watch(MultiLayerPerceptron(epochs=5, validation_fraction=0, **shared), dataset(X, y))

    peer = (MLPClassifier if classify else MLPRegressor)(nesterovs_momentum=False, **shared)
    peer.partial_fit(X, y, **({"classes": [0, 1, 2]} if classify else {}))
    del peer._optimizer  # start afresh, from our starting weights
    peer.coefs_ = [matrix[:-1].astype(float) for matrix in first.weights]
    peer.intercepts_ = [matrix[-1].astype(float) for matrix in first.weights]
    for _ in range(5):
        peer.partial_fit(X, y)
    for ours, theirs, biases in zip(last.weights, peer.coefs_, peer.intercepts_, strict=True):
        np.testing.assert_allclose(ours, np.vstack([theirs, biases]), atol=1e-4)
    method = "predict_proba" if classify else "predict"
    np.testing.assert_allclose(getattr(last, method)(X), getattr(peer, method)(X), atol=1e-4)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize("solver", ["adam", "sgd"])
def test_defaults_learn_xor(solver, activation):
    for seed in range(3):
        run = fit(XOR, solver=solver, activation=activation, seed=seed)
        assert list(run.predict(XOR)) == list(XOR.y)
        assert not run.model.notes()


def test_without_a_hidden_layer_it_cannot_learn_xor_and_says_so():
    run = fit(XOR, hidden_layer_sizes=[])
    assert run.summary["layers"] == [2, 2]
    assert run.scores["train"]["accuracy"] < 1
    assert "no more than guessing" in run.notes[-1]


@pytest.mark.parametrize(("name", "least"), [("iris", 0.93), ("wine", 0.95), ("digits", 0.965)])
def test_defaults_do_well_on_unseen_rows(name, least):
    frame = table(*getattr(datasets, f"load_{name}")(return_X_y=True))
    assert fit(frame, cv=5).scores["cv"]["accuracy"] > least


@pytest.mark.parametrize(
    ("name", "rows", "least"),
    [("weather.nominal", "train", 0.99), ("vote", "cv", 0.93), ("soybean", "cv", 0.9)],
)
def test_defaults_on_categories_and_gaps(name, rows, least):
    run = fivetribes.fit("mlp", reference_path(f"tables/{name}.arff"), cv=5)
    assert run.scores[rows]["accuracy"] > least


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_regression_is_in_the_targets_own_units(curve, unit):
    plain, scaled = fit(curve), fit(curve.assign(y=(curve.y + 1000) * unit))
    assert plain.scores["train"]["r2"] > 0.95
    assert plain.summary["training_error"] == pytest.approx(plain.scores["train"]["rmse"], rel=0.3)
    for measured in (lambda run: run.scores["train"]["rmse"], lambda run: run.summary["validation_error"]):
        assert measured(scaled) == pytest.approx(unit * measured(plain), rel=0.2)


def test_a_constant_target_is_predicted_exactly(curve):
    assert set(fit(curve.assign(y=2.5), task="regression", epochs=3).predict(curve)) == {2.5}


def test_early_stopping_keeps_the_best_weights(dataset, watch, noisy):
    X, y = noisy
    *_, last, kept = watch(
        MultiLayerPerceptron(validation_fraction=0.25, n_iter_no_change=7, tol=0), dataset(X, y)
    )
    history = kept.history
    assert history.ending == "no longer improving"
    assert history.best_epoch == history.validation.argmin() == history.epochs - 7
    _, held = validation_split(dataset(X, y), 0.25, np.random.default_rng(0))
    assert log_loss(y[held], kept.predict_proba(X[held])) == pytest.approx(history.validation.min(), rel=1e-4)
    assert log_loss(y[held], last.predict_proba(X[held])) == pytest.approx(history.validation[-1], rel=1e-4)


def test_a_validation_fraction_of_zero_runs_every_epoch(noisy):
    summary = fit(table(*noisy), validation_fraction=0, epochs=60, n_iter_no_change=1).summary
    assert (summary["epochs"], summary["best_epoch"], summary["validation_rows"]) == (60, None, 0)


def test_a_class_with_one_row_is_never_set_aside():
    y = np.array([0] * 10 + [1, 2, 3, 4])
    rows, held = validation_split(dataset(np.arange(14), y), 0.9, np.random.default_rng(0))
    assert set(y[rows]) == set(y)
    assert sorted([*rows, *held]) == list(range(14))


def test_it_says_when_more_epochs_would_help(curve):
    assert "More epochs" in fit(curve, epochs=2).notes[-1]


def test_the_penalty_shrinks_the_weights(curve):
    free, held = (fit(curve, alpha=alpha, epochs=20).model.weights[0][:-1] for alpha in (0, 3))
    assert np.linalg.norm(held) < np.linalg.norm(free) / 2


def test_row_weights_count_as_repeated_rows(curve):
    frame, repeats = curve[:40], np.arange(40) % 3 + 1
    options = {"batch_size": 1000, "alpha": 0, "epochs": 20, "validation_fraction": 0, "activation": "tanh"}
    options["learning_rate_init"] = 0.01
    weighted, repeated = (
        fit(frame, weights=repeats, **options),
        fit(frame.loc[frame.index.repeat(repeats)], **options),
    )
    np.testing.assert_allclose(weighted.predict(frame), repeated.predict(frame), rtol=1e-3)
    np.testing.assert_allclose(weighted.model.history.training, repeated.model.history.training, rtol=1e-3)


def test_only_the_seed_decides_the_result(curve, monkeypatch):
    options = {"epochs": 5, "cv": 3, "batch_size": 50}
    first = fit(curve, **options)
    monkeypatch.setenv("FIVETRIBES_THREADS", "1")
    monkeypatch.setattr(descent, "_PRODUCTS_PER_SLICE", 1)
    assert fit(curve, **options).scores == first.scores
    assert fit(curve, seed=1, **options).scores != first.scores


def test_every_snapshot_is_a_whole_model_of_its_own(dataset, watch, noisy, monkeypatch):
    monkeypatch.setattr(descent, "_PRODUCTS_PER_SLICE", 500_000)
    X, y = noisy
    models = list(watch(MultiLayerPerceptron(epochs=3), dataset(X, y)))
    assert len(models) > 12
    assert not len(models[0].history.training)
    for model in models:
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
        assert json.dumps(model.summary(), allow_nan=False)
        assert model.text() and model.caption() and isinstance(model.notes(), list)
    assert (models[0].weights[0] != models[-1].weights[0]).any()


@pytest.mark.parametrize("epochs", [1, 50])
@pytest.mark.parametrize(("solver", "rate"), [("sgd", 2), ("sgd", 1e6), ("adam", 1e3)])
def test_divergence_is_reported_and_no_snapshot_is_broken(dataset, watch, curve, solver, rate, epochs):
    data = dataset(curve.drop(columns="y"), curve.y)
    algorithm = MultiLayerPerceptron(solver=solver, learning_rate_init=rate, epochs=epochs, activation="tanh")
    with pytest.raises(InputError, match=r"diverged.*Lower the learning rate"):
        for model in watch(algorithm, data):
            assert np.isfinite(model.predict(data.X)).all()
            assert np.isfinite(model.history.training).all()


def test_unscaled_inputs_are_named_as_the_cause(curve):
    with pytest.raises(InputError, match=r"diverged.*Standardise inputs"):
        fit(curve * 1e5, scale=False, solver="sgd", hidden_layer_sizes=())
    with pytest.raises(InputError, match="“3” holds numbers too large"):
        fit(curve.assign(**{"3": curve["3"] * 1e60}), scale=False)


def test_a_wild_new_row_still_gets_a_finite_answer(curve):
    assert np.isfinite(fit(curve, epochs=2).predict(curve[:3] * 1e200)).all()


@pytest.mark.parametrize(
    ("given", "meant"), [(8, (8,)), (np.int64(8), (8,)), ([3, 2], (3, 2)), (0, ()), (None, ())]
)
def test_ways_to_give_the_layers(given, meant):
    assert MultiLayerPerceptron.configured({"hidden_layer_sizes": given}).hidden_layer_sizes == meant


@pytest.mark.parametrize(
    ("sizes", "reason"),
    [
        (-1, "from 1 to"),
        ([4, 0], "from 1 to"),
        (10**12, "from 1 to"),
        ([2] * 51, "50 hidden"),
        ([9999] * 2, "weights"),
    ],
)
def test_absurd_sizes_are_refused(sizes, reason):
    with pytest.raises(InputError, match=reason):
        fit(XOR, hidden_layer_sizes=sizes)


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("columns", [0, 1])
def test_the_smallest_tables(dataset, watch, rows, columns):
    data = dataset(np.ones((rows, columns)), np.arange(rows) + 0.5)
    *_, model = watch(MultiLayerPerceptron(validation_fraction=0.5, epochs=3), data)
    assert np.isfinite(model.predict(data.X)).all()
    assert model.predict(data.X[:0]).shape == (0,)

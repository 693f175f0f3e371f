"""The solvers against scikit-learn, and against the definition."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, make_classification, make_friedman1
from sklearn.metrics import log_loss
from sklearn.svm import SVC, SVR

import fivetribes
from fivetribes import InputError
from fivetribes.contract.soundness import Damaged
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator

KERNELS = ["rbf", "linear", "poly", "sigmoid"]


def classes(rows=200, count=2, **options):
    return make_classification(rows, 6, n_informative=4, n_classes=count, random_state=1, **options)


def curve(rows=200):
    X, y = make_friedman1(rows, 6, noise=0.5, random_state=0)
    return 3 * X - 1.5, y


def fitted(X, y, weights=None, **parameters):
    return estimator("svm", **parameters).fit(X, y, sample_weight=weights)


def frame(X, y):
    return pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y) if y.dtype.kind == "i" else y)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("rows", "count"), [(200, 2), (200, 4), (1300, 2)])
def test_decision_values_are_scikit_learns(kernel, rows, count):
    X, y = classes(rows, count)
    settings = {"kernel": kernel, "tol": 1e-5, "coef0": 0.3, "C": 0.5}
    ours, theirs = fitted(X, y, scale=False, **settings), SVC(**settings, break_ties=True, shrinking=False)
    np.testing.assert_allclose(ours.decision_function(X), theirs.fit(X, y).decision_function(X), atol=2e-3)
    assert (ours.predict(X) == theirs.predict(X)).all() and not ours.run_.model.notes()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("rows", [200, 1100])
def test_regression_is_scikit_learns(kernel, rows):
    X, y = curve(rows)
    settings = {"kernel": kernel, "tol": 1e-5, "epsilon": 0.4, "C": 2, "gamma": 0.05}
    theirs = SVR(**settings, shrinking=False).fit(X, y)
    np.testing.assert_allclose(fitted(X, y, scale=False, **settings).predict(X), theirs.predict(X), atol=2e-3)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3, 2: 0.2}], ids=str)
@pytest.mark.parametrize("solver", ["smo", "linear"])
def test_class_and_row_weights_are_scikit_learns(class_weight, solver):
    X, y = classes(150, 3, weights=[0.6, 0.3])
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    settings = {"kernel": "rbf" if solver == "smo" else "linear", "tol": 1e-4, "class_weight": class_weight}
    ours, theirs = fitted(X, y, weights, scale=False, solver=solver, **settings), SVC(**settings)
    theirs.set_params(decision_function_shape="ovo").fit(X, y, weights)
    np.testing.assert_allclose(ours.run_.model.pair_values(X), theirs.decision_function(X), atol=2e-3)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_large_offset_costs_no_digits(kernel):
    X, y = classes()
    settings = {"kernel": kernel, "gamma": 0.2, "tol": 1e-6}
    found = fitted(X + 1e8, y, scale=False, **settings).decision_function(X + 1e8)
    np.testing.assert_allclose(found, SVC(**settings).fit(X, y).decision_function(X), atol=1e-3)


def test_clusters_far_apart_keep_their_detail():
    X, y = classes()
    X[::2] += 1e6
    theirs = SVC(gamma=0.2, tol=1e-6).fit(X, y).decision_function(X)
    np.testing.assert_allclose(fitted(X, y, scale=False, gamma=0.2).decision_function(X), theirs, atol=5e-3)


def test_the_linear_solver_copes_with_columns_of_very_different_sizes():
    """There scikit-learn's float32 kernel stops short, so the objective itself is the judge."""
    X, y = (each[:150] for each in load_breast_cancer(return_X_y=True))
    ours, theirs = fitted(X, y, kernel="linear", scale=False), SVC(kernel="linear").fit(X, y)

    def objective(weights, values):
        return np.square(weights).sum() / 2 + np.maximum(0, 1 - (2 * y - 1) * values).sum()

    least = objective(ours.run_.model.vectors, ours.decision_function(X))
    assert ours.run_.summary["converged"] and least <= objective(theirs.coef_, theirs.decision_function(X))
    assert ours.run_.summary["objective"] == pytest.approx(least, rel=1e-3)


def test_the_linear_solver_on_wide_data():
    X, y = make_classification(60, 2200, random_state=0)
    found = fitted(X, y, kernel="linear", solver="linear", scale=False).decision_function(X + 0.1)
    np.testing.assert_allclose(found, SVC(kernel="linear").fit(X, y).decision_function(X + 0.1), atol=5e-3)


@pytest.mark.parametrize("C", [1e-7, 1e-3, 1e3])
@pytest.mark.parametrize("data", [classes, curve])
def test_the_linear_solver_converges_at_any_cost(data, C):
    run = fivetribes.fit("svm", frame(*data(1200)), kernel="linear", C=C)
    assert run.summary["solver"] == "linear" and run.summary["converged"] and run.summary["iterations"] < 100


def test_neither_the_cache_nor_the_threads_change_the_result(monkeypatch):
    X, y = classes(1800, 3, flip_y=0.2)
    results = []
    for threads, cache_size in (("1", 200), ("4", 0.001)):
        monkeypatch.setenv("FIVETRIBES_THREADS", threads)
        results.append(fitted(X, y, C=5, cache_size=cache_size).predict_proba(X))
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("unit", "origin"), [(1e5, 3e6), (1e-9, 0)])
def test_default_regression_is_the_same_in_any_units(kernel, unit, origin):
    X, y = curve()
    plain, other = fitted(X, y, kernel=kernel), fitted(X, y * unit + origin, kernel=kernel)
    np.testing.assert_allclose((other.predict(X) - origin) / unit, plain.predict(X), atol=0.02)
    assert plain.score(X, y) > 0.65 and other.run_.summary["epsilon"] == pytest.approx(0.1 * y.std() * unit)


def test_a_memorised_noise_gets_no_confidence():
    X, y = np.random.default_rng(0).normal(size=(600, 10)), np.arange(600) % 2
    machine = fitted(X[:300], y[:300], C=1000)
    assert machine.score(X[:300], y[:300]) == 1
    assert log_loss(y[300:], machine.predict_proba(X[300:])) < 0.71


@pytest.mark.parametrize(
    ("rows", "count", "kernel"), [(3000, 2, "rbf"), (500, 4, "rbf"), (3000, 2, "linear")]
)
def test_probabilities_are_calibrated_and_agree_with_the_class(rows, count, kernel):
    X, y = classes(rows + 3000, count, flip_y=0.15)
    machine = fitted(X[:rows], y[:rows], kernel=kernel)
    chances, predicted = machine.predict_proba(X[rows:]), machine.predict(X[rows:])
    assert chances.max(axis=1).mean() == pytest.approx(np.mean(predicted == y[rows:]), abs=0.06)
    assert (chances.argmax(axis=1) == predicted).all() and np.allclose(chances.sum(axis=1), 1)
    plain = fitted(X[:rows], y[:rows], kernel=kernel, probability=False)
    assert (plain.predict(X[rows:]) == predicted).all() and not hasattr(plain, "predict_proba")


def test_class_weights_move_the_class_but_not_the_probabilities():
    X, y = classes(1500, weights=[0.9], flip_y=0.1)
    machine = fitted(X, y, class_weight="balanced")
    assert machine.predict(X).mean() > y.mean() > fitted(X, y).predict(X).mean()
    assert machine.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.03)


@pytest.mark.parametrize("settings", [{}, {"kernel": "linear", "solver": "linear"}], ids=["smo", "linear"])
def test_not_converging_is_said(settings):
    run = fivetribes.fit("svm", frame(*classes()), max_iter=3, **settings)
    assert "did not converge: after 3 iterations" in run.notes[0] and not run.summary["converged"]
    assert "not converged" in run.model.caption() and "had not converged" in run.model.text()


def test_the_objective_rises_and_a_stopped_model_is_usable():
    X, y = load_iris(return_X_y=True)
    run = plan("svm", frame(X, y), {})
    steps = [(step.metrics, step.model()) for step in run.learning() if step.metrics]
    objectives = [metrics["objective"] for metrics, _ in steps]
    assert len(steps) > 8 and objectives == sorted(objectives) and steps[-1][0]["optimality gap"] < 1e-3
    early = steps[len(steps) // 2][1]
    assert np.mean(early.predict(run.prepared.X) == y) > 0.85 and "stopped" in early.notes()[0]


def test_a_run_gives_decision_values_where_its_model_has_them():
    rows = frame(*classes())
    run = fivetribes.fit("svm", rows)
    assert ((run.decision_function(rows) > 0) == (run.predict(rows) == "1")).all()
    with pytest.raises(InputError, match="no decision values"):
        fivetribes.fit("baseline", rows).decision_function(rows)
    assert hasattr(estimator("svm"), "decision_function")
    assert not hasattr(estimator("baseline"), "decision_function")
    assert not hasattr(estimator("svm", task="regression"), "decision_function")


def test_a_linear_machine_is_written_out():
    x = np.linspace(10, 20, 30)
    run = fivetribes.fit(
        "svm", pd.DataFrame({"x": x, "y": 3 * x + 5}), kernel="linear", scale=False, epsilon=0
    )
    assert "y = 5 + 3 × x" in run.model.text()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"gamma": -1}, "a number above 0, “scale” or “auto”"),
        ({"class_weight": "equal"}, "give “balanced”"),
        ({"class_weight": {"seven": 2}}, "seven"),
        ({"kernel": "poly", "gamma": 1e9, "degree": 9}, "too large for this kernel"),
    ],
    ids=["gamma", "weights", "class", "overflow"],
)
def test_bad_settings_are_named(parameters, message):
    with pytest.raises(InputError, match=message):
        fivetribes.fit("svm", frame(*classes()), **parameters)


@pytest.mark.parametrize("name", ["owners", "vectors", "coefficients", "biases", "sigmoids", "codes"])
def test_a_garbled_model_is_refused(name):
    model = fitted(*classes(60, 3)).run_.model
    array = getattr(model, name)
    with pytest.raises(Damaged):
        model.model_copy(update={name: array + 3 if array.dtype.kind == "i" else array[1:]}).verify()

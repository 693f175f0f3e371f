import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import fivetribes


def patients(rows=300, columns=3, classes=2, strength=0.6):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    scores = strength * X @ rng.normal(size=(columns, classes)) + rng.gumbel(size=(rows, classes))
    frame = pd.DataFrame(X * rng.uniform(0.5, 3, columns) + 1).add_prefix("x")
    return frame.assign(y=[f"c{code:02}" for code in scores.argmax(axis=1)])


def fit(frame, **keywords):
    return fivetribes.fit("logistic", frame, target="y", **keywords)


def values(run, key):
    return np.array(list(run.summary[key].values()), float)


@pytest.mark.parametrize(
    ("rows", "columns", "classes"), [(300, 3, 2), (300, 3, 4), (45_000, 2, 2), (1500, 30, 6)]
)
def test_the_gradient_vanishes_and_the_errors_come_from_the_information(rows, columns, classes):
    rng = np.random.default_rng(1)
    frame, weights = patients(rows, columns, classes, 0.3), rng.uniform(0.5, 2, rows)
    frame.insert(columns, "zone", rng.choice(["a", "b", "c"], rows))
    run = fit(frame, weights=weights)
    Z = np.c_[np.ones(rows), pd.get_dummies(frame.drop(columns="y"), drop_first=True, dtype=float)]
    b = values(run, "coefficients").reshape(classes - 1, -1)
    chances, truth = softmax(np.c_[np.zeros(rows), Z @ b.T], axis=1), pd.get_dummies(frame.y).to_numpy()
    np.testing.assert_allclose(run.predict_proba(frame), chances, atol=1e-12)
    np.testing.assert_allclose((Z.T * weights) @ (truth - chances) / rows, 0, atol=1e-10)
    p, others = chances.T, range(1, classes)
    information = np.block([[(Z.T * weights * p[i] * ((i == j) - p[j])) @ Z for j in others] for i in others])
    np.testing.assert_allclose(values(run, "std_errors"), np.linalg.inv(information).diagonal() ** 0.5, 1e-6)
    np.testing.assert_allclose(values(run, "odds_ratios"), np.exp(b.ravel()))
    assert run.summary["aic"] == pytest.approx(2 * b.size - 2 * weights @ np.log(chances[truth]))


@pytest.mark.parametrize(("columns", "classes"), [(6, 2), (6, 3), (60, 4)])
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_penalties_match_scikit_learn(penalty, columns, classes):
    frame, scale = patients(100, columns, classes), classes > 2
    X = frame.drop(columns="y").to_numpy()
    units = X.std(axis=0) if scale else 1
    how = {"l1_ratio": 1, "solver": "saga"} if penalty == "l1" else {"solver": "newton-cg"}
    peer = LogisticRegression(C=0.2, tol=1e-8, max_iter=50_000, random_state=0, **how).fit(X / units, frame.y)
    run = fit(frame, penalty=penalty, C=0.2, scale=scale)
    slopes = values(run, "coefficients").reshape(len(peer.coef_), -1)[:, 1:]
    np.testing.assert_allclose(slopes * units, peer.coef_, atol=2e-4)
    np.testing.assert_array_equal(slopes == 0, peer.coef_ == 0)
    assert np.isnan(values(run, "p_values")).all()


def test_the_second_class_in_order_is_the_positive_one():
    frame = patients().assign(y=lambda f: np.where(f.y == f.y[0], "yes", "no"))
    assert fit(frame).summary["positive_class"] == "yes"


@pytest.mark.parametrize("shape", [(60, 1), (20, 50)], ids=["one column", "wide"])
def test_complete_separation_predicts_well_and_tests_nothing(shape):
    frame = patients(*shape).assign(y=lambda f: np.where(f.x0 > 1, "high", "low"))
    run = fit(frame)
    assert run.summary["separated"] and any("separate" in note for note in run.notes)
    assert np.isnan(values(run, "p_values")).all() and np.abs(values(run, "coefficients")).max() < 100
    assert run.scores["train"]["accuracy"] == 1


def test_setosa_is_separated_and_the_other_two_keep_their_own_boundary():
    X, y = load_iris(return_X_y=True)
    frame = pd.DataFrame(X).add_prefix("x").assign(y=np.array(["a", "b", "c"])[y])
    run = fit(frame)
    assert run.summary["separated"] and np.isnan(values(run, "p_values")).all()
    assert run.scores["train"]["accuracy"] >= 0.98
    second, third = values(run, "coefficients").reshape(2, -1)
    np.testing.assert_allclose(third - second, values(fit(frame[50:]), "coefficients"), 1e-5)


@pytest.mark.parametrize("rows", [300, 45_000])
@pytest.mark.parametrize("level", ["a", "z"], ids=["reference", "other"])
def test_a_level_with_one_class_loses_its_test_and_the_rest_keep_theirs(level, rows):
    frame = patients(rows).assign(ward=np.resize(["m", "n"], rows))
    frame.loc[:3, ["ward", "y"]] = level, "c01"
    run, rest = fit(frame), fit(frame[4:]).summary
    untested = {term for term, p in run.summary["p_values"].items() if p is None}
    assert untested == ({"ward=z"} if level == "z" else {"(Intercept)", "ward=m", "ward=n"})
    for key in ("coefficients", "std_errors"):
        assert run.summary[key]["x0"] == pytest.approx(rest[key]["x0"])
    assert 0.7 < run.predict_proba(frame[:4])[:, 1].min() < 0.99999


@pytest.mark.parametrize("case", ["steep", "one overlap", "outlier", "rare"])
def test_strong_effects_are_not_called_separation(case):
    frame = patients(2000, strength=40 if case == "steep" else 0.6)
    if case == "one overlap":
        frame = pd.DataFrame(
            {"x0": np.arange(2000) / 7, "y": np.repeat(["a", "b", "a", "b"], [999, 1, 1, 999])}
        )
    elif case == "outlier":
        frame.loc[frame.x0.where(frame.y == "c01").idxmax(), "x0"] = 999_999
        frame.loc[frame.x1.where(frame.y == "c01").idxmax(), "x1"] = -999_999
    elif case == "rare":
        frame["y"] = np.where(frame.index < 5, "b", "a")
    run = fit(frame)
    assert not run.summary["separated"] and np.isfinite(values(run, "p_values")).all()


def test_words_that_a_class_never_uses_are_found_without_newtons_method():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 8, 900)
    counts = rng.poisson(rng.gamma(0.3, 1, (8, 60))[y]).astype(float)
    frame = pd.DataFrame(counts).add_prefix("w").assign(y=pd.Categorical(y))
    run = fit(frame[:600], test=frame[600:])
    assert run.summary["separated"] and run.scores["test"]["accuracy"] > 0.95


def test_running_out_of_iterations_is_said_and_gives_no_tests():
    run = fit(patients(), max_iter=1)
    assert not run.summary["converged"] and np.isnan(values(run, "p_values")).all()
    assert any("did not converge" in note for note in run.notes)


def test_threads_do_not_change_the_sums(monkeypatch):
    frame, found = patients(100_000, 10), []
    for threads in "123":
        monkeypatch.setenv("FIVETRIBES_THREADS", threads)
        found.append(fit(frame).summary)
    assert found[0] == found[1] == found[2]


def test_a_separated_class_is_predicted_whichever_rows_are_at_hand():
    X, y = load_iris(return_X_y=True)
    run = fit(pd.DataFrame(X[:, 2:]).add_prefix("x").assign(y=pd.Categorical(y)), cv=5, repeats=2)
    assert min(fold.scores["accuracy"] for fold in run.evaluations["cv"].folds) > 0.85


@pytest.mark.parametrize(
    ("algorithm", "strength", "ridge"), [("logistic", "C", "l2"), ("ols", "alpha", "ridge")]
)
def test_a_strength_alone_asks_for_ridge_and_scripts_repeat_either(algorithm, strength, ridge):
    target = "species" if algorithm == "logistic" else "petal length"
    run = fivetribes.fit(algorithm, "sample:iris", target=target, **{strength: 0.5})
    assert run.parameters["penalty"] == ridge
    assert type(run.algorithm)().with_values({strength: 0.5}) == run.algorithm
    plain = fivetribes.fit(algorithm, "sample:iris", target=target, penalty=None, **{strength: 0.5})
    assert plain.parameters["penalty"] == "none" and "penalty=none" in plain.as_command()

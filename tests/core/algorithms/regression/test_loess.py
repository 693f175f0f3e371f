from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import PolynomialFeatures

import fivetribes
from fivetribes.algorithms.regression import smoothing
from fivetribes.algorithms.regression.loess import algorithm
from fivetribes.contract.soundness import Damaged
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from support.reference import reference_answers, reference_path
from support.samples import SAMPLE


def rows(count=90, inputs=1):
    rng = np.random.default_rng(inputs)
    X = rng.exponential(size=(count, inputs))
    y = np.sin(2 * X[:, 0]) + np.sqrt(X[:, -1]) + rng.standard_t(2, count) / 5
    return X * 10.0 ** np.arange(inputs), y


def fitted(X, y, weights=None, **parameters):
    return estimator("loess", **parameters).fit(np.reshape(X, (len(y), -1)), y, weights)


def run_on(X, y, **parameters):
    return fivetribes.fit("loess", pd.DataFrame(X).add_prefix("x").assign(y=y), target="y", **parameters)


def textbook(X, y, queries, span, degree, rounds, scale=True):
    trim = int(np.ceil(len(X) / 10))
    spreads = np.sort(X, axis=0)[trim:-trim].std(axis=0) if scale else 1
    trust = np.ones(len(y))

    def at(query):
        offsets = (X - query) / spreads
        distances = np.linalg.norm(offsets, axis=1)
        radius = np.sort(distances)[min(int(span * len(X)), len(X)) - 1] * max(1, span) ** 0.5
        roots = np.sqrt(trust * (1 - np.minimum(distances / radius, 1) ** 3) ** 3)
        design = polynomial.transform(offsets) * roots[:, None]
        return np.linalg.lstsq(design, y * roots)[0][0]

    polynomial = PolynomialFeatures(degree).fit(X)
    for _ in range(rounds):
        sizes = abs(y - [at(row) for row in X])
        trust = (1 - np.minimum(sizes / 6 / np.median(sizes), 1) ** 2) ** 2
    return [at(query) for query in queries]


@pytest.mark.parametrize("entry", reference_answers("smoothing"))
def test_it_matches_r(entry):
    rounds = entry.get("robust_iterations", 3 * (entry.get("family") == "symmetric"))
    settings = {"span": entry["span"], "degree": entry.get("degree", 1), "robust_iterations": rounds}
    run, values = (
        fivetribes.fit("loess", reference_path(entry["data"]), target="dist", **settings),
        entry["values"],
    )
    asked = pd.DataFrame({"speed": values["x"] + values.get("new_x", [])})
    np.testing.assert_allclose(
        run.predict(asked), values["fitted"] + values.get("predicted", []), atol=1e-9, rtol=0
    )


@pytest.mark.parametrize(
    ("inputs", "span", "degree", "rounds", "scale"),
    [
        (1, 0.2, 1, 2, True),
        (1, 2, 2, 0, True),
        (2, 0.4, 2, 1, True),
        (2, 0.6, 1, 0, False),
        (3, 1.5, 1, 0, True),
        (4, 0.75, 2, 1, True),
    ],
)
def test_it_matches_the_textbook_at_rows_and_between(inputs, span, degree, rounds, scale):
    X, y = rows(inputs=inputs)
    queries = np.vstack([X[:15], (X[:15] + X[15:30]) / 2])
    ours = fitted(X, y, span=span, degree=degree, robust_iterations=rounds, scale=scale).predict(queries)
    np.testing.assert_allclose(ours, textbook(X, y, queries, span, degree, rounds, scale), atol=1e-5)


@pytest.mark.parametrize("inputs", [1, 3])
def test_a_weight_counts_as_that_many_rows(inputs):
    (X, y), counts = rows(inputs=inputs), np.random.default_rng(0).integers(1, 5, 90)
    repeated = fitted(X.repeat(counts, 0), y.repeat(counts), robust_iterations=2)
    np.testing.assert_allclose(fitted(X, y, counts, robust_iterations=2).predict(X), repeated.predict(X))


def test_windows_of_tied_rows_give_their_mean():
    x, y = np.repeat([1.0, 2, 3], 20), np.random.default_rng(0).normal(size=60)
    means = y.reshape(3, 20).mean(axis=1)
    answers = fitted(x, y, span=0.2).predict([[1], [2], [3], [1.5]])
    np.testing.assert_allclose(answers, [*means, means[:2].mean()], atol=1e-7)


@pytest.mark.parametrize("surface", ["direct", "interpolate"])
def test_a_parabola_is_exact_inside_and_goes_straight_outside(surface):
    x = np.linspace(0, 4, 50)
    answers = fitted(x + 1e6, x**2, robust_iterations=3, surface=surface).predict(
        1e6 + np.array([[-3], [1.5], [4], [14]])
    )
    np.testing.assert_allclose(answers, [0, 2.25, 16, 96], atol=1e-6)


def test_robust_rounds_find_the_samples_outliers():
    plain, robust = (
        fivetribes.fit("loess", SAMPLE["turbine"], span=0.4, robust_iterations=n) for n in (0, 3)
    )
    assert (plain.summary["outliers"], robust.summary["outliers"]) == (0, 7)
    assert robust.scores["train"]["mae"] < 0.9 * plain.scores["train"]["mae"]


@pytest.mark.parametrize(("inputs", "tolerance"), [(1, 1e-4), (2, 0.02), (4, 0.1)])
def test_the_grid_of_a_large_table_is_close_to_the_exact_fit(inputs, tolerance, monkeypatch):
    monkeypatch.setitem(algorithm._MOST_EXACT_ROWS, inputs, 100)
    X, y = rows(1500, inputs)
    grid, exact = run_on(X, y), run_on(X, y, surface="direct")
    assert (grid.summary["surface"], exact.summary["surface"]) == ("interpolated", "direct")
    assert abs(grid.model.predict(X) - exact.model.predict(X)).mean() < tolerance / 2
    grid.model.verify()
    with pytest.raises(Damaged):
        grid.model.grid.model_copy(update={"radii": np.ones(3)}).verify_for(grid.model.smoother)


def test_a_large_table_stopped_early_predicts_from_a_sample(monkeypatch):
    monkeypatch.setitem(algorithm._MOST_EXACT_ROWS, 1, 100)
    x = np.linspace(0, 1, 3000)
    with closing(plan("loess", pd.DataFrame({"x": x, "y": x**2}), {}).learning()) as steps:
        model = next(step.model() for step in steps if step.model)
    assert "sample of 2,000 rows" in model.notes()[0]
    assert model.predict(np.array([[0.5]])) == pytest.approx(0.25)


@pytest.mark.parametrize("columns", [7, 40])
def test_of_many_inputs_it_uses_those_that_matter_and_says_so(columns):
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (200, columns))
    run = run_on(X, X[:, 5] ** 2 + np.sin(X[:, 2]) + rng.normal(0, 0.2, 200))
    assert run.summary["inputs"] == ["x5", "x2"]
    assert f"of {columns} it uses only “x5” and “x2”" in run.notes[0]


def test_rows_with_no_input_do_not_dent_the_curve():
    x = np.linspace(-1, 1, 60)
    run = run_on(np.append(x, [np.nan] * 20), np.append(x**2, [9] * 20))
    assert run.predict({"x0": 0.0}) == pytest.approx(0, abs=1e-9)
    assert run.predict(pd.DataFrame({"x0": [np.nan, 0]}))[0] == pytest.approx(run.dataset.y.mean())
    assert "Left out 20 rows" in run.notes[0]


@pytest.mark.parametrize("inputs", [1, 2])
def test_slicing_among_threads_changes_nothing(inputs, monkeypatch):
    X, y = rows(inputs=inputs)
    whole = fitted(X, y).predict(X * 0.9)
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(smoothing, "_WORTH_THREADS", 0)
    np.testing.assert_array_equal(fitted(X, y).predict(X * 0.9), whole)


def test_garbled_rows_are_refused():
    smoother = run_on(*rows()).model.smoother
    for change in (
        {"ends": np.zeros(91)},
        {"ends": np.zeros(0)},
        {"weights": np.zeros(90)},
        {"y": np.zeros(89)},
        {"points": smoother.points * np.nan},
    ):
        with pytest.raises(Damaged):
            smoother.model_copy(update=change).verify()

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1

import fivetribes
from fivetribes.algorithms.regression import smoothing
from fivetribes.algorithms.regression.mars import algorithm, forward
from fivetribes.algorithms.regression.mars.terms import Factor, Term
from fivetribes.contract.soundness import Damaged
from fivetribes.running.fit import plan
from fivetribes.sklearn import estimator
from support.reference import reference_answers, reference_path


def friedman(rows=200, seed=0):
    X, y = make_friedman1(rows, 6, noise=1.0, random_state=seed)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def fitted(frame, **parameters):
    return fivetribes.fit("mars", frame, target="y", **parameters)


def design(run):
    model = run.model
    return np.column_stack([model.sum_of([term], run.prepared.X) for term in range(len(model.terms))])


def squared_error(columns, y):
    return ((y - columns @ np.linalg.lstsq(columns, y)[0]) ** 2).sum()


@pytest.mark.parametrize("entry", reference_answers("mars"))
def test_the_gcv_is_as_good_as_earths(entry):
    path = reference_path(entry["data"])
    run = fivetribes.fit("mars", path, target=entry["target"], degree=entry["degree"])
    assert run.summary["gcv"] < 1.05 * entry["values"]["gcv"]
    assert abs(run.summary["terms"] - entry["values"]["n_terms"]) <= 3


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_every_step_takes_the_pair_that_brute_force_finds(degree, monkeypatch):
    monkeypatch.setattr(forward, "_CHOOSY_STEPS", 0)
    monkeypatch.setattr(forward.Rules, "spans", lambda *_: (1.0, 1.0, 1.0))
    frame = friedman(40, degree)[["x0", "x1", "x3", "y"]]
    run = plan("mars", frame, {"degree": degree, "max_terms": 9, "prune": False, "penalty": 0}, target="y")
    models = [step.model() for step in run.learning() if step.metrics]
    X, y = run.prepared.X, run.prepared.y
    assert len(models) == 5
    for before, after in pairwise(models):
        columns = [before.sum_of([term], X) for term in range(len(before.terms))]
        least = min(
            squared_error(np.column_stack([*columns, parent * x, parent * np.maximum(x - knot, 0)]), y)
            for term, parent in enumerate(columns)
            for source, x in enumerate(X.T)
            if len(before.sources(term)) < degree and source not in before.sources(term)
            for knot in np.sort(x)[:-1][parent[x.argsort()][1:] != 0]  # each just below a row of the parent
        )
        assert ((y - after.predict(X)) ** 2).sum() == pytest.approx(least)


@pytest.mark.parametrize(("degree", "penalty"), [(1, 2), (2, 3)])
def test_it_ends_on_least_squares_at_the_size_with_the_least_gcv(degree, penalty):
    run = fitted(frame := friedman(), degree=degree)
    columns, terms, y = design(run), run.summary["terms"], frame["y"].to_numpy()
    rss = squared_error(columns, y)
    assert ((run.predict(frame) - y) ** 2).sum() == pytest.approx(rss)
    assert run.summary["gcv"] == pytest.approx(
        rss / 200 / (1 - (terms + penalty * (terms - 1) / 2) / 200) ** 2
    )
    assert run.summary["gcv"] == pytest.approx(run.model.pruning[:, 1].min() * run.model.unit**2)
    without = [squared_error(np.delete(columns, term, 1), y) - rss for term in range(1, terms)]
    np.testing.assert_allclose(run.model.losses[1:], without / (200 * y.var()), rtol=1e-6)
    assert max(len(term.factors) for term in run.model.terms) == degree


def test_the_formula_is_the_model_in_the_datas_own_units():
    frame = friedman().assign(
        x0=lambda f: f["x0"] * 1e6 - 7e5, x3=lambda f: f["x3"] / 1e4, y=lambda f: f["y"] * 50
    )
    run = fitted(frame, degree=2)
    written = eval(run.summary["formula"].removeprefix("y = "), {"max": np.maximum, **dict(frame)})
    np.testing.assert_allclose(written, run.predict(frame), atol=0.05)
    assert run.summary["gcv"] == pytest.approx(2500 * fitted(friedman(), degree=2).summary["gcv"], rel=0.05)


def test_categories_and_gaps_get_levels_of_their_own():
    rng = np.random.default_rng(0)
    size, colour, gap = (
        rng.uniform(0, 10, 400),
        rng.choice(["红", "green", "blue"], 400),
        rng.random(400) < 0.2,
    )
    y = np.where(gap, 30, 2 * np.maximum(size - 4, 0)) + 9 * (colour == "红") + rng.normal(0, 0.3, 400)
    run = fitted(pd.DataFrame({"size": np.where(gap, np.nan, size), "colour": colour, "y": y}))
    assert run.summary["coefficients"]["[colour = 红]"] == pytest.approx(9, abs=0.2)
    assert "[size is missing]" in run.model.text() and "A gap in size counts as" in run.model.text()
    new = pd.DataFrame({"size": [np.nan, 9, 1], "colour": ["blue", "红", "unheard of"]})
    with pytest.warns(UserWarning, match="not seen"):
        np.testing.assert_allclose(run.predict(new), [30, 19, 3], atol=0.6)


def test_a_weight_counts_as_that_many_rows_and_shares_are_scaled_up():
    frame, counts = friedman(80), np.random.default_rng(0).integers(1, 4, 80)
    X, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()

    def answers(*rows):
        return estimator("mars").fit(*rows).predict(X)

    np.testing.assert_allclose(answers(X, y, counts), answers(X.repeat(counts, 0), y.repeat(counts)))
    np.testing.assert_allclose(answers(X, y, np.full(80, 1 / 128)), answers(X, y))


def test_one_wild_value_does_not_hide_a_bend():
    x = np.append(np.linspace(0, 1, 300), 9999)
    frame = pd.DataFrame({"x": x, "y": np.append(abs(x[:-1] - 0.5), 0.5)})
    assert fitted(frame).summary["r2"] > 0.95


def test_an_exact_line_needs_no_more_than_a_pair():
    run = fitted(friedman().assign(y=lambda f: 3 * f["x2"] + 1))
    assert run.summary["selected"] == ["x2"] and run.summary["terms"] <= 3
    assert run.scores["train"]["rmse"] < 1e-12


def test_one_row_gives_its_value_and_a_summary_that_is_json():
    run = fitted(friedman()[:1].assign(y=0.5))
    assert run.predict(friedman(3)).tolist() == [0.5] * 3 and "the average" in run.notes[0]
    assert json.loads(json.dumps(run.summary, allow_nan=False))["gcv"] is None


def test_slicing_among_threads_changes_nothing(monkeypatch):
    whole = fitted(friedman(), degree=2).summary
    monkeypatch.setenv("FIVETRIBES_THREADS", "3")
    monkeypatch.setattr(smoothing, "_WORTH_THREADS", 0)
    assert fitted(friedman(), degree=2).summary == whole


def test_knots_thin_out_when_memory_is_short(monkeypatch):
    full = fitted(friedman(2000), degree=2).summary["gcv"]
    monkeypatch.setattr(forward, "_MOST_SLOTS", 3000)
    assert full != fitted(friedman(2000), degree=2).summary["gcv"] < 1.2 * full


def test_a_table_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(algorithm, "_MOST_CELLS", 1000)
    with pytest.raises(fivetribes.InputError, match="allow fewer terms"):
        fitted(friedman())


def test_a_garbled_model_is_refused():
    model = fitted(friedman()).model
    stray = Term(factors=(Factor(input=99, shape="straight"),))
    for change in (
        {"terms": (*model.terms[:-1], stray)},
        {"coefficients": model.coefficients[1:]},
        {"features": model.features[:2]},
        {"growing": np.empty((0, 2))},
    ):
        with pytest.raises(Damaged):
            model.model_copy(update=change).verify()

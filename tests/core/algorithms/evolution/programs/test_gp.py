"""Genetic programming through the public API."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.algorithms.evolution.programs.expression import Expression
from fivetribes.contract.algorithm import finish
from fivetribes.contract.soundness import Damaged
from support.samples import SAMPLE

SEEDS = range(3)  # another processor rounds otherwise, and so takes another path from the same seed
SMALL = {"population_size": 200, "generations": 10}


def measured(law, rows=60, noise=0.0, **ranges):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.uniform(*ends, rows) for name, ends in ranges.items()})
    return frame.assign(y=frame.eval(law) * (1 + noise * rng.normal(size=rows)))


def fit(frame, **parameters):
    return fivetribes.fit("gp", frame, target="y", **parameters)


LAWS = {
    "x^4 + x^3 + x^2 + x": {"x": (-1, 1), "rows": 20},
    "6.67e-11*M*m/r^2": {"M": (1e22, 1e26), "m": (1, 1e3), "r": (1e6, 1e8)},
    "a*b/(a + b)": {"a": (10, 1000), "b": (10, 1000)},
    "n*exp(-0.000121*t)": {"n": (1e3, 1e6), "t": (0, 2e4)},
    "sqrt(a^2*b^2 + c^2)": {"a": (100, 1000), "b": (0.01, 0.2), "c": (10, 100)},
}


@pytest.mark.parametrize("law", LAWS)
def test_it_recovers_a_law_by_evolution_alone_and_stops(law):
    frame = measured(law.replace("^", "**"), **LAWS[law])
    runs = (fit(frame, guesses=False, seed=seed) for seed in SEEDS)
    run = next(run for run in runs if run.summary["formula"].replace("m*M", "M*m") == law)
    assert run.model.exact and run.summary["generations"] < 60


def test_keplers_law_from_the_planets():
    distance = np.array([57.9, 108.2, 149.6, 228, 778.5, 1432, 2867, 4515]) * 1e9
    period = np.array([88, 224.7, 365.2, 687, 4331, 10747, 30589, 59800]) * 86400
    summary = fit(pd.DataFrame({"a": distance, "y": period})).summary
    assert (summary["formula"], summary["size"], summary["measure"]) == ("5.44e-10*a^1.5", 4, "relative")


def test_noise_gets_no_formula_and_the_sample_gets_its_law():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 6)), columns=[*"abcdey"])
    run = fit(noise, **SMALL)
    assert run.summary["size"] == 1 and "chance" in run.model.notes()[0]
    runs = (
        fivetribes.fit("gp", fivetribes.read(SAMPLE["throws"]), generations=14, seed=seed) for seed in SEEDS
    )
    assert any(run.summary["formula"] == "speed*time - 4.904*time^2 + start" for run in runs)


@np.errstate(all="ignore")
def test_the_printed_formula_predicts_and_says_what_happens_where_it_cannot():
    run = fit(measured("3.3 * sqrt(a) / b", noise=0.01, a=(1, 9), b=(1, 2)), **SMALL)
    new = pd.DataFrame({"a": [4.0, 50, -1, 1, 1.234e300], "b": [1.0, -3, 1, 0, 1e-300]})
    printed = new.eval(run.summary["formula"].replace("^", "**")).to_numpy()
    np.testing.assert_allclose(
        run.predict(new), [*printed[:2], *[float(run.summary["otherwise"])] * 3], 1e-14
    )
    assert not np.isfinite(printed[2:]).any() and run.summary["otherwise"] in run.model.remark()


def test_another_size_needs_no_new_search():
    table = fivetribes.read(SAMPLE["diabetes"])
    run, small = (fivetribes.fit("gp", table, **SMALL, formula_size=size) for size in (None, 6))
    sizes, errors = np.array([(each.size, each.error) for each in run.model.front]).T
    assert (np.diff(sizes) > 0).all() and (np.diff(errors) < 0).all() and sizes[-1] <= 40
    assert small.summary["size"] == sizes[sizes <= 6].max() < run.summary["size"]
    assert finish(small.algorithm.revise(run.model, run.prepared, None)) == small.model


def test_functions_can_be_left_out():
    off = dict.fromkeys(["division", "powers", "exponentials", "waves"], False)
    front = fit(measured("sin(a) / sqrt(b)", a=(0, 6), b=(1, 9)), **SMALL, **off).model.front
    used = {node.kind for each in front for node in each.expressions[0].nodes() if not node.is_root}
    assert "product" in used and not used & {"quotient", "exp", "log", "sin", "cos"}


@pytest.mark.parametrize("unit", [1e-65, 1e65])
def test_units_do_not_matter(unit):
    frame = measured("a * b + 2 * c", a=(1, 2), b=(1, 2), c=(1, 2)) * unit
    np.testing.assert_allclose(fit(frame, **SMALL).predict(frame), frame.y, 1e-8)


def test_a_time_stamps_rounding_is_not_fitted():
    frame = measured("3 * a", a=(1, 2))
    assert fit(frame.assign(a=frame.a + 1.7e9), **SMALL).summary["size"] == 5


def test_classes_get_curved_borders_and_probabilities():
    frame = measured("a**2 + b**2", 300, a=(-1, 1), b=(-1, 1))
    frame["y"] = np.array(["in", "mid", "out"])[np.digitize(frame.y, [0.3, 0.8])]
    run = fit(frame[:200], **SMALL)
    assert np.mean(run.predict(frame[200:]) == frame.y[200:]) > 0.95
    assert run.summary["formula"].startswith("score(mid) = ")
    chances = run.model.predict_proba(np.array([[0, 0], [1e200, 0.0]]))
    assert chances[0, 0] > 0.99 and chances.sum(axis=1) == pytest.approx(1)


def test_sampling_keeps_a_rare_class_and_its_share():
    frame = measured("a + b", 20_000, a=(0, 1), b=(0, 1))
    frame["y"] = np.where(
        frame.y + np.random.default_rng(1).logistic(0, 0.1, len(frame)) > 2, "rare", "usual"
    )
    run = fit(frame, **SMALL, max_samples=500)
    share = run.model.predict_proba(run.prepared.X)[:, run.classes.index("rare")].mean()
    assert run.summary["size"] > 1 and np.sum(frame.y == "rare") < 500 and run.model.sampled < 700
    assert share == pytest.approx(np.mean(frame.y == "rare"), rel=0.5)


def test_too_many_classes_are_refused():
    with pytest.raises(fivetribes.InputError, match="up to 50"):
        fit(pd.DataFrame({"a": np.arange(120.0), "y": pd.Categorical([f"c{n // 2}" for n in range(120)])}))


def test_a_damaged_model_is_refused():
    model = fit(measured("2 * a", a=(1, 2)), **SMALL).model
    model.verify()
    stray = model.formula.model_copy(update={"expressions": (Expression(kind="column", value=1),)})
    for change in ({"chosen": 9}, {"front": (model.front[0], stray)}, {"front": ()}):
        with pytest.raises(Damaged):
            model.model_copy(update=change).verify()
    with pytest.raises(Damaged):
        Expression(kind="quotient", parts=stray.expressions).verify()


@pytest.mark.parametrize("law", ["x", "x + log(b) - 3"])
def test_a_bare_column_does_not_take_the_place_of_the_constant(law):
    frame = measured(law, b=(1, 50), x=(1, 50))
    run = fit(frame, **SMALL)
    assert [each["size"] for each in run.summary["front"][:2]] == [1, 1]
    assert float(run.summary["otherwise"]) == pytest.approx(frame.y.mean(), rel=0.01)
    assert run.predict(pd.DataFrame({"b": [-1.0], "x": [frame.y.mean()]})) == pytest.approx(
        frame.y.mean(), 0.01
    )
    assert not run.notes


def test_the_constant_is_the_mean_even_where_that_could_be_chance():
    frame = pd.DataFrame({"a": np.ones(12), "y": [0, 0, 1, 0, 90, 0, 2, 0, 140, 1, 0, 60.5]})
    assert fit(frame, **SMALL).summary["formula"] == "24.5"

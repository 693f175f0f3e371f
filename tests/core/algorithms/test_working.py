"""The numbers that steps show, against sums done by hand."""

import json
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm

import fivetribes
from fivetribes.cli.commands import execute
from fivetribes.contract.working import term
from support.samples import SAMPLE, table


def explained(algorithm, data, **settings):
    run = fivetribes.fit(algorithm, data, **settings)
    return run, [moment for moment in run.replay() if moment.working]


def column_of(working, at):
    return {row[0]: row[at] for row in working.rows}


def test_the_weather_tables_gains_and_ratios():
    working = explained("id3", SAMPLE["weather"])[1][1].working
    gains = {"outlook": 0.247, "humidity": 0.152, "windy": 0.048, "temperature": 0.029}
    assert column_of(working, 2) == approx(gains, abs=5e-4)
    assert working.formulas == ("Gain = 0.94 − (4/14 × 0 + 5/14 × 0.971 + 5/14 × 0.971) = 0.247",)
    working = explained("c45", SAMPLE["weather"])[1][1].working
    ratios = {"outlook": 0.156, "humidity": 0.152, "windy": 0.049, "temperature": 0.019}
    assert column_of(working, 3) == approx(ratios, abs=5e-4)
    assert working.rows[working.marked][0] == "outlook"


@pytest.mark.parametrize("classify", [True, False])
def test_carts_decreases_are_the_best_of_every_threshold(classify):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(30, 2)), rng.integers(3, size=30) if classify else rng.normal(size=30)
    data = table(a=X[:, 0], b=X[:, 1], y=[f"c{each}" for each in y] if classify else y)
    working = explained("cart", data, pruning="none")[1][1].working

    def impurity(part):
        return len(part) / 30 * (1 - ((np.bincount(part) / len(part)) ** 2).sum() if classify else part.var())

    for name, x in zip("ab", X.T, strict=True):
        best = max(impurity(y) - impurity(y[x <= cut]) - impurity(y[x > cut]) for cut in np.sort(x)[:-1])
        assert column_of(working, 2)[name] == approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_apriori_lists_the_candidates_that_it_joined_pruned_and_counted(seed):
    rng = np.random.default_rng(seed)
    baskets = [{item for item in "abcdefg" if rng.random() < 0.5} | {rng.choice([*"ab"])} for _ in range(20)]
    run, moments = explained("apriori", [sorted(each) for each in baskets], min_count=4)

    def count(items):
        return sum(set(items) <= basket for basket in baskets)

    for moment, figures in zip(moments[1:], run.model.levels[1:], strict=False):
        outcomes = [row[1] for row in moment.working.rows]
        assert [len(outcomes), outcomes.count("pruned"), outcomes.count("frequent")] == figures.tolist()
        for name, outcome, shown in moment.working.rows:
            items = name.strip("{}").split(", ")
            if min(map(count, combinations(items, len(items) - 1))) < 4:
                assert (outcome, shown) == ("pruned", "")
            else:
                assert (outcome, shown) == ("frequent" if count(items) >= 4 else "too rare", count(items))
    assert run.model.levels[:, 1].sum() > 0


def test_bayes_rule_on_the_weather_table():
    working = explained("naive-bayes", SAMPLE["weather"], alpha=0)[1][-1].working
    no, yes = 5 / 14 * 2 / 5 * 2 / 5 * 4 / 5 * 3 / 5, 9 / 14 * 3 / 9 * 4 / 9 * 3 / 9 * 3 / 9
    terms = {row[0]: row[1:] for row in working.rows}
    assert terms["Prior"] == approx((5 / 14, 9 / 14))
    assert terms["humidity = high"] == approx((4 / 5, 3 / 9))
    assert terms["Product"] == approx((no, yes))
    assert terms["Probability"] == approx((no / (no + yes), yes / (no + yes)))


def test_a_measurements_term_is_its_density_in_its_own_units():
    x = np.array([110.0, 171, 135, 190, 122, 163])
    working = explained("naive-bayes", table(x=x, y="ababab"), var_smoothing=0)[1][-1].working
    assert working.rows[1][1:] == approx([norm.pdf(163, x[at::2].mean(), x[at::2].std()) for at in (0, 1)])


def test_the_terms_of_a_text_multiply_to_its_probability():
    *_, product, probability = explained("naive-bayes", SAMPLE["messages"])[1][-1].working.rows
    assert np.array(product[1:]) / sum(product[1:]) == approx(probability[1:])


def test_kmeans_sends_each_row_to_its_nearest_centre():
    X = np.random.default_rng(0).normal(size=(40, 2))
    moments = explained("kmeans", pd.DataFrame(X, columns=["a", "b"]), scale=False, n_init=1)[1]
    for moment in moments:
        for number, cluster, *distances in moment.working.rows:
            assert distances == approx(np.hypot(*(X[int(number) - 1] - moment.model.centres).T))
            assert int(cluster[-1]) == 1 + np.argmin(distances) == 1 + moment.model.labels[int(number) - 1]
    moved = [(a.model.labels != b.model.labels).sum() for a, b in pairwise(moments)]
    assert [sum("→" in row[1] for row in moment.working.rows) for moment in moments[1:]] == moved
    assert moved[0] > 0


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
def test_a_q_update_is_the_change_between_two_steps(algorithm):
    settings = {"steps": 100, "learning_rate_schedule": "constant", "discount": 0.9, "initial_value": 2.0}
    moments = explained(algorithm, None, environment="cliff-walking", **settings)[1]  # a move in each round
    for before, now, after in zip(moments, moments[1:], moments[2:], strict=False):
        (state, following), action = now.model.trail[-2:], now.working.marked
        q, rows = before.model.action_values, np.array([row[1:] for row in now.working.rows])
        assert approx(np.array([q[state], now.model.action_values[state], q[following]])) == rows.T
        ahead = q[following].max() if algorithm == "q-learning" else q[following, after.working.marked]
        reward = -100 if "earned -100" in now.working.sentence else -1
        wanted = q[state, action] + 0.5 * (reward + 0.9 * ahead - q[state, action])
        assert rows[action, 1] == approx(wanted)
        assert f"0.9 × {term(ahead)} −" in now.working.formulas[1]


def test_a_perceptrons_correction_is_the_change_between_two_steps():
    data = table(a=[0, 0, 1, 1], b=[0, 2, 0, 2], y="nnny")  # so small that each row is a step
    replay = fivetribes.fit("perceptron", data, scale=False, eta0=0.5, shuffle=False).replay()
    corrections = 0
    for (before, now), x, sign in zip(
        pairwise(replay.moments[:9]),
        [[0, 0, 1], [0, 2, 1], [1, 0, 1], [1, 2, 1]] * 2,
        [-1, -1, -1, 1] * 2,
        strict=True,
    ):
        old, new = (moment.model.weights[0][:, 0] for moment in (before, now))
        assert bool(now.working.rows) == (sign * (old @ x) < 0)
        if now.working.rows:
            corrections += 1
            assert approx(np.array([x, old, new])) == np.array([row[1:] for row in now.working.rows]).T
            assert new == approx(old + sign * 0.5 * np.array(x))
    assert corrections


@pytest.mark.parametrize("solver", ["sgd", "adam"])
def test_a_networks_slopes_are_those_of_its_loss_and_its_update_is_the_real_one(solver):
    x, y = np.array([-1.0, 0.5, 2, 1]), np.array([0, 1, 0, 1])
    settings = {"hidden_layer_sizes": [1], "activation": "tanh", "alpha": 0, "batch_size": 4, "epochs": 3}
    run = fivetribes.fit(
        "mlp", table(x=x, y="abab"), scale=False, validation_fraction=0, solver=solver, **settings
    )
    before, now = run.replay().moments[1:3]
    names = [f"{source} → unit 1.1" for source in ("x", "bias")]
    names += [f"{source} → {unit}" for source in ("unit 1.1", "bias") for unit in "ab"]
    old, new = (
        np.concatenate([m.ravel() for m in each.model.weights]).astype(float) for each in (before, now)
    )

    def loss(w):
        sums = np.tanh(w[0] * x + w[1])[:, None] * w[2:4] + w[4:]
        return np.mean(np.logaddexp(*sums.T) - sums[range(4), y])

    slopes = [(loss(old + nudge) - loss(old - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(6)]
    for at, wanted in enumerate((slopes, old, new), 1):
        assert column_of(now.working, at) == approx(dict(zip(names, wanted, strict=True)), abs=1e-5)


def test_the_command_line_prints_the_working(capsys):
    assert execute(["run", "id3", str(SAMPLE["weather"]), "--working"]) == 0
    assert "humidity     2 values  0.152" in capsys.readouterr().out
    assert execute(["run", "id3", str(SAMPLE["weather"]), "--working", "--json"]) == 0
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert steps[1]["working"]["rows"][0] == ["outlook", "3 values", approx(0.2467, abs=1e-4)]

"""The tuned parts against brute force."""

import math

import numpy as np
import pytest

from fivetribes.algorithms.rules.ripper.conditions import GROWING, PRUNING, ROW, short_cut
from fivetribes.algorithms.rules.ripper.examples import Part, arranging, divide
from fivetribes.algorithms.rules.ripper.growing import Grower, Rule, errors_saved, purity
from fivetribes.algorithms.rules.ripper.length import exception_bits, rule_bits, unbiased_bits
from fivetribes.algorithms.rules.ripper.rule_set import RuleSet
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Feature
from fivetribes.data.dataset import Dataset


def mixed(seed, rows=240):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5))
    X[:, 1], X[:, 2], X[:, 3] = X[:, 1].round(1), X[:, 2].clip(0), rng.integers(0, 4, rows)
    y = X[:, 0] - X[:, 1] + X[:, 2] + (X[:, 3] == 2) + rng.normal(size=rows) > 1
    X[rng.random(X.shape) < 0.1] = np.nan
    features = tuple(Feature(name=f"x{at}", categories=tuple("abcd") if at == 3 else None) for at in range(5))
    weights = rng.exponential(2, rows) if seed % 2 else None
    target = Feature(name="y", categories=("no", "yes"))
    return Dataset(np.asfortranarray(X), y.astype(np.int64), features, target, weights), rng


def passing(X, steps):
    masks = [(low < X[:, int(at)]) & (X[:, int(at)] <= high) for at, low, high in steps[:, :3]]
    return np.logical_and.reduce([np.ones(len(X), bool), *masks])


def gain(y, weights, kept, least=2):
    p = weights[kept & (y == 1)].sum()
    return p * math.log(p / weights[kept].sum() / np.average(y, weights=weights)) if p >= least else 0


def best_gain(X, y, weights):
    masks = [X[:, 3] == code for code in range(4)]
    for values in X.T[[0, 1, 2, 4]]:
        masks += [
            test(values, cut) for cut in np.unique(values) for test in (np.less_equal, np.greater_equal)
        ]
    return max(gain(y, weights, mask) for mask in masks)


@pytest.mark.parametrize("seed", range(8))
def test_each_condition_has_the_highest_gain_of_all(seed):
    data, rng = mixed(seed)
    examples = finish(arranging(data))
    rows = np.flatnonzero(rng.random(len(data)) < 0.7)
    grower = Grower(examples, data.y.astype(np.uint8), 2.0)
    steps = finish(grower.growing(Part(rows.astype(ROW), examples.weights)))
    assert len(steps) >= 2
    for step in steps:
        X, y, weights = data.X[rows], data.y[rows], examples.weights[rows]
        kept = passing(X, step[None])
        assert gain(y, weights, kept) == pytest.approx(best_gain(X, y, weights))
        assert step[GROWING] == pytest.approx(np.bincount(y[kept], weights[kept], 2)[::-1])
        rows = rows[kept]
    assert best_gain(data.X[rows], data.y[rows], examples.weights[rows]) < 1e-9


@pytest.mark.parametrize("worth", [purity, errors_saved])
@pytest.mark.parametrize("seed", range(4))
def test_pruning_keeps_the_shortest_of_the_best_beginnings(seed, worth):
    data, rng = mixed(seed)
    examples, positive = finish(arranging(data)), data.y.astype(np.uint8)
    growing, pruning = divide(np.arange(len(data), dtype=ROW), positive, examples.weights, 1 / 3, rng)
    grower = Grower(examples, positive, 2.0)
    rule = grower.pruned(finish(grower.growing(growing)), pruning, worth, 0)
    X, y, weights = data.X[pruning.rows], data.y[pruning.rows], pruning.weights[pruning.rows]
    masks = [passing(X, rule.steps[: at + 1]) for at in range(len(rule.steps))]
    totals = np.array([np.bincount(y[mask], weights[mask], 2)[::-1] for mask in masks])
    assert rule.steps[:, PRUNING] == pytest.approx(totals)
    assert rule.kept == 1 + np.argmax([worth(p, n) for p, n in totals])


@pytest.mark.parametrize("weight", [1.0, 3.0, 500.0])
def test_a_third_of_each_class_is_kept_for_pruning(weight):
    positive, weights = (np.arange(90) < 30).astype(np.uint8), np.full(90, weight)
    parts = divide(np.arange(90, dtype=ROW), positive, weights, 1 / 3, np.random.default_rng(0))
    growing, pruning = (np.bincount(rows, shares[rows], 90) for rows, shares in parts)
    assert (growing + pruning == weights).all()
    assert np.bincount(positive, pruning).tolist() == [20 * weight, 10 * weight]


@pytest.mark.parametrize("seed", range(4))
def test_the_running_description_length_is_that_counted_afresh(seed):
    data, rng = mixed(seed)
    examples = finish(arranging(data))
    rules, weights = RuleSet(examples, np.arange(len(data), dtype=ROW), data.y, 1), examples.weights

    def afresh(entries):
        hit = np.logical_or.reduce([data.y < 0, *(passing(data.X, each.rule.conditions) for each in entries)])
        parts = hit, ~hit, hit & (data.y == 0), ~hit & (data.y == 1)
        return len(entries) * rule_bits(1, examples.conditions) + exception_bits(
            *(weights @ m for m in parts)
        )

    for _ in range(30):
        if len(rules) and rng.random() < 0.3:
            rules.pop(rng.integers(len(rules)))
        low = rng.normal(0.5)
        entry = rules.entry(Rule(np.array([[rng.choice([0, 2]), low, low + 1, 0, 0, 0, 0]]), 1, 0))
        before = rules.bits()
        rules.bits_with(0, entry)
        assert rules.bits() == before
        rules.insert(rng.integers(len(rules) + 1), entry)
        assert rules.bits() == pytest.approx(afresh(rules.entries))
    assert rules.compress() and rules.bits() == pytest.approx(afresh(rules.entries))


def test_lengths_worked_by_hand():
    assert rule_bits(1, 2) == pytest.approx((1 + 2) / 2)
    assert exception_bits(4, 3, 2, 0) == pytest.approx(3 + 2 * 2 + 2 * math.log2(4 / 3))
    assert unbiased_bits(14, 5) == pytest.approx(math.log2(6 * math.comb(14, 5)))


@pytest.mark.parametrize(
    ("below", "above", "cut"),
    [
        (3, 4, 3.5),
        (0, 100, 50),
        (0.49991, 0.50003, 0.5),
        (1.7, 1.8, 1.75),
        (-0.3, 0.2, 0),
        (9731, 10422, 10000),
    ],
)
def test_thresholds_are_short(below, above, cut):
    assert short_cut(float(below), float(above)) == cut


def test_a_threshold_always_parts_its_neighbours():
    largest = np.finfo(float).max
    values = [-largest, -1e300, -1.0, 0.0, 5e-324, 1e-300, 1.0, 1 + 2e-16, 1e17, 1e17 + 16, 1.7e308, largest]
    for at, below in enumerate(map(float, values)):
        assert all(below <= short_cut(below, float(above)) < above for above in values[at + 1 :])

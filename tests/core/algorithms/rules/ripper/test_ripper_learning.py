import json

import numpy as np
import pytest
from sklearn.model_selection import RepeatedStratifiedKFold

import fivetribes
from fivetribes.algorithms.rules.ripper.conditions import merged
from fivetribes.algorithms.rules.ripper.model import KEPT, ORIGIN, OUTCOME
from fivetribes.algorithms.rules.ripper.ripper import Ripper
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Feature
from fivetribes.contract.soundness import Damaged
from fivetribes.data.dataset import Dataset, training_data
from fivetribes.data.matching import UNSEEN
from support.reference import reference_path
from support.samples import SAMPLE


def dataset(X, y, weights=None, categories=None):
    X, y = np.asfortranarray(X, float), np.asarray(y, np.int64)
    features = tuple(Feature(name=f"x{at}", categories=categories) for at in range(X.shape[1]))
    return Dataset(X, y, features, Feature(name="y", categories=tuple("abcd")), weights)


def read(path):
    return training_data(fivetribes.read(path), True, [])


def learn(data, seed=0, **settings):
    return finish(Ripper(**settings).fit(data, np.random.default_rng(seed)))


def planted(rows, noise=0.0, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 10, (rows, 6))
    y = (X[:, 0] > 6) & (X[:, 1] < 4) | (X[:, 2] > 1) & (X[:, 2] < 5) & (X[:, 3] > 5)
    return dataset(X, y ^ (rng.random(rows) < noise))


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("seed", range(3))
def test_planted_rules_are_recovered(seed, noise):
    model = learn(planted(4000, noise, seed), seed)
    found = {frozenset(rule["if"].split(" and ")) for rule in model.summary()["list"]}
    assert found == {frozenset({"x0 > 6.5", "x1 ≤ 3.5"}), frozenset({"1.5 < x2 ≤ 4.5", "x3 > 5.5"})}


@pytest.mark.parametrize(("rows", "share"), [(100, 0.5), (100, 0.2), (2000, 0.5), (2000, 0.2)])
def test_noise_gives_next_to_no_rules(rows, share):
    rng = np.random.default_rng(0)
    models = [learn(dataset(rng.normal(size=(rows, 10)), rng.random(rows) < share)) for _ in range(12)]
    assert np.mean([len(model.rules) for model in models]) <= 0.35
    assert next(model for model in models if not len(model.rules)).notes()[0].startswith("No rule explains")


def test_it_is_as_accurate_as_jrip():
    entries = json.loads(reference_path("answers/weka_cv.json").read_text(encoding="utf-8"))["entries"]
    margins = []
    for entry in (each for each in entries if each["learner"] == "JRip"):
        if len(data := read(reference_path(entry["data"]))) < 100:
            continue
        folds = RepeatedStratifiedKFold(n_splits=8, n_repeats=3, random_state=0).split(data.X, data.y)
        right = [learn(data.take(seen), 0).predict(data.X[new]) == data.y[new] for seen, new in folds]
        margins.append(np.concatenate(right).mean() - entry["values"]["mean_accuracy"])
    assert len(margins) == 5 and np.mean(margins) > -0.01 and min(margins) > -0.025


def test_the_weather_rules_in_words():
    assert fivetribes.fit("ripper", SAMPLE["weather"]).model.text().splitlines() == [
        "if humidity is high and outlook is sunny then play is no (3 rows)",
        "else if outlook is rainy and windy is yes then play is no (2 rows)",
        "otherwise play is yes (9 rows)",
    ]


def test_classes_go_from_rarest_to_commonest():
    x = np.arange(100)
    model = learn(dataset(x[:, None], np.array([1, 3, 0])[np.digitize(x, [30, 40])]))
    assert model.outcomes.tolist() == [3, 1, 0] and model.covered.tolist() == [10, 30, 60]
    assert model.notes() == []


@pytest.mark.parametrize("name", ["loans", "wine"])
def test_every_model_on_the_way_counts_and_predicts_as_it_reads(name):
    data = read(SAMPLE[name])
    steps = Ripper().fit(data, np.random.default_rng(0))
    for model in [*(step.model() for step in steps), learn(data)]:
        model.verify()
        first = np.full(len(data), len(model.rules))
        for rule in reversed(range(len(model.rules))):
            tests = merged(model.conditions(rule))
            first[np.all([(low < data.X[:, at]) & (data.X[:, at] <= high) for at, low, high in tests], 0)] = (
                rule
            )
        predicted, chances = model.predict(data.X), model.predict_proba(data.X)
        assert (predicted == model.outcomes[first]).all() and (predicted == chances.argmax(axis=1)).all()
        assert model.covered.tolist() == np.bincount(first, minlength=len(model.counts)).tolist()
        assert model.errors.sum() == (predicted != data.y).sum()
        assert chances.min() > 0 and np.allclose(chances.sum(axis=1), 1)


def test_optimisation_replaces_and_revises_rules_for_the_better():
    tables = [planted(1500, 0.15, seed) for seed in range(6)]
    plain, optimised = ([learn(data, optimisations=passes) for data in tables] for passes in (0, 2))
    assert {origin for model in plain for origin in model.rules[:, ORIGIN]} == {0}
    assert {origin for model in optimised for origin in model.rules[:, ORIGIN]} >= {1, 2}
    assert sum(model.trace[-1, 1] for model in optimised) < sum(model.trace[-1, 1] for model in plain)


def test_covering_stops_once_the_slack_is_used_up():
    data = planted(3000, 0.2)
    for slack in (10, 64):
        bits = learn(data, optimisations=0, slack=slack).trace[:-1, 1]  # the last follows the deletions
        excess = bits - np.minimum.accumulate(bits)
        assert excess[-1] > slack >= excess[:-1].max()


def test_gaps_and_unseen_categories_fail_every_condition():
    model = learn(dataset(np.arange(60)[:, None] % 3, np.arange(60) % 3 == 0, categories=("p", "q", "r")))
    assert model.text().startswith("if x0 is p then y is b (20 rows)")
    assert model.predict(np.array([[0], [1], [np.nan], [UNSEEN]])).tolist() == [1, 0, 0, 0]


def test_having_a_value_can_be_the_rule():
    known = np.arange(90) < 30
    model = learn(dataset(np.where(known, np.arange(90), np.nan)[:, None], known))
    assert model.text().startswith("if x0 is known then y is b (30 rows)")


def test_a_table_of_frequencies_is_read_as_its_rows():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]], [0, 0, 0, 1, 0]
    model = learn(dataset(X, y, np.array([80.0, 70, 90, 60, 5])))
    assert model.predict(np.array(X, float)).tolist() == [0, 0, 0, 1, 1]
    assert model.covered.tolist() == [65, 240] and model.errors.tolist() == [5, 0]


@pytest.mark.parametrize("weight", [2.0**-200, 2.0**-11])
def test_small_weights_are_only_proportions(weight):
    data = planted(500, 0.1)
    light, plain = learn(dataset(data.X, data.y, np.full(500, weight))), learn(data)
    assert np.array_equal(light.steps, plain.steps)
    assert np.allclose(light.predict_proba(data.X), plain.predict_proba(data.X))


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_units_do_not_matter(unit):
    data = planted(1000)
    assert (learn(dataset(data.X * unit, data.y)).predict(data.X * unit) == data.y).all()


@pytest.mark.parametrize(
    ("X", "y"), [([[1]], [2]), ([[1], [2]], [2, 2]), ([[np.nan]] * 3, [2, 2, 0]), ([[]] * 3, [2, 2, 0])]
)
def test_with_nothing_to_learn_it_gives_the_commonest_class(X, y):
    model = learn(dataset(X, y))
    model.verify()
    assert model.text().startswith("always y is c") and (model.predict(np.array(X, float)) == 2).all()


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [("steps", 0, 6), ("steps", 0, -1), ("steps", 1, np.nan), ("rules", KEPT, 99), ("rules", OUTCOME, 4)],
)
def test_a_damaged_model_is_refused(name, place, value):
    model = learn(planted(500))
    getattr(model, name)[0, place] = value
    with pytest.raises(Damaged):
        model.verify()

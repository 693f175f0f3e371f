"""Defaults, limits, stopping and reading the result."""

import json
import tracemalloc

import numpy as np
import pytest

import fivetribes
from fivetribes import Baskets, InputError
from fivetribes.algorithms.itemsets import findings
from fivetribes.running.fit import plan

SHOP = [["bread", "milk"], ["bread", "milk", "R&D <b>"], ["milk", "茶"], ["bread", "milk", "茶"], ["茶"]]


def arrays(model):
    itemsets, rules = model.itemsets, model.rules
    return [itemsets.parent, itemsets.item, itemsets.count, itemsets.added, rules.itemset, rules.item]


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_every_model_so_far_is_true_and_stays_so(miner, kind, random_baskets):
    data, _ = random_baskets(60, np.linspace(0.8, 0.2, 8))
    run = plan(miner, data, {"kind": kind, "min_count": 4})
    models = [progress.model() for progress in run.steps()]
    itemsets, rules = list(run.model.itemsets), list(run.model.rules)
    assert len({len(model.itemsets) for model in models}) > 3
    for model in models:
        assert list(model.itemsets) == itemsets[: len(model.itemsets)]
        assert list(model.rules) == rules[: len(model.rules)]
        assert not model.summary()["complete"]
        assert "Incomplete" in model.notes()[0]
        assert isinstance(model.text(), str)


@pytest.mark.parametrize("kind", ["all", "closed"])
def test_threads_do_not_change_a_capped_result(miner, kind, random_baskets, monkeypatch):
    data, _ = random_baskets(300, np.full(24, 0.7))
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("FIVETRIBES_THREADS", threads)
        settings = {"min_count": 10, "min_confidence": 0.75, "max_consequent": 3, "max_results": 150_000}
        results.append(fivetribes.fit(miner, data, kind=kind, **settings).model)
    assert results[0].outcome.limits == ("itemsets", "rules")
    assert all(map(np.array_equal, *map(arrays, results)))


@pytest.mark.parametrize("kind", ["all", "closed"])
def test_results_that_span_many_slices_are_true(miner, kind, random_baskets):
    data, held = random_baskets(200, np.full(19, 0.8))
    model = fivetribes.fit(
        miner, data, kind=kind, min_count=30, min_confidence=0.7, max_consequent=None
    ).model
    assert len(model.itemsets) > 70_000 and len(model.rules) > 500_000

    def count(names):
        return held[:, list(map(int, names))].all(axis=1).sum()

    for rule in model.rules.take(np.random.default_rng(0).integers(len(model.rules), size=500)):
        assert rule.count == count(rule.antecedent + rule.consequent)
        assert rule.lift == rule.count * 200 / (count(rule.antecedent) * count(rule.consequent))


def test_an_endless_search_stops_at_the_cap(miner):
    run = fivetribes.fit(miner, [list(range(200))] * 3, min_count=1, max_consequent=None, max_results=100_000)
    assert (run.summary["itemsets"], run.summary["rules"], run.summary["complete"]) == (
        100_000,
        100_000,
        False,
    )
    assert "cap of 100,000 itemsets" in run.notes[0] and "cap of 100,000 rules" in run.notes[1]


def test_a_search_for_few_maximal_itemsets_among_endless_closed_ones_stops(miner, monkeypatch):
    monkeypatch.setattr(findings, "FEWEST_SEEDS_ALLOWED", 5000)
    baskets = [[item for item in range(50) if item != missing] for missing in range(50)]
    run = fivetribes.fit(miner, baskets, min_count=1, kind="maximal", max_results=100)
    assert not run.summary["complete"]
    assert "too many itemsets to search" in run.notes[0]


def test_memory_follows_the_entries_not_items_times_baskets(miner):
    fivetribes.fit(miner, SHOP, kind="closed")
    rows, items = 200_000, 100_000
    codes = (2 * np.random.default_rng(0).integers(items // 2, size=(rows, 1)) + [0, 1]).astype(np.int32)
    data = Baskets(np.arange(rows + 1) * 2, codes.ravel(), tuple(map(str, range(items))))
    tracemalloc.start()
    run = fivetribes.fit(miner, data, min_count=2, kind="closed")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.summary["itemsets"] == np.count_nonzero(np.bincount(codes[:, 0]) >= 2)
    assert peak < 400e6  # a bit for each item and basket would take 2,500 MB


@pytest.mark.parametrize(
    ("rows", "chances"),
    [
        (14, np.full(10, 0.4)),
        (3000, np.full(40, 0.9)),
        (5000, np.full(300, 0.02)),
        (9000, 0.5 / np.arange(1, 500)),
    ],
    ids=["tiny", "dense", "no strong rules", "long tail"],
)
def test_the_defaults_suit_the_data_and_the_note_repeats_them(miner, rows, chances, random_baskets):
    data, _ = random_baskets(rows, chances)
    run = fivetribes.fit(miner, data)
    assert 30 <= run.summary["itemsets"] <= 3000 and 20 <= run.summary["rules"] <= 10_000
    assert run.summary["complete"]
    assert run.notes[-1].startswith("Chosen to suit this data: support")
    chosen = run.model.outcome
    again = fivetribes.fit(
        miner, data, min_support=chosen.chosen_support, min_confidence=chosen.min_confidence
    )
    assert (again.summary, again.notes) == (run.summary, [])


def test_the_defaults_show_short_itemsets_where_many_items_always_go_together(miner):
    run = fivetribes.fit(miner, [list(range(40))] * 50)
    assert (run.summary["itemsets"], run.summary["complete"]) == (40 + 780, True)
    assert "at most 2 items" in run.notes[-1]


@pytest.mark.parametrize(
    ("baskets", "settings", "advice"),
    [
        (SHOP, {"min_support": 0.9}, "the commonest is in 4 (80%). Lower the support"),
        (SHOP, {"min_support": 0.7}, "no rules. Lower the support"),
        (SHOP, {"max_length": 1}, "Allow longer"),
        (SHOP, {"min_count": 1, "max_length": 1, "kind": "maximal"}, "Allow longer"),
        ([["a", "b"], ["a"], ["b"]], {"min_confidence": 0.9}, "Lower the confidence"),
        ([["a"], ["b"]], {}, "No basket holds two items"),
        ([[number] for number in range(50)], {}, "Lower the support"),
    ],
)
def test_an_empty_result_says_what_to_change(miner, baskets, settings, advice):
    run = fivetribes.fit(miner, baskets, **settings)
    assert (run.summary["rules"], run.summary["complete"]) == (0, True)
    assert advice in run.notes[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_support": 0.5, "min_count": 2}, "not both"),
        ({"min_support": 0}, "min_support cannot be 0"),
        ({"min_confidence": 60}, "a fraction from 0 to 1"),
        ({"min_confidence": "high"}, "a fraction from 0 to 1"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message):
        fivetribes.fit("apriori", SHOP, **settings)


def test_reading_the_result_by_name(miner):
    run = fivetribes.fit(miner, SHOP, min_count=1, min_confidence=1)
    itemsets, rules = run.model.itemsets, run.model.rules
    assert itemsets.top(1) == [(("milk",), 4, 0.8)]
    assert itemsets.top(1, min_size=2) == [itemsets.find(["milk", "bread"])] == [(("bread", "milk"), 3, 0.6)]
    assert itemsets.find(["R&D <b>", "茶"]) is None and itemsets.find(["milk", "nothing"]) is None
    assert itemsets[-1] == list(itemsets)[-1] and rules[-1] == list(rules)[-1]
    assert [rule.lift for rule in rules.top(99)] == sorted(rules.measure("lift"), reverse=True)
    assert run.model.text().splitlines()[2].endswith(str(rules.top(1, by="leverage")[0]))
    assert json.loads(json.dumps(run.summary))["rules"] == len(rules) > 0
    with pytest.raises(InputError, match="Did you mean “lift”"):
        rules.top(by="lifts")
    without = fivetribes.fit(miner, SHOP, min_count=2, min_confidence=None)
    assert (without.summary["rules"], without.notes) == (0, [])
    assert "bread, milk" in without.model.text()


@pytest.mark.parametrize("kind", ["all", "closed"])
def test_counting_marked_items_agrees_with_the_names(kind, random_baskets):
    data, _ = random_baskets(20, np.full(8, 0.6))
    rules = fivetribes.fit("fp-growth", data, kind=kind, min_confidence=0.5, max_consequent=None).model.rules
    wanted, positions = {"1", "4", "6"}, np.arange(3, len(rules), 2)
    counts = rules.count_marked(positions, np.isin(rules.itemsets.names, list(wanted)))
    expected = [[len(wanted.intersection(side)) for side in rule[:2]] for rule in rules.take(positions)]
    assert np.transpose(counts).tolist() == expected

"""Both miners against the counts of pyfim and mlxtend on public data."""

from functools import cache

import numpy as np
import pytest

import fivetribes
from support.reference import reference_answers, reference_path


@cache
def load(relative):
    return fivetribes.read(reference_path(relative))


@pytest.mark.parametrize("entry", reference_answers("itemsets"))
def test_itemset_counts(miner, entry):
    expected = entry["values"]
    for kind in ("closed", "maximal", "all"):
        settings = {"min_count": entry["min_count"], "kind": kind, "min_confidence": None}
        run = fivetribes.fit(miner, load(entry["data"]), **settings)
        assert (run.summary["itemsets"], run.summary["complete"]) == (expected[kind], True)
    itemsets = run.model.itemsets
    by_size = {str(size): count for size, count in enumerate(np.bincount(itemsets.size)) if count}
    assert by_size == expected["by_size"]
    assert itemsets.count.sum(dtype=np.int64) == expected["sum_of_supports"]


@pytest.mark.parametrize("entry", reference_answers("rules"))
def test_rule_counts_and_best_rule(miner, entry):
    expected, data = entry["values"], load(entry["data"])
    settings = {"min_support": entry["min_support"], "min_confidence": entry["min_confidence"]}
    every = fivetribes.fit(miner, data, max_consequent=None, **settings)
    assert every.summary["rules"] == expected["any_consequent"]
    rules = fivetribes.fit(miner, data, **settings).model.rules
    assert len(rules) == expected["single_consequent"]
    on_the_line = np.count_nonzero(rules.measure("confidence") == entry["min_confidence"])
    assert on_the_line == expected["single_consequent_exactly_at_min_confidence"]
    best, wanted = rules.top(1)[0], expected["top_by_lift"][0]
    assert (list(best.antecedent), best.consequent) == (wanted["antecedent"], (wanted["consequent"],))
    assert (best.count, best.lift) == (wanted["count"], pytest.approx(wanted["lift"]))


@pytest.mark.parametrize(
    "relative",
    [
        "baskets/groceries.csv",
        "baskets/retail.dat",
        "baskets/chess.dat",
        "baskets/mushroom.dat",
        "baskets/T10I4D100K.dat",
        "tables/weather.nominal.arff",
        "tables/soybean.arff",
    ],
)
def test_the_defaults_give_a_readable_result_and_agree(relative):
    first, second = (fivetribes.fit(miner, load(relative)) for miner in ("apriori", "fp-growth"))
    assert first.summary == second.summary
    assert first.summary["complete"]
    assert 50 <= first.summary["itemsets"] <= 5000
    assert 30 <= first.summary["rules"] <= 10_000

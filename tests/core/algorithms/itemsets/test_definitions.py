"""Both miners against the definitions, worked out by brute force."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fivetribes
from fivetribes.algorithms.itemsets import covers

KINDS = ["all", "closed", "maximal"]
BASKETS = st.lists(st.frozensets(st.sampled_from("abcdefg")), min_size=1, max_size=25).filter(any)


def subsets(items):
    return [part for size in range(1, len(items) + 1) for part in combinations(sorted(items), size)]


def count_subsets(baskets):
    return Counter(part for basket in baskets for part in subsets(basket))


def expected_itemsets(counts, min_count, kind, max_length=None):
    frequent = {items: count for items, count in counts.items() if count >= min_count}
    absorbed = {
        part
        for items, count in frequent.items()
        for part in combinations(items, len(items) - 1)
        if part and (kind == "maximal" or (kind == "closed" and frequent[part] == count))
    }
    return {i: c for i, c in frequent.items() if i not in absorbed and len(i) <= (max_length or len(i))}


def expected_rules(counts, total, itemsets, confidence, max_consequent):
    for items, count in itemsets.items():
        for then in subsets(items)[:-1]:
            given_items = tuple(item for item in items if item not in then)
            both, left, right = (Fraction(counts[part], total) for part in (items, given_items, then))
            if both / left >= confidence and len(then) <= (max_consequent or len(then)):
                conviction = (1 - right) / (1 - both / left) if both < left else math.inf
                measures = (both, both / left, both / left / right, both - left * right, conviction)
                yield (given_items, then, count, *map(float, measures))


def listed(run):
    return sorted((itemset.items, itemset.count) for itemset in run.model.itemsets)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["apriori", "fp-growth"])
@given(
    baskets=BASKETS,
    min_count=st.integers(1, 4),
    confidence=st.fractions(0, 1, max_denominator=7),
    max_consequent=st.sampled_from([1, 2, None]),
    max_length=st.sampled_from([None, None, 1, 2, 4]),
)
def test_itemsets_and_rules_are_exact(name, kind, baskets, min_count, confidence, max_consequent, max_length):
    run = fivetribes.fit(
        name,
        [sorted(basket) for basket in baskets],
        kind=kind,
        min_count=min_count,
        min_confidence=float(confidence),
        max_consequent=max_consequent,
        max_length=max_length,
    )
    counts = count_subsets(baskets)
    itemsets = expected_itemsets(counts, min_count, kind, max_length)
    assert listed(run) == sorted(itemsets.items())
    rules = expected_rules(counts, len(baskets), itemsets, confidence, max_consequent)
    assert sorted(run.model.rules) == sorted(rules)
    assert run.summary["complete"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["apriori", "fp-growth"])
@given(baskets=BASKETS, cap=st.integers(1, 40))
def test_a_capped_result_is_a_true_part_of_the_whole(name, kind, baskets, cap):
    settings = {"kind": kind, "min_count": 1, "min_confidence": 0.5, "max_consequent": None}
    run = fivetribes.fit(name, [sorted(basket) for basket in baskets], max_results=cap, **settings)
    counts = count_subsets(baskets)
    itemsets = expected_itemsets(counts, 1, kind)
    rules = set(expected_rules(counts, len(baskets), itemsets, Fraction(1, 2), None))
    assert len(set(listed(run)) & set(itemsets.items())) == run.summary["itemsets"] == min(cap, len(itemsets))
    assert len(set(run.model.rules) & rules) == run.summary["rules"] <= cap
    assert run.summary["complete"] == (max(len(itemsets), len(rules)) <= cap)
    assert run.summary["complete"] != any("Incomplete" in note for note in run.notes)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("spread", [True, False], ids=["spread", "searched"])
def test_many_sparse_baskets(miner, kind, spread, random_baskets, monkeypatch):
    """More than one word of baskets and of items, whether or not the covers fit in memory spread out."""
    if not spread:
        monkeypatch.setattr(covers, "_SPREAD_WORDS", 0)
    data, _ = random_baskets(6000, 0.4 / np.arange(1, 400))
    run = fivetribes.fit(miner, data, kind=kind, min_count=3, min_confidence=0.6, max_consequent=None)
    counts = count_subsets(data.basket(row) for row in range(len(data)))
    itemsets = expected_itemsets(counts, 3, kind)
    assert listed(run) == sorted(itemsets.items())
    assert sorted(run.model.rules) == sorted(expected_rules(counts, 6000, itemsets, Fraction(3, 5), None))


def test_long_closed_itemsets_need_no_search_of_their_subsets(miner):
    shared = [f"item {number}" for number in range(300)]
    baskets = [shared] * 3 + [[*shared, "extra"]] * 2 + [["extra"]]
    run = fivetribes.fit(miner, baskets, min_count=2, kind="closed", min_confidence=0.4)
    found = sorted((len(itemset.items), itemset.count) for itemset in run.model.itemsets)
    assert found == [(1, 3), (300, 5), (301, 2)]
    assert Counter(rule.confidence for rule in run.model.rules) == {1.0: 600, 0.4: 1}


@pytest.mark.parametrize(("count", "total", "support"), [(7, 25, 0.28), (5, 6, 5 / 6), (7, 100, 0.07)])
def test_thresholds_are_exact_and_inclusive(miner, count, total, support):
    baskets = [["a", "b"]] * count + [["a"]] * (total - count)
    run = fivetribes.fit(miner, baskets, min_support=support, min_confidence=support)
    assert [str(rule) for rule in run.model.rules.top(by="confidence")] == ["b → a", "a → b"]
    assert fivetribes.fit(miner, baskets, min_support=support + 1e-7).summary["itemsets"] == 1
    assert fivetribes.fit(miner, baskets, min_count=1, min_confidence=support + 1e-7).summary["rules"] == 1


def test_apriori_reports_the_textbook_candidates_of_each_level(random_baskets):
    data, held = random_baskets(200, np.linspace(0.45, 0.35, 12))
    levels = fivetribes.fit("apriori", data, min_count=12).model.levels
    order = np.argsort(-held.sum(axis=0), kind="stable")[::-1]
    candidates, expected = [(item,) for item in order], []
    kept = candidates
    while candidates:
        frequent = [items for items in kept if held[:, items].all(axis=1).sum() >= 12]
        expected.append([len(candidates), len(candidates) - len(kept), len(frequent)])
        candidates = [(*x, y[-1]) for x, y in combinations(frequent, 2) if x[:-1] == y[:-1]]
        kept = [items for items in candidates if set(combinations(items, len(items) - 1)) <= set(frequent)]
    assert levels.tolist() == expected
    assert levels[:, 1].sum() > 0


def test_the_fp_tree_is_the_one_in_the_paper():
    baskets = [list(basket) for basket in ("fcadgimp", "abcflmo", "bfhjo", "bcksp", "afcelpmn")]
    names = tuple("fcabmpdgiloehjksn")  # the paper's order for equal counts
    starts = np.cumsum([0, *map(len, baskets)])
    codes = np.array([names.index(item) for basket in baskets for item in basket], dtype=np.int32)
    model = fivetribes.fit("fp-growth", fivetribes.Baskets(starts, codes, names), min_count=3).model
    paths = [""]
    for parent, item in zip(model.tree.parent[1:], model.tree.item[1:], strict=True):
        paths.append(paths[parent] + model.itemsets.names[item])
    nodes = " ".join(f"{path}:{count}" for path, count in sorted(zip(paths, model.tree.count, strict=True)))
    assert nodes == ":5 c:1 cb:1 cbp:1 f:4 fb:1 fc:3 fca:3 fcab:1 fcabm:1 fcam:2 fcamp:2"

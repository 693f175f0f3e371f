"""Exact thresholds, and automatic ones that suit the data."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from fivetribes.algorithms.itemsets.results import Itemsets, highest
from fivetribes.contract.pauses import Pauses

MOST_COMBINATIONS = 2_000  # the automatic support gives up to this many itemsets of several items
_FEWEST_COMBINATIONS = 20
_RULES_WANTED = 100
_PAIRS_WEIGHED, _PAIRS_KEPT = 200, 10
_CLEAR_EXCESS = 5  # standard deviations above the count that chance would give
_FEWEST_BASKETS_FOR_REPEATS = 10  # from here on, what happened only once is not called a pattern

_SUPPORTS = sorted(
    {Fraction(tenths, 10**power) for tenths in (10, 15, 20, 25, 30, 40, 50, 60, 80) for power in range(2, 10)}
    | {Fraction(percent, 100) for percent in (35, 45, 70, 75, 85, 90, 95, 98, 99, 100)}
)
_CONFIDENCES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.0)


def exact(threshold: float) -> Fraction:
    """The fraction that was meant: 0.28 is 7/25, and 5 / 6 is 5/6, though neither float quite is."""
    return Fraction(threshold).limit_denominator(10**9)


def count_for(support: Fraction, baskets: int) -> int:
    return max(1, math.ceil(support * baskets))


def choose_support(
    item_counts: np.ndarray, baskets: int, combinations: Callable[[int, int | None], Pauses[int]]
) -> Pauses[tuple[Fraction, int | None]]:
    """The lowest round support that gives a readable number of itemsets, and any length limit it needs.

    `combinations(min_count, max_length)` counts the itemsets of several items, until there are too many.
    """
    lowest = 1 if baskets < _FEWEST_BASKETS_FOR_REPEATS else 2
    by_count = {count_for(support, baskets): support for support in _SUPPORTS}
    counts = [count for count in by_count if count >= lowest]
    second_commonest = np.sort(item_counts)[-2:][0]

    # Bisect. Below `low` there are too many; from `high` up there are not, and at first there are none.
    low, high, found = 0, int(np.searchsorted(counts, second_commonest, side="right")), 0
    while low < high:
        middle = (low + high) // 2
        trial = yield from combinations(counts[middle], None)
        if trial > MOST_COMBINATIONS:
            low = middle + 1
        else:
            high, found = middle, trial
    if high == 0 or found >= _FEWEST_COMBINATIONS:
        return by_count[counts[high]], None

    # From next to nothing to too many in one step: many items go together, so show their short itemsets.
    triples = yield from combinations(counts[high - 1], 3)
    return by_count[counts[high - 1]], 3 if triples <= MOST_COMBINATIONS else 2


def confidence_of_main_pairs(itemsets: Itemsets, item_counts: np.ndarray) -> float:
    """The highest confidence at which the pairs that beat chance in the most baskets each keep a rule."""
    pairs = np.flatnonzero(itemsets.size == 2)
    linked = []
    for pair in pairs[highest(itemsets.count[pairs], _PAIRS_WEIGHED)].tolist():
        together, apart = itemsets.count.item(pair), item_counts[itemsets.members(pair)].tolist()
        by_chance = math.prod(apart) / itemsets.baskets
        if together - by_chance > _CLEAR_EXCESS * math.sqrt(by_chance + 1):
            linked.append((together - by_chance, together / min(apart)))
    return min((confidence for _, confidence in sorted(linked)[-_PAIRS_KEPT:]), default=1.0)


def choose_confidence(counts: np.ndarray, chunks: Iterable[np.ndarray], at_most: float) -> Pauses[float]:
    """The highest round confidence that keeps a hundred rules, or a third of them where there are few.

    `chunks` are the rules at any confidence, and `counts` their itemsets' counts. A hundred flukes of a
    few baskets each are soon found, so `at_most` keeps them from crowding out the real patterns.
    """
    kept = np.zeros(len(_CONFIDENCES), dtype=np.int64)
    for itemset, _, _, antecedent_count, _ in chunks:
        confidences = counts[itemset] / antecedent_count
        kept += [np.count_nonzero(confidences >= level) for level in _CONFIDENCES]
        if kept[0] >= _RULES_WANTED:
            break
        yield
    enough = kept >= min(_RULES_WANTED, kept[-1] / 3)
    return _CONFIDENCES[np.argmax(enough & (np.array(_CONFIDENCES) <= at_most))]

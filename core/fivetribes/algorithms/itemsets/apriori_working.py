"""Apriori's join, prune and count, written out for some candidates of a level."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.itemsets.findings import Findings
from fivetribes.contract.working import MOST_LINES, Working
from fivetribes.translation import tr
from fivetribes.words import counted, joined

Itemset = tuple[int, ...]

_MOST_SEARCHED = 10_000  # candidates, for some that were pruned
_PRUNED_FIRST = 2  # so that both fates are in sight


class _Join(NamedTuple):
    one: Itemset
    other: Itemset
    candidate: Itemset
    missing: Itemset | None  # a subset that the level before lacks


def singles_working(found: Findings) -> Working:
    sentence = tr(
        "Level 1 counts each item. Of {items}, it keeps the {kept:,} found in at least {baskets}.",
        items=counted(found.all_items, "item"),
        kept=len(found.items),
        baskets=counted(found.min_count, "basket"),
    )
    rows = list(zip(found.items.names, found.items.counts, strict=True))
    return Working(sentence, (), (tr("Item"), tr("Baskets")), rows)


def level_working(found: Findings, level: range, size: int) -> Working:
    """`level` is where the itemsets of `size` items, which were joined, are in the forest."""
    made, pruned, frequent = found.levels[-1].tolist()
    joins = list(islice(_joins([_items_of(found, node) for node in level]), _MOST_SEARCHED))
    doomed = [join for join in joins if join.missing][: MOST_LINES // 2]
    counting = [join for join in joins if not join.missing][: MOST_LINES - len(doomed)]
    listed = [*doomed[:_PRUNED_FIRST], *counting, *doomed[_PRUNED_FIRST:]]
    rows, formulas = [_row(found, join) for join in listed], []
    for one, other, candidate, missing in listed[:1]:
        formulas.append(f"{_named(found, one)} + {_named(found, other)} → {_named(found, candidate)}")
        if missing:
            formulas.append(
                tr("Its subset {subset} was not kept, so it is pruned.", subset=_named(found, missing))
            )
    sentence = tr(
        "Level {size} joins itemsets that differ only in their last item, which makes {candidates}. "
        "It prunes {pruned:,} without counting, and finds {frequent:,} in at least {baskets}.",
        size=size + 1,
        candidates=counted(made, "candidate"),
        pruned=pruned,
        frequent=frequent,
        baskets=counted(found.min_count, "basket"),
    )
    if made > len(rows):
        formulas.append(tr("The table lists {count:,} of the candidates.", count=len(rows)))
    columns = (tr("Candidate"), tr("Outcome"), tr("Baskets"))
    return Working(sentence, formulas, columns, rows, 0 if rows else None)


def _items_of(found: Findings, node: int) -> Itemset:
    parents, items = found.forest.rows[:2]
    path = []
    while node >= 0:
        path.append(int(items[node]))
        node = int(parents[node])
    return tuple(reversed(path))


def _joins(itemsets: list[Itemset]) -> Iterator[_Join]:
    """Each with those before it that share its prefix, as the kernel pairs them."""
    eldest, known = 0, set(itemsets)
    for place, one in enumerate(itemsets):
        if one[:-1] != itemsets[eldest][:-1]:
            eldest = place
        for other in itemsets[eldest:place]:
            candidate = (*one, other[-1])
            lacking = (part for part in combinations(candidate, len(one)) if part not in known)
            yield _Join(one, other, candidate, next(lacking, None))


def _row(found: Findings, join: _Join) -> tuple[str, str, str | float]:
    name, starts, holders = _named(found, join.candidate), found.items.starts, found.items.holders
    if join.missing:
        return name, tr("pruned"), ""
    count = len(reduce(np.intersect1d, (holders[starts[item] : starts[item + 1]] for item in join.candidate)))
    return name, tr("frequent") if count >= found.min_count else tr("too rare"), count


def _named(found: Findings, itemset: Itemset) -> str:
    return "{" + joined(found.items.names[item] for item in itemset) + "}"

"""Choosing a node's test among columns drawn at random. The tree engine scores the cuts and subsets."""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.forest.ordering import sort_by_rank
from fivetribes.algorithms.ensembles.forest.ranking import Ranks
from fivetribes.algorithms.ensembles.forest.screening import (
    ROUNDING,
    bound_buckets,
    count_rows,
    hopeful_rows,
    merged_rows,
    plan_buckets,
)
from fivetribes.algorithms.ensembles.forest.workspace import CELLS_AT_ONCE, Bench
from fivetribes.algorithms.trees.searching import has_sums, search_column
from fivetribes.algorithms.trees.sorting import LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.splitting import mixed
from fivetribes.algorithms.trees.workspace import GINI, NO_SPLIT, TIE, Problem, Scratch
from fivetribes.contract.kernels import inlined


@inlined
def prepare(problem: Problem, task: Any, bench: Bench) -> None:
    """Give each of the node's rows its slot and its pull, and the scans their totals."""
    node, search, means = bench.nodes[0], bench.search, bench.screen.means
    members, weights = bench.rows.members[task.start : task.stop], search.weight[task.start :]
    slot, pull = bench.screen.slot[task.start :], search.pull[task.start :]
    task.present, task.slots = node.counts_size, max(2, node.counts_size)
    task.drawn, task.column, task.score, task.bar = 0, -1, NO_SPLIT, 0.0
    task.wanted = 1 if len(members) == 2 else problem.rules[0].columns_tried  # any cut parts two rows alike
    for index in range(task.present):
        label, weight = bench.counts[index].label, bench.counts[index].weight
        search.labels[index], search.totals[label], bench.slot_of[label] = label, weight, index
        means[index] = weight / node.weight
    if not has_sums(problem.rules[0], task.present):
        task.steepest = np.sqrt(2.0)
        for index in range(len(members)):
            slot[index] = bench.slot_of[np.uint64(members[index] >> LABEL_SHIFT)]
        return
    total = steepest = 0.0
    if task.present:  # the first class counts as 1 and the other as 0
        one, above, below = search.labels[0], means[1], -means[0]
        steepest = max(above, -below)
        for index in range(len(members)):
            slot[index] = other = members[index] >> LABEL_SHIFT != one
            pull[index] = weights[index] * (below if other else above)
    else:
        mean = node.prediction
        for index in range(len(members)):
            deviation = problem.targets[members[index] & ROW_MASK] - mean
            slot[index], pull[index] = deviation < 0, weights[index] * deviation
            total, steepest = total + pull[index], max(steepest, abs(deviation))
    search.labels[0], search.totals[0], task.steepest = 0, total, steepest


@inlined
def try_columns(problem: Problem, ranks: Ranks, task: Any, bench: Bench, scratch: Scratch, seed: int) -> int:
    """Draw a few more columns and keep the best test so far. Returns how many were drawn."""
    rules, screen, order, total = problem.rules[0], bench.screen, bench.order, bench.nodes[0].weight
    members = bench.rows.members[task.start : task.stop]
    count = min(max(1, task.wanted - task.drawn), len(screen.plans))
    if count * len(members) > CELLS_AT_ONCE:
        count = 1 + CELLS_AT_ONCE // len(members)
    for turn in range(count):
        place = task.drawn + turn
        other = place + ((mixed(seed, place) >> 31) * (len(order) - place) >> 32)
        order[place], order[other] = order[other], order[place]
        column, plan = order[place], screen.plans[turn]
        can_bound = rules.criterion >= GINI and problem.offsets[column + 1] == problem.offsets[column]
        plan_buckets(plan, ranks.highest[column], len(members), task.slots, can_bound)
        # Fetching them all before any is used lets the waits for memory overlap.
        of_rows, fetched = ranks.of_rows[column], screen.ranks[turn * len(members) :]
        for index in range(len(members)):
            fetched[index] = of_rows[members[index] & ROW_MASK]
    for turn in range(count):
        plan = screen.plans[turn]
        if plan.buckets:
            count_rows(screen, turn, task, screen.ranks[turn * len(members) :][: len(members)], bench.search)
        if plan.shift:
            bound_buckets(screen, turn, task, total, rules.least_leaf)
    for turn in range(count):
        if screen.plans[turn].reach >= task.bar * (1 - ROUNDING):
            column = order[task.drawn + turn]
            size = _list_rows(rules, ranks, task, bench, turn, column)
            _search(problem, task, bench, scratch, column, size, ranks.highest[column])
    task.drawn += count
    return count


@inlined
def _list_rows(rules: Any, ranks: Ranks, task: Any, bench: Bench, turn: int, column: int) -> int:
    """Put the node's rows in order in `lists.keys`, merged where that loses nothing, and count them."""
    screen, lists, members, size = bench.screen, bench.lists, bench.rows.members, 0
    in_order = screen.plans[turn].buckets > 0 and not screen.plans[turn].shift
    if screen.plans[turn].buckets:
        sums, out = has_sums(rules, task.present), lists.keys if in_order else lists.unsorted
        size = merged_rows(screen, turn, task, bench.search, sums, len(members), out)
    if not in_order:
        members, out = members[task.start : task.stop], lists.unsorted[size:]
        fetched = screen.ranks[turn * len(members) :][: len(members)]
        size += hopeful_rows(screen, turn, task.start, fetched, members, out)
        sort_by_rank(lists.unsorted[:size], lists.keys, ranks.highest[column], lists.tallies)
    return size


@inlined
def _search(
    problem: Problem, task: Any, bench: Bench, scratch: Scratch, column: int, size: int, highest: int
) -> None:
    """Gaps are one more category. Among numbers they are tried as the least, and then as the greatest."""
    keys, found = bench.lists.keys, bench.search.found[column]
    if size < 2 or keys[0] >> RANK_SHIFT == keys[size - 1] >> RANK_SHIFT:
        return
    coded, gaps = problem.offsets[column + 1] > problem.offsets[column], 0
    while not keys[gaps] >> RANK_SHIFT:
        keys[size + gaps] = keys[gaps] | highest + 1 << RANK_SHIFT
        gaps += 1
    for side in range(2 if gaps and not coded else 1):
        listed, found.gain = keys[side * gaps : side * gaps + size], NO_SPLIT
        search_column(problem, bench.search, scratch, listed, column, task.present, bench.nodes[0].weight)
        if found.gain == NO_SPLIT or not found.gain > task.score * (1 + TIE):
            continue
        task.column, task.score, task.gaps = column, found.gain, side if gaps else -1
        task.bar = max(task.bar, found.gain / (2 if task.present == 2 else 1))
        if not coded:
            task.low, task.high = listed[found.place] >> RANK_SHIFT, listed[found.place + 1] >> RANK_SHIFT
            continue
        task.listed = 0
        for place in range(size):
            bench.lists.categories[task.listed] = rank = keys[place] >> RANK_SHIFT
            task.listed += place + 1 == size or keys[place + 1] >> RANK_SHIFT != rank

"""The steps that split a node, as a kernel that can stop between any two of them."""

from typing import Any

import numpy as np

from fivetribes.algorithms.trees.dividing import (
    assign_branches,
    deal,
    join_gaps,
    merge_columns,
    partition_columns,
    tally,
)
from fivetribes.algorithms.trees.layout import EVERY_BRANCH, Arrays
from fivetribes.algorithms.trees.searching import best_column, has_sums, search_columns, set_test
from fivetribes.algorithms.trees.sorting import LABEL_MASK, LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.surrogates import keep_surrogates, mimic_columns, weigh_sides
from fivetribes.algorithms.trees.thresholds import threshold_after
from fivetribes.algorithms.trees.workspace import (
    C45_TIE,
    GAIN_RATIO,
    MOST_EMPTY_BRANCHES,
    MOST_SURROGATES,
    Problem,
    Rows,
    Scratch,
    Search,
)
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.primitives.dice import random_bits

TAKE, MERGE, PREPARE, SEARCH, CHOOSE, MIMIC, DIVIDE, PARTITION = range(8)
COLUMN_STEPS = (MERGE, SEARCH, MIMIC, PARTITION)  # these treat each column alone, so threads can share them


@entry
def advance(
    problem: Problem,
    tasks: np.ndarray,
    tree: Arrays,
    entries: np.ndarray,
    rows: Rows,
    search: Search,
    scratch: Scratch,
    first: int,
    last: int,
    budget: int,
) -> None:
    """Take at least one step, on columns `first` to `last`, and go on until about `budget` cells are done.

    Returns early if no node is waiting, or if an array is too small for the next.
    """
    task, rules = tasks[0], problem.rules[0]
    while budget >= 0:
        node, step = tree.nodes[task.node], task.step
        task.step += 1
        if step == TAKE:
            task.step = _take(rules, task, tree, rows)
            if task.step == TAKE:
                return
        elif step == MERGE:
            merge_columns(entries, rows.waiting[task.waiting], task.start, scratch.keys, first, last)
        elif step == PREPARE:
            _prepare(problem, task, node, tree.counts, rows, search)
            _draw_columns(rules, node.id, entries, task, search.found)
        elif step == SEARCH:
            search_columns(problem, search, scratch, entries, task, node.weight, first, last)
        elif step == CHOOSE:
            task.step = _choose(problem, task, tree, entries, rows, search)
        elif step == MIMIC:
            mimic_columns(problem, search, entries, task, node, first, last)
        elif step == DIVIDE:
            if problem.mimicked[node.column]:
                keep_surrogates(problem, search, entries, task, tree)
                node.fallback = task.right > task.left
                assign_branches(
                    tree, node, problem.columns, rows.members[task.start : task.stop], rows.branch
                )
            task.step = _divide(problem, task, tree, rows)
        else:
            partition_columns(entries, rows, task, node.branches, scratch.keys, scratch.order, first, last)
            task.step = TAKE
        budget -= 1 + (task.stop - task.start + 8) * (last - first if step in COLUMN_STEPS else 1)


@entry
def can_split(rules: Any, node: Any) -> bool:
    impure = node.error > (C45_TIE if rules.criterion == GAIN_RATIO else 0.0)
    return impure and node.weight >= rules.least_split and node.depth < rules.max_depth


@entry
def room_needed(rules: Any, task: Any, place: Any) -> tuple[int, int, int, int, int, int]:
    """Lengths that are enough to split a node: of the lists, of `waiting` and of the tree's four arrays."""
    gaps = place.gap_stop - place.gap_start
    size = place.stop - place.start + gaps
    values = min(size + MOST_EMPTY_BRANCHES, rules.most_values)
    branches = values if rules.multiway else 2
    return (
        place.stop + gaps,
        task.waiting + branches,
        task.nodes + branches,
        task.counts + branches * min(size, rules.classes),
        task.routes + values * (1 + MOST_SURROGATES),
        task.surrogates + MOST_SURROGATES,
    )


@inner
def _take(rules: Any, task: Any, tree: Arrays, rows: Rows) -> int:
    if not task.waiting:
        return TAKE
    place = rows.waiting[task.waiting - 1]
    lists, waiting, nodes, counts, routes, surrogates = room_needed(rules, task, place)
    if lists > len(rows.members) or waiting > len(rows.waiting) or nodes > len(tree.nodes):
        return TAKE
    if counts > len(tree.counts) or routes > len(tree.routes) or surrogates > len(tree.surrogates):
        return TAKE
    task.waiting -= 1
    task.node = place.node
    task.start, task.stop = join_gaps(rows, place)
    return MERGE if place.gap_stop > place.gap_start else PREPARE


@inner
def _prepare(problem: Problem, task: Any, node: Any, counts: np.ndarray, rows: Rows, search: Search) -> None:
    """Spread the node's weights and classes out where the scans can look them up."""
    members, weights = rows.members[task.start : task.stop], rows.weights[task.start : task.stop]
    task.present = node.counts_size
    for index in range(task.present):
        count = counts[node.counts_start + index]
        search.labels[index], search.totals[count.label] = count.label, count.weight
    for index in range(len(members)):
        search.weight[members[index] & ROW_MASK] = weights[index]
    if not has_sums(problem.rules[0], task.present):
        return
    one = search.labels[0]  # of two classes, this counts as 1 and the other as 0
    mean, total = search.totals[one] / node.weight if task.present else node.prediction, 0.0
    for index in range(len(members)):
        row, label = members[index] & ROW_MASK, members[index] >> LABEL_SHIFT & LABEL_MASK
        target = np.float64(label == one) if task.present else problem.targets[row]
        search.pull[row] = pull = weights[index] * (target - mean)
        total += pull
    search.labels[0], search.totals[0] = 0, total


@inner
def _draw_columns(rules: Any, node_id: int, entries: np.ndarray, task: Any, found: np.ndarray) -> None:
    """Mark the columns to try: those that vary here, or a draw from them fixed by the node and seed."""
    varying = 0
    for column in range(len(found)):
        lowest, highest = entries[column, task.start], entries[column, task.stop - 1]
        found[column].tried = lowest >> RANK_SHIFT != highest >> RANK_SHIFT
        varying += found[column].tried
    wanted, stream = rules.columns_tried, mixed(node_id, rules.seed)
    for column in range(len(found) if wanted < varying else 0):
        if found[column].tried:
            found[column].tried = mixed(stream, column) % varying < wanted
            wanted -= found[column].tried
            varying -= 1


@inner
def _choose(
    problem: Problem, task: Any, tree: Arrays, entries: np.ndarray, rows: Rows, search: Search
) -> int:
    node, multiway = tree.nodes[task.node], problem.rules[0].multiway
    column = best_column(problem, search.found, node.weight)
    if column < 0:
        return TAKE
    keys = entries[column, task.start : task.stop]
    node.column, node.fallback = column, EVERY_BRANCH
    node.threshold = threshold_after(keys, search.found[column].place, problem.columns[column])
    sides = search.sides[problem.offsets[column] : problem.offsets[column + 1]]
    node.routes_start = task.routes
    set_test(node, keys, sides, multiway, tree.routes[task.routes :])
    task.routes += node.routes_size
    members = rows.members[task.start : task.stop]
    assign_branches(tree, node, problem.columns, members, rows.branch)
    if not problem.mimicked[column]:
        return DIVIDE
    task.left, task.right = weigh_sides(members, rows.branch, search)
    return MIMIC


@inner
def _divide(problem: Problem, task: Any, tree: Arrays, rows: Rows) -> int:
    """Make the node's children, and stack those that can be split in turn."""
    rules, node, were_waiting = problem.rules[0], tree.nodes[task.node], task.waiting
    node.first_child = task.nodes
    task.nodes += node.branches
    lowest = deal(rows, node, task.start, task.stop)
    for turn in range(node.branches):
        branch = (lowest + turn) % node.branches
        place, child = rows.dealt[branch], tree.nodes[node.first_child + branch]
        child.id, child.depth, child.prediction = mixed(node.id, branch), node.depth + 1, node.prediction
        child.branches = child.merged = child.routes_size = child.surrogates_size = 0
        task.counts = tally(rows, place, problem.targets, child, tree.counts, task.counts)
        task.error_removed -= child.error
        if can_split(rules, child):
            rows.waiting[task.waiting] = place
            task.waiting += 1
    task.error_removed += node.error
    task.leaves_added += node.branches - 1 + max(node.merged - 1, 0)
    if not rules.multiway and node.fallback == EVERY_BRANCH:
        node.fallback = tree.nodes[node.first_child + 1].weight > tree.nodes[node.first_child].weight
    return PARTITION if task.waiting > were_waiting else TAKE


@inner
def mixed(one: Any, other: int) -> np.int64:
    """A 63-bit hash of two numbers."""
    return np.int64(random_bits(one, other + 1) >> np.uint64(1))

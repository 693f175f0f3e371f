"""The steps that grow a grove of trees, as a kernel that can stop between any two of them.

A lone tree keeps every column sorted as it goes. Here a node looks at only a few, so it orders just those.
"""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.forest.choosing import prepare, try_columns
from fivetribes.algorithms.ensembles.forest.layout import MOST_CATEGORIES_AS_BITS, Grove
from fivetribes.algorithms.ensembles.forest.ranking import Ranks
from fivetribes.algorithms.ensembles.forest.workspace import BAG, SEARCH, TAKE, Bags, Bench, Record
from fivetribes.algorithms.trees.dividing import tally
from fivetribes.algorithms.trees.sorting import ROW_MASK
from fivetribes.algorithms.trees.splitting import can_split, mixed
from fivetribes.algorithms.trees.thresholds import midway
from fivetribes.algorithms.trees.workspace import Problem, Scratch
from fivetribes.contract.kernels import entry, inlined

_PAIR = 1 << 26  # until its tree is grown, a split on a number holds the two ranks beside its cut
_LIGHTEST, _HEAVIEST = 1e-37, 1e38  # that a leaf can record; its weight is only shown


@entry
def advance(
    problem: Problem, ranks: Ranks, values: np.ndarray, bags: Bags, seeds: np.ndarray, tasks: np.ndarray,
    grove: Grove, record: Record, bench: Bench, scratch: Scratch, budget: int,
) -> None:  # fmt: skip
    """Grow a tree for each seed, until about `budget` cells are done or `grove.codes` may be too short."""
    task, rules, node = tasks[0], problem.rules[0], bench.nodes[0]
    while budget >= 0 and task.tree < len(seeds) and task.codes + rules.most_values < len(grove.codes):
        if task.step == BAG:
            _plant(bags, seeds[task.tree], task, record, bench)
            budget -= len(bags.members) + len(bench.order)
        elif task.step == TAKE and task.waiting:
            task.waiting -= 1
            place = bench.rows.waiting[task.waiting]
            task.node, task.start, task.stop, node.depth = place.node, place.start, place.stop, place.share
            tally(bench.rows, place, problem.targets, node, bench.counts, 0)
            if can_split(rules, node):
                prepare(problem, task, bench)
                task.step = SEARCH
            else:
                _make_leaf(task, node, bench.counts, grove)
        elif task.step == SEARCH:
            seed = int(mixed(~seeds[task.tree], task.node - grove.starts[task.tree, 0]))
            budget -= try_columns(problem, ranks, task, bench, scratch, seed) * (task.stop - task.start + 16)
            # If none of the columns can split the node, more are drawn.
            if task.drawn == len(bench.order) or (task.drawn >= task.wanted and task.column >= 0):
                if task.column >= 0 and _split(problem, ranks, values, task, grove, bench):
                    record.gains[task.tree, task.column] += task.score * node.weight
                else:
                    _make_leaf(task, node, bench.counts, grove)
                task.step = TAKE
        else:
            _set_thresholds(
                grove.splits[grove.starts[task.tree, 0] : task.nodes], problem.columns, ranks, values
            )
            ends = grove.starts[task.tree + 1]
            ends[0], ends[1], ends[2] = task.nodes, task.shares, task.codes
            task.tree, task.step = task.tree + 1, BAG


@inlined
def _plant(bags: Bags, seed: int, task: Any, record: Record, bench: Bench) -> None:
    """Draw the tree's rows. One that is drawn twice has twice the weight."""
    rows, drawn = bench.rows, bench.drawn
    for origin in range(bags.originals):
        drawn[origin] = not bags.draws
    for draw in range(bags.draws):
        lot = mixed(seed, draw)
        if len(bags.chances):
            drawn[_origin_at(bags.chances, lot * 2.0**-63)] += 1
        else:
            drawn[np.uint64((lot >> 27) * bags.originals >> 36)] += 1
    size, left_out = np.uint64(0), record.left_out[task.tree]
    for index in range(len(bags.members)):
        times = drawn[bags.origins[index]]
        rows.members[size], rows.weights[size] = bags.members[index], times * bags.weights[index]
        size, left_out[bags.members[index] & ROW_MASK] = size + np.uint64(times > 0), times == 0
    for column in range(len(bench.order)):
        bench.order[column] = column
    _push(task, rows.waiting, task.nodes, 0, np.int64(size), 0)
    task.nodes, task.step = task.nodes + 1, TAKE


@inlined
def _origin_at(chances: np.ndarray, lot: float) -> int:
    start, size = 0, len(chances)
    while size > 1:
        half = size >> 1
        start, size = start + half * (chances[np.uint64(start + half - 1)] <= lot), size - half
    return start


@inlined
def _push(task: Any, waiting: np.ndarray, node: int, start: int, stop: Any, depth: int) -> None:
    place = waiting[task.waiting]
    place.node, place.start, place.stop, place.gap_start, place.gap_stop = node, start, stop, 0, 0
    place.share = depth  # no rows are shared here, so the field is free
    task.waiting += 1


@inlined
def _make_leaf(task: Any, node: Any, counts: np.ndarray, grove: Grove) -> None:
    leaf = grove.leaves[task.node]
    leaf.value, leaf.weight = node.prediction, min(max(node.weight, _LIGHTEST), _HEAVIEST)
    leaf.mixture = -node.error / node.weight
    if node.counts_size > 1:
        leaf.value, leaf.mixture = task.shares - grove.starts[task.tree, 1], -node.counts_size
        for index in range(node.counts_size):
            share = grove.shares[task.shares]
            share.label, share.weight = counts[index].label, counts[index].weight / node.weight
            task.shares += 1


@inlined
def _split(problem: Problem, ranks: Ranks, values: np.ndarray, task: Any, grove: Grove, bench: Bench) -> bool:
    """Deal the rows and stack the children. Rounding of very unequal weights could leave one with none."""
    rows, column, low, coded = bench.rows, task.column, task.low, values[task.column] > 0
    members, weights, of_rows = rows.members[task.start :], rows.weights[task.start :], ranks.of_rows[column]
    sides, size = bench.search.sides[problem.offsets[column] :], task.stop - task.start
    # Where gaps go right, counting ranks from 1 makes theirs wrap round to the highest.
    origin = np.uint64(task.gaps == 1)
    left, right, last = np.uint64(0), np.uint64(0), np.uint64(low) - origin
    taken = bench.rows.branch
    for index in range(size):
        rank = of_rows[members[index] & ROW_MASK]
        taken[index] = sides[rank] if coded else np.uint8(rank - origin > last)
    for index in range(size):
        member, weight, side = members[index], weights[index], np.uint64(taken[index])
        members[left] = rows.spare_members[right] = member
        weights[left] = rows.spare_weights[right] = weight
        left, right = left + np.uint64(1) - side, right + side
    members, weights = members[left:], weights[left:]
    for index in range(np.int64(right)):
        members[index], weights[index] = rows.spare_members[index], rows.spare_weights[index]
    if not (left and right):
        return False

    split, larger = grove.splits[task.node], np.int64(right > left)
    gaps = larger if task.gaps < 0 else np.int64(sides[0]) if coded else task.gaps
    if coded:
        split.test = _name_categories(task, bench.lists.categories, sides, gaps, values[column], grove)
    else:
        split.test = low * _PAIR + task.high
    split.column, split.link = column, 2 * (task.nodes - grove.starts[task.tree, 0]) + gaps
    middle, depth = task.start + np.int64(left), bench.nodes[0].depth + 1
    for turn in range(2):  # the smaller child is taken first, which keeps the stack short
        branch = larger ^ turn
        start, stop = (middle, task.stop) if branch else (task.start, middle)
        _push(task, rows.waiting, task.nodes + branch, start, stop, depth)
    task.nodes += 2
    return True


@inlined
def _set_thresholds(splits: np.ndarray, columns: np.ndarray, ranks: Ranks, values: np.ndarray) -> None:
    for index in range(len(splits)):
        split = splits[index]
        if split.link > 0 and not values[split.column]:
            low, high = np.int64(split.test) // _PAIR, np.int64(split.test) % _PAIR
            numbers, holders = columns[split.column], ranks.holders[split.column]
            if not low or high > ranks.highest[split.column]:  # the gaps against all the rest
                split.test = np.inf if low else -np.inf
            else:
                split.test = midway(numbers[holders[low]], numbers[holders[high]])


@inlined
def _name_categories(
    task: Any, present: np.ndarray, sides: np.ndarray, gaps: Any, values: int, grove: Grove
) -> float:
    """The test that sends these categories their ways, and all others the way of gaps."""
    bits, codes, start, count = 0, grove.codes, task.codes, 0
    for rank in present[: task.listed]:
        if sides[rank] != gaps:
            count += 1
            bits, codes[start + count] = bits | 1 << (rank - 1 & 63), rank - 1
    if values <= MOST_CATEGORIES_AS_BITS:
        return np.float64(bits)
    codes[start] = count
    task.codes += 1 + count
    return np.float64(start - grove.starts[task.tree, 2])

"""Ruling out most cuts without sorting: count a column's rows into buckets, and bound each bucket's best.

A cut scores D / (L R), where L and R are the weights on its sides and D is the square of how far the left
side's sum (or each class's weight) lies from its fair share. Rows of buckets that cannot beat a cut already
seen are merged, so the engine scans a short list, and still finds the very cut that it would have.
"""

from typing import Any

import numpy as np

from fivetribes.algorithms.ensembles.forest.workspace import MOST_CELLS, Screen
from fivetribes.algorithms.trees.sorting import LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.workspace import Search
from fivetribes.contract.kernels import inlined

_FEWEST_BUCKETS, _MOST_BUCKETS = 8, 512
_ROWS_PER_CELL = 3
ROUNDING = 1e-6


@inlined
def plan_buckets(plan: Any, highest: int, size: int, slots: int, can_bound: bool) -> None:
    """A bucket for each value if they are few, or else for each run of values. Gaps have the first."""
    plan.shift, plan.buckets, plan.reach = 0, highest + 1, np.inf
    if plan.buckets * slots <= min(MOST_CELLS, size):
        return
    most = min(_MOST_BUCKETS * slots, MOST_CELLS - 2 * slots, size // _ROWS_PER_CELL)
    if not can_bound or most < _FEWEST_BUCKETS * slots:
        plan.buckets = 0
        return
    plan.shift = 1
    while (highest >> plan.shift) * slots > most:
        plan.shift += 1
    plan.buckets = (highest >> plan.shift) + 2


@inlined
def bucket_of(rank: int, shift: int) -> np.uint64:
    return np.uint64(rank + (1 << shift) - 1) >> np.uint64(shift)


@inlined
def count_rows(screen: Screen, turn: int, task: Any, ranks: np.ndarray, search: Search) -> None:
    plan, weights, pulls = screen.plans[turn], screen.weights[turn], screen.pulls[turn]
    shift, slots = plan.shift, np.uint64(task.slots)
    for cell in range(plan.buckets * task.slots):
        weights[cell] = 0.0
    slot, weight, pull = screen.slot[task.start :], search.weight[task.start :], search.pull[task.start :]
    if task.present:
        for index in range(len(ranks)):
            weights[bucket_of(ranks[index], shift) * slots + slot[index]] += weight[index]
        return
    for cell in range(plan.buckets * task.slots):
        pulls[cell] = 0.0
    for index in range(len(ranks)):
        at = bucket_of(ranks[index], shift) * slots + slot[index]
        weights[at] += weight[index]
        pulls[at] += pull[index]


@inlined
def _pulls(screen: Screen, turn: int, bucket: int, of_classes: bool) -> tuple[float, float]:
    """With two slots: the sums of a bucket's deviations above and below the mean."""
    above, below = np.uint64(2 * bucket), np.uint64(2 * bucket + 1)
    if of_classes:
        return screen.weights[turn, above] * screen.means[1], -screen.weights[turn, below] * screen.means[0]
    return screen.pulls[turn, above], screen.pulls[turn, below]


@inlined
def bound_buckets(screen: Screen, turn: int, task: Any, total: float, least: float) -> None:
    """Fill in each bucket's reach, and raise the bar to the best cut between two buckets."""
    plan, weights, reach = screen.plans[turn], screen.weights[turn], screen.reach[turn]
    slots, of_classes, running, means = task.slots, task.present > 0, screen.running, screen.means
    bar, top, gaps, least = task.bar, 0.0, 0.0, least + total * 1e-12
    for slot in range(slots):
        gaps += weights[slot]
    for first in range(1, -1 if gaps else 0, -1):  # with the gaps on the right, and then on the left
        left = deviation = 0.0
        for slot in range(slots):
            running[slot] = 0.0
        for bucket in range(first, plan.buckets):
            if slots == 2:
                amount = weights[np.uint64(2 * bucket)] + weights[np.uint64(2 * bucket + 1)]
                up, down = _pulls(screen, turn, bucket, of_classes)
                most = max(deviation + up, -deviation - down) ** 2
                deviation += up + down
                after = deviation * deviation
            else:
                cells, amount, most, after = weights[bucket * slots :], 0.0, 0.0, 0.0
                for slot in range(slots):
                    amount += cells[slot]
                for slot in range(slots):
                    up, down = cells[slot] * (1 - means[slot]), (cells[slot] - amount) * means[slot]
                    most += max(running[slot] + up, -running[slot] - down) ** 2
                    running[slot] += up + down
                    after += running[slot] ** 2
            before, left = left, left + amount
            right = total - left
            if after > bar * left * right and min(left, right) >= least:
                bar = after / (left * right)
            bound = most / max(min(before * (total - before), left * right), 1e-300)
            if bound > bar:  # near an end, it is better to use that √D is at most `steepest` times L or R
                bound = min(bound, task.steepest * np.sqrt(most) / max(before, right, 1e-300))
            at = np.uint64(bucket)
            reach[at] = bound if first else max(bound, reach[at])
            top = max(top, bound)
    task.bar, plan.reach = bar, top


@inlined
def merged_rows(
    screen: Screen, turn: int, task: Any, search: Search, sums: bool, place: int, out: np.ndarray
) -> int:
    """List a row for each run of hopeless buckets, or one of each class. Their weights go from `place` on.

    The gaps are a run by themselves, and so is each value that has a bucket to itself.
    """
    plan, weights, reach = screen.plans[turn], screen.weights[turn], screen.reach[turn]
    running, slots, hopeful, shift = screen.running, task.slots, screen.hopeful, plan.shift
    for bucket in range(plan.buckets):
        hopeful[bucket] = (reach[bucket] >= task.bar * (1 - ROUNDING)) & (shift > 0) & (bucket > 0)
    count = bucket = 0
    while bucket < plan.buckets:
        first, bucket = bucket, bucket + 1
        if hopeful[np.uint64(first)]:
            continue
        while shift and first and bucket < plan.buckets and not hopeful[np.uint64(bucket)]:
            bucket += 1
        rank = ((first - 1 << shift) + 1 if first else 0) << RANK_SHIFT
        if sums:
            weight = pull = 0.0
            for each in range(first, bucket):
                up, down = _pulls(screen, turn, each, task.present > 0)
                weight += weights[np.uint64(2 * each)] + weights[np.uint64(2 * each + 1)]
                pull += up + down
            at = np.uint64(place + count)
            search.weight[at], search.pull[at], out[np.uint64(count)] = weight, pull, rank | place + count
            count += weight > 0
            continue
        for slot in range(slots):
            running[slot] = 0.0
        for each in range(first, bucket):
            for slot in range(slots):
                running[slot] += weights[np.uint64(each * slots + slot)]
        for slot in range(slots):
            search.weight[np.uint64(place + count)] = running[slot]
            out[np.uint64(count)] = rank | search.labels[slot] << LABEL_SHIFT | place + count
            count += running[slot] > 0
    return count


@inlined
def hopeful_rows(
    screen: Screen, turn: int, start: int, ranks: np.ndarray, members: np.ndarray, out: np.ndarray
) -> int:
    """List the rows that were not merged."""
    count, shift, everyone = np.uint64(0), screen.plans[turn].shift, not screen.plans[turn].buckets
    for index in range(len(ranks)):
        rank = int(np.int64(ranks[index]))
        out[count] = rank << RANK_SHIFT | members[index] & ~ROW_MASK | start + index
        count += np.uint64(1) if everyone else np.uint64(screen.hopeful[bucket_of(rank, shift)])
    return int(np.int64(count))

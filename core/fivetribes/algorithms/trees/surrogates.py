"""CART's surrogates: tests on other columns that best mimic a node's test, for rows where that has a gap."""

from typing import Any

import numpy as np

from fivetribes.algorithms.trees.layout import Arrays
from fivetribes.algorithms.trees.searching import list_routes
from fivetribes.algorithms.trees.sorting import GAP, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.thresholds import threshold_after
from fivetribes.algorithms.trees.workspace import MOST_SURROGATES, NO_SPLIT, TIE, Problem, Search
from fivetribes.contract.kernels import inner

_LEAST_EACH_WAY = 2 - 1e-7  # a surrogate that sets one row apart is chance


@inner
def weigh_sides(members: np.ndarray, branch: np.ndarray, search: Search) -> tuple[float, float]:
    """The weight that the test sends each way. Signs each row's pull by its side, with none for a gap."""
    left = right = 0.0
    for member in members:
        row = member & ROW_MASK
        amount = search.weight[row] if branch[row] < 2 else 0.0
        search.pull[row] = -amount if branch[row] else amount
        left += max(search.pull[row], 0.0)
        right -= min(search.pull[row], 0.0)
    return left, right


@inner
def mimic_columns(
    problem: Problem, search: Search, entries: np.ndarray, task: Any, node: Any, first: int, last: int
) -> None:
    """For each column, find the test that sends the most weight the same way as the node's."""
    pull = search.pull
    for column in range(first, last):
        found, keys = search.found[column], entries[column, task.start : task.stop]
        found.gain, found.place, found.flipped = NO_SPLIT, -1, False
        if column == node.column or keys[0] >> RANK_SHIFT == keys[-1] >> RANK_SHIFT:
            continue
        size, known, known_lead = len(keys), task.left + task.right, task.left - task.right
        while keys[size - 1] >> RANK_SHIFT == GAP:
            size -= 1
            known -= abs(pull[keys[size] & ROW_MASK])
            known_lead -= pull[keys[size] & ROW_MASK]

        # A set's lead is its weight going left less that going right. A test agrees on
        # (known + the lead of what it sends left - the lead of what it sends right) / 2.
        best = lead = passed = 0.0
        if problem.offsets[column + 1] > problem.offsets[column]:
            sent_right = 0.0
            for place in range(size):
                code = keys[place] >> RANK_SHIFT
                lead += pull[keys[place] & ROW_MASK]
                passed += abs(pull[keys[place] & ROW_MASK])
                if place + 1 == size or keys[place + 1] >> RANK_SHIFT != code:
                    goes_right = lead < 0 if lead else task.right > task.left
                    search.sides[problem.offsets[column] + code] = goes_right
                    best, sent_right = best + abs(lead), sent_right + goes_right * passed
                    lead = passed = 0.0
            if min(sent_right, known - sent_right) < _LEAST_EACH_WAY:
                continue
        else:
            for place in range(size - 1):
                lead += pull[keys[place] & ROW_MASK]
                passed += abs(pull[keys[place] & ROW_MASK])
                margin = 2 * lead - known_lead
                if (
                    abs(margin) > best
                    and keys[place] >> RANK_SHIFT != keys[place + 1] >> RANK_SHIFT
                    and min(passed, known - passed) >= _LEAST_EACH_WAY
                ):
                    best, found.place, found.flipped = abs(margin), place, margin < 0
            if found.place < 0:
                continue
        found.gain = (known + best) / 2


@inner
def keep_surrogates(problem: Problem, search: Search, entries: np.ndarray, task: Any, tree: Arrays) -> None:
    """Give the node the best few that agree more often than sending every row the heavier way would."""
    node = tree.nodes[task.node]
    node.surrogates_start = task.surrogates
    for _ in range(MOST_SURROGATES):
        best, bar = -1, max(task.left, task.right)
        for column in range(len(search.found)):
            if search.found[column].gain > bar * (1 + TIE):
                best, bar = column, search.found[column].gain
        if best < 0:
            break
        found, test = search.found[best], tree.surrogates[task.surrogates]
        found.gain = NO_SPLIT
        keys = entries[best, task.start : task.stop]
        test.column, test.flipped = best, found.flipped
        test.threshold = threshold_after(keys, found.place, problem.columns[best])
        test.routes_start, test.routes_size = task.routes, 0
        if found.place < 0:
            sides = search.sides[problem.offsets[best] : problem.offsets[best + 1]]
            test.routes_size = list_routes(keys, sides, tree.routes[task.routes :])
        task.routes += test.routes_size
        task.surrogates += 1
        node.surrogates_size += 1

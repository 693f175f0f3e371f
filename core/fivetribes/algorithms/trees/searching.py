"""Choosing a node's test: the best split of each column, then the best column."""

from typing import Any

import numpy as np

from fivetribes.algorithms.trees.categories import best_subset, branch_per_value, group_by_value
from fivetribes.algorithms.trees.layout import NO_BRANCH
from fivetribes.algorithms.trees.sorting import GAP, LABEL_MASK, LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.thresholds import (
    scan_entropy,
    scan_gini,
    scan_squares,
    x_log_x,
)
from fivetribes.algorithms.trees.workspace import (
    C45_TIE,
    GAIN_RATIO,
    GINI,
    MOST_EMPTY_BRANCHES,
    NO_SPLIT,
    TIE,
    Problem,
    Scratch,
    Search,
)
from fivetribes.contract.kernels import entry, inlined, inner


@inner
def search_columns(
    problem: Problem,
    search: Search,
    scratch: Scratch,
    entries: np.ndarray,
    task: Any,
    weight: float,
    first: int,
    last: int,
) -> None:
    """Fill in `search.found`."""
    for column in range(first, last):
        search.found[column].gain = NO_SPLIT
        if search.found[column].tried:
            keys = entries[column, task.start : task.stop]
            search_column(problem, search, scratch, keys, column, task.present, weight)


@inlined
def has_sums(rules: Any, present: int) -> bool:
    """With two classes, Gini impurity is twice the squared error of a 0/1 target, and quicker to scan so."""
    return rules.criterion >= GINI and present <= 2


@inlined
def search_column(
    problem: Problem, search: Search, scratch: Scratch, keys: np.ndarray, column: int, present: int,
    weight: float,
) -> None:  # fmt: skip
    """Note a column's best test, if it has one. Rows with a gap gain nothing, which marks it down."""
    rules, logs, totals, found = problem.rules[0], problem.logs, scratch.right, search.found[column]
    c45, entropy, unweighted = rules.criterion == GAIN_RATIO, rules.criterion < GINI, rules.unweighted
    sums = has_sums(rules, present)
    labels = search.labels[: 1 if sums else present]
    known, size = weight, len(keys)
    for label in labels:
        totals[label] = search.totals[label]
    while keys[size - 1] >> RANK_SHIFT == GAP:
        size -= 1
        row = keys[size] & ROW_MASK
        known -= search.weight[row]
        if sums:
            totals[0] -= search.pull[row]
        else:
            totals[keys[size] >> LABEL_SHIFT & LABEL_MASK] -= search.weight[row]
    keys, least = keys[:size], rules.least_leaf

    place, spread = -1, 0.0
    if problem.offsets[column + 1] > problem.offsets[column]:
        count = group_by_value(keys, search.weight, search.pull, sums, scratch)
        if rules.multiway:
            allowed, gain, spread = branch_per_value(scratch, count, labels, logs, known, least)
        else:
            sides = search.sides[problem.offsets[column] :]
            allowed, gain = best_subset(scratch, count, labels, known, least, sides, entropy, logs)
    else:
        if entropy:
            if c45:  # each side needs a tenth of an average class, or 25 rows if that is less
                least = max(least, min(25.0, 0.1 * known / rules.classes) - C45_TIE)
            margin = weight * (C45_TIE if c45 else TIE)
            gain, place, left, cuts = scan_entropy(
                keys, search.weight, unweighted, labels, totals, scratch.left, scratch.terms, logs,
                known, least, margin,
            )  # fmt: skip
            spread = x_log_x(left, logs) + x_log_x(known - left, logs)
            if c45 and place >= 0:  # release 8 charges for naming one threshold among so many
                gain -= np.log2(np.float64(cuts))
                place = place if gain >= margin else -1
        elif sums:
            gain, place = scan_squares(keys, search.weight, search.pull, unweighted, known, totals[0], least)
        else:
            gain, place = scan_gini(
                keys, search.weight, unweighted, labels, totals, scratch.left, known, least
            )
        allowed = place >= 0
    if not allowed:
        return

    found.place = place
    found.score = found.gain = max(gain, 0.0) * (2 if sums and rules.criterion == GINI else 1) / weight
    if c45:  # the rows with gaps count as one more branch
        information = x_log_x(weight, logs) - spread - x_log_x(weight - known, logs)
        found.score = gain / information if min(gain, information) > C45_TIE else 0.0


@entry
def least_eligible_gain(problem: Problem, found: np.ndarray) -> float:
    """C4.5 passes over splits of less than average gain, whose ratio can be high only for being lopsided."""
    rules = problem.rules[0]
    if rules.criterion != GAIN_RATIO:
        return 0.0
    total, count = 0.0, 0
    for column in range(len(found)):
        values = problem.offsets[column + 1] - problem.offsets[column]
        if found[column].gain != NO_SPLIT and values < rules.many_values:
            total += found[column].gain
            count += 1
    return max(0.0, total / count - 1e-3) if count else np.inf


@inner
def best_column(problem: Problem, found: np.ndarray, weight: float) -> int:
    """The column to test, or -1. ID3 and CART take a split that gains nothing: the next may, as in XOR."""
    rules = problem.rules[0]
    c45 = rules.criterion == GAIN_RATIO
    least = max(least_eligible_gain(problem, found), rules.least_decrease / weight)
    best, bar = -1, C45_TIE if c45 else -1.0
    for column in range(len(found)):
        if found[column].gain >= least and found[column].score > bar:
            score = found[column].score
            best, bar = column, score + C45_TIE if c45 else score * (1 + TIE)
    return best


@inner
def list_routes(keys: np.ndarray, sides: np.ndarray, routes: np.ndarray) -> int:
    """Give the categories present their sides, and count the routes. A few are all listed, to be indexed."""
    in_full = len(sides) <= MOST_EMPTY_BRANCHES
    for code in range(len(sides) if in_full else 0):
        routes[code].code, routes[code].branch = code, NO_BRANCH
    count, previous = 0, -1
    for key in keys:
        code = key >> RANK_SHIFT
        if code != previous and code != GAP:
            route = routes[code if in_full else count]
            route.code, route.branch = code, sides[code]
            count, previous = count + 1, code
    return len(sides) if in_full else count


@inner
def set_test(node: Any, keys: np.ndarray, sides: np.ndarray, multiway: bool, routes: np.ndarray) -> None:
    """Give a node its branches, and its routes if its column has categories, and so `sides`."""
    node.branches = 2
    if not len(sides):
        return
    listed = list_routes(keys, sides, routes)
    if multiway:
        if len(sides) - listed > MOST_EMPTY_BRANCHES:
            node.merged, node.branches = len(sides) - listed, listed + 1
        else:
            node.branches = listed = len(sides)
        for branch in range(listed):
            routes[branch].branch = branch
            if not node.merged:
                routes[branch].code = branch
    node.routes_size = listed

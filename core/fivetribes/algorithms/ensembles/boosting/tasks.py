"""The pieces of a phase, which threads can do side by side. Each gives a rough measure of its work."""

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import GROUP, Bins
from fivetribes.algorithms.ensembles.boosting.losses import BLOCK, Targets, differentiate, measure
from fivetribes.algorithms.ensembles.boosting.rows import combine, count, divide
from fivetribes.algorithms.ensembles.boosting.splits import Rules, search_categories, search_numbers
from fivetribes.algorithms.ensembles.boosting.workspace import NONE, Strips, Tree
from fivetribes.contract.kernels import inner

_ROUNDING = 1 + 1e-9  # a split must beat its leaf by more than this


@inner
def start_strip(targets: Targets, strips: Strips, output: int, task: int) -> int:
    """Put every row at the root, and find the training rows' derivatives."""
    ranges = strips.ranges
    for strip in range(task, len(ranges), len(ranges) // 2):
        first = ranges[strip, 0, 0]
        rows = strips.rows[first : ranges[strip, 0, 1]]
        for place in range(len(rows)):
            rows[place] = first + place
    differentiate(targets, output, ranges[task, 0, 0], ranges[task, 0, 1], strips.pairs)
    return 8 * (ranges[task, 0, 1] - ranges[task, 0, 0])


@inner
def divide_strip(bins: Bins, tree: Tree, strips: Strips, task: int) -> int:
    """Send the parent's rows to its children, and count one child's histogram."""
    state, ranges, work = tree.state[0], strips.ranges, 1
    if state.parent != NONE:
        split, left = tree.splits[state.parent], tree.buds[state.parent].left
        for strip in range(task, len(ranges), len(ranges) // 2):
            first, end = ranges[strip, state.parent, 0], ranges[strip, state.parent, 1]
            column = bins.columns[split.column]
            middle = first + divide(strips.rows[first:end], column, split.sides, strips.spare[first:end])
            ranges[strip, left, 0], ranges[strip, left, 1] = first, middle
            ranges[strip, left + 1, 0], ranges[strip, left + 1, 1] = middle, end
            work += 2 * (end - first)
    if state.counted != NONE and len(strips.histograms):
        rows = strips.rows[ranges[task, state.counted, 0] : ranges[task, state.counted, 1]]
        for group in range(len(bins.words)):
            count(
                rows, bins.words[group], strips.pairs, bins.starts[group * GROUP :], strips.histograms[task]
            )
        work += len(rows) * len(bins.columns)
    return work


@inner
def search_group(bins: Bins, rules: Rules, tree: Tree, strips: Strips, group: int, room: np.ndarray) -> int:
    """Complete two siblings' histograms for one group of columns, and find the best split of each."""
    state, starts = tree.state[0], bins.starts[group * GROUP :]
    first, end = starts[0], starts[GROUP]
    counted, work = tree.histograms[tree.buds[state.counted].slot], 8 * (end - first)
    for strip in range(len(strips.histograms)):
        combine(counted[first:end], strips.histograms[strip][first:end], min(strip, 1), np.int64(1))
    if not len(strips.histograms):
        rows = strips.rows[strips.ranges[0, state.counted, 0] : strips.ranges[0, state.counted, 1]]
        count(rows, bins.words[group], strips.pairs, starts, counted)
        work += GROUP * len(rows)
    for child in range(1 if state.derived == NONE else 2):
        histogram = tree.histograms[tree.buds[state.derived if child else state.counted].slot]
        if child:
            combine(histogram[first:end], counted[first:end], child, np.int64(-1))
        g = h = np.int64(0)
        for place in range(first, starts[1]):
            g += histogram[place].g
            h += histogram[place].h
        if state.counted == 0 and group == 0:  # other nodes have their sums from their parent's split
            tree.buds[0].g, tree.buds[0].h = g, h
        best = tree.offers[child, group]
        best.column, best.worth = NONE, _ROUNDING * float(g) ** 2 / (h + rules.penalty)
        if h & rules.count_mask < 2 * rules.fewest_rows or h < 2 * rules.least_curvature:
            continue
        for column in range(group * GROUP, min(group * GROUP + GROUP, len(bins.columns))):
            if tree.drawn[child, column]:
                own = histogram[bins.starts[column] : bins.starts[column + 1]]
                if bins.code_starts[column + 1] > bins.code_starts[column]:
                    search_categories(own, column, g, h, rules, best, room)
                    work += len(own) ** 2 // 4
                else:
                    search_numbers(own, column, g, h, rules, best, room)
    return work


@inner
def update_strip(targets: Targets, tree: Tree, strips: Strips, task: int) -> int:
    """Add each leaf's step to the scores of its rows."""
    state, ranges = tree.state[0], strips.ranges
    scores = targets.scores[state.output]
    for strip in range(task, len(ranges), len(ranges) // 2):
        for node in range(state.size):
            if tree.buds[node].left == NONE:
                rows, step = (
                    strips.rows[ranges[strip, node, 0] : ranges[strip, node, 1]],
                    tree.buds[node].step,
                )
                for place in range(len(rows)):
                    scores[rows[place]] += step
    return 4 * (ranges[task, 0, 1] - ranges[task, 0, 0])


@inner
def measure_strip(targets: Targets, ranges: np.ndarray, task: int, room: np.ndarray) -> int:
    for part in range(2):
        strip = part * (len(ranges) // 2)
        origin, end = ranges[strip, 0, 0], ranges[strip + task, 0, 1]
        for first in range(ranges[strip + task, 0, 0], end, BLOCK):
            loss = measure(targets, first, min(first + BLOCK, end), room)
            targets.losses[part, (first - origin) // BLOCK] = loss
    return 8 * len(targets.scores) * (ranges[task, 0, 1] - ranges[task, 0, 0])

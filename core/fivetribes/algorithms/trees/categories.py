"""The best split on a category: a branch per value, or two subsets of the values.

The work follows the rows at the node, not the number of values or classes in the table.
"""

import numpy as np

from fivetribes.algorithms.trees.sorting import LABEL_MASK, LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.thresholds import x_log_x
from fivetribes.algorithms.trees.workspace import TIE, Scratch
from fivetribes.contract.kernels import inner

MOST_VALUES_TRIED_IN_FULL = 12
_POWER_ITERATIONS = 8


@inner
def group_by_value(
    keys: np.ndarray, weight: np.ndarray, pull: np.ndarray, sums: bool, scratch: Scratch
) -> int:
    """List the values present and count them. Each has a cell per class, or with `sums` one for its pull."""
    labels, amounts, cell_of = scratch.keys, scratch.amounts, scratch.cell_of
    count = cells = place = 0
    while place < len(keys):
        code, start, total = keys[place] >> RANK_SHIFT, cells, 0.0
        if sums:
            total_pull = 0.0
            while place < len(keys) and keys[place] >> RANK_SHIFT == code:
                total += weight[keys[place] & ROW_MASK]
                total_pull += pull[keys[place] & ROW_MASK]
                place += 1
            labels[cells], amounts[cells] = 0, total_pull
            cells += 1
        while place < len(keys) and keys[place] >> RANK_SHIFT == code:
            label, amount = keys[place] >> LABEL_SHIFT & LABEL_MASK, weight[keys[place] & ROW_MASK]
            cell = cell_of[label]
            if not (start <= cell < cells and labels[cell] == label):  # left over from another value
                cell_of[label] = cell = cells
                labels[cell], amounts[cell] = label, 0.0
                cells += 1
            amounts[cell] += amount
            total += amount
            place += 1
        group = scratch.groups[count]
        group.code, group.start, group.stop, group.weight = code, start, cells, total
        count += 1
    return count


@inner
def branch_per_value(
    scratch: Scratch, count: int, labels: np.ndarray, logs: np.ndarray, total: float, least: float
) -> tuple[bool, float, float]:
    """Whether two branches are heavy enough, the fall in entropy times weight, and Σ b log b of branches."""
    gain, spread, heavy = x_log_x(total, logs), 0.0, 0
    for label in labels:
        gain -= x_log_x(scratch.right[label], logs)
    for index in range(count):
        heavy += scratch.groups[index].weight >= least
        spread += x_log_x(scratch.groups[index].weight, logs)
    for cell in range(scratch.groups[count - 1].stop):
        gain += x_log_x(scratch.amounts[cell], logs)
    return heavy >= 2, gain - spread, spread


@inner
def best_subset(
    scratch: Scratch, count: int, labels: np.ndarray, total: float, least: float, sides: np.ndarray,
    entropy: bool, logs: np.ndarray,
) -> tuple[bool, float]:  # fmt: skip
    """Whether any subset is allowed, and the fall in impurity times weight. Writes each value's side.

    With one sum per value, the best subset is a run of the values in order of their mean (Breiman et al.,
    1984). With more classes, all subsets of a few values are tried, one move apart in Gray code.
    """
    groups, order, lefts, totals = scratch.groups, scratch.order, scratch.left, scratch.right
    in_full = len(labels) > 1 and count <= MOST_VALUES_TRIED_IN_FULL
    if not in_full:
        _order_values(scratch, count, labels, total)
    left = left_squares = right_squares = 0.0
    for label in labels:
        lefts[label] = 0.0
        right_squares += totals[label] * totals[label]
    unsplit = 0.0 if entropy else right_squares / total
    best, best_move = -1.0, 0
    for move in range(1, 1 << count - 1 if in_full else count):
        index, sign = order[move - 1 if not in_full else 0], 1.0
        if in_full:
            index = 0
            while not move >> index & 1:
                index += 1
            sign = 1.0 if (move ^ move >> 1) >> index & 1 else -1.0
        left += sign * groups[index].weight
        for cell in range(groups[index].start, groups[index].stop):
            label, amount = scratch.keys[cell], sign * scratch.amounts[cell]
            left_squares += amount * (2 * lefts[label] + amount)
            right_squares -= amount * (2 * (totals[label] - lefts[label]) - amount)
            lefts[label] += amount
        if min(left, total - left) >= least:
            score = left_squares / left + right_squares / (total - left)
            if entropy:
                score = _entropy_removed(labels, lefts, totals, left, total, logs)
            if score > best * (1 + TIE):
                best, best_move = score, move
    for place in range(count):
        if in_full:
            sides[groups[place].code] = 1 - ((best_move ^ best_move >> 1) >> place & 1)
        else:
            sides[groups[order[place]].code] = place >= best_move
    return best_move > 0, best - unsplit


@inner
def _entropy_removed(
    labels: np.ndarray, lefts: np.ndarray, totals: np.ndarray, left: float, total: float, logs: np.ndarray
) -> float:
    gain = x_log_x(total, logs) - x_log_x(left, logs) - x_log_x(total - left, logs)
    for label in labels:
        gain += x_log_x(lefts[label], logs) + x_log_x(totals[label] - lefts[label], logs)
        gain -= x_log_x(totals[label], logs)
    return max(gain, 0.0)


@inner
def _order_values(scratch: Scratch, count: int, labels: np.ndarray, total: float) -> None:
    """Order the values along the first principal component of their class shares (Coppersmith, Hong and
    Hosking, 1999). With one sum per value, that is the order of their means."""
    groups, order, axis = scratch.groups, scratch.order, scratch.left
    for label in labels:
        axis[label] = 1.0 + label * 0.6180339887 % 1  # any start will do that favours no pattern
    for remaining in range(_POWER_ITERATIONS if len(labels) > 1 else 0, -1, -1):
        centre = length = 0.0
        for label in labels:
            centre += axis[label] * scratch.right[label] / total
            length += abs(axis[label])
        for index in range(count):
            along = 0.0
            for cell in range(groups[index].start, groups[index].stop):
                along += axis[scratch.keys[cell]] * scratch.amounts[cell]
            groups[index].key = (along / groups[index].weight - centre) / length if length else 0.0
        if remaining:
            for label in labels:
                axis[label] = 0.0
            for index in range(count):
                for cell in range(groups[index].start, groups[index].stop):
                    axis[scratch.keys[cell]] += groups[index].key * scratch.amounts[cell]

    # Shell's sort, because NumPy's would allocate.
    for index in range(count):
        order[index] = index
    stride = count
    while stride > 1:
        stride = max(1, (5 * stride - 1) // 11)
        for index in range(stride, count):
            moved, place = order[index], index
            while place >= stride and groups[order[place - stride]].key > groups[moved].key:
                order[place] = order[place - stride]
                place -= stride
            order[place] = moved

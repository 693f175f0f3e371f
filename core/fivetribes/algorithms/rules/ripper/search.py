"""The condition with the highest FOIL gain, among every category and every threshold.

The edges of bins are tried first. A bin is then opened only if taking all its positive rows and none of
its negative ones would beat the best so far, so the answer is that of trying every threshold.
"""

import math
from typing import Any

import numpy as np

from fivetribes.algorithms.rules.ripper.bins import Bins
from fivetribes.contract.kernels import kernel

IS, AT_MOST, ABOVE = range(3)
_LEAST_GAIN = 1e-9
_BATCH = 64

Choice = tuple[float, Any, Any, float]  # gain, column, test, value
Bar = tuple[float, float]  # the share of positives before, and the least weight of them to keep


@kernel
def tally(
    of_cell: np.ndarray,
    rows: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray,
    sign: float,
    sums: np.ndarray,
) -> int:
    """Add these rows to their bins, or take them out. `sums` has a line for negatives, then positives.

    Touching a batch of rows first lets memory fetch them together, which halves the time on large tables.
    The result means nothing, but keeps the compiler from leaving that out.
    """
    width, touched = of_cell.shape[1], 0
    amounts, sides = np.empty(_BATCH), np.empty(_BATCH, np.uint8)
    for first in range(0, len(rows), _BATCH):
        batch = rows[first : first + _BATCH]
        for at, row in enumerate(batch):
            amounts[at], sides[at] = sign * weights[row], positive[row]
            touched += of_cell[row, 0] + of_cell[row, width - 1]
        for at, row in enumerate(batch):
            line, cells, amount = sums[sides[at]], of_cell[row], amounts[at]
            for column in range(width):
                line[cells[column]] += amount
    return touched


@kernel
def _gain(p: float, n: float, bar: Bar, best: float) -> float:
    """p (ln p/(p+n) − ln before). It is 0 where ln x ≤ (x−1)/√x shows that it cannot reach `best`."""
    before, least = bar
    expected = (p + n) * before
    excess = p - expected
    if (p * excess * abs(excess) <= best * best * expected) | (p < least):
        return 0.0
    return p * math.log(p / expected)


@kernel
def _better(best: Choice, column: int, test: Any, value: float, p: float, n: float, bar: Bar) -> Choice:
    gain = _gain(p, n, bar, best[0])
    return (gain, column, test, value) if gain > best[0] else best


@kernel
def best_condition(
    columns: np.ndarray,
    bins: Bins,
    sums: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray,
    all_p: float,
    all_n: float,
    least: float,
) -> Choice:
    """The column is -1 if nothing gains. `weights` are 0 for the rows that are not in play."""
    numeric, order, _, first, start, top, mixed = bins
    equal, at_most, above = (
        np.int64(IS),
        np.int64(AT_MOST),
        np.int64(ABOVE),
    )  # literals would compile `_better` thrice
    bar, best = (all_p / (all_p + all_n), least), (_LEAST_GAIN, np.int64(-1), equal, 0.0)
    for column in range(len(columns)):
        gaps = first[column + 1] - 1
        known_p, known_n, p, n = all_p - sums[1, gaps], all_n - sums[0, gaps], 0.0, 0.0
        for at in range(np.uint64(first[column]), np.uint64(gaps)):
            if numeric[column]:
                p += sums[1, at]
                n += sums[0, at]
                best = _better(best, column, at_most, top[at], p, n, bar)
                best = _better(best, column, above, top[at], known_p - p, known_n - n, bar)
            else:
                best = _better(best, column, equal, top[at], sums[1, at], sums[0, at], bar)

    for column in range(len(columns)):
        gaps = first[column + 1] - 1
        known_p, known_n, end_p, end_n = all_p - sums[1, gaps], all_n - sums[0, gaps], 0.0, 0.0
        for at in range(np.uint64(first[column]), np.uint64(gaps)):
            p, n = end_p, end_n
            end_p += sums[1, at]
            end_n += sums[0, at]
            hope = max(_gain(end_p, n, bar, best[0]), _gain(known_p - p, known_n - end_n, bar, best[0]))
            if hope > best[0] and mixed[at] and end_p > p and end_n > n:
                last, inner_p, inner_n = np.inf, p, n
                for row in order[column, start[at] : start[at + np.uint64(1)]]:
                    if weights[row]:
                        if columns[column, row] > last:
                            best = _better(best, column, at_most, last, inner_p, inner_n, bar)
                            best = _better(
                                best, column, above, last, known_p - inner_p, known_n - inner_n, bar
                            )
                        last = columns[column, row]
                        inner_p += weights[row] * positive[row]
                        inner_n += weights[row] * (1 - positive[row])
    return best


@kernel
def neighbours(values: np.ndarray, rows: np.ndarray, cut: float) -> tuple[float, float]:
    """Among these rows, the greatest value up to `cut` and the least above it."""
    below, above = -np.inf, np.inf
    for row in rows:
        value = values[row]
        if (value > below) & (value <= cut):
            below = value
        if (value < above) & (value > cut):
            above = value
    return below, above

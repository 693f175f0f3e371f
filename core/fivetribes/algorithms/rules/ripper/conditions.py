"""A condition is three numbers, `column, low, high`, and holds where low < value ≤ high.

So a gap fails every condition, and a category with the code c is the range from c − 1 to c.
"""

import math

import numpy as np

from fivetribes.contract.kernels import kernel

COLUMN, LOW, HIGH = range(3)
# A step of a rule adds the weight of the positive and negative rows that have passed all conditions so far.
GROWING, PRUNING, STEP_SIZE = slice(3, 5), slice(5, 7), 7
ROW = np.uint32

Condition = tuple[int, float, float]


def columns_of(X: np.ndarray) -> np.ndarray:
    """Always contiguous and read-only, so that each kernel is compiled once."""
    columns = np.ascontiguousarray(X.T, np.float64).view()
    columns.flags.writeable = False
    return columns


def short_cut(below: float, above: float) -> float:
    """A number of few digits between two neighbouring values, so that a rule is applied as it is written."""
    middle, half = below / 2 + above / 2, above / 2 - below / 2
    if half > 0 and abs(middle) < 1e308:  # rounding more would overflow
        coarsest = max(-307, -math.floor(math.log10(half) + math.log10(2)) - 1)
        for decimals in range(coarsest, coarsest + 3):
            cut = round(middle, decimals)
            if below < cut < above:
                return cut + 0.0
    return below


def merged(steps: np.ndarray) -> list[Condition]:
    """One condition for each column, which the same rows pass."""
    ranges: dict[int, tuple[float, float]] = {}
    for column, low, high in steps[:, :3].tolist():
        earlier = ranges.get(int(column), (low, high))
        ranges[int(column)] = max(low, earlier[0]), min(high, earlier[1])
    return [(column, *ends) for column, ends in ranges.items()]


@kernel
def sift(
    columns: np.ndarray, step: np.ndarray, rows: np.ndarray, passed: np.ndarray, failed: np.ndarray
) -> int:
    """Part the rows by one condition and say how many passed. `passed` may be `rows` itself."""
    values, low, high = columns[int(step[COLUMN])], step[LOW], step[HIGH]
    count = np.uint64(0)
    for place in range(len(rows)):
        row = rows[place]
        passed[count] = failed[np.uint64(place) - count] = row  # one of them is overwritten next
        count += np.uint64((low < values[row]) & (values[row] <= high))
    return int(np.int64(count))


@kernel
def follow(
    columns: np.ndarray,
    steps: np.ndarray,
    rows: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> np.ndarray:
    """The rows that pass every step. Each line of `totals` gets the weight of those that came that far."""
    passed, failed = np.empty(len(rows), np.uint32), np.empty(len(rows), np.uint32)
    for at in range(len(steps)):
        rows = passed[: sift(columns, steps[at], rows, passed, failed)]
        if at < len(totals):
            totals[at, 0], totals[at, 1] = weigh(rows, positive, weights)
    return rows


@kernel
def weigh(rows: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The weight of the positive rows and of the negative ones."""
    right = total = 0.0
    for row in rows:
        right += weights[row] * positive[row]
        total += weights[row]
    return right, total - right


@kernel
def first_rules(columns: np.ndarray, steps: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each row, the first rule that it passes, or else the number of rules."""
    found = np.empty(columns.shape[1], np.int64)
    for row in range(len(found)):
        found[row] = len(starts)
        for rule in range(len(starts)):
            at, end = starts[rule], starts[rule] + sizes[rule]
            while at < end and steps[at, LOW] < columns[int(steps[at, COLUMN]), row] <= steps[at, HIGH]:
                at += 1
            if at == end:
                found[row] = rule
                break
    return found

"""The best threshold on a number: move the rows left one at a time, in order, and score each cut.

Every scan takes the entries of the rows whose value is known, and returns the fall in impurity times weight
and the place of the last row on the left, or -1 if no cut is allowed.
"""

import numpy as np

from fivetribes.algorithms.trees.sorting import LABEL_MASK, LABEL_SHIFT, RANK_SHIFT, ROW_MASK
from fivetribes.algorithms.trees.workspace import TIE
from fivetribes.contract.kernels import entry, inlined, inner


@inlined
def x_log_x(x: float, logs: np.ndarray) -> float:
    """x log2 x. A set of weight W with classes of weight w has entropy (W log W - Σ w log w) / W."""
    whole = np.int64(x)
    if whole == x and np.uint64(whole) < np.uint64(len(logs)):
        return logs[np.uint64(whole)]
    return x * np.log2(x) if x > 0 else 0.0


@entry
def threshold_after(keys: np.ndarray, place: int, values: np.ndarray) -> float:
    if place < 0:
        return np.nan  # the mark of a test on categories
    return midway(values[keys[place] & ROW_MASK], values[keys[place + 1] & ROW_MASK])


@inlined
def midway(low: float, high: float) -> float:
    """Or `low`, if there is no number between them."""
    between = low / 2 + high / 2
    return between if low <= between < high else low


@inlined
def scan_squares(
    keys: np.ndarray,
    weight: np.ndarray,
    pull: np.ndarray,
    unweighted: bool,
    total: float,
    total_pull: float,
    least: float,
) -> tuple[float, int]:
    """Squared error falls by d² W / (L R), where d sums the left rows' deviations from the mean."""
    mean = total_pull / total
    best, bar, best_place = 0.0, -1.0, -1
    left = deviation = 0.0
    for place in range(len(keys) - 1):
        row = keys[place] & ROW_MASK
        amount = 1.0 if unweighted else weight[row]
        left += amount
        deviation += pull[row] - amount * mean
        right = total - left
        # Multiplied out, and first: it is seldom true, so the processor guesses it well.
        if deviation * deviation > bar * left * right:  # noqa: SIM102
            if keys[place] >> RANK_SHIFT != keys[place + 1] >> RANK_SHIFT and min(left, right) >= least:
                best, best_place = deviation * deviation / (left * right), place
                bar = best * (1 + TIE)
    return best * total, best_place


@inner
def scan_gini(
    keys: np.ndarray,
    weight: np.ndarray,
    unweighted: bool,
    labels: np.ndarray,
    totals: np.ndarray,
    lefts: np.ndarray,
    total: float,
    least: float,
) -> tuple[float, int]:
    """Gini impurity times weight is W - Σ w² / W, so the best cut has the most Σ l² / L + Σ r² / R."""
    left = left_squares = right_squares = 0.0
    for label in labels:
        lefts[label] = 0.0
        right_squares += totals[label] * totals[label]
    unsplit = right_squares / total
    best, bar, best_place = 0.0, -1.0, -1
    for place in range(len(keys) - 1):
        key = keys[place]
        label = key >> LABEL_SHIFT & LABEL_MASK
        amount = 1.0 if unweighted else weight[key & ROW_MASK]
        before = lefts[label]
        lefts[label] = before + amount
        left_squares += amount * (2 * before + amount)
        right_squares -= amount * (2 * (totals[label] - before) - amount)
        left += amount
        right = total - left
        if left_squares * right + right_squares * left > bar * left * right:  # noqa: SIM102
            if key >> RANK_SHIFT != keys[place + 1] >> RANK_SHIFT and min(left, right) >= least:
                best, best_place = left_squares / left + right_squares / right, place
                bar = best * (1 + TIE)
    return best - unsplit, best_place


@inner
def scan_entropy(
    keys: np.ndarray,
    weight: np.ndarray,
    unweighted: bool,
    labels: np.ndarray,
    totals: np.ndarray,
    lefts: np.ndarray,
    terms: np.ndarray,
    logs: np.ndarray,
    total: float,
    least: float,
    margin: float,
) -> tuple[float, int, float, int]:
    """Also returns the weight on the left and the number of cuts allowed, both of which C4.5 needs."""
    for label in labels:
        lefts[label] = 0.0
        terms[label] = x_log_x(totals[label], logs)
    unsplit = x_log_x(total, logs)
    best, best_place, best_left, cuts = -np.inf, -1, 0.0, 0
    left = change = 0.0  # in Σ l log l + Σ r log r since every row was on the right
    allowed = False
    for place in range(len(keys) - 1):
        key, following = keys[place], keys[place + 1]
        label = key >> LABEL_SHIFT & LABEL_MASK
        amount = 1.0 if unweighted else weight[key & ROW_MASK]
        left += amount
        lefts[label] += amount
        was_allowed = allowed
        allowed = key >> RANK_SHIFT != following >> RANK_SHIFT and min(left, total - left) >= least
        cuts += allowed
        # Along a run of one class, gain is highest at an end (Fayyad and Irani, 1992): spare the logarithms.
        if following >> LABEL_SHIFT & LABEL_MASK == label and (
            not allowed
            or (
                was_allowed
                and place + 2 < len(keys)
                and following >> RANK_SHIFT != keys[place + 2] >> RANK_SHIFT
                and total - (left + (1.0 if unweighted else weight[following & ROW_MASK])) >= least
            )
        ):
            continue
        term = x_log_x(lefts[label], logs) + x_log_x(totals[label] - lefts[label], logs)
        change += term - terms[label]
        terms[label] = term
        if allowed:
            gain = unsplit + change - x_log_x(left, logs) - x_log_x(total - left, logs)
            if gain > best + margin:
                best, best_place, best_left = gain, place, left
    return best, best_place, best_left, cuts

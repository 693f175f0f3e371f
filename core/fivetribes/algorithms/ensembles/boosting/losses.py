"""The loss and its two derivatives: half the squared error of a number, or the cross-entropy of classes.

Derivatives are kept as pairs of whole numbers, whose sums are exact in any order. So threads cannot change a
result, and one histogram can be taken from another with no rounding. The lowest bits of a pair's second
number count the rows.
"""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.contract.kernels import inner, kernel

PAIR = np.dtype([("g", "i8"), ("h", "i8")], align=True)
BLOCK = 512  # losses are added up by these many rows, however the rows are shared out
_LN2 = math.log(2)
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(9, -1, -1))
_LOG_SERIES = tuple(2 / power for power in range(11, 0, -2))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_formula = kernel(fastmath={"contract"}, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Targets(NamedTuple):
    """One value for each row: the training rows, and then the validation rows."""

    y: np.ndarray  # a standardised number, or the position of the score that stands for the row's class
    weights: np.ndarray  # over the training rows, they add up to the same as `counts`
    counts: np.ndarray  # how many rows each training row counts as
    scores: np.ndarray  # outputs by rows: the sums of the trees so far
    normalisers: np.ndarray  # log Σ exp(score) as the round began
    losses: np.ndarray  # for training and validation, by blocks
    classify: bool
    unit: float  # the whole number that stands for 1
    count_mask: int


@_formula
def _exp(x: float) -> float:
    """For x up to 0. Unlike the C library's, this and `_log` can be vectorised."""
    x = x if x > -200.0 else -200.0
    twos = np.rint(x * (1 / _LN2))
    rest, series = x - twos * _LN2, 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    return series * np.int64((np.int64(np.int32(twos)) + 1023) << 52).view(np.float64)


@_formula
def _log(x: float) -> float:
    bits = np.float64(x).view(np.int64)
    twos = (bits - _ROOT_HALF_BITS) >> 52
    rest = np.int64(bits - (twos << 52)).view(np.float64)
    ratio, series = (rest - 1) / (rest + 1), 0.0
    for coefficient in _LOG_SERIES:
        series = series * (ratio * ratio) + coefficient
    return np.int32(twos) * _LN2 + series * ratio


@inner
def differentiate(targets: Targets, output: int, first: int, end: int, pairs: np.ndarray) -> None:
    y, weights, scores = targets.y[first:end], targets.weights[first:end], targets.scores[output, first:end]
    normalisers, found, mask = targets.normalisers[first:end], pairs[first:end], targets.count_mask
    classify, unit, counts = targets.classify, targets.unit, targets.counts[first:end]
    for row in range(len(y)):
        chance, weight = _exp(scores[row] - normalisers[row]), weights[row] / counts[row] * unit
        slope = chance - (1.0 if y[row] == output else 0.0) if classify else scores[row] - y[row]
        curvature = abs(chance * (1 - chance)) if classify else 1.0
        found[row].g = counts[row] * np.int64(slope * weight)
        found[row].h = counts[row] * (((np.int64(curvature * weight) + mask) & ~mask) + 1)


@kernel(fastmath={"reassoc"}, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
def _weighted_sum(values: np.ndarray, weights: np.ndarray) -> float:
    total = 0.0
    for row in range(len(weights)):
        total += values[row] * weights[row]
    return total


@inner
def measure(targets: Targets, first: int, end: int, losses: np.ndarray) -> float:
    """The summed loss of one block, whose normalisers are renewed on the way. `losses` is room to work in."""
    y, normalisers, scores = (
        targets.y[first:end],
        targets.normalisers[first:end],
        targets.scores[0, first:end],
    )
    if not targets.classify:
        for row in range(len(y)):
            losses[row] = (scores[row] - y[row]) ** 2 / 2
    elif len(targets.scores) == 1:  # the other class has a score of 0
        for row in range(len(y)):
            score = scores[row]
            normalisers[row] = (score if score > 0 else 0.0) + _log(1 + _exp(-abs(score)))
            losses[row] = normalisers[row] - score * (y[row] == 0)
    else:
        for row in range(len(y)):
            normalisers[row], losses[row] = -np.inf, 0.0
        for output in range(len(targets.scores)):
            scores = targets.scores[output, first:end]
            for row in range(len(y)):
                normalisers[row] = scores[row] if scores[row] > normalisers[row] else normalisers[row]
        for output in range(len(targets.scores)):
            scores = targets.scores[output, first:end]
            for row in range(len(y)):
                losses[row] += _exp(scores[row] - normalisers[row])
        for row in range(len(y)):
            normalisers[row] += _log(losses[row])
        for row in range(len(y)):
            losses[row] = normalisers[row] - targets.scores[np.int64(y[row]), first + row]
    return _weighted_sum(losses, targets.weights[first:end])

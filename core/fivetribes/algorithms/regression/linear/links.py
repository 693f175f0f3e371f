"""From scores to probabilities: each row's loss, its slope and its curvature."""

import math

import numpy as np

from fivetribes.contract.kernels import kernel

_LN2_HIGH, _LN2_LOW, _PER_LN2 = 0.693145751953125, 1.4286068203094173e-06, 1 / math.log(2)
_EXP_SERIES = np.array([1 / math.factorial(power) for power in range(12, -1, -1)])
_ATANH_SERIES = 2 / np.arange(31, 0, -2)
_FURTHEST = 150.0  # exp(-150) is lost beside 1, yet its products are far from the tiny numbers that are slow


@kernel(fastmath={"contract"})
def _decay(x: float) -> float:
    """exp(-x) for x ≥ 0. Unlike the C library's, it can be vectorised."""
    x = -x if x < _FURTHEST else -_FURTHEST
    n = np.rint(x * _PER_LN2)
    rest, series = x - n * _LN2_HIGH - n * _LN2_LOW, 0.0
    for power in range(13):
        series = series * rest + _EXP_SERIES[power]
    return series * np.int64((np.int64(np.int32(n)) + 1023) << 52).view(np.float64)


@kernel(fastmath={"contract"})
def _log1p(x: float) -> float:
    """log(1 + x) = 2 atanh(x / (2 + x)), for x from 0 to 1."""
    ratio, series = x / (2 + x), 0.0
    for power in range(16):
        series = series * (ratio * ratio) + _ATANH_SERIES[power]
    return series * ratio


@kernel(fastmath={"contract", "reassoc"})
def _two_classes(
    scores: np.ndarray, y: np.ndarray, weights: np.ndarray, slopes: np.ndarray, curvatures: np.ndarray
) -> tuple[float, int]:
    """Gives the loss, and the rows that are not on their own side."""
    loss, wrong = 0.0, 0
    for row in range(len(y)):
        sign = 1.0 if y[row] else -1.0
        margin = sign * scores[row]
        odds = _decay(abs(margin))
        likelier = 1 / (1 + odds)
        loss += weights[row] * (_log1p(odds) + (0.0 if margin > 0 else -margin))
        wrong += margin <= 1e-6
        slopes[row] = -sign * weights[row] * (odds * likelier if margin > 0 else likelier)
        curvatures[row] = weights[row] * odds * likelier * likelier
    return loss, wrong


@kernel(fastmath={"contract"})
def _many_classes(
    scores: np.ndarray, y: np.ndarray, weights: np.ndarray, slopes: np.ndarray, curvatures: np.ndarray
) -> tuple[float, int]:
    """As `_two_classes`, with classes by rows. The scores become probabilities."""
    count, loss, wrong = len(y), 0.0, 0
    top, best, others = np.empty(count), np.empty(count, np.int64), np.empty(count)
    for row in range(count):
        top[row], best[row], others[row] = -np.inf, 0, 0.0
    for code in range(len(scores)):
        score = scores[code]
        for row in range(count):
            higher = score[row] > top[row]
            best[row], top[row] = code if higher else best[row], score[row] if higher else top[row]
    for row in range(count):
        loss += weights[row] * (top[row] - scores[y[row], row])
    for code in range(len(scores)):
        score = scores[code]
        for row in range(count):
            score[row] = _decay(top[row] - score[row])
            others[row] += 0.0 if best[row] == code else score[row]
    for row in range(count):
        loss += weights[row] * math.log1p(others[row])
        wrong += best[row] != y[row] or others[row] > 0.999
    for code in range(len(scores)):
        chance, slope, curvature = scores[code], slopes[code], curvatures[code]
        for row in range(count):
            share = 1 / (1 + others[row])
            chance[row] *= share
            rest = others[row] * share if best[row] == code else 1 - chance[row]  # 1 - p, to its last digit
            slope[row] = weights[row] * (-rest if y[row] == code else chance[row])
            curvature[row] = weights[row] * chance[row] * rest
    return loss, wrong


@kernel
def link(
    scores: np.ndarray, y: np.ndarray, weights: np.ndarray, slopes: np.ndarray, curvatures: np.ndarray
) -> tuple[float, int]:
    """Two classes have one row of scores. Being one kernel, it is compiled for any number at once."""
    if len(scores) == 1:
        return _two_classes(scores[0], y, weights, slopes[0], curvatures[0])
    return _many_classes(scores, y, weights, slopes, curvatures)

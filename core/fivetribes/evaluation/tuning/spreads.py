"""Numbers worth trying for a parameter that declares only its limits and a default."""

import math
from collections.abc import Mapping

_RATIOS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)
_DOUBLINGS = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)
_MOST_STEPS = 10
_WIDEST_TRUE_RANGE = 100  # wider limits only guard against nonsense
_NEAR_THE_FLOOR = 1 / 20  # of the range: a rate or a tolerance, which matters by ratio


def numbers_around(current: float | None, limits: Mapping[str, float], whole: bool) -> list[float]:
    """Even steps across a narrow range, otherwise multiples of `current`. Some may be outside the limits."""
    low, high = limits.get("ge", limits.get("gt", -math.inf)), limits.get("le", limits.get("lt", math.inf))
    if whole and high - low <= _MOST_STEPS:
        return list(range(math.ceil(low), math.floor(high) + 1))
    widest = abs(current) / _NEAR_THE_FLOOR if current else _WIDEST_TRUE_RANGE
    if not whole and 0 < high - low <= widest:
        return _steps(low, high)
    middle = current or (8 if whole else 0.01)
    if not low <= middle <= high:
        middle = (low if middle < low else high) or -middle
    if whole:
        return [round(middle * ratio) or round(middle) for ratio in _DOUBLINGS]
    return [float(f"{middle * ratio:.3g}") for ratio in _RATIOS]


def _steps(low: float, high: float) -> list[float]:
    """Round numbers from one limit to the other."""
    unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(unit * k for k in (1, 2, 5, 10) if (high - low) / (unit * k) < _MOST_STEPS + 0.5)
    return [float(f"{k * step:.12g}") for k in range(math.floor(low / step), math.ceil(high / step) + 1)]

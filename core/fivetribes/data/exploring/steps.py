"""Round steps along a range of numbers or dates, for histogram bars and axis ticks."""

import math

import numpy as np

from fivetribes.words import short_number

_DAY = 86_400  # seconds
# NumPy's unit, its length in days, and the multiples of it that read well.
_CALENDAR = (
    ("s", 1 / _DAY, (1, 5, 15, 30)),
    ("m", 60 / _DAY, (1, 5, 15, 30, 60, 180, 360, 720)),
    ("D", 1, (1, 2, 7, 14)),
    ("M", 30.44, (1, 2, 3, 6)),
    ("Y", 365.25, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)),
)
_FIRST_MONDAY = 4  # days since 1970


def spell(value: float, is_date: bool) -> str:
    """A rough value, for keys."""
    return str(np.datetime64(math.floor(value), "D")) if is_date else short_number(value)


def number_steps(low: float, high: float, most: int, whole: bool = False) -> tuple[np.ndarray, list[str]]:
    """Named multiples of 1, 2 or 5 times a power of ten, from `low` or below to above `high`."""
    # A step must be wide enough to change the digits that a float holds.
    rough = max((high - low) / most, 1e-13 * max(abs(low), abs(high)), whole) or 1
    power = math.floor(math.log10(rough))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= rough * (1 - 1e-9))
    step = factor * 10.0**power
    # Going through text gives the 0.3 that a file holds, where 3 * 0.1 would be a little more.
    multiples = range(math.floor(low / step) - 1, math.floor(high / step) + 3)
    edges = _covering(np.array([float(f"{multiple * factor}e{power}") for multiple in multiples]), low, high)
    decimals = max(0, -power - (factor == 10))
    everyday = decimals <= 8 and np.abs(edges).max() < 1e15
    return edges, [f"{edge:,.{decimals}f}" if everyday else f"{edge:.15g}" for edge in edges]


def date_steps(low: float, high: float, most: int, whole: bool = False) -> tuple[np.ndarray, list[str]]:
    """The same for days since 1970: starts of years, months, weeks, days (`whole`: at least), or times."""
    rough = max((high - low) / most, whole)
    choices = [(unit, count, days * count) for unit, days, counts in _CALENDAR for count in counts]
    unit, count, _ = next((choice for choice in choices if choice[2] >= rough), choices[-1])
    origin = {"Y": -1970, "D": _FIRST_MONDAY}.get(unit, 0)
    seconds = np.array([math.floor(low * _DAY), math.ceil(high * _DAY)], "datetime64[s]")
    first, last = (seconds.astype(f"datetime64[{unit}]").astype(np.int64) - origin) // count
    moments = (np.arange(first - 1, last + 3) * count + origin).astype(f"datetime64[{unit}]")
    days = moments.astype("datetime64[s]").astype(np.int64) / _DAY
    edges = _covering(days, low, high)
    return edges, [str(moment).replace("T", " ") for moment in moments[np.isin(days, edges)]]


def _covering(edges: np.ndarray, low: float, high: float) -> np.ndarray:
    return edges[np.searchsorted(edges, low, "right") - 1 : np.searchsorted(edges, high, "right") + 1]

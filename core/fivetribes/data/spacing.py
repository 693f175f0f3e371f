"""How a series' times are spaced: by calendar months, by working days, or by any fixed step."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

_SLACK = 0.2  # of a step, for readings that come a little early or late
_MOST_MISSING = 0.3  # of the steps; with more, the times are taken to be uneven
_MONDAY = np.datetime64("1970-01-05")
_SHORTEST_MONTH = 28


@dataclass(frozen=True)
class Spacing:
    """Dates are days since 1970, as in a column."""

    unit: Literal["plain", "months", "weekdays"] = "plain"
    step: float = 1.0  # in that unit
    even: bool = True  # whether the times fall on steps, with few missing

    def steps_from(self, start: float, times: np.ndarray) -> np.ndarray:
        ticks = _ticks(np.append(start, times), self.unit)
        return (ticks[1:] - ticks[0]) / self.step

    def places(self, times: np.ndarray) -> np.ndarray:
        """The step of each, from 0, for the times that it was found from."""
        if not self.even:
            return np.arange(len(times))
        return np.append(0, np.rint(np.diff(_ticks(times, self.unit)) / self.step).cumsum()).astype(np.int64)

    def following(self, times: np.ndarray, count: int) -> np.ndarray:
        """The `count` times that come after these."""
        ticks = _ticks(times[-1:], self.unit) + self.step * np.arange(1, count + 1)
        if self.unit == "plain":
            return ticks.round(10)
        if self.unit == "weekdays":
            return np.busday_offset(_MONDAY, ticks.astype(np.int64)).astype(np.float64) + times[-1] % 1
        # The 31st stands for the last day of any month.
        recent = times[-12:]
        day = (recent - month_starts(_ticks(recent, "months"))).max()
        return np.minimum(month_starts(ticks) + day, month_starts(ticks + 1) - 1 + day % 1)


def spacing_of(times: np.ndarray, dated: bool) -> Spacing:
    """`times` rise, and none repeats."""
    if len(times) < 2:
        return Spacing()
    gaps, spacing = np.diff(times), Spacing()
    if dated and gaps.min() >= _SHORTEST_MONTH and np.diff(_ticks(times, "months")).min() > 0:
        spacing = spacing if gaps.max() == _SHORTEST_MONTH else Spacing("months")  # or it is four weeks
    elif dated and gaps.min() == 1 and gaps.max() >= 3 and np.is_busday(_days(times)).all():
        spacing = Spacing("weekdays")
    gaps = np.diff(_ticks(times, spacing.unit))
    step = float(np.quantile(gaps, 0.5, method="lower"))
    strides = np.rint(gaps / step)
    on_steps = strides.min() >= 1 and np.abs(gaps / step - strides).max() <= _SLACK
    even = bool(on_steps and len(gaps) >= (1 - _MOST_MISSING) * strides.sum())
    exact = even and spacing.unit == "plain"  # the mean is spared the rounding of single gaps
    return replace(spacing, step=float(gaps.sum() / strides.sum()) if exact else step, even=even)


def month_starts(months: np.ndarray) -> np.ndarray:
    """The dates on which months begin, where January 1970 is 0. Gaps stay."""
    days = np.nan_to_num(months).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return np.where(np.isnan(months), np.nan, days.astype(np.float64))


def _days(times: np.ndarray) -> np.ndarray:
    return np.floor(times).astype(np.int64).astype("datetime64[D]")


def _ticks(times: np.ndarray, unit: str) -> np.ndarray:
    if unit == "months":
        return _days(times).astype("datetime64[M]").astype(np.float64)
    return np.busday_count(_MONDAY, _days(times)).astype(np.float64) if unit == "weekdays" else times

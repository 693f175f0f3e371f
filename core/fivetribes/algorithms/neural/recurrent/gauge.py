"""A numeric series as a network reads it. It forecasts the next change, so a trend can go on for ever."""

import numpy as np

from fivetribes.algorithms.neural.recurrent.windows import Inputs
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import finite, require

_SEASONS = 8  # that are averaged
_RECENT = 24  # values, whose mean is the level of a series that wanders
_WANDERING = 0.6  # spreads, between the means of two quarters of the series
_FURTHEST = 1e4  # spreads; further than that tells the network nothing more


class Gauge(Record):
    """Measured on the training values. All but `size` are in units of `size`, which keeps squares finite."""

    size: float
    drift: float  # the mean change
    change_spread: float
    wanders: bool  # then a value is measured from the recent ones, and not from 0
    centre: float
    spread: float
    period: int  # 0 for no season
    stops_at_zero: bool = False  # as counts and rainfall do

    def verify(self) -> None:
        require(
            finite(self.size, self.drift, self.change_spread, self.centre, self.spread)
            and min(self.size, self.spread) > 0
            and min(self.change_spread, self.period) >= 0,
            "its scales are garbled",
        )

    @classmethod
    def of(cls, values: np.ndarray, period: int) -> "Gauge":
        size = float(np.abs(values).max()) or 1.0
        values = values / size
        means = [part.mean() for part in np.array_split(values, min(4, len(values)))]
        wanders = bool(np.ptp(means) > _WANDERING * values.std())
        changes, levels = np.diff(values), _levels(values, wanders)
        return cls(
            size=size,
            drift=changes.mean(),
            change_spread=changes.std(),
            wanders=wanders,
            centre=levels.mean(),
            spread=levels.std() or 1.0,
            period=period,
            stops_at_zero=bool(values.min() == 0 and np.count_nonzero(values == 0) > 1),
        )

    @property
    def inputs(self) -> int:
        return 5 if self.period else 2

    @property
    def reach(self) -> int:
        """How many earlier values one step's inputs depend on."""
        return _SEASONS * self.period + _RECENT + 1

    def changes(self, values: np.ndarray) -> np.ndarray:
        """The standardised change into each value; 0 for the first."""
        changes = (np.diff(values / self.size) - self.drift) / (self.change_spread or 1.0)
        return np.append(0, changes.clip(-_FURTHEST, _FURTHEST))

    def reading(self, values: np.ndarray) -> Pauses[Inputs]:
        """The change and the level. With a season, also the changes that earlier seasons made from here."""
        changes = self.changes(values)
        levels = (_levels(values / self.size, self.wanders) - self.centre) / self.spread
        columns = [changes, levels.clip(-_FURTHEST, _FURTHEST)]
        yield
        if self.period:
            ahead = np.append(changes, 0)
            seasons = np.clip((np.arange(len(ahead)) - 1) // self.period, 1, _SEASONS)
            usual = sum(_delayed(ahead, back * self.period) for back in range(1, _SEASONS + 1)) / seasons
            columns += [_delayed(ahead, self.period)[1:], usual[1:], changes - usual[:-1]]
            yield
        return Inputs.of_numbers(np.stack(columns, axis=1, dtype=np.float32))

    def forecasts(self, values: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        forecasts = values + self.size * (self.drift + self.change_spread * outputs.astype(float))
        return np.where(self.stops_at_zero & (values >= 0), np.maximum(forecasts, 0), forecasts)


def _delayed(values: np.ndarray, steps: int) -> np.ndarray:
    return np.append(np.zeros(min(steps, len(values))), values[: max(0, len(values) - steps)])


def _levels(values: np.ndarray, wanders: bool) -> np.ndarray:
    if not wanders:
        return values
    totals = np.convolve(values, np.ones(_RECENT))[: len(values)]
    return values - totals / np.minimum(np.arange(1, len(values) + 1), _RECENT)

"""What an algorithm that forecasts numbers is given, and what it returns."""

from dataclasses import dataclass

import numpy as np

from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses


@dataclass(frozen=True, eq=False)
class Series:
    """One measurement at equal steps of time, oldest first, in its own units and with no gaps."""

    values: np.ndarray  # float64
    name: str = "value"
    period: int = 0  # the steps in a season, where these values plainly have one

    def __len__(self) -> int:
        return len(self.values)


class SeriesForecaster(Model):
    """The values that it is asked about begin where its training values did, and may go on past them."""

    def forecasting(self, values: np.ndarray) -> Pauses[np.ndarray]:
        """For each value, a forecast of the next one, made from that value and those before it alone."""
        raise NotImplementedError

    def continuing(self, values: np.ndarray, steps: int) -> Pauses[np.ndarray]:
        """The next `steps` values. Each forecast is taken as true to make the one after it."""
        known = len(values)
        for _ in range(steps):
            values = np.append(values, (yield from self.forecasting(values))[-1])
            yield
        return values[known:]

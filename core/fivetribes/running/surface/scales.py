"""One column as an axis of a plot."""

import math
from dataclasses import dataclass

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.translation import tr

MOST_CATEGORIES = 40
_FEW_WHOLE_NUMBERS = 20
_MARGIN = 0.06
_PLAIN_SIZES = (1e-6, 1e12)  # beyond them, an axis counts in a power of ten


@dataclass(frozen=True, eq=False)
class Scale:
    """Numbers and dates lie at their own values, and categories at 0, 1, 2…"""

    feature: Feature
    low: float
    high: float
    codes: np.ndarray | None = None  # of the categories on show
    unit: float = 1.0
    scatter: float = 0.0  # how widely rows of one value are spread, so that they do not hide each other
    whole: bool = False

    @classmethod
    def of(cls, feature: Feature, values: np.ndarray) -> "Scale":
        known = values[~np.isnan(values)]
        if feature.categories is not None:
            counts = np.bincount(known.astype(np.int64))
            codes = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_CATEGORIES, (counts > 0).sum())])
            return cls(feature, -0.5, len(codes) - 0.5, codes, scatter=0.64)
        size = float(np.abs(known).max())
        plain = not size or _PLAIN_SIZES[0] <= size <= _PLAIN_SIZES[1]
        unit = 1.0 if plain else 10.0 ** max(-300, math.floor(math.log10(size)))
        known = known / unit
        low, high = float(known.min()), float(known.max())
        whole, scatter = not (known % 1).any(), 0.0
        if len(known) > 8 and ((known == low) | (known == high)).all():
            scatter = 0.24 * (high - low)
        elif whole and high - low < min(_FEW_WHOLE_NUMBERS, len(known) / 8):
            scatter = 0.5
        margin = max(_MARGIN * (high - low), 1e-9 * abs(high)) + scatter / 2 if high > low else 1
        return cls(feature, low - margin, high + margin, None, unit, scatter, whole)

    @property
    def title(self) -> str:
        return (
            self.feature.name
            if self.unit == 1
            else tr("{name} (in units of {unit:g})", name=self.feature.name, unit=self.unit)
        )

    @property
    def names(self) -> list[str]:
        categories = self.feature.categories or ()
        return [] if self.codes is None else [categories[code] for code in self.codes]

    def places(self, values: np.ndarray) -> np.ndarray:
        """NaN for a gap, and for a category that is not on show."""
        if self.codes is None:
            return values / self.unit
        found = self.codes.searchsorted(values).clip(max=len(self.codes) - 1)
        return np.where(self.codes[found] == values, found, np.nan)

    def values(self, places: np.ndarray) -> np.ndarray:
        if self.codes is None:
            return places * self.unit
        return self.codes[np.rint(places).astype(np.int64).clip(0, len(self.codes) - 1)].astype(np.float64)

    def centres(self, cells: int) -> np.ndarray:
        """Of this many equal cells, or of one for each category."""
        cells = cells if self.codes is None else len(self.codes)
        return self.low + (np.arange(cells) + 0.5) / cells * (self.high - self.low)


def offsets(rows: np.ndarray, side: int) -> np.ndarray:
    """From -0.5 to 0.5, evenly spread, and always the same for a row of the table."""
    return (rows * (0.7548776662466927, 0.5698402909980532)[side]) % 1 - 0.5

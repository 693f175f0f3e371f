"""Search spaces. A population is an array with a row for each candidate and `size` columns."""

from typing import Any, ClassVar

import numpy as np

from fivetribes.contract.definition import is_below, read_only, shown
from fivetribes.translation import tr
from fivetribes.words import counted, short_number

MOST_GENES = 1_000_000


class Space:
    form: ClassVar[str]  # as `Plugin.suits` names it
    dtype: ClassVar[type]

    def __init__(self, size: int) -> None:
        if not (is_below(size, MOST_GENES + 1) and size):
            raise ValueError(
                tr(
                    "a space's size is a whole number from 1 to {most_genes:,}, not {shown}",
                    most_genes=MOST_GENES,
                    shown=shown(size),
                )
            )
        self.size = int(size)

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """A population drawn evenly from the whole space."""
        raise NotImplementedError

    def holds(self, population: np.ndarray) -> bool:
        """Whether every row of an array of numbers, of the right shape, is in the space."""
        raise NotImplementedError


class Bits(Space):
    """Each candidate is `size` booleans."""

    form, dtype = "bits", np.bool_

    def __str__(self) -> str:
        return counted(self.size, "bit")

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.integers(2, size=(count, self.size), dtype=np.bool_)

    def holds(self, population: np.ndarray) -> bool:
        return population.dtype == np.bool_ or bool(((population == 0) | (population == 1)).all())


class Reals(Space):
    """Each candidate is `size` numbers from `low` to `high`. A bound is one number, or one for each."""

    form, dtype = "reals", np.float64

    def __init__(self, size: int, low: Any, high: Any) -> None:
        super().__init__(size)
        if any(np.shape(bound) not in ((), (size,)) for bound in (low, high)):
            raise ValueError(tr("each bound must be one number, or {size:,} of them", size=size))
        self.low, self.high = (read_only(np.full(size, bound, np.float64)) for bound in (low, high))
        with np.errstate(all="ignore"):
            self.width = read_only(self.high - self.low)
        if not (np.isfinite(self.width) & (self.width >= 0)).all():
            raise ValueError(tr("the bounds must be finite, with low no higher than high"))
        # Bounds that all positions share are several times quicker as single numbers.
        shared = np.ndim(low) == np.ndim(high) == 0
        self._bounds = [each.item(0) if shared else each for each in (self.low, self.high, self.width)]

    def __str__(self) -> str:
        low, high = short_number(self.low.min()), short_number(self.high.max())
        return tr("{numbers} from {low} to {high}", numbers=counted(self.size, "number"), low=low, high=high)

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        low, high, width = self._bounds
        population = rng.random((count, self.size))
        population *= width
        population += low
        return np.minimum(population, high, out=population)  # against rounding

    def holds(self, population: np.ndarray) -> bool:
        low, high, _ = self._bounds
        if isinstance(low, float) and population.size:
            return bool(low <= population.min() and population.max() <= high)
        return np.count_nonzero((population >= low) & (population <= high)) == population.size


class Permutation(Space):
    """Each candidate holds every whole number from 0 to `size - 1` once."""

    form, dtype = "permutation", np.int64

    def __str__(self) -> str:
        return tr("an order of {things}", things=counted(self.size, "thing"))

    def sample(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.permuted(np.tile(np.arange(self.size, dtype=np.int64), (count, 1)), axis=1)

    def holds(self, population: np.ndarray) -> bool:
        return bool((np.sort(population, axis=1) == np.arange(self.size)).all())

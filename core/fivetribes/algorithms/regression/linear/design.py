"""The terms of a linear model: the constant, powers of numbers, and a 0/1 term for a category's levels."""

from collections.abc import Callable
from math import comb
from typing import Self

import numpy as np

from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.data.preparation.discretising import category_name
from fivetribes.translation import marked

INTERCEPT, _POOLED = marked("(Intercept)"), marked("(other)")
MOST_DEGREE = 20
UNKNOWN, OTHER = -1, -2  # in place of a level: one that no training row had, and the rare ones pooled


class Design(Record):
    """Term 0 is the constant. A number is used as z = (x - centre) / spread, which lies within ±1.

    Powers of z are far easier to tell apart than powers of x. `in_units` gives the coefficients of x.
    """

    features: tuple[Feature, ...]
    centre: np.ndarray  # by feature
    spread: np.ndarray  # a power of two, so that dividing by it loses nothing
    first_code: np.ndarray  # where each feature's codes begin in `levels`, and then where the last end
    levels: np.ndarray  # what each code counts as: itself, OTHER or UNKNOWN
    source: np.ndarray  # by term: its feature, or -1 for the constant
    power: np.ndarray  # 0 for the constant and for a level
    level: np.ndarray

    def verify(self) -> None:
        count, source, power = len(self.features), self.source, self.power
        sizes = np.array([0, *(len(each.categories or ()) for each in self.features)])
        scaled = is_array(self.centre, np.float64, count) and is_array(self.spread, np.float64, count)
        require(
            scaled and finite(self.centre) and within(self.spread, 1e-308, np.inf), "its scales are garbled"
        )
        coded = is_array(self.first_code, np.int64, count + 1) and (self.first_code == sizes.cumsum()).all()
        coded = coded and is_array(self.levels, np.int64, int(sizes.sum()))
        require(coded and within(self.levels, OTHER, sizes.repeat(sizes)), "its levels are garbled")
        sound = are_lists(np.int64, source, power, self.level) and len(source) and source[0] == -1
        sound = sound and within(source[1:], 0, count) and within(power, 0, MOST_DEGREE + 1) and not power[0]
        require(sound and within(self.level, OTHER, sizes[source + 1]), "its terms are garbled")
        require(((power == 0) == (sizes[source + 1] > 0))[1:].all(), "its terms do not suit its columns")
        higher = np.flatnonzero(power > 1)
        follows = (power[higher - 1] == power[higher] - 1) & (source[higher - 1] == source[higher])
        require(follows.all(), "its powers are out of order")

    def __len__(self) -> int:
        return len(self.source)

    def name(self, term: int | np.integer, say: Callable[..., str] = str.format) -> str:
        """In English, as it is stored. To show it, `say` is `tr`."""
        if not term:
            return say(INTERCEPT)
        feature, power, level = self.features[self.source[term]], self.power[term], self.level[term]
        if feature.categories is None:
            return feature.name if power == 1 else f"{feature.name}^{power}"
        value = category_name(feature.categories, int(level), say) if level >= 0 else say(_POOLED)
        return f"{feature.name}={value}"

    def names(self, say: Callable[..., str] = str.format) -> list[str]:
        """A column may be called what another's term is, so repeats are numbered."""
        times: dict[str, int] = {}
        names = []
        for name in (self.name(term, say) for term in range(len(self))):
            times[name] = times.get(name, 0) + 1
            names.append(name if times[name] == 1 else f"{name} ({times[name]})")
        return names

    def only(self, terms: np.ndarray) -> Self:
        return self.model_copy(
            update={key: getattr(self, key)[terms] for key in ("source", "power", "level")}
        )

    def units(self) -> np.ndarray:
        """What one of each term is in its column's own units."""
        return self.spread[self.source] ** self.power

    def in_units(self, coefficients: np.ndarray) -> np.ndarray:
        """Coefficients of the powers of z, along the last axis, as those of the powers of x."""
        found, shift = coefficients.copy(), -(self.centre / self.spread)[self.source]
        for power in range(1, self.power.max() + 1):
            terms = np.flatnonzero(self.power == power)
            for down in range(1, power):  # the binomial theorem
                found[..., terms - down] += (
                    comb(power, down) * shift[terms] ** down * coefficients[..., terms]
                )
            found[..., 0] += coefficients[..., terms] @ shift[terms] ** power
        with np.errstate(all="ignore"):  # a high power of extreme units
            return found / self.units()

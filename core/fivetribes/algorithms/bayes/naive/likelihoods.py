"""P(input | class) for numbers and texts: bell curves and bags of words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.kernels import flat
from fivetribes.algorithms.bayes.likelihoods import LARGEST, Counted, Likelihood
from fivetribes.algorithms.bayes.naive.kernels import COLUMNS_AT_ONCE, add_bells
from fivetribes.algorithms.bayes.smoothing import log_chances
from fivetribes.contract.model import Feature
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.primitives.lanes import LANES
from fivetribes.contract.soundness import finite, is_array, within
from fivetribes.data.texts import texts_of
from fivetribes.errors import InputError
from fivetribes.translation import tr


class Bells(Likelihood):
    """Means and spreads are columns by classes, of (x - origin) * scale, where no unit is huge or tiny."""

    origins: np.ndarray
    scales: np.ndarray
    means: np.ndarray
    spreads: np.ndarray

    @cached_property
    @np.errstate(all="ignore")  # the kernel caps what overflows
    def _curves(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.means, 0.5 / self.spreads**2, np.log(self.spreads)

    def add_to(self, scores: np.ndarray, X: np.ndarray) -> None:
        tile = aligned(np.float64, COLUMNS_AT_ONCE + 1, LANES)
        add_bells(*flat(X), self.columns, self.origins, self.scales, *self._curves, tile, scores)

    def in_own_units(self, at: int) -> tuple[np.ndarray, np.ndarray]:
        """One column's mean and standard deviation in each class."""
        with np.errstate(over="ignore"):
            return self.origins[at] + self.means[at] / self.scales[at], self.spreads[at] / self.scales[at]

    def suits(self, own: Sequence[Feature], classes: int) -> bool:
        return (
            all(is_array(each, np.float64, len(own)) for each in (self.origins, self.scales))
            and all(is_array(each, np.float64, len(own), classes) for each in (self.means, self.spreads))
            and finite(self.origins, self.scales, self.means)
            and within(self.spreads, 1 / LARGEST, LARGEST)
            and bool((self.scales > 0).all())
            and all(each.categories is None and each.form != "text" for each in own)
        )


class Bag(Counted):
    """A multinomial: each class draws words from its own bag. The counts are one text's, or a column each."""

    words: tuple[str, ...] | None = None  # None for columns

    @cached_property
    def logs(self) -> np.ndarray:
        return log_chances(self.counts, self.alpha)

    def add_to(self, scores: np.ndarray, X: np.ndarray) -> None:
        scores += (word_counts(X, self.columns, self.words) @ self.logs).T

    def names(self, features: Sequence[Feature]) -> Sequence[str]:
        return [features[at].name for at in self.columns] if self.words is None else self.words

    def suits(self, own: Sequence[Feature], classes: int) -> bool:
        if self.words is not None:
            return [each.form for each in own] == ["text"] and self.has_counts(len(self.words), classes)
        numbers = all(each.categories is None and each.form != "text" for each in own)
        return numbers and self.has_counts(len(own), classes)


def word_counts(X: np.ndarray, columns: np.ndarray, words: tuple[str, ...] | None) -> Any:
    """Rows by words, and sparse for a text."""
    if words is not None:
        return texts_of(X)[columns[0]].counts(X[:, columns[0]], words)
    counts = np.asarray(X)[:, columns]
    if (least := np.fmin.reduce(counts, axis=None, initial=0)) < 0:
        raise InputError(
            tr(
                "A count cannot be {least:g}. Treat the numbers as measurements, or mend the data.",
                least=least,
            )
        )
    return np.fmin(np.fmax(counts, 0, out=counts), 1e100, out=counts)  # a gap is none

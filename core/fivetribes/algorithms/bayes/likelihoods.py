"""P(input | class) for inputs that depend on the class alone, and the tables that give it for categories."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fivetribes.algorithms.bayes.kernels import add_counts, add_tables, flat
from fivetribes.algorithms.bayes.smoothing import log_chances
from fivetribes.contract.memory import require_memory
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import are_lists, is_array, require, within
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted

LARGEST = 1e250  # of any stored figure, so that sums of them stay finite

_COPIES = 5  # of a table of counts, while it is smoothed


class Likelihood(Record):
    columns: np.ndarray  # the inputs that it covers

    def add_to(self, scores: np.ndarray, X: np.ndarray) -> None:
        """Add log P(these inputs | class) to `scores`, which is classes by rows. Gaps add nothing."""
        raise NotImplementedError

    def check(self, features: Sequence[Feature], classes: int) -> None:
        sound = are_lists(np.int64, self.columns) and within(self.columns, 0, len(features))
        require(sound and len(self.columns), "it names an input that does not exist")
        require(self.suits([features[at] for at in self.columns], classes), "its probabilities are garbled")

    def suits(self, own: Sequence[Feature], classes: int) -> bool:
        raise NotImplementedError


class Counted(Likelihood):
    counts: np.ndarray  # values or words by classes
    alpha: float

    def has_counts(self, values: int, classes: int) -> bool:
        shaped = is_array(self.counts, np.float64, values, classes)
        return shaped and within(self.counts, 0, LARGEST) and within(self.alpha, 0, LARGEST)


class Tables(Counted):
    starts: np.ndarray  # where each column's categories begin in `counts`, and where the last ends

    @cached_property
    def logs(self) -> np.ndarray:
        """Classes by categories, and then a zero for gaps."""
        tables = [log_chances(each, self.alpha) for each in np.split(self.counts, self.starts[1:-1])]
        return np.concatenate([*tables, np.zeros((1, self.counts.shape[1]))]).T.copy()

    def add_to(self, scores: np.ndarray, X: np.ndarray) -> None:
        add_tables(*flat(X), self.columns, self.starts, self.logs, scores)

    def values_seen(self, at: int) -> int:
        return int(self.counts[self.starts[at] : self.starts[at + 1]].any(axis=1).sum())

    def commonest(self, at: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Some of one column's categories, and the chance of each in each class."""
        totals = self.counts[self.starts[at] : self.starts[at + 1]].sum(axis=1)
        codes = np.sort(np.argsort(-totals, kind="stable")[: min(most, self.values_seen(at))])
        return codes, np.exp(self.logs.T[self.starts[at] + codes])

    def suits(self, own: Sequence[Feature], classes: int) -> bool:
        starts = category_starts(own)
        return (
            is_array(self.starts, np.int64, len(starts))
            and bool((self.starts == starts).all())
            and self.has_counts(starts[-1], classes)
            and all(each.categories is not None for each in own)
        )


class CategoryTally:
    def __init__(self, data: Dataset, columns: np.ndarray, alpha: float) -> None:
        self._columns, self._alpha = columns, alpha
        self._starts = category_starts([data.features[at] for at in columns])
        self._counts = no_counts(self._starts[-1], data, counted(self._starts[-1], "value"))

    def add(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        add_counts(*flat(X), y, weights, self._columns, self._starts, self._counts)

    def likelihood(self) -> Tables:
        return Tables(
            columns=self._columns, starts=self._starts, counts=self._counts.copy(), alpha=self._alpha
        )


def category_starts(features: Sequence[Feature]) -> np.ndarray:
    return np.cumsum([0, *(len(each.categories or ()) for each in features)], dtype=np.int64)


def no_counts(values: int, data: Dataset, what: str) -> np.ndarray:
    job = tr("Counting {what} in {count:,} classes", what=what, count=len(data.classes))
    require_memory(8.0 * _COPIES * values * len(data.classes), job, tr("Use fewer classes, inputs or words."))
    return np.zeros((values, len(data.classes)))

"""The inputs that take part in pairs, each as a few numbered values."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fivetribes.algorithms.bayes.dependent.kernels import code_column
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.soundness import are_lists, is_array, require, within
from fivetribes.data.preparation.cuts import dates_of_cuts
from fivetribes.data.preparation.discretising import range_names, shown_range

_MOST_VALUES = 255  # with the gap, they fill a byte


class Coding(Record):
    """An input is a position in `columns`. It has a slot for each of its values, and a last one for gaps."""

    columns: np.ndarray
    widths: np.ndarray  # how many values each has
    tops: np.ndarray  # of each value in turn: a category's code, or the upper end of a range

    @classmethod
    def of(cls, tops: dict[int, np.ndarray]) -> "Coding":
        return cls(
            columns=np.array([*tops], np.int64),
            widths=np.array([*map(len, tops.values())], np.int64),
            tops=np.concatenate([np.empty(0), *tops.values()]),
        )

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each input's first slot, and then the number of slots."""
        return np.append(0, (self.widths + 1).cumsum())

    def slots(self, at: int) -> slice:
        """Those of an input's values."""
        return slice(self.starts[at], self.starts[at + 1] - 1)

    def values(self, at: int) -> slice:
        """The same in a list that has no places for gaps."""
        return slice(self.starts[at] - at, self.starts[at + 1] - at - 1)

    @cached_property
    def _own_tops(self) -> list[np.ndarray]:
        return [self.tops[self.values(at)].copy() for at in range(len(self))]

    def write(self, X: np.ndarray, features: Sequence[Feature], at: int, codes: np.ndarray) -> None:
        column = self.columns[at]
        values = np.require(X[:, column], np.float64, ["C", "W"])
        code_column(values, self._own_tops[at], features[column].categories is not None, codes)

    def codes(self, X: np.ndarray, features: Sequence[Feature]) -> np.ndarray:
        """Inputs by rows. A category that training never met is a gap."""
        codes = np.empty((len(self), len(X)), np.uint8)
        for at, own in enumerate(codes):
            self.write(X, features, at, own)
        return codes

    def value_names(self, at: int, features: Sequence[Feature]) -> Sequence[str]:
        tops, categories = self.tops[self.values(at)], features[self.columns[at]].categories
        if categories is None:
            dates = dates_of_cuts(features[self.columns[at]], tops[:-1])
            return [*map(shown_range, range_names(tops[:-1], dates))]
        return [categories[int(top)] for top in tops]

    def check(self, features: Sequence[Feature]) -> None:
        sound = are_lists(np.int64, self.columns, self.widths) and within(self.columns, 0, len(features))
        sound = (
            sound and within(self.widths, 2, _MOST_VALUES + 1) and within(np.diff(self.columns), 1, np.inf)
        )
        require(sound and is_array(self.tops, np.float64, self.widths.sum()), "its inputs are garbled")
        for column, tops in zip(self.columns, self._own_tops, strict=True):
            categories = features[column].categories
            sound = tops[-1] == np.inf if categories is None else within(tops, 0, len(categories))
            require(sound and (tops[1:] > tops[:-1]).all(), "its values are garbled")

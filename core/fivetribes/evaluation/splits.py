"""Dealing rows into folds."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.copies import originals


class Split(NamedTuple):
    """One fold. All the folds of a deal share its array, so leave-one-out needs no more memory than two."""

    deal: np.ndarray  # the fold of each row
    fold: int
    ordered: bool = False  # only earlier folds are learnt from
    unlabelled: np.ndarray | None = None  # the fold of each unlabelled row's group or time; -1 for none

    @property
    def training(self) -> np.ndarray:
        return self._learnt(self.deal)

    def _learnt(self, deal: np.ndarray) -> np.ndarray:
        return np.flatnonzero(deal < self.fold if self.ordered else deal != self.fold)

    def taking(self, data: Dataset, rows: np.ndarray | None = None) -> Steps[Dataset]:
        """The training rows, or these of them, with the unlabelled rows that may be learnt from too."""
        training = yield from data.taking(self.training if rows is None else rows)
        if self.unlabelled is None or data.unlabelled is None:
            return training
        others = yield from data.unlabelled.taking(self._learnt(self.unlabelled))
        return replace(training, unlabelled=others or None)

    @property
    def held(self) -> np.ndarray:
        return np.flatnonzero(self.deal == self.fold)


def fold_numbers(y: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each row, at random. Class codes (integers) are spread evenly over the folds."""
    numbers = np.empty(len(y), dtype=np.int64)
    numbers[_shuffled_by_class(y, rng)] = np.arange(len(y)) % folds
    return numbers


def _shuffled_by_class(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    order = rng.permutation(len(y))
    if y.dtype.kind != "i":
        return order
    return order[np.argsort(y.astype(np.int16)[order], kind="stable")]  # 16 bits sort in linear time


def row_folds(data: Dataset, folds: int, rng: np.random.Generator) -> np.ndarray:
    """`fold_numbers`, with the copies of a row in one fold. Too few rows leave the last folds empty."""
    distinct, groups = copy_groups(data)
    return fold_numbers(data.y[distinct], folds, rng)[groups]


def copy_groups(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """One row of each group of copies, and each row's group. Mostly every row is a group by itself."""
    if (first := originals(data)) is None:
        return (every := np.arange(len(data))), every
    distinct, groups = np.unique(first, return_inverse=True)
    return distinct, groups


def validation_split(
    data: Dataset, fraction: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Positions of training and of validation rows. Copies stay together; each class keeps a row to learn."""
    held = np.zeros(len(data), bool)
    if fraction and len(data) > 1:
        distinct, groups = copy_groups(data)
        held[hold_out(data.y[distinct], fraction, rng)[1]] = True
        held = held[groups]
        if data.classes:
            held &= np.bincount(data.y, ~held)[data.y] > 0
    return np.flatnonzero(~held), np.flatnonzero(held)


def hold_out(y: np.ndarray, fraction: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Positions of training rows and of held-out rows, with classes spread evenly. Needs two rows."""
    held = min(max(1, round(fraction * len(y))), len(y) - 1)
    evenly = (np.arange(1, held + 1) * len(y) - len(y) // 2 - 1) // held
    is_held = np.zeros(len(y), bool)
    is_held[_shuffled_by_class(y, rng)[evenly]] = True
    return np.flatnonzero(~is_held), np.flatnonzero(is_held)


def period_starts(times: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The times at which new periods begin, near these shares of the rows. Equal times share a period."""
    distinct, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    before = counts.cumsum()[:-1]  # the rows before each distinct time but the first
    if not len(before):
        return np.empty(0)
    nearest = np.searchsorted((before[1:] + before[:-1]) / 2, shares * counts.sum())
    return distinct[1:][np.unique(nearest)]


def periods(times: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A period for each row. Rows with no time come after the last, so nothing uses them."""
    deal = np.where(np.isnan(times), len(starts) + 1, np.searchsorted(starts, times, side="right"))
    return deal.astype(np.int32)

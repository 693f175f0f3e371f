"""Dealing rows into folds."""

from typing import NamedTuple

import numpy as np


class Split(NamedTuple):
    """One fold. All the folds of a deal share its array, so leave-one-out needs no more memory than two."""

    deal: np.ndarray  # the fold of each row
    fold: int
    ordered: bool = False  # only earlier folds are learnt from

    @property
    def training(self) -> np.ndarray:
        return np.flatnonzero(self.deal < self.fold if self.ordered else self.deal != self.fold)

    @property
    def held(self) -> np.ndarray:
        return np.flatnonzero(self.deal == self.fold)


def fold_numbers(y: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each row, at random. Class codes (integers) are spread evenly over the folds."""
    order = rng.permutation(len(y))
    if y.dtype.kind == "i":
        order = order[np.argsort(y[order].astype(np.int16), kind="stable")]  # 16 bits sort in linear time
    numbers = np.empty(len(y), dtype=np.int64)
    numbers[order] = np.arange(len(y)) % folds
    return numbers


def hold_out(y: np.ndarray, fraction: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Positions of training rows and of held-out rows, with classes spread evenly. Needs two rows."""
    held = min(max(1, round(fraction * len(y))), len(y) - 1)
    ranks = fold_numbers(y, len(y), rng)
    # Take every (1 / fraction)th row of the shuffled, class-sorted order.
    is_held = ((ranks + 1) * held + len(y) // 2) // len(y) > (ranks * held + len(y) // 2) // len(y)
    return np.flatnonzero(~is_held), np.flatnonzero(is_held)


def periods(times: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, int]:
    """A period for each row, and the last one's number. New ones begin near these shares of the rows.

    Equal times share a period. Rows with no time come after the last, so nothing uses them.
    """
    distinct, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    before = counts.cumsum()[:-1]  # the rows before each distinct time but the first
    if not len(before):
        return np.zeros(len(times), np.int32), 0
    nearest = np.searchsorted((before[1:] + before[:-1]) / 2, starts * counts.sum())
    firsts = distinct[1:][np.unique(nearest)]
    deal = np.where(np.isnan(times), len(firsts) + 1, np.searchsorted(firsts, times, side="right"))
    return deal.astype(np.int32), len(firsts)

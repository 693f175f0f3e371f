"""Dealing rows into folds."""

import numpy as np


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

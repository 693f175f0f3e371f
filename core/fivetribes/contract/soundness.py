"""Checks on what comes out of a file. Kernels check no bounds, so these come first."""

from typing import Any

import numpy as np


class Damaged(ValueError):
    """Something stored is not what it should be. The message completes "It is damaged: …"."""


def require(sound: Any, otherwise: str) -> None:
    if not sound:
        raise Damaged(otherwise)


def is_array(array: np.ndarray | None, dtype: Any, *shape: int) -> bool:
    """True also for None, since that is for the field's type to allow."""
    return array is None or (array.dtype == dtype and array.shape == shape)


def within(array: np.ndarray | None, low: float, end: float) -> bool:
    """Whether all are from `low` up to but not including `end`. NaN is not."""
    return array is None or not array.size or bool(low <= array.min() and array.max() < end)

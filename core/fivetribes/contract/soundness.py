"""Checks on what comes out of a file. Kernels check no bounds, so these come first."""

from typing import Any

import numpy as np

from fivetribes.translation import tr


class Damaged(ValueError):
    """Something stored is not what it should be. The message completes "It is damaged: …"."""


def require(sound: Any, otherwise: str) -> None:
    if not sound:
        raise Damaged(tr(otherwise))


def is_array(array: np.ndarray | None, dtype: Any, *shape: int) -> bool:
    """True also for None, since that is for the field's type to allow."""
    return array is None or (array.dtype == dtype and array.shape == shape)


def are_lists(dtype: Any, *arrays: np.ndarray | None) -> bool:
    """Whether all have this type, one axis and the same length."""
    length = next((array.size for array in arrays if array is not None), 0)
    return all(is_array(array, dtype, length) for array in arrays)


def within(values: Any, low: Any, end: Any) -> bool:
    """Whether all are from `low` up to but not including `end`. NaN is not. Any may be an array."""
    return values is None or bool(np.all(low <= values) and np.all(values < end))


def finite(*values: Any) -> bool:
    return all(each is None or np.isfinite(each).all() for each in values)


def point_back(parents: np.ndarray) -> bool:
    """Whether each is -1 or an earlier position, so that following them comes to an end."""
    return within(parents, -1, np.arange(len(parents), dtype=parents.dtype))


def chains_end(parents: np.ndarray, steps: int) -> bool:
    """Whether following parents reaches -1 within about this many steps, from anywhere."""
    if not point_back(parents):
        return False
    ancestors = np.append(parents, parents.dtype.type(-1))  # so that -1 leads to itself
    for _ in range(steps.bit_length() + 1):
        if ancestors.max() < 0:
            return True
        ancestors = ancestors[ancestors]  # twice as far
    return False


def are_runs(starts: np.ndarray, sizes: np.ndarray, pool: np.ndarray) -> bool:
    """Whether each `pool[start : start + size]` is whole, and together they are no longer than the pool."""
    end = len(pool) + 1
    return within(sizes, 0, end) and within(starts, 0, end - sizes) and int(sizes.sum(dtype=np.int64)) < end

"""Tables of pixels, or of a signal's readings, often give each row's class first and name nothing."""

import re
from collections.abc import Sequence

import numpy as np

from fivetribes.data.table import Column

_FEWEST_READINGS = 64
_MOST_ROWS = 2000
_MOSTLY = 0.9


def class_comes_first(columns: Sequence[Column]) -> bool:
    """Whether the last of many numbered columns is just one more of them, and the first is not."""
    if len(columns) <= _FEWEST_READINGS:
        return False
    first, *rest = columns
    if any(each.kind != "number" for each in rest) or len({re.sub(r"\d+", "", c.name) for c in rest}) > 1:
        return False
    if not first.looks_like_classes or (first.values == first.values[0]).all():
        return False
    return _are_neighbours(rest[-2], rest[-1]) and (first.is_coded or not _are_neighbours(first, rest[0]))


def _are_neighbours(one: Column, other: Column) -> bool:
    """They are both blank, or much closer within a row than across rows."""
    step = len(one.values) // _MOST_ROWS + 1
    ours, theirs = one.values[::step], other.values[::step]
    if np.mean(ours == theirs) >= _MOSTLY:
        return True
    across = np.random.default_rng(0).permutation(theirs)
    return bool(2 * np.nansum(np.abs(ours - theirs)) < np.nansum(np.abs(ours - across)))

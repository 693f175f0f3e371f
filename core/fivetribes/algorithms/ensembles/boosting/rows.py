"""The loops over a node's rows."""

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import GROUP
from fivetribes.algorithms.ensembles.boosting.instructions import add_row
from fivetribes.contract.kernels import inner
from fivetribes.contract.primitives.prefetching import prefetch

_AHEAD = 24  # rows


@inner
def divide(rows: np.ndarray, bins: np.ndarray, sides: np.ndarray, spare: np.ndarray) -> int:
    """Put the rows that go left first, and count them. Each side stays in order, which the cache likes."""
    rights = np.uint64(0)
    for place in range(len(rows)):
        row = rows[place]
        rows[np.uint64(place) - rights] = spare[rights] = row
        rights += np.uint64(sides[bins[row]] & 1)
    moved = rows[len(rows) - np.int64(rights) :]
    for place in range(len(moved)):
        moved[place] = spare[place]
    return len(rows) - len(moved)


@inner
def count(
    rows: np.ndarray, words: np.ndarray, pairs: np.ndarray, starts: np.ndarray, histogram: np.ndarray
) -> None:
    """The histograms of one group of columns: for each bin, the sum of its rows' pairs."""
    part = histogram[starts[0] : starts[GROUP]]
    for place in range(len(part)):
        part[place].g = part[place].h = 0
    half = (starts[0], starts[1], starts[2], starts[3])
    whole = half + (starts[4], starts[5], starts[6], starts[7])  # noqa: RUF005
    is_half = starts[GROUP] - starts[4] == 4  # the other four are only filling
    for place in range(len(rows)):
        row, coming = rows[place], rows[np.uint64(min(place + _AHEAD, len(rows) - 1))]
        prefetch(words, coming)
        prefetch(pairs, coming)
        if is_half:
            add_row(histogram, half, words[row], pairs, row)
        else:
            add_row(histogram, whole, words[row], pairs, row)


@inner
def combine(target: np.ndarray, source: np.ndarray, keep: int, sign: np.int64) -> None:
    """`target = keep × target + sign × source`, where `keep` is 0 or 1 and `sign` is 1 or -1."""
    for place in range(len(target)):
        pair, change = target[place], source[place]
        pair.g = (pair.g & -keep) + (change.g if sign > 0 else -change.g)
        pair.h = (pair.h & -keep) + (change.h if sign > 0 else -change.h)

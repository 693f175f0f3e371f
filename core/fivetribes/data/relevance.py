"""How much a column tells about the target, for ranking columns and for selecting them.

Wide tables are scored in blocks: arrays of columns by rows, in which each column is treated on its own.
"""

import numpy as np

_MOST_BINS = 10
_ROWS_PER_BIN = 10


def equal_count_cuts(known: np.ndarray, bins: int) -> np.ndarray:
    """Rising cut points that give ranges of similar size. A value equal to a cut falls below it."""
    cuts = _cuts(known[None], bins)[0]
    return np.unique(cuts[~np.isnan(cuts)])


def _cuts(block: np.ndarray, bins: int) -> np.ndarray:
    """`bins - 1` for each column. Where it has too few values, some repeat, or all are NaN."""
    columns, rows = block.shape
    ordered = np.sort(block)  # gaps come last
    rises = np.zeros(block.shape, bool)  # at the last row of each value but the highest
    np.greater(ordered[:, 1:], ordered[:, :-1], out=rises[:, :-1])
    changes, starts = np.flatnonzero(rises), rows * np.arange(columns)[:, None]
    if not len(changes):
        return np.full((columns, bins - 1), np.nan)
    first, last = changes.searchsorted(starts), changes.searchsorted(starts + rows) - 1
    known, steps = np.full((columns, 1), rows), np.arange(1, bins)
    with_gaps = np.isnan(ordered[:, -1])
    known[with_gaps, 0] -= np.isnan(ordered[with_gaps]).sum(axis=1)
    # Equal values share a range, so each ideal place moves to the nearest change of value.
    ideal = starts + known * steps / bins - 1
    after = changes.searchsorted(np.ceil(ideal).astype(np.int64))
    nearest = after - (changes.take(after - 1, mode="clip") + changes.take(after, mode="clip") >= 2 * ideal)
    outside = (after <= first) | (after > last)
    chosen = np.where(last - first < bins - 1, first + steps - 1, np.where(outside, after, nearest))
    return np.where(first > last, np.nan, ordered.take(changes[chosen.clip(first, last)]))


def groups_of(values: np.ndarray, is_category: bool) -> np.ndarray:
    """Group numbers from 0, for a column or a block of category codes or of numbers. Gaps are group 0."""
    if is_category:
        return np.fmax(values, -1).astype(np.int64) + 1
    block = np.atleast_2d(values)
    bins = min(max(block.shape[1] // _ROWS_PER_BIN, 2), _MOST_BINS)
    groups = (block == block).view(np.uint8)
    for cut in _cuts(block, bins).T:
        groups += (block > cut[:, None]).view(np.uint8)
    return groups.astype(np.int64).reshape(values.shape)


def relevance(groups: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The share of the target's entropy that knowing the group removes, from 0 to 1.

    What shuffled groups remove is taken off first, so that a column of many rare values, which fits any
    target by chance, does not win.
    """
    return float(Relevance(target, weights).of(groups[None])[0])


class Relevance:
    """`relevance` for block after block."""

    def __init__(self, target: np.ndarray, weights: np.ndarray | None = None) -> None:
        self._target, self._weights, self._classes = target, weights, int(target.max()) + 1
        self._spread = float(entropy(np.bincount(target, weights)))
        # The shuffle is fixed, so a score depends on nothing but the column and the target.
        rows = np.empty(len(target), np.int64)
        rows[np.random.default_rng(0).permutation(len(target))] = np.arange(len(target))
        self._shuffled = target[rows], None if weights is None else weights[rows]

    def of(self, groups: np.ndarray) -> np.ndarray:
        if self._spread < 1e-12:
            return np.zeros(len(groups))
        cells, (target, weights) = groups * self._classes, self._shuffled
        gain = _entropies(cells + target, weights) - _entropies(cells + self._target, self._weights)
        if weights is not None:  # otherwise shuffling leaves the groups' own entropy as it was
            gain += _entropies(groups, self._weights) - _entropies(groups, weights)
        return (gain / self._spread).clip(0).round(12)  # so that rounding errors settle no ties


def entropy(counts: np.ndarray) -> np.ndarray:
    """In bits, of the counts along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)


def _entropies(codes: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Of each column's codes."""
    columns, rows = codes.shape
    if (size := int(codes.max()) + 1) > 8 * rows:  # a count of every code would be far larger than the data
        codes, size = np.array([np.unique(each, return_inverse=True)[1] for each in codes]), rows
    places = (codes + size * np.arange(columns)[:, None]).ravel()
    counts = np.bincount(places, None if weights is None else np.tile(weights, columns), columns * size)
    return entropy(counts.reshape(columns, size))

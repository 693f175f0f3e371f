"""How much a column tells about the target, for ranking columns and for selecting them."""

import numpy as np

_MOST_BINS = 10
_ROWS_PER_BIN = 10


def equal_count_cuts(known: np.ndarray, bins: int) -> np.ndarray:
    """Rising cut points that give ranges of similar size. A value equal to a cut falls below it."""
    ordered = np.sort(known)
    changes = np.flatnonzero(ordered[1:] != ordered[:-1])  # the last row of each value but the highest
    if len(changes) >= bins:
        # Equal values share a range, so each ideal place moves to the nearest change of value.
        ideal = len(ordered) * np.arange(1, bins) / bins - 1
        changes = changes[np.unique(np.searchsorted((changes[1:] + changes[:-1]) / 2, ideal))]
    return ordered[changes]


def groups_of(values: np.ndarray, is_category: bool) -> np.ndarray:
    """Group numbers from 0, for category codes or numbers with NaN for gaps. Gaps are group 0."""
    gaps = np.isnan(values)
    if is_category:
        return np.where(gaps, -1, values).astype(np.int64) + 1
    bins = int(np.clip(len(values) // _ROWS_PER_BIN, 2, _MOST_BINS))
    cuts = equal_count_cuts(values[~gaps], bins)
    return np.where(gaps, 0, np.searchsorted(cuts, values) + 1)


def relevance(groups: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The share of the target's entropy that knowing the group removes, from 0 to 1.

    What shuffled groups remove is taken off first, so that a column of many rare values, which fits any
    target by chance, does not win.
    """
    spread = _entropy_of_codes(target, weights)
    if spread < 1e-12:
        return 0.0
    width = int(target.max()) + 1
    alone = _entropy_of_codes(groups, weights)
    gain = alone + spread - _entropy_of_codes(groups * width + target, weights)
    # The shuffle is fixed, so the score depends on nothing but the column and the target.
    shuffled = np.random.default_rng(0).permutation(groups)
    chance = (
        _entropy_of_codes(shuffled, weights) + spread - _entropy_of_codes(shuffled * width + target, weights)
    )
    return max(0.0, (gain - chance) / spread)


def entropy(counts: np.ndarray) -> np.ndarray:
    """In bits, of the counts along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)


def _entropy_of_codes(codes: np.ndarray, weights: np.ndarray | None) -> float:
    if codes.max() > 4 * len(codes) + 1000:  # a table of all pairs would be larger than the data
        codes = np.unique(codes, return_inverse=True)[1]
    counts = np.bincount(codes, weights)
    return float(entropy(counts[counts > 0]))

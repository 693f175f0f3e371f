"""Where a number is cut into ranges."""

import numpy as np

from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.discretising import mdl_cuts
from fivetribes.data.relevance import entropy, equal_count_cuts

_MOST_ROWS = 20_000  # more would hardly move a cut
_FEWEST_BINS, _MOST_BINS = 4, 16  # unless the user says
_MOST_TELLING = 50  # cuts that split classes


class Cutter:
    def __init__(self, data: Dataset, method: str, bins: int | None, rng: np.random.Generator) -> None:
        self._data, self._method, self._weights = data, method, data.repeats()
        self._jitter = rng.random(_MOST_ROWS)
        self._sample = self._drawn(self._weights)
        self.rows_per_class = self._weights.sum() / np.count_nonzero(np.bincount(data.y))
        # An even number, so that there is a cut in the middle.
        self._bins = bins or min(max(2 * round(0.44 * self.rows_per_class**0.25), _FEWEST_BINS), _MOST_BINS)

    def cuts(self, column: int) -> np.ndarray:
        """A value equal to a cut falls below it."""
        values, rows = self._data.X[:, column], self._sample
        if self._data.features[column].form == "count":  # a word is there or not
            return np.zeros(int(np.fmin.reduce(values) == 0 < np.fmax.reduce(values)))
        if np.isnan(known := values[rows]).any():
            if not len(rows := np.flatnonzero(~np.isnan(values))):
                return np.empty(0)
            rows = rows[self._drawn(self._weights[rows])]
            known = values[rows]
        if known.min() == known.max():
            return _round_about(known[0], values)
        y = self._data.y[rows]
        if self._method == "mdl":
            return _telling(known, y)
        ordered = np.sort(known)
        even = _halfway(equal_count_cuts(ordered, self._bins), ordered)
        if self._method == "frequency" or len(even) == np.count_nonzero(ordered[1:] > ordered[:-1]):
            return even
        if not len(telling := _telling(known, y)):
            return even
        # A cut beside one that splits classes would only leave a sliver.
        apart = np.abs(ordered.searchsorted(even)[:, None] - ordered.searchsorted(telling)).min(axis=1)
        both = np.union1d(telling, even[apart > len(known) / self._bins / 2])
        # Finer ranges thin out every pair's table, so the new cuts must pay for describing them.
        gain = _doubt(even, known, y) - _doubt(both, known, y)
        return both if gain > len(telling) * np.log2(len(known)) else even

    def _drawn(self, weights: np.ndarray) -> np.ndarray:
        """Each position as often as its weight says, or where that is too many, one from each stretch."""
        ends = weights.cumsum()
        count = min(max(round(ends[-1]), 1), _MOST_ROWS)
        places = np.arange(count) + (self._jitter if count == _MOST_ROWS else 0.5)
        return ends[:-1].searchsorted(places * (ends[-1] / count), "right")


def _round_about(value: float, values: np.ndarray) -> np.ndarray:
    """The cuts on each side of the only value that was drawn, where others lie there."""
    lower = values[values < value]
    return np.array(([lower.max()] if len(lower) else []) + ([value] if (values > value).any() else []))


def _telling(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        cuts = mdl_cuts(values, y, None)
    return np.unique(cuts[np.isfinite(cuts)][:: len(cuts) // _MOST_TELLING + 1])


def _halfway(cuts: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Each moved halfway to the next value, where there is a number between the two."""
    following = ordered[ordered.searchsorted(cuts, "right")]
    middles = cuts / 2 + following / 2
    return np.where((cuts <= middles) & (middles < following), middles, cuts)


def _doubt(cuts: np.ndarray, values: np.ndarray, y: np.ndarray) -> float:
    """The bits that it takes to name every row's class, given its range."""
    classes = int(y.max()) + 1
    cells = np.bincount(cuts.searchsorted(values) * classes + y, minlength=(len(cuts) + 1) * classes)
    counts = cells.reshape(-1, classes)
    return float(counts.sum(axis=1) @ entropy(counts))

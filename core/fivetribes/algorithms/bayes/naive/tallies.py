"""Running totals for numbers and texts, which become their likelihood at any moment."""

from typing import Protocol

import numpy as np

from fivetribes.algorithms.bayes.kernels import flat
from fivetribes.algorithms.bayes.likelihoods import Likelihood, no_counts
from fivetribes.algorithms.bayes.naive.kernels import add_moments
from fivetribes.algorithms.bayes.naive.likelihoods import Bag, Bells, word_counts
from fivetribes.algorithms.bayes.naive.rulers import Rulers
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.data.dataset import Dataset
from fivetribes.words import counted

_THREADED_CELLS = 400_000
_LEAST_VARIANCE = 1e-24  # of the column's own; below it there is only rounding


class Tally(Protocol):
    def add(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None: ...
    def likelihood(self) -> Likelihood | None:
        """None while it has nothing to tell."""


class NumberTally:
    def __init__(self, data: Dataset, columns: np.ndarray, rulers: Rulers, smoothing: float | None) -> None:
        self._columns, self._rulers, self._smoothing = columns, rulers, smoothing
        numbers = 3 * len(columns)
        self._moments = no_counts(numbers, data, counted(numbers, "number")).reshape(len(columns), -1, 3)

    def add(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        cells, columns, (origins, scales, _) = flat(X), self._columns, self._rulers
        size = -(-len(columns) // (thread_count() if len(y) * len(columns) >= _THREADED_CELLS else 1))
        parallel_map(
            lambda at: add_moments(
                *cells, y, weights, columns[at], origins[at], scales[at], self._moments[at]
            ),
            [slice(first, first + size) for first in range(0, len(columns), size)],
        )

    def likelihood(self) -> Bells | None:
        weights, means, squares = self._moments.transpose(2, 0, 1)
        with np.errstate(invalid="ignore"):
            shares = weights / weights.sum(axis=1, keepdims=True)
            variances = np.where(weights > 0, squares / weights, 0)
        mean = (shares * means).sum(axis=1, keepdims=True)
        variance = (shares * (variances + (means - mean) ** 2)).sum(axis=1, keepdims=True)
        # A class with no value of its own takes everyone's.
        means, variances = np.where(weights > 0, means, mean), np.where(weights > 0, variances, variance)
        if self._smoothing is None:
            unbiased = variances / (1 - 1 / weights.clip(2))
            variances = np.maximum(unbiased, self._rulers.steps[:, None] ** 2 / 12)  # what rounding leaves
        else:
            variances = variances + self._smoothing * variance
        if not (varies := variance[:, 0] > 1e-200).any():
            return None
        return Bells(
            columns=self._columns[varies],
            origins=self._rulers.origins[varies],
            scales=self._rulers.scales[varies],
            means=means[varies],
            spreads=np.sqrt(np.maximum(variances, _LEAST_VARIANCE * np.minimum(variance, 1))[varies]),
        )


class WordTally:
    """Of one text, or of columns that hold counts."""

    def __init__(self, data: Dataset, columns: np.ndarray, alpha: float) -> None:
        self._columns, self._alpha, texts = columns, alpha, data.texts.get(columns[0])
        self._words = None if texts is None else texts.vocabulary(data.X[:, columns[0]])
        words = len(columns if self._words is None else self._words)
        self._counts = no_counts(words, data, counted(words, "word"))

    def add(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
        counts, classes = word_counts(X, self._columns, self._words), self._counts.shape[1]
        if self._words is None:
            for code in np.unique(y):
                self._counts[:, code] += np.where(y == code, weights, 0) @ counts
            return
        lengths = np.diff(counts.indptr)
        cells = counts.indices * np.int64(classes) + y.repeat(lengths)
        np.add.at(self._counts.ravel(), cells, counts.data * weights.repeat(lengths))

    def likelihood(self) -> Bag:
        return Bag(columns=self._columns, words=self._words, counts=self._counts.copy(), alpha=self._alpha)

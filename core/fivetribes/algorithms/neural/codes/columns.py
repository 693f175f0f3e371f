"""A survey of the columns, and the change of units between them and a network."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.examples import LARGEST_INPUT
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Record
from fivetribes.contract.soundness import finite, is_array, within
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

_CELLS_PER_STEP = 1_000_000
_CELLS_PER_COPY = 50_000  # turning columns into rows is quick while they fit in the cache
_NO_SPREAD = 1e-100


class Survey(NamedTuple):
    """One number of each kind for each column."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    variance: np.ndarray
    at_low: np.ndarray  # the share of rows that hold the least value
    at_high: np.ndarray


def surveying(data: Dataset) -> Steps[Survey]:
    figures, size = np.empty((6, data.X.shape[1])), max(1, _CELLS_PER_STEP // len(data))
    shares = np.full(len(data), 1 / len(data)) if data.weights is None else data.weights / data.weights.sum()
    for first in range(0, data.X.shape[1], size):
        if first:
            yield Progress(stage="Preparing")
        block = data.X.T[first : first + size]
        low, high = block.min(axis=1), block.max(axis=1)
        if not (largest := np.maximum(-low, high)).max() <= LARGEST_INPUT:
            raise InputError(
                tr(
                    "“{name}” holds numbers too large for a network. "
                    "Choose a scaling under Preparation, or leave that column out.",
                    name=data.features[first + largest.argmax()].name,
                )
            )
        mean = (block @ shares).clip(low, high)
        at_low, at_high = ((block == end[:, None]) @ shares for end in (low, high))
        variance = np.square(block - mean[:, None]) @ shares
        figures[:, first : first + size] = low, high, mean, variance, at_low, at_high
    return Survey(*figures)


class Rescaling(Record):
    """A network sees `(x - centre) / spread`."""

    centres: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, centres: np.ndarray, spreads: np.ndarray) -> "Rescaling":
        return cls(centres=centres, spreads=np.where(spreads > _NO_SPREAD, spreads, 1.0))

    def suit(self, columns: int) -> bool:
        shaped = all(is_array(each, np.float64, columns) for each in (self.centres, self.spreads))
        return shaped and finite(self.centres) and within(self.spreads, _NO_SPREAD, np.inf)

    def inward(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return ((X - self.centres) / self.spreads).clip(-LARGEST_INPUT, LARGEST_INPUT)

    def outward(self, values: np.ndarray) -> np.ndarray:
        return self.centres + self.spreads * values

    def arranging(self, X: np.ndarray) -> Steps[np.ndarray]:
        """`inward`, as float32 rows for the kernels."""
        rows, size = np.empty(X.shape, np.float32), max(16, _CELLS_PER_COPY // X.shape[1])
        for count, first in enumerate(range(0, len(X), size), start=1):
            rows[first : first + size] = self.inward(X[first : first + size])
            if count * _CELLS_PER_COPY % _CELLS_PER_STEP == 0:
                yield Progress(stage="Preparing")
        return rows


def row_weights(data: Dataset) -> np.ndarray:
    """With a mean of 1, as `Training` counts them."""
    return (np.ones(len(data)) if data.weights is None else data.weights / data.weights.mean()).astype("f4")

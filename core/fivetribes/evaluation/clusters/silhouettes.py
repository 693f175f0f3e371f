"""Rousseeuw's silhouette: how much nearer each row is to its own cluster than to the next one."""

from dataclasses import dataclass

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.blas import one_blas_thread
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.sampling import sample_of

MOST_EXACT = 3000  # rows; the time grows with their square
SAMPLE = 2000
_NARROW = 100  # with more columns than this, both shrink
_FEWEST_SAMPLED = 300
_FEWEST_STANDING_IN = 20  # for each cluster
_DISTANCES_PER_BLOCK = 60_000  # they stay in the processor's cache
_ROUNDING = 1 - 2.0**-48  # takes off what rounding could add, so that equal rows are at distance 0


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """Empty where there are fewer than two clusters."""

    rows: np.ndarray  # positions among the model's labels, in order; never noise
    labels: np.ndarray  # their clusters
    values: np.ndarray  # from -1 to 1, and 0 for a row that is alone in its cluster
    clustered: int  # all the rows that are not noise

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def sampled(self) -> bool:
        return 0 < len(self) < self.clustered

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self) else np.nan


def silhouettes(X: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> Steps[Silhouettes]:
    """By Euclidean distance. On large data a sample of the rows is measured against some of each cluster."""
    rows = others = np.flatnonzero(labels != NOISE)
    clustered, sizes = len(rows), np.bincount(labels[rows])
    if (count := int(np.count_nonzero(sizes))) < 2:
        return Silhouettes(rows[:0], labels[:0], np.empty(0), clustered)
    share = max(1 / 3, min(1.0, _NARROW / X.shape[1]) ** 0.5)
    if clustered > share * MOST_EXACT:
        sample = int(share * SAMPLE)
        others = _standing_in(rows, labels, sizes, max(_FEWEST_STANDING_IN, sample // count), rng)
        wanted = np.clip(sample**2 // len(others), _FEWEST_SAMPLED, sample)
        rows = sample_of(rows, wanted, rng)
    others = others[np.argsort(labels[others], kind="stable")]
    with one_blas_thread():
        values = yield from quietly(_measuring(X, labels, rows, others), Progress(stage="Scoring"))
    return Silhouettes(rows, labels[rows], values, clustered)


def _standing_in(
    rows: np.ndarray, labels: np.ndarray, sizes: np.ndarray, each: int, rng: np.random.Generator
) -> np.ndarray:
    """About `each` rows of every cluster, and the whole of a smaller one."""
    return rows[rng.random(len(rows)) * sizes[labels[rows]] < each]


def _measuring(X: np.ndarray, labels: np.ndarray, rows: np.ndarray, others: np.ndarray) -> Pauses[np.ndarray]:
    """`others` are in order of cluster."""
    clusters, starts, sizes = np.unique(labels[others], return_index=True, return_counts=True)
    left, right = _factors(X[rows], X[others])
    own = np.searchsorted(clusters, labels[rows]).clip(max=len(clusters) - 1)
    mates = sizes[own] - np.isin(rows, others)
    inside, outside = np.empty((2, len(rows)))
    size = max(16, _DISTANCES_PER_BLOCK // len(others))
    for first in range(0, len(rows), size):
        block = slice(first, first + size)
        squares = left[block] @ right
        distances = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
        sums, places = np.add.reduceat(distances, starts, axis=1), (np.arange(len(squares)), own[block])
        inside[block] = sums[places] / np.maximum(1, mates[block])
        sums[places] = np.inf
        outside[block] = (sums / sizes).min(axis=1)
        yield
    larger = np.maximum(inside, outside)
    return np.divide(outside - inside, larger, out=np.zeros(len(rows)), where=(mates > 0) & (larger > 0))


def _factors(A: np.ndarray, B: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose product holds the squared distances, in units where none overflows."""
    middle = np.median(B, axis=0)
    A, B = A - middle, B - middle
    unit = max(np.abs(A).max(), np.abs(B).max()) or 1.0
    A, B = A / unit, B / unit
    a, b = (_ROUNDING * np.einsum("ij,ij->i", each, each) for each in (A, B))
    return np.column_stack([A, a, np.ones(len(A))]), np.vstack([-2 * B.T, np.ones(len(B)), b])

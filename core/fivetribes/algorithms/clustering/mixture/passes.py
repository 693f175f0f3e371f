"""The E step: going through the rows with a set of bells."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.kmeans.rows import Rows, Sweep, gather
from fivetribes.algorithms.clustering.mixture import kernels
from fivetribes.contract.pauses import Pauses

_NOWHERE = np.empty((0, 0))


class Bells(NamedTuple):
    """Gaussians, in standard units."""

    shares: np.ndarray
    means: np.ndarray
    # Each is the inverse of its covariance's Cholesky factor, or one row that holds the diagonal of that.
    whiteners: np.ndarray

    @property
    def narrowness(self) -> np.ndarray:
        """For each cluster and column, one over its standard deviation given the columns before."""
        return self.whiteners[:, 0] if self.whiteners.shape[1] == 1 else self.whiteners.diagonal(0, 1, 2)

    @property
    def heights(self) -> np.ndarray:
        """The logarithm of each one's share times the density at its peak."""
        return np.log(self.shares) + np.log(self.narrowness / np.sqrt(2 * np.pi)).sum(axis=1)


class Moments(NamedTuple):
    """Each cluster's sums over the rows, weighted by membership. Gaps are measured from `origins`."""

    origins: np.ndarray
    masses: np.ndarray
    gaps: np.ndarray
    squares: np.ndarray
    products: np.ndarray  # from the second column on, with each column before; no rows if diagonal


def work_per_row(count: int, width: int, diagonal: bool) -> int:
    return count * (20 + width * (8 if diagonal else 16 + width))


def memory_needed(count: int, width: int) -> float:
    """With whole covariance matrices: for the parts' sums, the bells at hand and the best so far."""
    return 8.0 * count * width**2 * 16


class Passes:
    """`rows` must have their columns padded to whole lanes."""

    def __init__(self, rows: Rows, count: int, diagonal: bool) -> None:
        self._rows, self._sweep = rows, Sweep(rows, work_per_row(count, rows.width, diagonal))
        stride = kernels.BLOCK + 8  # out of step with the cache's sets
        self._gaps = self._sweep.scratch(rows.width + kernels.TOGETHER, stride)
        self._chances = self._sweep.scratch(count + 3, kernels.BLOCK)
        self._sums = self._sweep.scratch(count + 1, 3 if diagonal else 2 + rows.width, rows.width)

    def counting(self, labels: np.ndarray, centres: np.ndarray) -> Pauses[Moments]:
        """With each row wholly in the cluster that its label names."""
        padded = np.zeros(self._rows.padded, np.int32)
        padded[: len(labels)] = labels
        bells = Bells(np.ones(len(centres)), centres, np.ones_like(centres)[:, None])
        yield from self._passing(kernels.FROM_LABELS, bells, padded, _NOWHERE)
        return self._moments(centres)

    def expecting(self, bells: Bells) -> Pauses[tuple[Moments, float, np.ndarray]]:
        """Share out the rows. It also gives the log-likelihood, and each row's likeliest cluster."""
        labels = np.empty(self._rows.padded, np.int32)
        yield from self._passing(kernels.LEARN, bells, labels, _NOWHERE)
        likelihood = self._sums[0].item(len(bells.means), 0, 0)
        return self._moments(bells.means), likelihood, labels[: self._rows.count]

    def placing(self, bells: Bells, memberships: np.ndarray | None) -> Pauses[np.ndarray]:
        """Each row's likeliest cluster. It fills in `memberships`, if given."""
        labels = np.empty(self._rows.padded, np.int32)
        yield from self._passing(
            kernels.PLACE, bells, labels, _NOWHERE if memberships is None else memberships
        )
        return labels[: self._rows.count]

    def _passing(self, task: int, bells: Bells, labels: np.ndarray, memberships: np.ndarray) -> Pauses[None]:
        means, whiteners = (np.require(each, float, ["C", "W"]) for each in (bells.means, bells.whiteners))
        rows = self._rows
        given = task, rows.columns, rows.weights, means, whiteners, bells.heights, labels, memberships
        self._sums[0].fill(0)
        yield from self._sweep.running(
            lambda part, first, end: kernels.em_pass(
                *given, first, end, self._gaps[part], self._chances[part], self._sums[part]
            )
        )
        gather(self._sums)

    def _moments(self, origins: np.ndarray) -> Moments:
        """They last until the next pass."""
        sums = self._sums[0][: len(origins)]
        return Moments(origins, sums[:, 0, 0], sums[:, 1], sums[:, 2], sums[:, 3:])

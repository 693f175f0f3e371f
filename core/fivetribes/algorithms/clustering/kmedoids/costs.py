"""What every possible step of PAM would cost, kept up to date as the medoids change.

As in FastPAM1 (Schubert and Rousseeuw, 2019), one pass over the distances prices the swaps with all the
medoids at once. After a step, only the rows whose two nearest medoids have changed are counted again.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.kmedoids import kernels
from fivetribes.algorithms.clustering.kmedoids.distances import MOST_STORED, Rows, in_spans
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr
from fivetribes.words import counted

_TIE = 1e-11  # costs this close, as a share of the total, differ only by rounding
_WORN = 0.01  # once the total has shrunk to this share, the rounding of earlier sums would show
_LONGEST_SPAN = 2048


class Ties(NamedTuple):
    """Each row's nearest medoid, and its distances to the nearest two."""

    owners: np.ndarray
    nearest: np.ndarray
    second: np.ndarray

    @classmethod
    def blank(cls, count: int) -> "Ties":
        return cls(np.zeros(count, np.int64), np.zeros(count), np.zeros(count))


class Costs:
    def __init__(self, rows: Rows, weights: np.ndarray, most: int) -> None:
        require_memory(
            8 * rows.count * (rows.width + 2 * most + rows.count * (rows.count <= MOST_STORED)),
            tr(
                "Trying each of {count:,} rows for {medoids}",
                count=rows.count,
                medoids=counted(most, "medoid"),
            ),
            tr("Set Search to “Samples” (method=sampled), with fewer rows in each."),
        )
        self.rows, self.weights = rows, weights
        self.medoids: list[int] = []
        self.swaps: list[tuple[int, int]] = []  # the row that left, and the one that took its place
        self._points = rows.at(slice(None))
        self._stored: np.ndarray | None = None
        self._reach = np.empty((most, rows.count))  # from each medoid to each row
        self._adding = np.zeros(rows.count)  # the total distance, if each row became one more medoid
        self._dropping = np.zeros((most, rows.count))  # how much more, if each medoid then left
        self._counted, self._worn_at = Ties.blank(rows.count), np.inf
        self._tie()

    def place(self, slot: int, row: int) -> None:
        """Make the row a medoid, in place of another or after the last."""
        if slot < len(self.medoids):
            self.swaps.append((self.medoids[slot], row))
        rows, point = self.rows, self._points[row : row + 1]
        kernels.measure(rows.columns, point, rows.manhattan, self._reach[slot : slot + 1])
        self.medoids[slot : slot + 1] = [row]
        self._tie()

    def best_addition(self) -> Pauses[int]:
        """Of equally good rows the last, as in Kaufman and Rousseeuw's program."""
        owners, nearest, _ = self.ties
        yield from self._counting(Ties(owners, nearest, nearest))
        costs = np.where(nearest > 0, self._adding, np.inf)
        least = costs.min()
        return int(np.flatnonzero(costs <= least + _TIE * (self.total if self.medoids else least))[-1])

    def best_swap(self) -> Pauses[tuple[int, int] | None]:
        """A medoid's slot and the row to put in it, the first of equals. None if no swap gains anything."""
        yield from self._counting(self.ties)
        dropping, tie = self._dropping[: len(self.medoids)], _TIE * self.total
        costs = np.where(self.ties.nearest > 0, self._adding + dropping.min(axis=0), np.inf)
        if (least := costs.min()) >= self.total - tie:
            return None
        row = int(np.argmax(costs <= least + tie))
        slots = np.flatnonzero(dropping[:, row] <= dropping[:, row].min() + tie).tolist()
        return min(slots, key=self.medoids.__getitem__), row

    def _tie(self) -> None:
        self.ties = Ties.blank(self.rows.count)
        kernels.nearest_two(self._reach, np.argsort(self.medoids), *self.ties)
        self.total = float(self.weights @ self.ties.nearest)

    def _counting(self, ties: Ties) -> Pauses[None]:
        rows, before = self.rows, self._counted
        if self._stored is None:
            self._stored = yield from rows.storing(self._points)
        moved = (before.owners != ties.owners) & (ties.second > ties.nearest)
        changed = np.flatnonzero(moved | (before.nearest != ties.nearest) | (before.second != ties.second))
        if self.total <= self._worn_at or len(changed) > 0.7 * rows.count:
            before, changed, self._worn_at = Ties.blank(rows.count), np.arange(rows.count), _WORN * self.total
            self._adding[:] = self._dropping[: len(self.medoids)] = 0
        space = rows.columns, self._points, self._stored, rows.manhattan
        sums = self.weights, before, ties, self._adding, self._dropping

        def job(first: int, end: int) -> None:
            kernels.recount(space, changed, *sums, np.empty(_LONGEST_SPAN), first, end)

        yield from in_spans(job, rows.count, len(changed) * (4 if len(self._stored) else rows.width + 8))
        self._counted = ties

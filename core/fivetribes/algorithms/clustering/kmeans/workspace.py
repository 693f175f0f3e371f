"""What the starts of one fit share."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.clustering.kmeans.lloyd import Partition
from fivetribes.algorithms.clustering.kmeans.rows import Rows
from fivetribes.algorithms.clustering.kmeans.seeding import Seeder
from fivetribes.algorithms.clustering.kmeans.sketch import Sketch, sketching
from fivetribes.contract.pauses import Pauses
from fivetribes.data.preparation.derived import blocks
from fivetribes.errors import InputError
from fivetribes.translation import tr

_LARGEST, _SMALLEST = 1e280, 1e-250  # sums of squares that leave room for the arithmetic


@dataclass(frozen=True)
class Workspace:
    rows: Rows
    count: int
    sketch: Sketch
    partition: Partition
    seeder: Seeder

    @property
    def variance(self) -> float:
        """Of the average column."""
        return self.sketch.total / (self.rows.mass * self.rows.width)

    def refilling(self) -> Pauses[None]:
        """Put each empty or missing centre on the row that is worst served, while any row is off a centre."""
        partition = self.partition
        wanting = partition.has_empty or (len(partition.centres) < self.count and partition.inertia > 0)
        while wanting:
            centres = list(partition.centres[partition.sizes > 0])
            squares = yield from self._squares(partition.centres, partition.labels())
            while len(centres) < self.count and squares.any():
                centres.append(self.rows.columns[:, squares.argmax()])
                squares = np.minimum(squares, (yield from self._squares(centres[-1][None], np.zeros(1, int))))
            yield from partition.starting(np.array(centres))
            wanting = partition.has_empty

    def _squares(self, centres: np.ndarray, labels: np.ndarray) -> Pauses[np.ndarray]:
        """Each row's squared distance to the centre that its label names."""
        squares, count = np.zeros(self.rows.count), self.rows.count
        for columns, places in zip(blocks(self.rows.columns, count), blocks(centres.T, count), strict=True):
            squares += np.square(columns[:, :count] - places[:, labels]).sum(axis=0)
            yield
        return squares


def workspace_for(rows: Rows, count: int) -> Pauses[Workspace]:
    count, sketch = min(count, rows.count), (yield from sketching(rows))
    too_small = sketch.total < _SMALLEST and (rows.columns != rows.columns[:, :1]).any()
    if too_small or not abs(sketch.total) < _LARGEST:
        fault = (
            tr("These numbers are too small to be squared.")
            if too_small
            else tr("These numbers are too large to be squared.")
        )
        raise InputError(
            tr("{fault} Turn on “Standardise inputs” (scale=true), or change their units.", fault=fault)
        )
    return Workspace(rows, count, sketch, Partition(rows, count), Seeder(rows, sketch, count))

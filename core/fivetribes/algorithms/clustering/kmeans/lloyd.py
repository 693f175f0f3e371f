"""The two steps of Lloyd's algorithm."""

import numpy as np

from fivetribes.algorithms.clustering.kmeans import kernels
from fivetribes.algorithms.clustering.kmeans.kernels import COUNT, MASS
from fivetribes.algorithms.clustering.kmeans.rows import Rows, Sweep, gather
from fivetribes.algorithms.clustering.kmeans.sketch import TOGETHER, Sketch, sift, sketch_centres
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.lanes import LANES

# Sums are kept up by adding and taking away. After so great a fall, rounding would begin to show in them.
_RECOUNT_BELOW = 1e-4


def work_per_row(count: int, width: int) -> int:
    return (count + 16) * (width + 4)


class Partition:
    """Centres, and the rows that each holds. One serves any number of starts with up to `count` centres."""

    centres: np.ndarray  # replaced when they move, never changed

    def __init__(self, rows: Rows, count: int) -> None:
        self._rows, self._sweep = rows, Sweep(rows, work_per_row(count, rows.width))
        self._labels = np.empty(rows.padded, np.float32)  # so that they can be loaded as lanes
        self._doubtful = np.empty(rows.count, np.int64)
        self._tiles = self._sweep.scratch(rows.width + 2, LANES)
        self._tallies = self._sweep.scratch(count + 1, rows.width + 2)
        self._sketched = np.zeros((-(-count // TOGETHER) * TOGETHER, rows.width + 2), np.float32)

    def labels(self) -> np.ndarray:
        return self._labels[: self._rows.count].astype(np.int32)

    @property
    def inertia(self) -> float:
        return self._tallies[0].item(len(self.centres), MASS)

    @property
    def changed(self) -> bool:
        """Whether any row changed its cluster since the centres last moved."""
        return self._tallies[0].item(len(self.centres), COUNT) > 0

    @property
    def sizes(self) -> np.ndarray:
        return self._tallies[0][: len(self.centres), COUNT]

    @property
    def has_empty(self) -> bool:
        return int(np.count_nonzero(self.sizes)) < len(self.centres)

    def starting(self, centres: np.ndarray) -> Pauses[None]:
        self.centres = centres
        self._labels.fill(len(centres))
        self._tallies[0].fill(0)
        yield from self._sweep.running(lambda part, first, end: self._assign(part, np.arange(first, end)))
        gather(self._tallies)
        self._counted = self.inertia

    def assigning(self, sketch: Sketch) -> Pauses[None]:
        """Give each row to its nearest centre."""

        def assign(part: int, first: int, end: int) -> None:
            rows = self._doubtful[first:end]
            self._assign(part, rows[: sift(sketch.tiles, self._sketched, self._labels, first, end, rows)])

        sketch_centres(self.centres, sketch.middle, sketch.zoom, self._sketched)
        yield from self._sweep.running(assign)
        gather(self._tallies)
        if self.inertia < _RECOUNT_BELOW * self._counted:
            yield from self.starting(self.centres)

    def move(self) -> float:
        """Move each centre to the mean of its rows, and give the sum of the squared steps."""
        before, self.centres = self.centres, np.empty_like(self.centres)
        return kernels.move(before, self._tallies[0], self.centres)

    def _assign(self, part: int, rows: np.ndarray) -> None:
        given = self._rows.columns, self._rows.weights, self.centres, self._labels
        kernels.assign(*given, rows, self._tiles[part], self._tallies[part])

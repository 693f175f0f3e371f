"""Where the centres start. They are rows, and the sketch is exact enough for choosing which."""

import math

import numpy as np

from fivetribes.algorithms.clustering.kmeans.rows import Rows, Sweep
from fivetribes.algorithms.clustering.kmeans.sketch import Sketch
from fivetribes.contract.kernels import entry
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.primitives.lanes import LANES, filled, if_less, load, prefetch, store, total


class Seeder:
    def __init__(self, rows: Rows, sketch: Sketch, count: int) -> None:
        self._rows, self._tiles, self._count = rows, sketch.tiles, count
        self._weights = (rows.weights / (rows.mass / rows.count)).astype(np.float32)
        self._trials = 2 + int(math.log(count))
        self._sweep = Sweep(rows, (rows.width + 2) * (self._trials + 8))
        self._tried = aligned(np.float32, 2, self._trials, rows.padded)  # by this step and the last
        self._sums = np.empty((self._trials, len(sketch.tiles)))

    def any(self, rng: np.random.Generator) -> np.ndarray:
        """Rows drawn at random, by their weights."""
        return self._rows.at(self._random(self._count, rng))

    def spreading(self, rng: np.random.Generator) -> Pauses[np.ndarray]:
        """Greedy k-means++: draw a few rows by their squared distance, and keep the one that helps most.

        It stops short if the sketch has no other row to offer.
        """
        candidates = self._random(1, rng)
        chosen: list[int] = []
        squares = self._tried[1, 0]  # from each row to its nearest centre
        squares.fill(np.inf)
        while True:
            tried = self._tried[len(chosen) % 2]
            yield from self._trying(candidates, squares, tried)
            inertias = self._sums[: len(candidates)].sum(axis=1)
            best = inertias.argmin()
            chosen.append(candidates[best])
            if len(chosen) == self._count or not 0 < inertias[best] < np.inf:
                return self._rows.at(np.array(chosen))
            squares, candidates = tried[best], np.empty(self._trials, np.int64)
            _draw(
                self._weights,
                squares,
                self._sums[best],
                rng.random(self._trials) * inertias[best],
                candidates,
            )

    def _trying(self, candidates: np.ndarray, squares: np.ndarray, tried: np.ndarray) -> Pauses[None]:
        given = self._tiles, self._weights, candidates, squares, tried, self._sums
        return self._sweep.running(lambda _, first, end: _try(*given, first, end))

    def _random(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(self._rows.count, count, replace=False, p=self._rows.chances)


@entry
def _try(
    tiles: np.ndarray,
    weights: np.ndarray,
    candidates: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    sums: np.ndarray,
    first: int,
    end: int,
) -> None:
    """Each row's squared distance to its nearest centre if a candidate were added, and each tile's sum."""
    width = tiles.shape[1] - 1
    for row in range(first, end, LANES):
        tile, so_far = row // LANES, load(before, (row,))
        for column in range(width):
            prefetch(tiles, (tile + 2, column, 0))
        for position in range(len(candidates)):
            home, lane = np.uint64(candidates[position] // LANES), np.uint64(candidates[position] % LANES)
            squares = filled(np.float32(0))
            for column in range(width):
                gaps = load(tiles, (tile, column, 0)) - tiles[home, column, lane]
                squares += gaps * gaps
            squares = if_less(squares, so_far, squares, so_far)
            store(after, (position, row), squares)
            sums[position, tile] = total(squares * load(weights, (row,)))


@entry
def _draw(
    weights: np.ndarray, squares: np.ndarray, sums: np.ndarray, marks: np.ndarray, drawn: np.ndarray
) -> None:
    """The rows at which the running sum of weight times squared distance passes each mark."""
    for position in range(len(marks)):
        left, tile, chosen = marks[position], 0, 0
        while tile < len(sums) - 1 and left >= sums[tile]:
            left -= sums[tile]
            tile += 1
        for row in range(tile * LANES, (tile + 1) * LANES):
            share = weights[row] * squares[row]
            if left >= 0 and share > 0:
                left -= share
                chosen = row
        drawn[position] = chosen

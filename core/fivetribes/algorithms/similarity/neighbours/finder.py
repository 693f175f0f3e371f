"""Searching for many rows: in slices, on several threads."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.similarity.neighbours.distance import Ruler, surveying
from fivetribes.algorithms.similarity.neighbours.index import Index, indexing, ranking
from fivetribes.algorithms.similarity.neighbours.search import nearest
from fivetribes.algorithms.similarity.neighbours.vectors import BLOCK
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.threads import parallel_map, thread_count

_SECONDS_PER_SLICE = 0.04
_SECONDS_WORTH_A_THREAD = 0.001
_MOST_GROWTH = 8
_COLUMNS_PER_DOUBLING = 1.2  # of the rows. With more columns than that, a tree is not worth trying
_BLOCKS_PER_VISIT = 10  # screening this many in turn takes as long as reaching one leaf
_TRIALS, _TRIAL_NEIGHBOURS = 8, 6
_MOST_CELLS = 1_000_000  # of one thread's rows, or of their neighbours or votes
# Rough costs, to size the first slice: of screening a cell, raising one to a power, and keeping a neighbour.
_SCREENING, _RAISING, _KEEPING = 3e-11, 2e-9, 3e-7


@dataclass(frozen=True, eq=False)
class Finder:
    ruler: Ruler
    index: Index
    blocks_per_row: float  # what a search costs, as blocks screened in turn

    def nearest(self, X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The distances and positions of each row's neighbours, nearest first."""
        distances, found, _ = nearest(self.ruler, self.index, X, count)
        with np.errstate(over="ignore"):
            return np.minimum(distances / self.ruler.unit, np.finfo(float).max), found

    def searching(
        self,
        X: np.ndarray,
        count: int,
        use: Callable[[slice, np.ndarray, np.ndarray], None],
        classes: int = 0,
    ) -> Pauses[None]:
        """Hand each part of the rows to `use`, with what `nearest` gives. Parts change no answer."""
        first, threads, each = 0, thread_count(), self._seconds_per_row(count)
        size = _SECONDS_PER_SLICE / each
        while first < len(X):
            if first:
                yield
            size = max(1, int(min(size, _MOST_CELLS / max(count, X.shape[1], classes))))
            last, started = min(first + size * threads, len(X)), time.perf_counter()
            ways = int(min(threads, last - first, 1 + (last - first) * each / _SECONDS_WORTH_A_THREAD))
            edges = [first + (last - first) * way // ways for way in range(ways + 1)]
            parts = list(map(slice, edges, edges[1:]))
            parallel_map(lambda part: use(part, *self.nearest(X[part], count)), parts)
            size *= min(_MOST_GROWTH, _SECONDS_PER_SLICE / (time.perf_counter() - started + 1e-9))
            first = last

    def _seconds_per_row(self, count: int) -> float:
        width, cost = (
            self.index.rows.shape[1],
            _SCREENING if self.ruler.power in (1, 2, math.inf) else _RAISING,
        )
        return self.blocks_per_row * BLOCK * width * cost + count * _KEEPING * (1 + width / 20)


def remembering(
    X: np.ndarray, categories: Sequence[int], weights: np.ndarray | None, power: float, most: int
) -> Pauses[Finder]:
    """One that finds up to `most` neighbours. `categories` counts each column's, with 0 for a number."""
    columns = np.require(X.T, np.float64, ["C", "W"])
    ruler = yield from surveying(columns, categories, weights, power)
    order, rows, needed = yield from ranking(columns, most)
    blocks = math.ceil(len(needed) / BLOCK)
    if blocks == 1:  # a lone leaf costs nothing, and lets a rehearsal compile the tree's kernels
        return Finder(ruler, (yield from indexing(ruler, order, rows, needed, tree=True)), blocks)
    if blocks > _BLOCKS_PER_VISIT and len(columns) <= _COLUMNS_PER_DOUBLING * math.log2(len(needed)):
        # How much a tree rules out depends on how the rows lie, so it is tried on a few of them.
        index, visits = (yield from indexing(ruler, order, rows, needed, tree=True)), []
        for row in rows[:_TRIALS]:
            visits.append(nearest(ruler, index, row[None], min(most, _TRIAL_NEIGHBOURS))[2])
            yield
        if (cost := _BLOCKS_PER_VISIT * sum(visits) / len(visits)) < blocks:
            return Finder(ruler, index, cost)
        del index
    return Finder(ruler, (yield from indexing(ruler, order, rows, needed, tree=False)), blocks)

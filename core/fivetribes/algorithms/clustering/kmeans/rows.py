"""Going through a table's rows on several threads, with chances to stop."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.primitives.lanes import LANES
from fivetribes.contract.threads import parallel_map

_WORK_PER_WAVE = 4e8  # multiplications between chances to stop
_WORK_PER_PART = 4e6  # less is not worth a thread
_MOST_PARTS = 8


class Rows:
    """Prepared rows as kernels take them. Arrays with an entry per row are padded to whole `LANES`."""

    def __init__(self, X: np.ndarray, weights: np.ndarray | None = None, count: int | None = None) -> None:
        """`count` is given where `X` is padded too."""
        self.columns = np.require(X.T, np.float64, ["C", "W"])
        self.width, self.count = len(self.columns), len(X) if count is None else count
        self.padded = -(-self.count // LANES) * LANES
        self.weights = np.zeros(self.padded)
        self.weights[: self.count] = 1 if weights is None else weights
        self.mass = float(self.weights.sum())
        self.chances = None if weights is None else weights / self.mass

    def at(self, positions: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self.columns.T[positions])


class Sweep:
    """The rows cut into waves of parts. The cuts ignore the number of threads, so sums do too."""

    def __init__(self, rows: Rows, work_per_row: int) -> None:
        tiles, work = rows.padded // LANES, rows.count * work_per_row
        waves = max(1, math.ceil(work / _WORK_PER_WAVE))
        self.parts = min(_MOST_PARTS, 1 << int(work / _WORK_PER_PART).bit_length() >> 1 or 1)
        pieces = waves * self.parts
        cuts = [min(rows.count, piece * tiles // pieces * LANES) for piece in range(pieces + 1)]
        spans = [(piece % self.parts, *span) for piece, span in enumerate(pairwise(cuts))]
        self._waves = [spans[first : first + self.parts] for first in range(0, pieces, self.parts)]

    def scratch(self, *shape: int) -> list[np.ndarray]:
        """Zeros for each part."""
        return [aligned(np.float64, *shape) for _ in range(self.parts)]

    def running(self, job: Callable[[int, int, int], None]) -> Pauses[None]:
        """Call `job(part, first, end)` for all the rows. No two calls for one part overlap."""
        for wave in self._waves:
            if self.parts == 1:
                job(*wave[0])
            else:
                parallel_map(lambda span: job(*span), wave)
            yield


def gather(sums: list[np.ndarray]) -> None:
    """Move what the other parts summed into the first one's array."""
    for part in sums[1:]:
        with np.errstate(invalid="ignore", over="ignore"):  # callers look at the result
            sums[0] += part
        part.fill(0)

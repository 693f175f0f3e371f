"""The kernel function, and the space in which it compares rows."""

import math
from functools import partial
from typing import Literal

import numpy as np

from fivetribes.algorithms.similarity.svm.tiles import TILE, Formula, add_expansion, fill_tiles, scratch
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.soundness import finite, is_array, require
from fivetribes.contract.threads import parallel_map
from fivetribes.translation import tr
from fivetribes.words import joined, short_number

KernelName = Literal["linear", "poly", "rbf", "sigmoid"]
KERNEL_NAMES = {
    "linear": tr("Linear kernel"),
    "poly": tr("Polynomial kernel"),
    "rbf": tr("RBF kernel"),
    "sigmoid": tr("Sigmoid kernel"),
}
MOST_DEGREE = 20
FURTHEST = 1e12  # new rows are held within this, so that their sums stay finite

_WORK_PER_PART = 100_000_000  # multiplications; a few milliseconds
_PARTS_PER_STEP = 8
_OVERHEAD = 25  # finishing a kernel value costs about as much as this many inputs


class Space(Record):
    """Rows become points, `(row - centre) × stretch`, where the stretch is the root of gamma."""

    kernel: KernelName
    degree: int
    coef0: float
    centre: np.ndarray
    stretch: float
    single: bool = False  # whether float32 holds the points well enough

    def verify(self) -> None:
        require(is_array(self.centre, np.float64, self.centre.size), "its kernel's centre is garbled")
        sound = finite(self.centre, self.stretch, self.coef0) and 0 <= self.degree <= MOST_DEGREE
        require(sound, "its kernel is garbled")

    @property
    def formula(self) -> Formula:
        return Formula(list(KERNEL_NAMES).index(self.kernel), self.degree, self.coef0)

    @property
    def dtype(self) -> type:
        return np.float32 if self.single else np.float64

    @property
    def gamma(self) -> float:
        return min(self.stretch, 1e150) ** 2

    @property
    def work_per_value(self) -> int:
        return (len(self.centre) + _OVERHEAD) * (1 if self.single else 2)

    def __str__(self) -> str:
        parts = [tr("degree {degree}", degree=self.degree)] if self.kernel == "poly" else []
        parts += [tr("gamma {gamma}", gamma=short_number(self.gamma, 3))] if self.kernel != "linear" else []
        parts += [f"coef0 {short_number(self.coef0, 3)}"] if self.kernel in ("poly", "sigmoid") else []
        name = KERNEL_NAMES[self.kernel]
        return tr("{title} ({settings})", title=name, settings=joined(parts)) if parts else name

    def points(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            points = np.subtract(X, self.centre, order="C")
            points *= self.stretch
        return points.clip(-FURTHEST, FURTHEST, out=points)

    def with_themselves(self, points: np.ndarray) -> np.ndarray:
        """K(x, x) for each point."""
        if self.kernel == "rbf":
            return np.ones(len(points))
        squares = np.einsum("ij,ij->i", points, points)
        if self.kernel == "poly":
            with np.errstate(over="ignore"):
                return (squares + self.coef0) ** self.degree
        return squares if self.kernel == "linear" else np.tanh(squares + self.coef0)

    def tiled(self, points: np.ndarray, rows: np.ndarray) -> np.ndarray:
        tiles = aligned(self.dtype, math.ceil(len(rows) / TILE), points.shape[1], TILE)
        fill_tiles(points, rows, tiles)
        return tiles

    def expanding(
        self,
        points: np.ndarray,
        rows: np.ndarray,
        vectors: np.ndarray,
        coefficients: np.ndarray,
        outlets: np.ndarray | None = None,
        outputs: int = 1,
    ) -> Pauses[np.ndarray]:
        """Σ coefficient × K(vector, point), as rows by outputs. `outlets` says which sum each term joins."""
        outlets = np.zeros(coefficients.shape, np.int32) if outlets is None else outlets
        terms: tuple = (vectors.astype(self.dtype, copy=False), coefficients, outlets)
        sums = np.zeros((math.ceil(len(rows) / TILE), outputs, TILE))
        work = TILE * (len(vectors) + 1) * (self.work_per_value + coefficients.shape[1])
        size = max(1, _WORK_PER_PART // work)
        parts = [slice(first, first + size) for first in range(0, len(sums), size)]
        for first in range(0, len(parts), _PARTS_PER_STEP):
            if first:
                yield
            parallel_map(partial(self._expand, points, rows, terms, sums), parts[first:][:_PARTS_PER_STEP])
        return sums.transpose(0, 2, 1).reshape(-1, outputs)[: len(rows)]

    def _expand(
        self, points: np.ndarray, rows: np.ndarray, terms: tuple, sums: np.ndarray, part: slice
    ) -> None:
        tiles, (vectors, coefficients, outlets) = (
            self.tiled(points, rows[part.start * TILE : part.stop * TILE]),
            terms,
        )
        add_expansion(self.formula, tiles, vectors, coefficients, outlets, sums[part], scratch())

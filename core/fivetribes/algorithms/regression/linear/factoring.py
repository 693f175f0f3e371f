"""The triangle R of Z = QR, and which terms add nothing to those before them.

Cholesky's method on ZᵀZ is quick, but loses digits where a term is nearly a sum of earlier ones. Such terms
are replaced by what is left of them, worked out from the rows, and the method is repeated. That is as exact
as Householder's QR (Yamamoto and others, 2015), and usually takes one pass.
"""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.regression.linear.blocks import Block
from fivetribes.algorithms.regression.linear.pacing import patiently
from fivetribes.algorithms.regression.linear.rows import Rows, moments_of
from fivetribes.algorithms.regression.linear.surveying import refuse_too_many
from fivetribes.contract.kernels import kernel
from fivetribes.contract.pauses import Pauses

_DOUBTFUL = 1e-4  # of a term's sum of squares; when less is left, too many digits have cancelled
_ROUNDING = 4e-15  # of a value, as it was read and summed
_PANEL = 64


@dataclass(frozen=True, eq=False)
class Factor:
    triangle: np.ndarray  # the terms and then y, with a row of zeros for each that is collinear
    means: np.ndarray
    deviations: np.ndarray

    @property
    def kept(self) -> np.ndarray:
        return np.flatnonzero(self.triangle.diagonal()[:-1])

    def inverting(self) -> Pauses[np.ndarray]:
        """R⁻¹ for the terms that are kept."""
        kept = self.kept
        return patiently(len(kept), lambda: _inverse(self.triangle[kept[:, None], kept]))


def gram_of(rows: Rows, y: np.ndarray | None) -> Pauses[np.ndarray]:
    """The weighted sums of products among the terms and then y, which is zero if there is none."""
    size = len(rows.design)
    refuse_too_many(rows.design, size)

    def products(block: Block) -> tuple[np.ndarray, np.ndarray | float]:
        weights = rows.weights[block.part]
        return block.products(weights), 0.0 if y is None else _sums(block, y, y[None, block.part] * weights)

    among, with_y = yield from rows.summing(products, work_per_row=len(rows.layout.dense) ** 2)
    gram = np.empty((size + 1, size + 1))
    gram[:-1, :-1] = among
    gram[-1] = gram[:, -1] = np.ravel(with_y)
    return gram


def factoring(
    rows: Rows, y: np.ndarray | None = None, tolerance: float = 1e-7, in_order: bool = True
) -> Pauses[Factor]:
    """A term is collinear if less than `tolerance` of its length is left by the terms before it.

    With `in_order`, a power goes when the one below it does.
    """
    design, gram = rows.design, (yield from gram_of(rows, y))
    squares, follows = gram.diagonal().copy(), np.append(design.power > 1, False) & in_order
    moments = moments_of(gram[0, :-1], squares[:-1])
    triangle = yield from _cholesky(gram, _DOUBTFUL * squares, np.zeros_like(follows))
    doubtful = np.flatnonzero((triangle.diagonal() == 0) & (squares > 0))
    if not len(doubtful):
        return Factor(triangle, *moments)

    first = Factor(triangle, *moments)
    sums = (yield from first.inverting()) @ triangle[first.kept[:, None], doubtful]
    remainders = np.zeros((len(doubtful), len(gram)))  # each as a combination of the terms and y
    remainders[:, first.kept], remainders[np.arange(len(doubtful)), doubtful] = -sums.T, 1
    target = np.zeros(len(rows)) if y is None else y

    def products(block: Block) -> tuple[np.ndarray, np.ndarray]:
        left = block.scores(remainders[:, :-1]) + remainders[:, -1:] * target[block.part]
        weighted = left * rows.weights[block.part]
        return _sums(block, target, weighted), weighted @ left.T

    with_all, among = yield from rows.summing(products, len(doubtful), 4 * remainders.size)
    gram[doubtful], gram[:, doubtful] = with_all, with_all.T
    gram[doubtful[:, None], doubtful] = among
    offsets = np.abs(design.centre / design.spread)[design.source] * (design.power > 0)
    floors = np.append(tolerance**2 * squares[:-1] + (_ROUNDING * offsets) ** 2 * squares[0], 0)
    triangle = yield from _cholesky(gram, floors, follows)
    triangle[:, doubtful] += triangle[:, first.kept] @ sums
    return Factor(triangle, *moments)


def _sums(block: Block, y: np.ndarray, weighted: np.ndarray) -> np.ndarray:
    return np.column_stack([block.sums(weighted), weighted @ y[block.part]])


def _cholesky(gram: np.ndarray, floors: np.ndarray, follows: np.ndarray) -> Pauses[np.ndarray]:
    triangle = np.zeros_like(gram)
    for first in range(0, len(gram), _PANEL):
        panel, above = slice(first, first + _PANEL), triangle[:first]
        triangle[panel, first:] = gram[panel, first:] - above[:, panel].T @ above[:, first:]
        _eliminate(triangle, first, min(first + _PANEL, len(gram)), floors, follows)
        yield
    return triangle


@kernel(fastmath={"contract"})
def _eliminate(triangle: np.ndarray, first: int, end: int, floors: np.ndarray, follows: np.ndarray) -> None:
    for term in range(first, end):
        row = triangle[term, term:]
        for earlier in range(first, term):
            above, factor = triangle[earlier, term:], triangle[earlier, term]
            triangle[term, earlier] = 0.0
            for column in range(len(row)):
                row[column] -= factor * above[column]
        useful = row[0] > floors[term] and not (follows[term] and triangle[term - 1, term - 1] == 0)
        scale = 1 / np.sqrt(row[0]) if useful else 0.0
        for column in range(len(row)):
            row[column] *= scale


def _inverse(triangle: np.ndarray) -> np.ndarray:
    """By halves. SciPy's routine for triangles would hold the GIL throughout."""
    if (half := len(triangle) // 2) <= _PANEL:
        return np.linalg.inv(triangle)
    upper, lower = _inverse(triangle[:half, :half]), _inverse(triangle[half:, half:])
    return np.block([[upper, -upper @ triangle[:half, half:] @ lower], [np.zeros((len(lower), half)), lower]])

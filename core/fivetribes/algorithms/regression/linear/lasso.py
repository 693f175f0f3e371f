"""The lasso at one strength: the b that minimises ½‖y - Ab‖² + λ‖b‖₁.

Coordinate descent (Friedman, Hastie and Tibshirani, 2010) finds which terms are in. It crawls where they are
correlated, so their values are then solved for (Osborne, Presnell and Turlach, 2000).
"""

from functools import partial

import numpy as np

from fivetribes.algorithms.regression.linear.pacing import patiently
from fivetribes.contract.kernels import kernel
from fivetribes.contract.pauses import Pauses

_TOLERANCE = 1e-9  # of the strength
_MOST_ROUNDS = 200
_WORK_PER_ROUND, _MOST_SWEEPS = 30_000_000, 30
_NEWCOMERS = 50


def lasso(terms: np.ndarray, y: np.ndarray, strength: float, start: np.ndarray) -> Pauses[np.ndarray]:
    """`terms` is Aᵀ."""
    b, noise = start.copy(), 1e-14 * np.sqrt(np.einsum("ij,ij->i", terms, terms) * (y @ y))
    for _ in range(_MOST_ROUNDS):
        slopes = terms @ (y - b @ terms)
        excess = np.where(b == 0, np.abs(slopes) - strength, np.abs(slopes - strength * np.sign(b))) - noise
        if excess.max(initial=0) <= _TOLERANCE * strength:
            break
        keenest = np.argsort(np.where(b == 0, -excess, 0), kind="stable")[:_NEWCOMERS]
        chosen = np.union1d(np.flatnonzero(b), keenest[excess[keenest] > 0])
        improve = partial(_improved, terms[chosen], slopes[chosen], strength, b[chosen])
        b[chosen] = yield from patiently(len(chosen), improve)
        yield
    return b


def _improved(terms: np.ndarray, slopes: np.ndarray, strength: float, b: np.ndarray) -> np.ndarray:
    gram = terms @ terms.T
    _descend(gram, slopes, strength, b, min(_MOST_SWEEPS, 1 + _WORK_PER_ROUND // gram.size))
    active = np.flatnonzero(b)
    among = gram[active[:, None], active]
    among[np.diag_indices_from(among)] *= 1 + 1e-12  # terms may be twins
    step = np.linalg.solve(among, slopes[active] - strength * np.sign(b[active]))
    with np.errstate(divide="ignore"):
        to_zero = np.where(step * b[active] < 0, -b[active] / step, np.inf)
    length = to_zero.min(initial=1)  # the signs hold only that far
    b[active] = np.where(to_zero <= length, 0, b[active] + length * step)
    return b


@kernel(fastmath={"contract"})
def _descend(gram: np.ndarray, slopes: np.ndarray, strength: float, b: np.ndarray, sweeps: int) -> None:
    for _ in range(sweeps):
        for term in range(len(b)):
            row, pull = gram[term], slopes[term] + gram[term, term] * b[term]
            shrunk = (pull - min(max(pull, -strength), strength)) / row[term]
            change = shrunk - b[term]
            if change != 0:
                b[term] = shrunk
                for other in range(len(b)):
                    slopes[other] -= change * row[other]

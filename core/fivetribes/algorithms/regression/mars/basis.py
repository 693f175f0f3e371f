"""The terms so far, as orthonormal columns and the small triangle that leads back to them."""

import numpy as np

from fivetribes.algorithms.regression.mars.pruning import Fit
from fivetribes.algorithms.regression.mars.sweeps import remove
from fivetribes.algorithms.regression.mars.terms import Term
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.sums import dot

_INDEPENDENT = 1e-9  # the share of a column's length that the others must leave
_EXACT = 1e-20  # of the target's squares: an error below this is rounding


class Basis:
    """Every column is multiplied by the root of its row's count, which makes the least squares weighted."""

    def __init__(self, target: np.ndarray, counts: np.ndarray, most_terms: int) -> None:
        self.roots = np.sqrt(counts)
        self.target = target * self.roots
        self.terms: list[Term] = []
        self.directions: list[np.ndarray] = []
        self.shares: list[float] = []  # of the target, along each direction
        self.total = dot(self.target, self.target)
        self._residual = self.target.copy()
        self._triangle = np.zeros((most_terms, most_terms))

    def adding(self, term: Term, column: np.ndarray) -> Pauses[bool]:
        """Gram-Schmidt, twice for accuracy. False if the term is a mix of the others. `column` is used up."""
        size, whole = len(self.terms), dot(column, column)
        amounts = np.zeros(size + 1)
        for position in [*range(size)] * 2:
            amounts[position] += remove(self.directions[position], column)
            yield
        amounts[size] = dot(column, column) ** 0.5
        if amounts[size] <= _INDEPENDENT * whole**0.5:
            return False
        column /= amounts[size]
        self._triangle[: size + 1, size] = amounts
        self.terms.append(term)
        self.directions.append(column)
        self.shares.append(remove(column, self._residual))
        return True

    def fit(self) -> Fit:
        size, rss = len(self.terms), max(dot(self._residual, self._residual), _EXACT * self.total)
        return Fit(tuple(self.terms), self._triangle[:size, :size].copy(), np.array(self.shares), rss)

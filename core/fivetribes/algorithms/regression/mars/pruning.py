"""The backward pass. It works on the forward pass's small triangle, and never looks at the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.regression.mars.terms import Term

_TIE = 1e-9
_ROUNDING = 1e-20  # of the target's squares


@dataclass(frozen=True)
class Fit:
    """Least squares on some terms: `triangle @ coefficients = shares`. The constant is first, and stays."""

    terms: tuple[Term, ...]
    triangle: np.ndarray
    shares: np.ndarray
    rss: float

    def coefficients(self) -> np.ndarray:
        return np.linalg.solve(self.triangle, self.shares)

    def own_directions(self) -> np.ndarray:
        """For each term, the unit direction that no other term covers."""
        inverse = np.linalg.inv(self.triangle / np.linalg.norm(self.triangle, axis=0))
        return inverse / np.linalg.norm(inverse, axis=1, keepdims=True)

    def losses(self) -> np.ndarray:
        """How much the squared error would rise without each term."""
        return (self.own_directions() @ self.shares) ** 2

    def errors(self) -> np.ndarray:
        """The squared error with the first term, the first two, and so on."""
        return self.rss + np.append(np.cumsum(self.shares[:0:-1] ** 2)[::-1], 0)

    def first(self, size: int) -> "Fit":
        rss = self.rss + float((self.shares[size:] ** 2).sum())
        return Fit(self.terms[:size], self.triangle[:size, :size], self.shares[:size], rss)

    def reordered(self, order: list[int]) -> "Fit":
        both = np.asarray(np.linalg.qr(np.column_stack([self.triangle[:, order], self.shares]), "r"))
        return Fit(tuple(self.terms[each] for each in order), both[:, :-1], both[:, -1], self.rss)


def shrinking(fit: Fit) -> Iterator[Fit]:
    """The best subset found of each smaller size, from the largest down.

    Each step moves the weakest term out. The earliest terms of each set on the way are candidates too.
    """
    least, holders = fit.errors(), [fit] * len(fit.terms)
    for size in range(len(fit.terms) - 1, 0, -1):
        order = list(range(len(fit.terms)))
        order.insert(size, order.pop(1 + int(fit.first(size + 1).losses()[1:].argmin())))
        fit = fit.reordered(order)
        errors = fit.errors()
        for better in np.flatnonzero(errors < least * (1 - _TIE)):
            least[better], holders[better] = errors[better], fit
        yield _exchanged(holders[size - 1], size)


def _exchanged(fit: Fit, size: int) -> Fit:
    """Swap a kept term for a dropped one while that helps. With few rows, early drops are partly luck."""
    for _ in range(size - 1):
        kept, outside = fit.first(size), fit.triangle[size:, size:]
        own = kept.own_directions()[1:]
        lost, shared = (own @ kept.shares)[:, None], own @ fit.triangle[:size, size:]
        won = (fit.shares[size:] @ outside + lost * shared) ** 2 / ((outside**2).sum(axis=0) + shared**2)
        gains = won - lost**2
        if gains.max() <= _TIE * kept.rss + _ROUNDING * (fit.shares**2).sum():
            break
        leaving, joining = np.argwhere(gains >= gains.max() * (1 - _TIE))[0] + (1, size)
        order = list(range(len(fit.terms)))
        order[leaving], order[joining] = joining, leaving
        fit = fit.reordered(order)
    return fit.first(size)

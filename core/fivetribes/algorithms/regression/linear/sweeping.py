"""The sweep operator (Goodnight, 1979), which moves a term in or out without going back to the rows."""

from dataclasses import dataclass, replace

import numpy as np

from fivetribes.contract.kernels import kernel


@dataclass(frozen=True, eq=False)
class Tableau:
    """Sums of products among the terms and then y, swept on the active terms.

    The last column then holds their coefficients, and the corner the residual sum of squares. A term of a
    chosen column is active unless it is collinear with those that are.
    """

    cells: np.ndarray
    floors: np.ndarray  # what must be left of a term for it to be active
    owners: np.ndarray  # each term's column, counting the constant as column 0
    chosen: np.ndarray  # by column
    active: np.ndarray

    @classmethod
    def of(cls, products: np.ndarray, owners: np.ndarray, chosen: np.ndarray, tolerance: float) -> "Tableau":
        floors, active = tolerance * products.diagonal()[:-1], np.zeros(len(owners), np.bool_)
        tableau = cls(products.copy(), floors, owners, chosen.copy(), active)
        _settle(tableau.cells, floors, chosen[owners], active)
        return tableau

    @property
    def coefficients(self) -> np.ndarray:
        return np.where(self.active, self.cells[:-1, -1], 0)

    def moved(self, column: int) -> "Tableau":
        """With this column added if it is out, or dropped if it is in."""
        after = replace(self, cells=self.cells.copy(), chosen=self.chosen.copy(), active=self.active.copy())
        after.chosen[column] ^= True
        _settle(after.cells, self.floors, after.chosen[self.owners], after.active)
        return after

    def trials(self) -> tuple[np.ndarray, np.ndarray]:
        """What moving each column would add to the corner, and to the number of active terms."""
        rises, terms = np.zeros(len(self.chosen)), np.zeros(len(self.chosen), np.int64)
        _try_each(self.cells, self.floors, self.owners, self.chosen, self.active, rises, terms)
        return rises, terms


@kernel(fastmath={"contract"})
def _sweep(cells: np.ndarray, term: int, sign: float) -> None:
    """`sign` is 1 to bring the term in, and -1 to take it out."""
    pivot, inverse = cells[term], 1 / cells[term, term]
    for other in range(len(cells)):
        if other != term:
            row, factor = cells[other], pivot[other] * inverse
            for column in range(len(row)):
                row[column] -= factor * pivot[column]
            row[term] = sign * factor
    for column in range(len(pivot)):
        pivot[column] *= sign * inverse
    pivot[term] = -inverse


@kernel
def _settle(cells: np.ndarray, floors: np.ndarray, wanted: np.ndarray, active: np.ndarray) -> int:
    """Sweep until the wanted terms are active, as far as they can be. Gives how many more now are."""
    gained = 0
    for sign in (-1.0, 1.0):
        for term in range(len(wanted)):
            if wanted[term] == (sign > 0) != active[term] and (sign < 0 or cells[term, term] > floors[term]):
                _sweep(cells, term, sign)
                active[term], gained = wanted[term], gained + int(sign)
    return gained


@kernel
def _try_each(
    cells: np.ndarray,
    floors: np.ndarray,
    owners: np.ndarray,
    chosen: np.ndarray,
    active: np.ndarray,
    rises: np.ndarray,
    terms: np.ndarray,
) -> None:
    """Each move is made on a copy of the few rows and columns that it needs."""
    last = len(owners)
    at, own_floors = np.empty(last + 1, np.int64), np.empty(last)
    wanted, own_active = np.empty(last, np.bool_), np.empty(last, np.bool_)
    for column in range(1, len(chosen)):
        size = 0
        for term in range(last):
            may_wake = chosen[column] and chosen[owners[term]] and not active[term]
            if owners[term] == column or may_wake:
                at[size], own_floors[size], own_active[size] = term, floors[term], active[term]
                wanted[size] = owners[term] != column or not chosen[column]
                size += 1
        at[size] = last
        part = np.empty((size + 1, size + 1))
        for down in range(size + 1):
            for across in range(size + 1):
                part[down, across] = cells[at[down], at[across]]
        part[size, size] = 0.0
        terms[column] = _settle(part, own_floors, wanted[:size], own_active)
        rises[column] = part[size, size]

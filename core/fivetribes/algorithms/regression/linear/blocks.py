"""A few thousand rows of the design matrix Z, and the three things that a fit asks of them."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.regression.linear import kernels
from fivetribes.algorithms.regression.linear.design import UNKNOWN, Design

FEW_NUMBERS = 64  # up to here the kernel beats BLAS


def by_column(X: np.ndarray) -> np.ndarray:
    """As the kernels read it. A Dataset's rows need no copy."""
    return np.require(X.T, np.float64, ["C", "W"])


class Layout:
    """A category's slots are its terms, then one for all levels with no term, then one for its gaps."""

    def __init__(self, design: Design, means: np.ndarray | None = None) -> None:
        self.design, self.size = design, len(design)
        self.means = np.zeros(self.size) if means is None else means
        is_level = (design.power == 0) & (design.source >= 0)
        self.dense, self.levels = np.flatnonzero(~is_level), np.flatnonzero(is_level)
        self._numbers = (design.source[self.dense], design.power[self.dense], design.centre, design.spread)
        self.categories, self.owners = np.unique(design.source[self.levels], return_inverse=True)
        self._slot_of_code = np.where(design.levels == UNKNOWN, -1, self.size)
        for position, source in enumerate(self.categories):
            codes = slice(*design.first_code[source : source + 2])
            terms = self.levels[self.owners == position]
            slot_of_level = np.full(codes.stop - codes.start + 2, self.size)  # OTHER and UNKNOWN count back
            slot_of_level[design.level[terms]], slot_of_level[UNKNOWN] = terms, -1
            self._slot_of_code[codes] = slot_of_level[design.levels[codes]]

    def block(self, columns: np.ndarray, part: slice) -> "Block":
        count = part.stop - part.start
        numbers, slots = (
            np.empty((len(self.dense), count)),
            np.empty((len(self.categories), count), np.uint32),
        )
        kernels.expand(columns, part.start, *self._numbers, self.means[self.dense], numbers)
        if len(slots):
            first_code, unknown = self.design.first_code, self.size + 1
            kernels.look_up(
                columns, part.start, self.categories, first_code, self._slot_of_code, unknown, slots
            )
        return Block(self, part, numbers, slots)

    def effects(self, coefficients: np.ndarray) -> np.ndarray:
        """By slot. A gap or an unknown level has the average effect of its category."""
        effects = np.zeros((len(coefficients), self.size + 1 + len(self.categories)))
        effects[:, : self.size] = coefficients
        if self.means.any():
            shares = (coefficients * self.means)[:, self.levels]
            np.add.at(effects.T, self.size + 1 + self.owners, shares.T)
        return effects


@dataclass(frozen=True, eq=False)
class Block:
    """Arrays have rows along their last axis. `sums` and `products` are for rows with no gaps."""

    layout: Layout
    part: slice
    numbers: np.ndarray
    slots: np.ndarray

    def scores(self, coefficients: np.ndarray) -> np.ndarray:
        """Z b, for each b."""
        if not len(self.slots):
            return np.dot(coefficients, self.numbers)
        scores = np.dot(coefficients[:, self.layout.dense], self.numbers)
        kernels.gather(self.layout.effects(coefficients), self.slots, scores)
        return scores

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Zᵀ v, for each v."""
        if not len(self.slots):
            return np.dot(values, self.numbers.T)
        sums = self._by_slot(values)[:, :-1]
        sums[:, self.layout.dense] = np.dot(values, self.numbers.T)
        return sums

    def products(self, weights: np.ndarray) -> np.ndarray:
        """Zᵀ W Z."""
        among_numbers, dense, size = self._among_numbers(weights), self.layout.dense, self.layout.size
        if not len(self.slots):
            return among_numbers
        half = np.zeros((size + 1, size + 1))
        half[dense] = self._by_slot(self.numbers * weights)
        half[dense[:, None], dense] = among_numbers / 2
        kernels.count_pairs(weights, self.slots, half)
        return (half + half.T)[:-1, :-1]

    def matrix(self) -> np.ndarray:
        """Zᵀ itself."""
        if not len(self.slots):
            return self.numbers
        matrix = np.zeros((self.layout.size + 1, self.numbers.shape[1]))
        matrix[self.layout.dense] = self.numbers
        matrix[self.slots, np.arange(matrix.shape[1])] = 1
        return matrix[:-1]

    def _by_slot(self, values: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(values), self.layout.size + 1))
        kernels.scatter(np.ascontiguousarray(values), self.slots, sums)
        return sums

    def _among_numbers(self, weights: np.ndarray) -> np.ndarray:
        if (count := len(self.numbers)) > FEW_NUMBERS:
            rooted = self.numbers * np.sqrt(weights)
            return rooted @ rooted.T
        products = np.zeros((count, count))
        kernels.cross(self.numbers, weights, products)
        return products

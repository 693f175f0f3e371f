"""A term is a product of factors, and a factor is a hinge or an input as it is."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from fivetribes.contract.model import Record


class Factor(Record):
    input: int
    shape: Literal["above", "below", "straight"]  # max(0, x - knot), max(0, knot - x) or x
    knot: float = 0.0  # in the input's unit

    def of(self, x: np.ndarray) -> np.ndarray:
        if self.shape == "straight":
            return x
        return np.maximum(x - self.knot if self.shape == "above" else self.knot - x, 0)


class Term(Record):
    factors: tuple[Factor, ...] = ()  # none for the constant

    def times(self, factor: Factor) -> "Term":
        return Term(factors=(*self.factors, factor))

    def values(self, column_of: Callable[[int], np.ndarray], start: np.ndarray) -> np.ndarray:
        """`start` times each factor."""
        for factor in self.factors:
            start = start * factor.of(column_of(factor.input))
        return start

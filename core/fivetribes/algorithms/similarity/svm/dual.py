"""The one problem behind both classification and regression.

    maximise    Σ tᵢβᵢ - ε Σ |βᵢ| - ½ ΣΣ βᵢβⱼ K(xᵢ, xⱼ)
    subject to  lowerᵢ ≤ βᵢ ≤ upperᵢ  and  Σ βᵢ = 0

The answer is f(x) = Σ βᵢ K(xᵢ, x) + bias. For two classes t = ±1, ε = 0, and β = tα lies between 0 and tC.
For a number t is the target, and β lies between -C and C. A row's residual is tᵢ - Σ βⱼ K(xⱼ, xᵢ).
"""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from fivetribes.algorithms.similarity.svm.tiles import lean
from fivetribes.contract.pauses import Pauses


@dataclass(frozen=True, eq=False)
class Dual:
    rows: np.ndarray  # positions among the points
    targets: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    epsilon: float = 0.0

    def __len__(self) -> int:
        return len(self.rows)

    def without(self, held: np.ndarray) -> Self:
        """The problem in which these rows have no say."""
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[held] = upper[held] = 0
        return replace(self, lower=lower, upper=upper)


class Solver(Protocol):
    dual: Dual
    iterations: int
    objective: float
    gap: float  # the most by which any two rows break the optimality conditions

    def solving(self, tol: float, most_iterations: int) -> Pauses[None]:
        """Go on until the gap is below `tol`."""

    def solution(self) -> tuple[np.ndarray, float, np.ndarray | None]:
        """β and the bias so far, and for a linear kernel the weights, Σ βᵢxᵢ."""

    def holding_out(self, held: np.ndarray, tol: float, most_iterations: int) -> Pauses[np.ndarray]:
        """f at these rows had they not been learnt from. The solution itself is left as it is."""


@lean
def shifts(beta: float, lower: float, upper: float, epsilon: float) -> tuple[float, float]:
    """Added to a residual, these give the slope as β rises and as it falls. Infinite if it cannot."""
    rising = (-epsilon if beta >= 0 else epsilon) if beta < upper else -np.inf
    falling = (-epsilon if beta > 0 else epsilon) if beta > lower else np.inf
    return rising, falling


@lean
def gap_and_bias(
    beta: np.ndarray, residuals: np.ndarray, lower: np.ndarray, upper: np.ndarray, epsilon: float
) -> tuple[float, float]:
    """Rows on the margin fix the bias. With none, it is the middle of the range that the others allow."""
    top, bottom, total, free = -np.inf, np.inf, 0.0, 0
    for i in range(len(beta)):
        rising, falling = shifts(beta[i], lower[i], upper[i], epsilon)
        top, bottom = max(top, residuals[i] + rising), min(bottom, residuals[i] + falling)
        if rising == falling:
            total, free = total + residuals[i] + rising, free + 1
    if top == -np.inf or bottom == np.inf:
        return 0.0, top if top > -np.inf else bottom if bottom < np.inf else 0.0
    return max(top - bottom, 0.0), total / free if free else (top + bottom) / 2

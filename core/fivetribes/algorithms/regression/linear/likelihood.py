"""The loss that logistic regression minimises: minus the log-likelihood, plus any ridge penalty."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from fivetribes.algorithms.regression.linear.blocks import Block
from fivetribes.algorithms.regression.linear.links import link
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.contract.pauses import Pauses


@dataclass(frozen=True, eq=False)
class Point:
    """`weights` are equations by terms. With one fewer than the classes, the first class scores 0."""

    weights: np.ndarray
    loss: float  # with the penalty
    deviance: float
    gradient: np.ndarray
    hessian: np.ndarray | None  # over `weights.ravel()`
    separates: bool  # every row is on its own class's side


@dataclass(frozen=True, eq=False)
class Likelihood:
    rows: Rows  # every class has some
    totals: np.ndarray  # the weight of each class
    ridge: np.ndarray | None = None  # by term

    @property
    def size(self) -> int:
        return (len(self.totals) - 1) * len(self.rows.design)

    @property
    def null_deviance(self) -> float:
        return float(-2 * self.totals @ np.log(self.totals / self.totals.sum()))

    def null_weights(self) -> np.ndarray:
        weights = np.zeros((len(self.totals) - 1, len(self.rows.design)))
        weights[:, 0] = np.log(self.totals[1:] / self.totals[0])
        return weights

    def only(self, terms: np.ndarray) -> "Likelihood":
        return replace(self, rows=self.rows.only(terms))

    def coupling(self, equations: int) -> np.ndarray:
        """The penalty measures each class from the mean of all, so that the first is not special."""
        return np.eye(equations) - (1 / len(self.totals) if 1 < equations < len(self.totals) else 0)

    def at(self, weights: np.ndarray, curved: bool = True) -> Pauses[Point]:
        equations, numbers = len(weights), len(self.rows.layout.dense)
        work = self._two if len(self.totals) == 2 else self._many
        held = weights.size if curved and equations > 1 else 3 * equations - 2
        cost = (numbers if equations == 1 else weights.size) ** 2 if curved else 4 * equations * numbers
        found = yield from self.rows.summing(partial(work, weights, curved), held, cost)
        loss, wrong, gradient, hessian = found
        deviance = 2 * loss
        if self.ridge is not None:
            pull = self.coupling(equations) @ weights * self.ridge
            loss, gradient = loss + np.vdot(pull, weights) / 2, gradient + pull
            if curved:
                terms, by_equation = (
                    np.arange(len(self.ridge)),
                    hessian.reshape(*weights.shape, *weights.shape),
                )
                by_equation[:, terms, :, terms] += self.ridge[:, None, None] * self.coupling(equations)
                hessian = by_equation.reshape(hessian.shape)
        return Point(weights, loss, deviance, gradient, hessian if curved else None, not wrong)

    def _two(self, weights: np.ndarray, curved: bool, block: Block) -> tuple[Any, ...]:
        scores, rows = block.scores(weights), self.rows
        slopes, curvatures = np.empty((2, *scores.shape))
        loss, wrong = link(scores, rows.y[block.part], rows.weights[block.part], slopes, curvatures)
        return loss, wrong, block.sums(slopes), block.products(curvatures[0]) if curved else 0.0

    def _many(self, weights: np.ndarray, curved: bool, block: Block) -> tuple[Any, ...]:
        first, shares = len(self.totals) - len(weights), self.rows.weights[block.part]
        chances, slopes, curvatures = np.zeros((3, len(self.totals), len(shares)))
        chances[first:] = block.scores(weights)
        loss, wrong = link(chances, self.rows.y[block.part], shares, slopes, curvatures)
        if not curved:
            return loss, wrong, block.sums(slopes[first:]), 0.0
        # Between two classes the curvature is -p q, and within one it is p (1 - p).
        spread = ((chances[first:] * np.sqrt(shares))[:, None] * block.matrix()).reshape(weights.size, -1)
        hessian, size = -(spread @ spread.T), weights.shape[1]
        for equation, curvature in enumerate(curvatures[first:]):
            own = slice(equation * size, (equation + 1) * size)
            hessian[own, own] = block.products(curvature)
        return loss, wrong, block.sums(slopes[first:]), hessian

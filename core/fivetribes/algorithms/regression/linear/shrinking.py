"""Ridge and lasso along a path of strengths, which mean what scikit-learn's `alpha` does."""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np

from fivetribes.algorithms.regression.linear.factoring import factoring
from fivetribes.algorithms.regression.linear.lasso import lasso
from fivetribes.algorithms.regression.linear.least_squares import Squares
from fivetribes.algorithms.regression.linear.models import Ending, LeastSquaresModel
from fivetribes.algorithms.regression.linear.pacing import Work, patiently
from fivetribes.algorithms.regression.linear.records import Path
from fivetribes.algorithms.regression.linear.surveying import MOST_TERMS, refuse_too_many
from fivetribes.contract.algorithm import Progress
from fivetribes.contract.pauses import Pauses
from fivetribes.errors import InputError
from fivetribes.translation import tr

_STRENGTHS = 60
_MOST_DRAWN = 40
_MOST_CELLS = 100_000_000
_SANE_UNITS = 1e100


@dataclass(frozen=True, eq=False)
class Centred:
    """The problem with the constant taken out, in no more rows than it has terms."""

    squares: Squares
    terms: np.ndarray  # each as the penalty measures it
    y: np.ndarray
    leftover: float  # the sum of squares that no term can reach
    mean: float
    means: np.ndarray
    deviations: np.ndarray
    units: np.ndarray  # a coefficient of `terms` times this is one of the design

    def weights(self, b: np.ndarray) -> np.ndarray:
        slopes = b * self.units
        return np.append(self.mean - slopes @ self.means[1:], slopes)

    def residual(self, b: np.ndarray) -> float:
        return self.leftover + float(np.square(self.y - b @ self.terms).sum())

    def decomposing(self) -> Pauses[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The singular values, their directions among the terms, and y's share of each."""
        decompose = partial(np.linalg.svd, self.terms, full_matrices=False)
        directions, sizes, across = yield from patiently(2 * max(self.terms.shape), decompose)
        real = sizes > 1e-12 * sizes.max(initial=0)
        return sizes[real], directions[:, real], (across @ self.y)[real]


def centring(squares: Squares, scale: bool) -> Pauses[Centred]:
    rows = squares.rows
    if rows.wide:
        most = _MOST_CELLS // len(rows) if len(rows) <= MOST_TERMS else MOST_TERMS
        refuse_too_many(rows.design, len(rows.design), most)
        (means, deviations), roots = (yield from rows.moments()), np.sqrt(rows.weights)
        terms, mean = np.empty((len(means) - 1, len(rows))), rows.y @ rows.weights / rows.weight
        for block in rows.blocks(len(means)):
            terms[:, block.part] = (block.matrix() - means[:, None])[1:] * roots[block.part]
            yield
        y, leftover = (rows.y - mean) * roots, 0.0
    else:
        factor = yield from factoring(rows, rows.y, 1e-12, in_order=False)
        triangle, means, deviations = factor.triangle, factor.means, factor.deviations
        terms, y = triangle[1:-1, 1:-1].T.copy(), triangle[1:-1, -1].copy()
        leftover, mean = triangle[-1, -1] ** 2, triangle[0, -1] / triangle[0, 0]
    units = (1 / deviations if scale else own_units(rows.design.units()))[1:]
    terms *= units[:, None]
    return Centred(squares, terms, y, leftover, mean, means, deviations, units)


def own_units(units: np.ndarray) -> np.ndarray:
    if not (1 / _SANE_UNITS < units.min() <= units.max() < _SANE_UNITS):
        raise InputError(
            tr("Some inputs are too large or too small to penalise as they are. Standardise them.")
        )
    return units


def smallest_solution(squares: Squares) -> Pauses[LeastSquaresModel]:
    """With more terms than rows: what ridge tends to as its penalty fades."""
    problem = yield from centring(squares, scale=True)
    sizes, directions, shares = yield from problem.decomposing()
    return squares.model(problem.weights(directions @ (shares / sizes)), problem.means, ending="wide")


@dataclass(eq=False)
class Shrinking:
    problem: Centred
    penalty: Literal["ridge", "lasso"]
    strengths: list[float] = field(default_factory=list)
    solutions: list[np.ndarray] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)

    def following(self, alpha: float | None) -> Work[LeastSquaresModel]:
        """Yields each step's Progress. Without `alpha`, the least estimated error chooses the strength."""
        yield from (self._ridge(alpha) if self.penalty == "ridge" else self._lasso(alpha))
        chosen = int(np.argmin(self.errors)) if alpha is None else self.strengths.index(alpha)
        return self._model(chosen, len(self.strengths), "fitted")

    def _ridge(self, alpha: float | None) -> Work[None]:
        sizes, directions, shares = yield from self.problem.decomposing()
        largest, least = (sizes[0] ** 2, sizes[-1] ** 2) if len(sizes) else (1, 1)
        for strength in _ladder(100 * largest, max(least, 1e-12 * largest) / 1000, alpha):
            shrunk = sizes / (sizes**2 + strength)
            yield self._record(strength, directions @ (shrunk * shares), shrunk @ sizes)

    def _lasso(self, alpha: float | None) -> Work[None]:
        problem, rows = self.problem, self.problem.squares.rows
        per_alpha, b = rows.weight / problem.squares.spread, np.zeros(len(problem.terms))
        all_out = np.abs(problem.terms @ problem.y).max(initial=0) / per_alpha or 1.0
        for strength in _ladder(all_out, all_out * (1e-2 if rows.wide else 1e-4), alpha):
            b = yield from lasso(problem.terms, problem.y, strength * per_alpha, b)
            yield self._record(strength, b, int(np.count_nonzero(b)))

    def _record(self, strength: float, b: np.ndarray, freedom: float) -> Progress:
        """Estimate the error on new rows from that on these, and the degrees of freedom used."""
        squares = self.problem.squares
        count, spare = len(squares.rows), len(squares.rows) - freedom - 1
        if self.penalty == "ridge":  # generalised cross-validation (Golub, Heath and Wahba, 1979)
            optimism = np.log(count / spare) if spare >= 1 else np.inf
        else:  # that would reward the lasso for running through every row; corrected AIC does not
            optimism = (freedom + 2) / (spare - 2) if spare > 2 else np.inf
        error = np.sqrt(self.problem.residual(b) / squares.rows.weight) * squares.spread
        with np.errstate(over="ignore"):
            self.errors.append(max(error, 1e-300) * np.exp(optimism))
        self.strengths.append(strength)
        self.solutions.append(b)
        done = len(self.strengths)
        so_far = partial(self._model, done - 1, done, "unfinished")
        return Progress(done, max(done, _STRENGTHS), model=so_far, stage="Easing the penalty")

    def _model(self, chosen: int, done: int, ending: Ending) -> LeastSquaresModel:
        problem, b = self.problem, self.solutions[chosen]
        effects = np.array(self.solutions[:done]) * (problem.units * problem.deviations[1:])
        drawn = np.lexsort((-np.abs(effects).max(axis=0), -np.abs(effects[chosen])))[:_MOST_DRAWN]
        path = Path(
            strengths=np.array(self.strengths[:done]),
            errors=np.array(self.errors[:done]),
            terms=drawn.astype(np.int64) + 1,
            effects=effects[:, drawn] * problem.squares.spread,
        )
        total = problem.residual(np.zeros_like(b))
        return problem.squares.model(
            problem.weights(b),
            problem.means,
            penalty=self.penalty,
            strength=self.strengths[chosen],
            path=path,
            ending=ending,
            figures={"r_squared": 1 - problem.residual(b) / total if total else np.nan},
        )


def _ladder(greatest: float, least: float, alpha: float | None) -> list[float]:
    return sorted({*np.geomspace(greatest, least, _STRENGTHS).tolist(), alpha or greatest}, reverse=True)

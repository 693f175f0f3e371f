"""Where stepwise selection stands, and what each move from there is worth, for either kind of target."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from fivetribes.algorithms.regression.linear.least_squares import Squares
from fivetribes.algorithms.regression.linear.likelihood import Point
from fivetribes.algorithms.regression.linear.models import LinearModel
from fivetribes.algorithms.regression.linear.newton import newton
from fivetribes.algorithms.regression.linear.odds import COLLINEAR, Odds
from fivetribes.algorithms.regression.linear.pacing import Work, patiently, quietly
from fivetribes.algorithms.regression.linear.rows import moments_of
from fivetribes.algorithms.regression.linear.sweeping import Tableau
from fivetribes.contract.pauses import Pauses

TIE = 1e-7  # in the criterion, as in R
_EXACT = 1e-11  # of the total sum of squares; less than this is rounding
_CLOSE_ENOUGH = 1e-6  # of the deviance, before the last step is allowed for
_MOST_STEPS = 50
_MANY_ROWS, _MANY_COEFFICIENTS = 5000, 300
_FEW_CELLS, _FEW_COEFFICIENTS = 300_000, 60


@dataclass(frozen=True, eq=False)
class Search:
    tableau: Tableau  # of the terms' own products, which says which are collinear
    count: float  # of rows
    price: float  # of one term in the criterion

    @property
    def terms(self) -> np.ndarray:
        return np.flatnonzero(self.tableau.active)

    @property
    def chosen_terms(self) -> np.ndarray:
        return np.flatnonzero(self.tableau.chosen[self.tableau.owners])

    @property
    def criterion(self) -> float:
        return self.misfit + self.price * len(self.terms)

    @property
    def misfit(self) -> float:
        raise NotImplementedError

    def looking(
        self, rises: np.ndarray, terms: np.ndarray, allowed: np.ndarray
    ) -> Pauses[tuple[np.ndarray, Self]]:
        """The change in the criterion for each allowed move, and where the best leads if it is a gain.

        `rises` and `terms` are the tableau's trials.
        """
        raise NotImplementedError

    def moving(self, column: int) -> Pauses[Self]:
        tableau = yield from patiently(len(self.tableau.cells), partial(self.tableau.moved, column))
        return replace(self, tableau=tableau)

    def model(self) -> LinearModel:
        raise NotImplementedError

    def concluding(self) -> Work[LinearModel]:
        """The chosen columns fitted afresh, with their tests."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class LinearSearch(Search):
    squares: Squares
    means: np.ndarray
    total: float

    @property
    def misfit(self) -> float:
        return float(self._misfit(self.tableau.cells[-1, -1]))

    def _misfit(self, residual: np.ndarray) -> np.ndarray:
        variance = np.maximum(residual, _EXACT * self.total + 1e-300) / self.count
        return self.count * (np.log(variance) + 2 * math.log(self.squares.spread))

    def looking(
        self, rises: np.ndarray, terms: np.ndarray, allowed: np.ndarray
    ) -> Pauses[tuple[np.ndarray, Self]]:
        changes = self._misfit(self.tableau.cells[-1, -1] + rises) - self.misfit + self.price * terms
        changes[~allowed] = np.inf
        best = int(np.argmax(changes <= changes.min() + TIE / 100))
        return changes, (yield from self.moving(best)) if changes[best] < -TIE else self

    def model(self) -> LinearModel:
        return self.squares.only(self.terms).model(
            self.tableau.coefficients[self.terms], self.means[self.terms]
        )

    def concluding(self) -> Work[LinearModel]:
        return self.squares.only(self.chosen_terms).solving()


@dataclass(frozen=True, eq=False)
class LogisticSearch(Search):
    odds: Odds
    weights: np.ndarray  # for all the terms, with 0 for those that are out
    deviance: float = 0.0  # which is its limit where the classes are separated

    @property
    def misfit(self) -> float:
        return self.deviance

    def fitting(self, start: np.ndarray, to_beat: float = np.inf) -> Pauses[Self]:
        if not start.size:  # there is one class
            return self
        terms, weights = self.terms, np.zeros_like(self.weights)
        enough = _CLOSE_ENOUGH * self.odds.rows.weight / len(self.odds.rows)
        likelihood, to_beat = self.odds.likelihood.only(terms), to_beat - self.price * len(terms)
        steps = newton(likelihood, start[:, terms], _MOST_STEPS, enough=enough, to_beat=to_beat)
        point, outcome = yield from quietly(steps)
        weights[:, terms] = point.weights
        return replace(self, weights=weights, deviance=0.0 if outcome == "separated" else point.deviance)

    def looking(
        self, rises: np.ndarray, terms: np.ndarray, allowed: np.ndarray
    ) -> Pauses[tuple[np.ndarray, Self]]:
        """Wald's and Rao's statistics say roughly what each move does. The likely best are fitted."""
        if not (size := self.weights.size):  # there is one class
            return np.full(len(allowed), np.inf), self
        point = yield from self.odds.likelihood.at(self.weights)
        quadratic = yield from patiently(size, partial(self._quadratic, point))
        rough = np.nan_to_num((yield from patiently(size, quadratic.trials))[0])
        doubt, slack = (1.5, 0.0) if len(self.odds.rows) > _MANY_ROWS else (3.0, 0.2)
        if len(self.weights) > 1 and size > _MANY_COEFFICIENTS:  # refitting is slow
            doubt, slack = 1.0, 0.0
        hopes = np.where(self.tableau.chosen, np.maximum(rough / doubt - slack, 0), rough * doubt - slack)
        hopes = np.maximum(hopes, -self.deviance) + self.price * terms
        changes = np.where(allowed, np.maximum(rough, -self.deviance) + self.price * terms, np.inf)
        best, least = self, -TIE
        # Rao's can miss most of a skewed column's worth, so additions are fitted anyway where that is
        # quick, and before the search ends.
        doubted = ~self.tableau.chosen & (size <= _MANY_COEFFICIENTS)
        quick = size <= _FEW_COEFFICIENTS and size * len(self.odds.rows) <= _FEW_CELLS
        for column in np.lexsort((changes.round(6), hopes.round(6))):
            if allowed[column] and (hopes[column] < least or (doubted[column] and (quick or best is self))):
                start = self.weights
                if self.tableau.chosen[column]:  # the others make up for it
                    dropped = yield from patiently(size, partial(quadratic.moved, column))
                    start = dropped.coefficients.reshape(start.shape)
                tried = yield from (yield from self.moving(column)).fitting(start, self.criterion + least)
                changes[column] = tried.criterion - self.criterion
                if changes[column] < least:
                    best, least = tried, changes[column] - TIE
        return changes, best

    def _quadratic(self, point: Point) -> Tableau:
        """The weighted least-squares problem that Newton's next step would solve."""
        assert point.hessian is not None
        products = np.zeros((len(point.hessian) + 1,) * 2)
        products[:-1, :-1] = point.hessian
        products[-1, :-1] = products[:-1, -1] = point.hessian @ self.weights.ravel() - point.gradient.ravel()
        return Tableau.of(
            products, np.tile(self.tableau.owners, len(self.weights)), self.tableau.chosen, 1e-10
        )

    def model(self) -> LinearModel:
        return self.odds.only(self.terms).model(self.weights[:, self.terms])

    def concluding(self) -> Work[LinearModel]:
        return self.odds.only(self.chosen_terms).maximising()


def beginning(
    problem: Odds | Squares, gram: np.ndarray, count: float, price: float, full: bool
) -> Pauses[Search]:
    """With every column that has a term, or with none."""
    design = problem.rows.design
    owners, (means, deviations) = design.source + 1, moments_of(gram[0, :-1], gram.diagonal()[:-1])
    chosen = np.isin(np.arange(len(design.features) + 1), owners if full else 0)
    tableau = yield from patiently(len(gram), partial(Tableau.of, gram, owners, chosen, COLLINEAR**2))
    if isinstance(problem, Squares):
        return LinearSearch(
            tableau, count, price, problem, means, gram[-1, -1] - gram[0, -1] ** 2 / gram[0, 0]
        )
    odds, null = replace(problem, means=means, deviations=deviations), problem.likelihood.null_weights()
    return (yield from LogisticSearch(tableau, count, price * len(null), odds, null).fitting(null))

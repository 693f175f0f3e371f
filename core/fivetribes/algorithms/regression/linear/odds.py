"""Logistic regression on given rows and terms: by maximum likelihood, or with a penalty."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import special

from fivetribes.algorithms.regression.linear.factoring import factoring
from fivetribes.algorithms.regression.linear.inference import information_criteria
from fivetribes.algorithms.regression.linear.likelihood import Likelihood, Point
from fivetribes.algorithms.regression.linear.models import LogisticModel
from fivetribes.algorithms.regression.linear.newton import Outcome, negligible, newton
from fivetribes.algorithms.regression.linear.pacing import Work, mapped, patiently, quietly
from fivetribes.algorithms.regression.linear.quasi_newton import quasi_newton
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.algorithms.regression.linear.separation import curvature_at, lone_separators, slight_ridge
from fivetribes.algorithms.regression.linear.shrinking import own_units
from fivetribes.algorithms.regression.linear.surveying import MOST_TERMS, Omissions, refuse_too_many
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr_in

COLLINEAR = 1e-5  # the Hessian squares this, and must still have digits left
MOST_TESTED = MOST_TERMS  # coefficients, for Newton's method and so for standard errors
_MOST_COEFFICIENTS = 2_000_000
_FEW = 150  # coefficients; with more, L-BFGS is the quicker way to get near
_CONSTANTS_RIDGE = 1e-5  # far from every row, nothing else would curve the loss along the constant
_ROUGHLY, _ROUGH_STEPS = 1e-4, 60
_MANY_ROWS, _RUN, _ONE_RUN_IN = 40_000, 32, 17


@dataclass(frozen=True, eq=False)
class Odds:
    """Its generators yield `(odds, point)` for each iteration."""

    likelihood: Likelihood
    target: Feature
    classes: np.ndarray
    omissions: Omissions
    most_steps: int = 1000
    tolerance: float = 1e-6
    means: np.ndarray = None  # type: ignore[assignment]  # these two once the rows have been through
    deviations: np.ndarray = None  # type: ignore[assignment]

    @classmethod
    def of(cls, rows: Rows, target: Feature, omissions: Omissions, *limits: Any) -> Self:
        totals = np.bincount(rows.y, rows.weights)
        classes = np.flatnonzero(totals).astype(np.int64)
        refuse_too_many(
            rows.design,
            len(classes) * len(rows.design),
            _MOST_COEFFICIENTS,
            tr_in("after a count", "coefficients"),
        )
        y = rows.y if len(classes) == len(totals) else np.searchsorted(classes, rows.y)
        likelihood = Likelihood(replace(rows, y=np.require(y, np.int64, ["C", "W"])), totals[classes])
        return cls(likelihood, target, classes, omissions, *limits)

    @property
    def rows(self) -> Rows:
        return self.likelihood.rows

    def only(self, terms: np.ndarray) -> Self:
        moments = {"means": self.means[terms], "deviations": self.deviations[terms]}
        return replace(self, likelihood=self.likelihood.only(terms), **moments)

    def model(self, weights: np.ndarray, **more: Any) -> LogisticModel:
        if len(weights) == len(self.classes) and more.get("penalty", "none") == "none":
            weights = weights[1:] - weights[0]
        return LogisticModel(
            target=self.target,
            design=self.rows.design,
            weights=weights,
            means=self.means,
            rows=len(self.rows),
            omissions=self.omissions,
            classes=self.classes,
            **more,
        )

    def guess(self, **more: Any) -> LogisticModel:
        """The model before any term is used."""
        constant = replace(self, likelihood=self.likelihood.only(np.arange(1)), means=np.ones(1))
        return constant.model(constant.likelihood.null_weights(), **more)

    def maximising(self) -> Work[LogisticModel]:
        """The maximum-likelihood estimates and their errors, as far as these exist."""
        if len(self.classes) == 1:
            return self.guess(ending="fitted")
        if self.rows.wide:
            return (yield from (yield from self._measured())._holding_all(ending="wide"))
        if len(self.rows.design) > MOST_TERMS:
            return (yield from (yield from self._measured())._maximising(None))
        factor = yield from factoring(self.rows, tolerance=COLLINEAR)
        omissions = self.omissions.with_collinear(self.rows.design, factor.kept)
        odds = replace(self, omissions=omissions, means=factor.means, deviations=factor.deviations)
        return (yield from odds.only(factor.kept)._maximising((yield from factor.inverting())))

    def penalised(self, lasso: bool, C: float, scale: bool) -> Work[LogisticModel]:
        """As in scikit-learn: C × the loss, plus ½ Σ b² or Σ |b|."""
        if len(self.classes) == 1:
            return (yield from self.maximising())
        odds = yield from self._measured()
        units = np.append(0, (odds.deviations if scale else 1 / own_units(self.rows.design.units()))[1:])
        if lasso:
            point, outcome = yield from odds._shown(
                odds._descending(self.most_steps, self.tolerance, units / C)
            )
        else:
            point, outcome = yield from odds._with_ridge(units**2 / C)._minimising(self.tolerance)
        weights = point.weights
        if len(self.classes) > 2:
            weights = np.vstack([np.zeros_like(units), weights])[-len(self.classes) :]
            weights -= weights.mean(axis=0) * (units == 0 if lasso else 1)
        ending, penalty = "unsettled" if outcome == "unsettled" else "fitted", "lasso" if lasso else "ridge"
        return odds.model(weights, ending=ending, penalty=penalty, strength=C, figures=odds._figures(point))

    def plainly_separating(self) -> Pauses[np.ndarray]:
        """Where Newton's method would be slow to find separation, the terms that show it on their own."""
        if self.likelihood.size > (2 * _FEW if len(self.classes) > 2 else MOST_TESTED):
            return (yield from lone_separators(self.likelihood))
        return np.empty(0, np.int64)

    def _maximising(self, inverse: np.ndarray | None) -> Work[LogisticModel]:
        likelihood, design = self.likelihood, self.rows.design
        if len(lone := (yield from self.plainly_separating())):
            separating = tuple(map(design.name, lone))
            return (yield from self._holding_all(ending="partly separated", separating=separating))
        if inverse is None or likelihood.size > MOST_TESTED:
            point, outcome = yield from self._shown(self._descending(self.most_steps, self.tolerance))
            inverse = None
        else:
            start = yield from self._starting()
            point, outcome = yield from self._shown(
                newton(likelihood, start, self.most_steps, self.tolerance)
            )
        if outcome == "separated":
            return (yield from self._holding_all(ending="separated"))
        figures = self._figures(point, tested=outcome != "unsettled")
        if outcome == "unsettled" or inverse is None:
            ending = "unsettled" if outcome == "unsettled" else "large"
            return self.model(point.weights, ending=ending, figures=figures)
        flat = (
            1e-14 if outcome == "settled" else 10 * negligible(likelihood) * len(self.rows) / self.rows.weight
        )
        found = yield from patiently(likelihood.size, partial(curvature_at, point, design, inverse, flat))
        if not found.endless.size:
            return self.model(point.weights, ending="fitted", errors=found.errors, figures=figures)
        weights = yield from self._holding(point.weights, found.endless)
        separating = tuple(map(design.name, np.flatnonzero(np.isnan(found.errors[:, 1:]).any(axis=0)) + 1))
        errors = None if np.isnan(found.errors[:, 1:]).all() else found.errors
        return self.model(
            weights, ending="partly separated", separating=separating, errors=errors, figures=figures
        )

    def _holding_all(self, **more: Any) -> Work[LogisticModel]:
        held = self._with_ridge(slight_ridge(self.rows, self.deviations))
        point, _ = yield from held._minimising(_ROUGHLY)
        return self.model(point.weights, figures=self._figures(point), **more)

    def _holding(self, weights: np.ndarray, endless: np.ndarray) -> Work[np.ndarray]:
        """Bring the endless directions back by a slight penalty, and leave the others as they are."""
        ridge = slight_ridge(self.rows, self.deviations)
        ridge[0] = _CONSTANTS_RIDGE
        pulled = np.kron(self.likelihood.coupling(len(weights)), np.diag(ridge)) @ endless
        solve = partial(np.linalg.lstsq, endless.T @ pulled, weights.ravel() @ pulled)
        back = (yield from patiently(weights.size, solve))[0]
        start, held = weights - (endless @ back).reshape(weights.shape), self._with_ridge(ridge)
        point, _ = yield from held._shown(newton(held.likelihood, start, self.most_steps, within=endless))
        return point.weights

    def _minimising(self, tolerance: float) -> Work[tuple[Point, Outcome]]:
        if self.likelihood.size > _FEW:
            return (yield from self._shown(self._descending(self.most_steps, tolerance)))
        start = yield from self._starting()
        return (yield from self._shown(newton(self.likelihood, start, self.most_steps, self.tolerance)))

    def _starting(self) -> Pauses[np.ndarray]:
        """A cheap first guess, which saves Newton's method half of its passes over many rows."""
        likelihood, count = self.likelihood, len(self.rows)
        held = self._with_ridge(slight_ridge(self.rows, self.deviations))
        if len(self.classes) > 2 and likelihood.size > _FEW:
            weights = (yield from quietly(held._descending(_ROUGH_STEPS, _ROUGHLY)))[0].weights
            return weights[1:] - weights[0]
        if count < _MANY_ROWS:
            return likelihood.null_weights()
        few = self.rows.take(
            (np.arange(0, count - _RUN, _RUN * _ONE_RUN_IN)[:, None] + np.arange(_RUN)).ravel()
        )
        totals = np.bincount(few.y, few.weights, len(self.classes))
        if not totals.all():
            return likelihood.null_weights()
        sample, enough = (
            Likelihood(few, totals, held.likelihood.ridge),
            likelihood.size * few.weight / len(few),
        )
        return (yield from quietly(newton(sample, sample.null_weights(), 12, enough=enough)))[0].weights

    def _descending(
        self, most_steps: int, tolerance: float, lasso: np.ndarray | None = None
    ) -> Work[tuple[Point, Outcome]]:
        return quasi_newton(self.likelihood, (self.means, self.deviations), most_steps, tolerance, lasso)

    def _measured(self) -> Pauses[Self]:
        means, deviations = yield from self.rows.moments()
        return replace(self, means=means, deviations=deviations)

    def _with_ridge(self, ridge: np.ndarray) -> Self:
        return replace(self, likelihood=replace(self.likelihood, ridge=ridge))

    def _shown(self, work: Work[Any]) -> Work[Any]:
        return mapped(work, lambda point: point and (self, point))

    def _figures(self, point: Point, tested: bool = False) -> dict[str, float]:
        null, size = self.likelihood.null_deviance, self.likelihood.size
        figures = {
            "deviance": point.deviance,
            "null_deviance": null,
            "pseudo_r_squared": 1 - point.deviance / null,
        }
        if tested:
            figures |= information_criteria(-point.deviance / 2, size, len(self.rows))
            figures["p_value"] = special.chdtrc(size - len(self.classes) + 1, max(0, null - point.deviance))
        return {key: float(value) for key, value in figures.items()}

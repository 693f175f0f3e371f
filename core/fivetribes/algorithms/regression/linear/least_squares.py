"""Ordinary least squares on given rows and terms, with the figures that R's `summary.lm` reports."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import special

from fivetribes.algorithms.regression.linear.factoring import factoring
from fivetribes.algorithms.regression.linear.inference import information_criteria, lengths
from fivetribes.algorithms.regression.linear.models import LeastSquaresModel
from fivetribes.algorithms.regression.linear.pacing import patiently
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.algorithms.regression.linear.surveying import Omissions, reach
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses

_ROUNDING = 1e-15  # of the largest target: residuals below this are not the data's


@dataclass(frozen=True, eq=False)
class Squares:
    """A least-squares problem. `rows.y` has been brought within ±1, so that no square overflows."""

    rows: Rows
    target: Feature
    omissions: Omissions
    centre: float
    spread: float

    @classmethod
    def of(cls, rows: Rows, target: Feature, omissions: Omissions) -> Self:
        centre = np.sort(rows.y[:: len(rows) // 100 + 1])
        centre = centre[len(centre) // 2]
        spread = float(reach(rows.y.min(), rows.y.max(), centre))
        return cls(replace(rows, y=rows.y / spread - centre / spread), target, omissions, centre, spread)

    def model(self, weights: np.ndarray, means: np.ndarray, **more: Any) -> LeastSquaresModel:
        return LeastSquaresModel(
            target=self.target,
            design=self.rows.design,
            weights=np.array([weights]),
            means=means,
            rows=len(self.rows),
            omissions=self.omissions,
            centre=self.centre,
            spread=self.spread,
            **more,
        )

    def guess(self) -> LeastSquaresModel:
        """The model before any term is used."""
        mean = self.rows.y @ self.rows.weights / self.rows.weight
        return self.only(np.arange(1)).model(np.array([mean]), np.ones(1))

    def only(self, terms: np.ndarray) -> Self:
        return replace(self, rows=self.rows.only(terms))

    def solving(self) -> Pauses[LeastSquaresModel]:
        """With Z = QR, the coefficients are R⁻¹Qᵀy and their covariance is σ² R⁻¹R⁻ᵀ."""
        factor = yield from factoring(self.rows, self.rows.y)
        kept, inverse = factor.kept, (yield from factor.inverting())
        fitted = replace(self.only(kept), omissions=self.omissions.with_collinear(self.rows.design, kept))
        projected, residual = factor.triangle[kept, -1], factor.triangle[-1, -1] ** 2
        weights, freedom = inverse @ projected, len(self.rows) - len(kept)
        noise = _ROUNDING * (abs(self.centre) / self.spread + np.abs(weights).sum())
        if not freedom or residual <= noise**2 * self.rows.weight:
            residual = 0.0
        errors = None
        if freedom:
            spreads = yield from patiently(len(kept), lambda: lengths(fitted.rows.design.in_units(inverse.T)))
            errors = np.array([spreads * (math.sqrt(residual / freedom) * self.spread)])
        figures = fitted._figures(projected[1:] @ projected[1:], residual, freedom)
        ending = "fitted" if residual else "exact"
        return fitted.model(weights, factor.means[kept], errors=errors, figures=figures, ending=ending)

    def _figures(self, explained: np.float64, residual: float, freedom: int) -> dict[str, float]:
        """Weights say how precise rows are, as in R, so multiplying them all changes no test."""
        count, terms = len(self.rows), len(self.rows.design)
        with np.errstate(all="ignore"):  # with no freedom or nothing to explain, there is no such figure
            variance, share = np.float64(residual) / freedom, explained / (explained + residual)
            ratio = explained / (terms - 1) / variance
            log_variance = np.log(residual / count) + 2 * math.log(self.spread)
            likelihood = (
                np.log(self.rows.weights).sum() - count * (np.log(2 * np.pi) + 1 + log_variance)
            ) / 2
            figures = {
                "r_squared": share,
                "adj_r_squared": 1 - variance * (count - 1) / (explained + residual),
                "sigma": np.sqrt(variance) * self.spread,
                "rss": np.float64(residual) * self.spread * self.spread,
                "f_statistic": ratio,
                "f_p_value": special.fdtrc(terms - 1, freedom, ratio) if residual else np.nan,
                "df_residual": freedom,
                **information_criteria(likelihood, terms + 1, count),
            }
        return {key: float(value) for key, value in figures.items()}

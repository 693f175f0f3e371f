"""A fitted mixture of Gaussians."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.clustering.kmeans.model import Centred
from fivetribes.algorithms.clustering.mixture.passes import Bells, Passes, work_per_row
from fivetribes.algorithms.clustering.mixture.shapes import Shape, is_diagonal, parameter_count
from fivetribes.algorithms.clustering.mixture.units import Units
from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, joined, percent

_MOST_LISTED = 12


class Mixture(Centred):
    """Its `centres` are the means, and its starts are scored by the log-likelihood of the average row."""

    shape: Shape
    units: Units
    shares: np.ndarray
    means: np.ndarray  # these two are in standard units, as in `Bells`
    whiteners: np.ndarray
    collapsed: np.ndarray  # for each cluster
    mass: float  # the rows that it learnt from, counted by their weights

    @property
    def bells(self) -> Bells:
        return Bells(self.shares, self.means, self.whiteners)

    def covariance(self, cluster: int, directions: np.ndarray) -> np.ndarray:
        """Between these directions, each a row of weights for the prepared inputs."""
        along, whitener = (directions * self.units.spreads)[:, self.units.used], self.whiteners[cluster]
        roots = along / whitener if len(whitener) == 1 else np.linalg.solve(whitener.T, along.T).T
        return roots @ roots.T

    @property
    def log_likelihood(self) -> float:
        return float(self.starts.curve[-1] * self.mass)

    @property
    def parameters(self) -> int:
        return parameter_count(self.shape, *self.means.shape)

    @property
    def bic(self) -> float:
        return self.parameters * math.log(self.mass) - 2 * self.log_likelihood

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_likelihood

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        memberships = np.empty((len(X), self.count)) if probabilities else None
        return (yield from quietly(self._placing(X, memberships))), memberships

    def _placing(self, X: np.ndarray, memberships: np.ndarray | None) -> Pauses[np.ndarray]:
        rows = yield from self.units.standardising(X)
        return (yield from Passes(rows, self.count, is_diagonal(self.shape)).placing(self.bells, memberships))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return finish(self.answering(X, False))[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        memberships = finish(self.answering(X, True))[1]
        assert memberships is not None
        return memberships

    def work_per_row(self) -> int:
        return work_per_row(self.count, self.means.shape[1], is_diagonal(self.shape))

    def verify(self) -> None:
        super().verify()
        count, width = self.count, len(self.units.used)
        sound = (
            is_array(self.shares, np.float64, count)
            and is_array(self.means, np.float64, count, width)
            and is_array(self.whiteners, np.float64, count, 1 if is_diagonal(self.shape) else width, width)
            and is_array(self.collapsed, np.bool_, count)
            and finite(self.means, self.whiteners)
            and all(within(each, 1e-300, np.inf) for each in (self.shares, self.bells.narrowness, self.mass))
            and (self.whiteners.shape[1] == 1 or not np.triu(self.whiteners, 1).any())
        )
        require(sound, "its Gaussians are garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        super().verify_for(features, target)
        require(len(self.units.spreads) == len(features), "its units do not suit its columns")

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "log_likelihood": self.log_likelihood,
            "bic": self.bic,
            "aic": self.aic,
            "parameters": self.parameters,
            "weights": self.shares.tolist(),
        }

    def caption(self) -> str:
        return tr("BIC {bic:,.0f}, {caption}", bic=self.bic, caption=super().caption())

    def text(self) -> str:
        shares = [percent(round(share, 9)) for share in self.shares[:_MOST_LISTED]]
        fit = tr(
            "Log-likelihood {log_likelihood:,.2f} with {parameters}. "
            "BIC {bic:,.2f} and AIC {aic:,.2f}, where lower is better.",
            log_likelihood=self.log_likelihood,
            parameters=counted(self.parameters, "parameter"),
            bic=self.bic,
            aic=self.aic,
        )
        if self.count > _MOST_LISTED:
            sizes = tr("The clusters' shares are {shares}…", shares=joined(shares))
        else:
            sizes = tr("The clusters' shares are {shares}.", shares=joined(shares))
        return "\n".join([fit, sizes, self.starts.sentence()])

    def notes(self) -> list[str]:
        notes = super().notes()
        if constant := len(self.units.spreads) - len(self.units.used):
            notes.append(tr("Left out {inputs} that never varied.", inputs=counted(constant, "input")))
        width = self.means.shape[1]
        too_few = {"full": self.shares.min() * self.mass <= width, "tied": self.mass < width + self.count}
        if self.collapsed.any() or too_few.get(self.shape):
            notes.append(
                tr(
                    "Some clusters have too few different rows to show their shape, which flatters the "
                    "likelihood and BIC. Ask for fewer clusters or a simpler shape."
                )
            )
        if hidden := self.count - np.count_nonzero(self.sizes):
            notes.append(
                tr(
                    "No row is likeliest in {hidden:,} of the {count:,} clusters. Try fewer.",
                    hidden=hidden,
                    count=self.count,
                )
            )
        return notes

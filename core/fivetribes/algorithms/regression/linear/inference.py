"""The table of coefficients: Wald's tests and 95% intervals, in the columns' own units."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.algorithms.regression.linear.models import LinearModel

_UPPER_TAIL = 0.975


@dataclass(frozen=True, eq=False)
class Coefficients:
    """One entry for each term of each equation. NaN stands where a figure would mean nothing."""

    terms: list[str]
    shown_terms: list[str]  # the same, in the user's language
    equations: list[str]
    odds: bool  # whether the estimates are logarithms of odds
    estimates: np.ndarray
    errors: np.ndarray
    statistics: np.ndarray
    p_values: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __len__(self) -> int:
        return len(self.estimates)

    @property
    def tested(self) -> bool:
        return bool(np.isfinite(self.p_values).any())

    def name(self, entry: int) -> str:
        return self._named(entry, self.shown_terms)

    def _named(self, entry: int, terms: list[str]) -> str:
        equation, term = divmod(entry, len(self.terms))
        return f"{self.equations[equation]}: " * (len(self.equations) > 1) + terms[term]

    def summary(self) -> dict[str, Any]:
        names = [self._named(entry, self.terms) for entry in range(len(self))]

        def by_term(values: np.ndarray) -> dict[str, Any]:
            return dict(zip(names, map(plain, values.tolist()), strict=True))

        def ranges(low: np.ndarray, high: np.ndarray) -> dict[str, Any]:
            ends = zip(names, map(plain, low.tolist()), map(plain, high.tolist()), strict=True)
            return {name: None if start is None else [start, end] for name, start, end in ends}

        found = {
            "coefficients": by_term(self.estimates),
            "std_errors": by_term(self.errors),
            "z_values" if self.odds else "t_values": by_term(self.statistics),
            "p_values": by_term(self.p_values),
            "intervals": ranges(self.low, self.high),
        }
        if self.odds:
            found["odds_ratios"] = by_term(as_odds(self.estimates))
            found["odds_ratio_intervals"] = ranges(as_odds(self.low), as_odds(self.high))
        return found


def coefficients_of(model: "LinearModel", estimates: np.ndarray, freedom: int | None) -> Coefficients:
    """By Student's t with these degrees of freedom, or for logistic models by the normal distribution."""
    estimates = estimates.ravel()
    errors = np.full(len(estimates), np.nan) if model.errors is None else model.errors.ravel()
    with np.errstate(all="ignore"):
        statistics = np.where(errors > 0, estimates / errors, np.nan)
        if freedom is None:
            tail, width = special.ndtr(-np.abs(statistics)), special.ndtri(_UPPER_TAIL)
        else:
            tail, width = special.stdtr(freedom, -np.abs(statistics)), special.stdtrit(freedom, _UPPER_TAIL)
        ends = estimates - width * errors, estimates + width * errors
    names = model.design.names(), model.design.names(tr)
    return Coefficients(
        *names, model.equations, freedom is None, estimates, errors, statistics, 2 * tail, *ends
    )


def as_odds(logarithms: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.exp(logarithms)


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Along the first axis, without squaring anything huge or tiny."""
    largest = np.maximum(np.abs(vectors).max(axis=0, initial=0), 1e-300)
    with np.errstate(invalid="ignore"):
        return largest * np.sqrt(np.square(vectors / largest).sum(axis=0))


def information_criteria(log_likelihood: float, parameters: int, rows: int) -> dict[str, float]:
    return {
        "log_likelihood": log_likelihood,
        "aic": 2 * parameters - 2 * log_likelihood,
        "bic": math.log(rows) * parameters - 2 * log_likelihood,
    }


def plain(value: float) -> float | None:
    return value if math.isfinite(value) else None

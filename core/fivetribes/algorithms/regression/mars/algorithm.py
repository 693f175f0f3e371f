"""Multivariate adaptive regression splines."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from fivetribes.algorithms.regression.mars.basis import Basis
from fivetribes.algorithms.regression.mars.forward import Rules, Search
from fivetribes.algorithms.regression.mars.inputs import Input, inputs_of
from fivetribes.algorithms.regression.mars.model import Ending, Splines
from fivetribes.algorithms.regression.mars.pruning import Fit, shrinking
from fivetribes.algorithms.regression.smoothing import mean_of, unit_of
from fivetribes.contract.algorithm import Accepts, Field, Progress, Regressor, Result, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr

_MOST_CELLS = 250_000_000  # rows × inputs, and rows × terms
_TIE = 1 + 1e-6
_HOPELESS = 11  # times the constant's GCV
_LEAST_GAIN = 1e-14  # of the target's squares: less is rounding


class Mars(Regressor):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    degree: int = Field(
        1,
        ge=1,
        le=10,
        title="Inputs in one term",
        description="1 adds up a curve for each input. 2 or more also lets inputs act together.",
        search=[1, 2, 3, 4],
    )
    max_terms: int | None = Field(
        None,
        ge=1,
        le=500,
        title="Most terms",
        description="Before pruning; each step counts as two. Automatic: 21, or more for over ten inputs.",
        search=[11, 21, 41, 81],
    )
    penalty: float | None = Field(
        None,
        ge=0,
        le=1000,
        title="Cost of a knot",
        description="A higher cost prunes harder. Automatic: 2, or 3 where inputs may act together.",
        advanced=True,
        search=[1.0, 2.0, 3.0, 6.0],
    )
    threshold: float = Field(
        0.001,
        ge=0,
        lt=1,
        title="Least gain in R²",
        description="Terms are added while they explain at least this share of the target's variance.",
        advanced=True,
    )
    minspan: int | None = Field(
        None,
        ge=1,
        le=10**9,
        title="Rows between knots",
        description="Wider spacing keeps the curve from following runs of noise.",
        advanced=True,
    )
    endspan: int | None = Field(
        None,
        ge=1,
        le=10**9,
        title="Rows beyond the last knot",
        description="No knot is put this near either end of an input. It is tripled in a product.",
        advanced=True,
    )
    prune: bool = Field(
        True, title="Prune", description="Drop the terms that do not pay for themselves.", advanced=True
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        # On many rows, a product's first factor gains next to nothing alone, and the search would end there.
        thorough = {"threshold": 0} if data.rows >= 2000 else {}
        yield Candidate({"degree": 2, **thorough}, cost=3, complexity=3, growth=1.1)
        yield Candidate(cost=3, complexity=2, growth=1.1)
        if data.rows >= 1000:
            yield Candidate({"degree": 3, **thorough}, cost=4, complexity=3, growth=1.1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Friedman (1991), algorithms 2 and 3.

        Forward: multiply some term by the pair max(0, x - t) and max(0, t - x) that most lowers the squared
        error, and repeat. Backward: drop the least useful term, one at a time, and keep the size with the
        least generalised cross-validation error (GCV).
        """
        counts = data.repeats()
        inputs = yield from quietly(inputs_of(data, counts), Progress(stage="Adding terms"))
        most_terms = self.max_terms or min(200, max(20, 2 * len(inputs))) + 1
        _check_size(len(data), len(inputs), most_terms)
        penalty = (2 if self.degree == 1 else 3) if self.penalty is None else self.penalty
        path = _Path(data, inputs, counts, penalty)
        basis = Basis(path.target, counts, most_terms)
        search = Search(
            data.X, inputs, counts, basis, Rules(self.degree, most_terms, self.minspan, self.endspan)
        )
        yield from quietly(search.starting(), Progress(stage="Adding terms"))

        fit = basis.fit()
        ending: Ending = "no gain"
        yield path.grown(fit, most_terms)
        least_gain = max(self.threshold, _LEAST_GAIN) * basis.total
        while inputs and fit.rss > least_gain:
            if search.steps == most_terms // 2:
                ending = "term limit"
                break
            pair = yield from path.waiting(search.best_pair(least_gain))
            yield from path.waiting(search.adding(pair))
            larger = basis.fit()
            hopeless = search.steps > 1 and path.gcv(larger) > _HOPELESS * basis.total / path.rows
            if hopeless or len(larger.terms) == len(fit.terms):
                break
            fit = larger
            yield path.grown(fit, most_terms)
        if not self.prune:
            return path.model(fit, ending)

        best = fit
        for smaller in shrinking(fit):
            best = smaller if path.gcv(smaller) <= path.gcv(best) * _TIE else best
            yield path.pruned(smaller)
        return path.model(best, ending)


class _Path:
    """The GCV at each size on the way up and down, and the model at any point."""

    def __init__(self, data: Dataset, inputs: list[Input], counts: np.ndarray, penalty: float) -> None:
        self.inputs, self.rows = inputs, float(counts.sum())
        self._data, self._penalty, self._unit = data, penalty, unit_of(data.y)
        self._mean = mean_of(data.y / self._unit, counts)
        self.target = data.y / self._unit - self._mean
        self._growing: list[tuple[int, float]] = []
        self._pruning: list[tuple[int, float]] = []
        self._latest = Progress()
        self._arrivals: dict[int, int] = {}

    def gcv(self, fit: Fit) -> float:
        """The mean squared error, raised for each term and each knot that was fitted."""
        spent = len(fit.terms) + self._penalty * (len(fit.terms) - 1) / 2
        return fit.rss / self.rows / (1 - spent / self.rows) ** 2 if spent < self.rows else math.inf

    def grown(self, fit: Fit, most_terms: int) -> Progress:
        self._arrivals = {id(term): place for place, term in enumerate(fit.terms)}
        self._growing.append((len(fit.terms), self.gcv(fit)))
        return self._step(fit, len(fit.terms), most_terms, marked("Adding terms"))

    def pruned(self, fit: Fit) -> Progress:
        self._pruning.append((len(fit.terms), self.gcv(fit)))
        return self._step(fit, len(self._pruning), self._growing[-1][0] - 1, marked("Pruning"))

    def waiting(self, work: Pauses[Result]) -> Steps[Result]:
        latest = self._latest
        return quietly(work, Progress(latest.step, latest.total, model=latest.model, stage=latest.stage))

    def _step(self, fit: Fit, step: int, total: int, stage: str) -> Progress:
        model: Callable[[], Model] = partial(self.model, fit, "unfinished")
        self._latest = Progress(
            step, total, {"rmse": (fit.rss / self.rows) ** 0.5 * self._unit}, model, stage
        )
        return self._latest

    def model(self, fit: Fit, ending: Ending) -> Splines:
        coefficients, total = fit.coefficients(), fit.rss + float((fit.shares[1:] ** 2).sum())
        coefficients[0] += self._mean
        order = np.argsort([self._arrivals[id(term)] for term in fit.terms])  # pruning shuffles them
        return Splines(
            features=self._data.features,
            target=self._data.target.name,
            inputs=tuple(self.inputs),
            terms=tuple(fit.terms[each] for each in order),
            coefficients=coefficients[order],
            unit=self._unit,
            losses=fit.losses()[order] / (total or 1),
            r2=1 - fit.rss / total if total else 0,
            growing=np.array(self._growing, np.float64),
            pruning=np.array(self._pruning, np.float64).reshape(-1, 2),
            ending=ending,
        )


def _check_size(rows: int, inputs: int, terms: int) -> None:
    if rows * max(inputs, terms) > _MOST_CELLS:
        raise InputError(
            tr(
                "MARS would hold {inputs:,} columns of {rows:,} rows, and the limit is {most_cells:,} "
                "cells. Ignore some columns, allow fewer terms or use fewer rows.",
                inputs=max(inputs, terms),
                rows=rows,
                most_cells=_MOST_CELLS,
            )
        )

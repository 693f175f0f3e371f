"""Locally weighted regression."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.regression.loess.axes import Axis, choosing
from fivetribes.algorithms.regression.loess.grid import Grid, corners, lines_for
from fivetribes.algorithms.regression.loess.model import LocalFits
from fivetribes.algorithms.regression.loess.robustness import bisquare, outlier_limit
from fivetribes.algorithms.regression.loess.smoother import MOST_INPUTS, Locals, Smoother
from fivetribes.algorithms.regression.smoothing import (
    done,
    mean_of,
    parts,
    quietly,
    unit_of,
    working,
)
from fivetribes.contract.algorithm import Accepts, Field, Progress, Regressor, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked

_MOST_EXACT_ROWS = {1: 30_000, 2: 5_000, 3: 5_000, 4: 5_000}  # by inputs
_ROWS_TO_CHOOSE_BY = 1000
_ROWS_OF_A_DRAFT = 2000
_STEPS_PER_PASS = 16


class Loess(Regressor):
    accepts: ClassVar[Accepts] = Accepts(missing=True, unscaled=True, weights=True)

    span: float = Field(
        0.75,
        gt=0,
        le=100,
        title="Share of rows in a window",
        description="The span. A smaller one follows the data more closely, and a larger one is smoother.",
        search=[0.1, 0.2, 0.35, 0.5, 0.75, 1.0],
    )
    degree: Literal[1, 2] = Field(
        2,
        title="Degree (1 line, 2 parabola)",
        description="What is fitted in each window. A parabola follows peaks and valleys better.",
        search=[1, 2],
    )
    robust_iterations: int = Field(
        0,
        ge=0,
        le=50,
        title="Rounds against outliers",
        description="Each round fits again with less weight on rows far from the curve. 3 is usually enough.",
        search=[0, 1, 2, 4],
    )
    scale: bool = Field(
        True,
        title="Put inputs on one scale",
        description="Turn this off where all inputs are in the same units, as map coordinates are.",
        advanced=True,
    )
    surface: Literal["auto", "direct", "interpolate"] = Field(
        "auto",
        title="Where to fit",
        description="Automatic uses a fine grid for large tables, where a fit at every row can take hours.",
        labels={"auto": "Automatic", "direct": "At every row", "interpolate": "On a grid"},
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        if data.width <= 4:  # with more inputs, no row is near another
            yield from (Candidate(settings, cost=9, complexity=3) for settings in ({}, {"span": 0.3}))

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Cleveland (1979), and Cleveland and Devlin (1988).

        At each point, weigh the nearest rows by the tricube of their distance, fit a polynomial to them by
        least squares, and keep its value there. Then weigh each row by the bisquare of its residual, and
        repeat.
        """
        arranging = Progress(stage="Arranging rows")
        sources = varying = yield from quietly(_varying(data.X), arranging)
        if len(varying) > MOST_INPUTS:
            sources = yield from self._choosing(data, varying, rng)
        model = yield from quietly(self._arranging(data, sources or [0], len(varying)), arranging)
        rows = model.smoother
        is_large = self.surface == "auto" and len(rows.y) > _MOST_EXACT_ROWS[len(model.axes)]
        lines = lines_for(rows) if is_large or self.surface == "interpolate" else None
        smoother, limit = rows, None
        for rounds in range(self.robust_iterations + 1):
            current = {"smoother": smoother, "rounds": rounds, "limit": limit}
            model = yield from self._tracing(model, current, lines)
            assert model.fitted is not None
            residuals = rows.y - model.fitted
            rmse = mean_of(residuals**2, rows.counts) ** 0.5 * model.unit
            yield self._step(rounds + 1, 0, model.model_copy, {marked("rmse"): rmse})
            if rounds == self.robust_iterations or (limit := outlier_limit(residuals, rows.counts)) is None:
                break
            smoother = rows.model_copy(update={"weights": rows.counts * bisquare(residuals, limit)})
        return model

    def _choosing(self, data: Dataset, varying: list[int], rng: np.random.Generator) -> Steps[list[int]]:
        some = data.take(sample_of(len(data), _ROWS_TO_CHOOSE_BY, rng))
        chosen: list[int] = []

        def so_far() -> LocalFits:
            draft = done(self._arranging(some, chosen or varying[:1], len(varying)))
            return draft.model_copy(update={"traced": 0.0, "sampled": len(some) < len(data)})

        span = max(self.span, 0.1)  # a sample cannot show finer detail
        work = choosing(some.X, some.y / unit_of(some.y), some.repeats(), varying, self.degree, span, chosen)
        yield from quietly(work, Progress(model=so_far, stage="Choosing inputs"))
        return chosen

    def _arranging(self, data: Dataset, sources: list[int], offered: int) -> Pauses[LocalFits]:
        """The model before any fitting: its inputs normalised, and its rows in order."""
        X, counts, unit = data.X, data.repeats(), unit_of(data.y)
        mean = mean_of(data.y / unit, counts)
        y = data.y / unit - mean
        yield
        shared = None if self.scale and len(sources) > 1 else max(unit_of(X[:, each]) for each in sources)
        axes, points = [], np.empty((len(sources), len(y)))
        for line, source in enumerate(sources):
            axes.append(Axis.of(source, data.features[source].name, X[:, source], counts, shared))
            points[line] = axes[line].normalised(X[:, source])
            yield
        known = ~np.isnan(X[:, sources]).all(axis=1)
        rows = np.flatnonzero(known) if offered and known.any() else np.arange(len(y))
        yield
        rows = rows[points[0, rows].argsort()]
        yield
        points, y, counts = points[:, rows], y[rows], counts[rows]
        yield
        return LocalFits(
            axes=tuple(axes),
            offered=offered,
            target=data.target.name,
            unit=unit,
            mean=mean,
            smoother=Smoother.of(self.degree, self.span, points, y, counts / min(1.0, counts.mean())),
            box=np.column_stack([points.min(axis=1), points.max(axis=1)]),
            left_out=len(data) - len(rows),
        )

    def _tracing(
        self, before: LocalFits, current: dict[str, Any], lines: tuple[np.ndarray, ...] | None
    ) -> Steps[LocalFits]:
        """One pass along the first input, with a fit at each row or at each corner of the grid."""
        smoother: Smoother = current["smoother"]
        queries = smoother.points.T if lines is None else corners(lines)
        found, edges = (
            smoother.empty(len(queries)),
            np.linspace(0, len(queries), _STEPS_PER_PASS + 1).astype(int),
        )
        for step in range(_STEPS_PER_PASS):
            part = slice(edges[step], edges[step + 1])
            progress = self._step(current["rounds"], step, partial(_so_far, before, current, step))
            yield progress
            yield from quietly(
                smoother.fitting(queries[part], Locals(*(each[part] for each in found))), progress
            )
        if lines is None:
            return before.model_copy(update=current | {"fitted": found.polynomials[:, 0].copy()})
        grid, fitted = (
            Grid(lines=lines, polynomials=found.polynomials, radii=found.radii),
            np.empty(len(smoother.y)),
        )

        def read_off(part: slice) -> None:
            fitted[part] = grid.values(smoother.points[:, part], np.zeros_like(smoother.points[:, part]))

        tasks = [partial(read_off, part) for part in parts(len(fitted), grid.work)]
        yield from quietly(working(tasks, grid.work * len(fitted)), progress)
        return before.model_copy(update=current | {"fitted": fitted, "grid": grid})

    def _step(
        self, passes: int, step: int, model: Callable[[], Model], metrics: dict[str, float] | None = None
    ) -> Progress:
        total = (self.robust_iterations + 1) * _STEPS_PER_PASS
        return Progress(passes * _STEPS_PER_PASS + step, total, metrics or {}, model, "Smoothing")


def _so_far(before: LocalFits, current: dict[str, Any], step: int) -> LocalFits:
    """It must predict quickly. A large table has its last grid for that, or at first a sample of its rows."""
    changes = current | {"traced": step / _STEPS_PER_PASS, "fitted": None}
    if before.grid is None and len(before.smoother.y) > _MOST_EXACT_ROWS[len(before.axes)]:
        changes |= {"smoother": current["smoother"].thinned(_ROWS_OF_A_DRAFT), "sampled": True}
    return before.model_copy(update=changes)


def _varying(X: np.ndarray) -> Pauses[list[int]]:
    sources = []
    for source, column in enumerate(X.T):
        if np.fmin.reduce(column) < np.fmax.reduce(column):
            sources.append(source)
        yield
    return sources

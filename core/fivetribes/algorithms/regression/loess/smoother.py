"""The rows that LOESS keeps, and the local polynomial at any point."""

from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from fivetribes.algorithms.regression.loess.local import fit_along, fit_around, pairs
from fivetribes.algorithms.regression.smoothing import parts, working
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within

MOST_INPUTS = 4
FARTHEST = 1e60  # in spreads from the middle; beyond this, powers of distances would overflow
_ROUNDING = 1e-5  # so that a span of 0.29 of 100 rows is 29


class Locals(NamedTuple):
    """For each query."""

    polynomials: np.ndarray
    radii: np.ndarray
    leverages: np.ndarray  # of a row of weight one there


class Smoother(Record):
    degree: Literal[1, 2]
    span: float
    points: np.ndarray  # inputs by rows, normalised, in order of the first input
    y: np.ndarray
    counts: np.ndarray
    weights: np.ndarray  # the counts, less for outliers
    needed: float  # rows in a window
    ends: np.ndarray  # with one input: how far a window must reach if it starts at each row

    @classmethod
    def of(
        cls, degree: Literal[1, 2], span: float, points: np.ndarray, y: np.ndarray, counts: np.ndarray
    ) -> "Smoother":
        upto = counts.cumsum()
        fewest = 2 + len(points) + len(pairs(len(points), degree))  # the farthest row gets no weight
        needed = min(max(np.floor(span * upto[-1] + _ROUNDING), fewest), upto[-1]) * (1 - 1e-12)
        last = upto.searchsorted(upto - counts + needed) if len(points) == 1 else np.empty(0, np.int64)
        ends = points[0, last[last < len(y)]]
        rows = {"points": np.ascontiguousarray(points), "y": y, "counts": counts, "weights": counts}
        return cls(degree=degree, span=span, needed=needed, ends=ends, **rows)

    def thinned(self, most: int) -> "Smoother":
        """With evenly spaced rows that stand for the rest."""
        if len(self.y) <= most:
            return self
        rows = np.linspace(0, len(self.y) - 1, most).astype(np.int64)
        few = self.of(self.degree, self.span, self.points[:, rows], self.y[rows], self.counts[rows])
        return few.model_copy(update={"weights": self.weights[rows]})

    @property
    def terms(self) -> int:
        return 1 + len(self.points) + len(pairs(len(self.points), self.degree))

    @property
    def work(self) -> float:
        """For one query."""
        share = min(1.0, self.span)
        return 150 + len(self.y) * (0.6 * share if len(self.points) == 1 else 5 + share * self.terms)

    def empty(self, queries: int) -> Locals:
        return Locals(np.empty((queries, self.terms)), np.empty(queries), np.empty(queries))

    def fitting(self, queries: np.ndarray, into: Locals | None = None) -> Pauses[Locals]:
        """`queries` is rows by inputs."""
        found, queries = into or self.empty(len(queries)), np.array(queries, order="C")
        stretch = max(1.0, self.span) ** 0.5
        if len(self.points) == 1:
            fit, queries = (
                partial(fit_along, self.points[0], self.y, self.weights, self.ends),
                queries.ravel(),
            )
        else:
            fit = partial(fit_around, self.points, self.y, self.weights, self.counts, self.needed)
        tasks = [
            partial(fit, stretch, queries[part], *(each[part] for each in found))
            for part in parts(len(queries), self.work)
        ]
        yield from working(tasks, len(queries) * self.work)
        return found

    def verify(self) -> None:
        rows, inputs = self.y.size, self.points.size // max(1, self.y.size)
        sized = all(is_array(each, np.float64, rows) for each in (self.y, self.counts, self.weights))
        sized = sized and 1 <= inputs <= MOST_INPUTS and is_array(self.points, np.float64, inputs, rows)
        bounded = all(within(each, -2 * FARTHEST, 2 * FARTHEST) for each in (self.points, self.y, self.ends))
        require(sized and bounded and (np.diff(self.points[0]) >= 0).all(), "its rows are garbled")
        weighed = within(self.counts, 0, np.inf) and within(self.weights, 0, np.inf)
        require(weighed and self.weights.max() > 1e-9, "its weights are garbled")
        windows = is_array(self.ends, np.float64, self.ends.size) and (inputs == 1) <= self.ends.size <= rows
        require(windows and 0 < self.span <= 1000 and self.needed > 0, "its windows are garbled")


def values_at(polynomial: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """`offsets` are from its query, inputs by rows."""
    products = [offsets[a] * offsets[b] for a, b in pairs(len(offsets), 2)]
    return polynomial @ np.array([np.ones(offsets.shape[1]), *offsets, *products])[: len(polynomial)]

"""The inputs that LOESS measures distances along, and how it picks four out of more."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from fivetribes.algorithms.regression.loess.smoother import FARTHEST, MOST_INPUTS, Smoother
from fivetribes.algorithms.regression.smoothing import mean_of, unit_of
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import finite, require

_TRIM = 0.1
_MOST_TRIED = 12  # inputs in each round
_CAUTION = 1.4  # each fitted parameter costs this many rows, since plain GCV takes too many inputs
_WORTHWHILE = 0.99
_EXACT = 1e-12


class Axis(Record):
    source: int
    name: str
    unit: float
    centre: float  # the mean, in that unit; a gap counts as this
    spread: float

    @classmethod
    def of(cls, source: int, name: str, column: np.ndarray, counts: np.ndarray, unit: float | None) -> "Axis":
        """With a unit that all the axes share, it keeps its own scale."""
        known = ~np.isnan(column)
        if not known.any():
            return cls(source=source, name=name, unit=1, centre=0, spread=1)
        values, counts = column[known] / (own := unit or unit_of(column)), counts[known]
        spread = 1.0 if unit else _trimmed_spread(values, counts)
        return cls(source=source, name=name, unit=own, centre=mean_of(values, counts), spread=spread)

    @np.errstate(over="ignore")
    def normalised(self, column: np.ndarray) -> np.ndarray:
        values = ((column / self.unit - self.centre) / self.spread).clip(-FARTHEST, FARTHEST)
        values[np.isnan(values)] = 0
        return values

    def original(self, values: np.ndarray) -> np.ndarray:
        return (values * self.spread + self.centre) * self.unit

    def verify(self) -> None:
        sound = finite(self.unit, self.centre, self.spread) and min(self.unit, self.spread) > 0
        require(sound, "its inputs are garbled")


def _trimmed_spread(values: np.ndarray, counts: np.ndarray) -> float:
    """The standard deviation without the lowest and highest tenth, as in R; or with them, if need be."""
    if counts.min() == counts.max():
        values = np.sort(values)
    else:
        order = values.argsort()
        values, counts = values[order], counts[order]
    upto = counts.cumsum()
    cut = min(np.ceil(_TRIM * upto[-1]), upto[-1] / 2)
    for kept in (np.diff(upto.clip(cut, upto[-1] - cut), prepend=cut), counts):
        inner, kept = values[kept > 0], kept[kept > 0]
        if len(inner) and (variance := mean_of((inner - mean_of(inner, kept)) ** 2, kept)) > 0:
            return variance**0.5
    return 1.0


def choosing(
    X: np.ndarray,
    y: np.ndarray,
    counts: np.ndarray,
    sources: Sequence[int],
    degree: Literal[1, 2],
    span: float,
    into: list[int],
) -> Pauses[None]:
    """Append the input that most lowers the smoother's own GCV error, up to four and while that helps."""
    axes, rough = {}, np.empty((len(sources), len(y)))
    for line, source in enumerate(sources):
        column = X[:, source] / unit_of(X[:, source])
        rough[line] = 0 if np.isnan(column).all() else np.nan_to_num(column - mean_of(column, counts))
        yield
    chosen: list[int] = []
    residuals, least = y - mean_of(y, counts), np.inf
    floor = _EXACT * mean_of(residuals**2, counts)
    while len(chosen) < MOST_INPUTS:
        tried = {}
        for line in _promising(rough, residuals, counts, chosen):
            if line not in axes:
                column = X[:, sources[line]]
                axes[line] = Axis.of(line, "", column, counts, None).normalised(column)
            points = np.array([axes[each] for each in (*chosen, line)])
            error, left = yield from _judging(points, y, counts, degree, span)
            tried[line] = float(f"{max(error, floor):.7g}"), left  # so that rounding settles no ties
            yield
        best = min(tried, key=lambda line: tried[line][0])
        if chosen and not tried[best][0] < _WORTHWHILE * least:
            break
        chosen.append(best)
        into.append(sources[best])
        least, residuals = tried[best]


def _promising(rough: np.ndarray, residuals: np.ndarray, counts: np.ndarray, chosen: list[int]) -> list[int]:
    """The inputs whose slope or bend best matches what is still unexplained."""
    shares, scores = counts / counts.sum(), np.zeros(len(rough))
    for shape in (rough, rough**2):
        shape = shape - (shape * shares).sum(axis=1, keepdims=True)
        scores += (shape * (shares * residuals)).sum(axis=1) ** 2 / ((shape**2 * shares).sum(axis=1) + 1e-300)
    scores = (scores / (scores.max() or 1)).round(7)
    scores[chosen] = -1
    return sorted(np.argsort(-scores, kind="stable")[: min(_MOST_TRIED, len(rough) - len(chosen))].tolist())


def _judging(
    points: np.ndarray, y: np.ndarray, counts: np.ndarray, degree: Literal[1, 2], span: float
) -> Pauses[tuple[float, np.ndarray]]:
    """The GCV error and the residuals."""
    order, residuals = points[0].argsort(kind="stable"), y.copy()
    smoother = Smoother.of(degree, span, points[:, order], y[order], counts[order])
    found = yield from smoother.fitting(smoother.points.T)
    residuals[order] -= found.polynomials[:, 0]
    free = 1 - _CAUTION * mean_of(found.leverages, smoother.counts)
    return mean_of(residuals**2, counts) / free**2 if free > 0 else np.inf, residuals

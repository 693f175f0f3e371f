"""From a Dataset to its complete rows and their terms, with a record of what was left out."""

import numpy as np

from fivetribes.algorithms.regression.linear.blocks import by_column
from fivetribes.algorithms.regression.linear.design import OTHER, UNKNOWN, Design
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.threads import parallel_map
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import quoted

MOST_LEVELS = 1000
MOST_TERMS = 3000  # wherever a square matrix of them is needed
_NEARLY_EMPTY = 0.1  # of the values that the fullest column has
_CELLS_PER_JOB, _JOBS_PER_PAUSE = 500_000, 24
_SAMPLED = 101
_LEAST_RANGE = 1e-300


class Omissions(Record):
    """What the fit did not use. The tuples hold names."""

    rows: int = 0  # that have gaps
    gappiest: str = ""
    sparse: tuple[str, ...] = ()  # columns that would have left too few complete rows
    constant: tuple[str, ...] = ()
    pooled: tuple[str, ...] = ()  # categories whose rarest levels share a term
    collinear: tuple[str, ...] = ()  # terms

    def with_collinear(self, design: Design, kept: np.ndarray) -> "Omissions":
        names = tuple(map(design.name, np.setdiff1d(np.arange(len(design)), kept)))
        return self.model_copy(update={"collinear": self.collinear + names})


def surveying(data: Dataset, degree: int = 1, centred: bool = True) -> Pauses[tuple[Rows, Omissions]]:
    """A category is coded against its first level that has a row, as R codes it."""
    columns, names = by_column(data.X), np.array([feature.name for feature in data.features], object)
    counted = data.classes or data.weights is None  # for least squares, weights are precisions
    y, weights = data.y, np.require(data.repeats() if counted else data.weights, float, ["C", "W"])
    used, gappiest = np.ones(len(columns), bool), ""
    low, high = yield from _ranges(columns)
    if np.isnan(low).any():
        used, complete, gappiest = yield from _complete_rows(data, columns, np.isnan(low), degree)
        if len(complete) < len(data):
            columns, y, weights = (yield from _taking(columns, complete)), y[complete], weights[complete]
        low, high = yield from _ranges(columns)
    low, high = np.where(used, low, 0), np.where(used, high, 0)
    varies = high / 2 - low / 2 > 2e-15 * np.abs(high)  # by more than rounding
    if (tiny := varies & (high / 2 - low / 2 < _LEAST_RANGE)).any():
        raise InputError(
            tr(
                "{name} holds numbers so small that its coefficient would overflow. Use other units.",
                name=quoted(names[tiny][0]),
            )
        )
    sample = np.sort(columns[:, :: max(1, len(y) // _SAMPLED)], axis=1)
    centre = np.where(varies & centred, sample[:, sample.shape[1] // 2], 0.0)
    design = yield from _design(data, columns, varies, degree, centre, reach(low, high, centre))
    pooled = design.source[design.level == OTHER]
    return Rows(design, columns, y, weights), Omissions(
        rows=len(data) - len(y),
        gappiest=gappiest,
        sparse=tuple(names[~used]),
        constant=tuple(names[used & ~varies]),
        pooled=tuple(names[pooled]),
    )


def reach(low: np.ndarray, high: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """A power of two that is no less than the distance from the centre to either end."""
    half = np.maximum(high / 2 - centre / 2, centre / 2 - low / 2)
    return np.ldexp(1.0, (np.frexp(half)[1] + 1).clip(-1000, 1022))


def refuse_too_many(design: Design, count: int, most: int = MOST_TERMS, what: str = "") -> None:
    if count > most:
        sizes = np.bincount(design.source[1:], minlength=1)
        name, terms, what = (
            quoted(design.features[sizes.argmax()].name),
            sizes.max(),
            what or tr_in("after a count", "terms"),
        )
        remedy = (
            tr("Leave some columns out, such as {name}, which has {terms:,} terms.", name=name, terms=terms)
            if terms > 1
            else tr("Leave some columns out.")
        )
        raise InputError(
            tr(
                "This model would have {count:,} {what}, and the limit is {most:,}. {remedy}",
                count=count,
                what=what,
                most=most,
                remedy=remedy,
            )
        )


def _groups(columns: np.ndarray) -> list[slice]:
    size = max(1, _CELLS_PER_JOB // columns.shape[1])
    return [slice(first, first + size) for first in range(0, len(columns), size)]


def _ranges(columns: np.ndarray) -> Pauses[np.ndarray]:
    """NaN for a column with gaps."""
    groups, found = _groups(columns), []
    for first in range(0, len(groups), _JOBS_PER_PAUSE):
        wave = groups[first : first + _JOBS_PER_PAUSE]
        found += parallel_map(lambda part: [columns[part].min(axis=1), columns[part].max(axis=1)], wave)
        yield
    return np.hstack(found)


def _taking(columns: np.ndarray, rows: np.ndarray) -> Pauses[np.ndarray]:
    taken = np.empty((len(columns), len(rows)))
    for part in _groups(columns):
        columns[part].take(rows, axis=1, out=taken[part], mode="wrap")
        yield
    return taken


def _complete_rows(
    data: Dataset, columns: np.ndarray, gappy: np.ndarray, degree: int
) -> Pauses[tuple[np.ndarray, np.ndarray, str]]:
    """The columns to use, the rows that have them all, and the name of the one that lacks most.

    Columns join from the fullest down. One is refused if it is nearly empty, or if it would leave both
    under half of the rows and under two rows to a term.
    """
    present = np.full(len(columns), len(data))
    for source in np.flatnonzero(gappy):
        present[source] -= np.count_nonzero(np.isnan(columns[source]))
        yield
    sizes = np.array(
        [min(len(f.categories) - 1, MOST_LEVELS) if f.categories else degree for f in data.features]
    )
    used, complete, gappiest = ~gappy, np.ones(len(data), bool), ""
    terms, fullest = 1 + sizes[used].sum(), present.max()
    for source in np.flatnonzero(gappy)[np.argsort(-present[gappy], kind="stable")]:
        left = complete & ~np.isnan(columns[source])
        enough = np.count_nonzero(left) >= min(fullest / 2, 2 * (terms + sizes[source]))
        if enough and present[source] >= max(1, _NEARLY_EMPTY * fullest):
            used[source], complete, gappiest = True, left, data.features[source].name
            terms += sizes[source]
        yield
    return used, np.flatnonzero(complete), gappiest


def _design(
    data: Dataset,
    columns: np.ndarray,
    varies: np.ndarray,
    degree: int,
    centre: np.ndarray,
    spread: np.ndarray,
) -> Pauses[Design]:
    first_code = np.cumsum([0, *(len(feature.categories or ()) for feature in data.features)], dtype=np.int64)
    levels, terms = np.full(first_code[-1], UNKNOWN, np.int64), [(-1, 0, UNKNOWN)]
    for source in np.flatnonzero(varies).tolist():
        if data.features[source].categories is None:
            terms += [(source, power, UNKNOWN) for power in range(1, degree + 1)]
            continue
        own = levels[first_code[source] : first_code[source + 1]]
        counts = np.bincount(columns[source].astype(np.int64), minlength=len(own))
        apart = np.flatnonzero(counts)
        own[apart] = OTHER
        if pooling := len(apart) > MOST_LEVELS:  # a level of one row would only be memorised
            commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
            apart = np.sort(commonest[: max(1, np.count_nonzero(counts[commonest] > 1))])
        own[apart] = apart
        terms += [(source, 0, level) for level in [*apart[1:].tolist(), *[OTHER] * pooling]]
        yield
    by_term = dict(zip(("source", "power", "level"), np.array(terms, np.int64).T.copy(), strict=True))
    return Design(
        features=data.features, centre=centre, spread=spread, first_code=first_code, levels=levels, **by_term
    )

"""Pearson's and Spearman's correlation between columns, each pair over the rows that have both values."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from fivetribes.data.exploring.sampling import (
    MOST_ROWS,
    inner_products,
    mean_and_spread,
    need_rows,
    numbers_of,
    sample,
    varies,
)
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr

Method = Literal["pearson", "spearman"]
METHODS: dict[Method, str] = {"pearson": tr("Pearson"), "spearman": tr("Spearman")}

MOST_COLUMNS = 32  # as many as a heat map can name
MOST_CANDIDATES = 30_000  # every pair is compared, so time grows with the square of this
FEWEST_SHARED_ROWS = 3  # two points always lie on a line
_KEPT_FOR_TARGET = 8
_COLUMNS_AT_ONCE = 256


class Pair(NamedTuple):
    first: str
    second: str
    correlation: float


@dataclass(frozen=True, eq=False)
class Correlations:
    method: Method
    columns: tuple[str, ...]  # in the table's order
    labels: tuple[str, ...]  # the names, and for a two-valued category the value that counts as 1
    matrix: np.ndarray  # NaN where a pair shares too few rows, or one of the two does not vary on them
    shared: np.ndarray  # the rows behind each entry
    candidates: int  # how many columns these were chosen from
    rows: int
    sampled: bool

    def strongest(self, count: int) -> list[Pair]:
        pairs = [
            Pair(self.columns[i], self.columns[j], float(self.matrix[i, j]))
            for i, j in combinations(range(len(self.columns)), 2)
            if not np.isnan(self.matrix[i, j])
        ]
        return sorted(pairs, key=lambda pair: -abs(pair.correlation))[:count]


def correlations(
    table: Table, method: Method = "pearson", most_columns: int = MOST_COLUMNS, most_rows: int = MOST_ROWS
) -> Correlations:
    """Correlate the inputs and the target that are numbers, dates or categories of two values.

    Of more than `most_columns`, keep the target, the columns closest to it, and then the strongest pairs.
    """
    if method not in METHODS:
        raise unknown_name("correlation method", method, METHODS)
    need_rows(table, FEWEST_SHARED_ROWS)
    columns = [column for column in table.columns if _takes_part(column)]
    if len(columns) > MOST_CANDIDATES:
        raise InputError(
            tr(
                "Correlations compare up to {most_candidates:,} columns, and there are {count:,}. "
                "Ignore some of them.",
                most_candidates=MOST_CANDIDATES,
                count=len(columns),
            )
        )
    rows = sample(len(table), len(columns), most_rows)
    series = {column: values for column in columns if varies(values := numbers_of(column, rows))}
    if len(series) < 2:
        raise InputError(
            tr(
                "Correlations need two number columns that vary. "
                "Change a column’s kind to number, or its role to input."
            )
        )
    columns = list(series)
    X = np.array([_standardised(_ranks(v) if method == "spearman" else v) for v in series.values()])
    if len(columns) > most_columns:
        target = next((i for i, column in enumerate(columns) if column.role == "target"), None)
        kept = _strongest_columns(X, target, most_columns)
        columns, X = [columns[i] for i in kept], X[kept]
    matrix, shared = _pairwise(X, method)
    names, labels = tuple(column.name for column in columns), tuple(map(_label, columns))
    return Correlations(method, names, labels, matrix, shared, len(series), len(rows), len(rows) < len(table))


def _takes_part(column: Column) -> bool:
    two_valued = column.kind == "category" and len(column.categories) == 2
    return column.role in ("input", "target") and (two_valued or not column.is_coded)


def _label(column: Column) -> str:
    return f"{column.name} = {column.categories[1]}" if column.is_coded else column.name


def _standardised(values: np.ndarray) -> np.ndarray:
    mean, spread = mean_and_spread(values)
    return (values - mean) / spread


def _places(values: np.ndarray) -> np.ndarray:
    """Each value's position among the distinct values; gaps come last."""
    return np.unique(values, return_inverse=True)[1]


def _ranks_of_places(places: np.ndarray) -> np.ndarray:
    """Ranks from 1. Equal values share the mean of theirs."""
    counts = np.bincount(places)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), np.nan, _ranks_of_places(_places(values)))


def _strongest_columns(X: np.ndarray, target: int | None, count: int) -> list[int]:
    """Gaps count as the mean here, so a pair that shares few rows does not win by luck."""
    filled = np.nan_to_num(X).astype(np.float32)
    filled /= np.linalg.norm(filled, axis=1, keepdims=True)
    partners, strengths = np.empty(len(X), np.int64), np.empty(len(X))
    for start in range(0, len(X), _COLUMNS_AT_ONCE):
        block = slice(start, start + _COLUMNS_AT_ONCE)
        sizes = np.abs(filled[block] @ filled.T)
        np.fill_diagonal(sizes[:, block], -1)
        partners[block], strengths[block] = sizes.argmax(axis=1), sizes.max(axis=1)
    wanted: list[int] = []
    if target is not None:
        closest = np.argsort(-np.abs(np.dot(filled, filled[target])), kind="stable")
        wanted = [target, *closest[: min(_KEPT_FOR_TARGET, count // 4)].tolist()]
    order = np.argsort(-strengths, kind="stable")
    wanted += np.column_stack([order, partners[order]]).ravel().tolist()
    return sorted(list(dict.fromkeys(wanted))[:count])


def _pairwise(X: np.ndarray, method: Method) -> tuple[np.ndarray, np.ndarray]:
    """Correlations between the rows of `X`, which are standardised, and the values that each pair shares."""
    known = ~np.isnan(X)
    shared = np.rint(inner_products(known.astype(float))).astype(np.int64)
    matrix = inner_products(np.nan_to_num(X)) / np.maximum(shared, 1)
    # That is right for columns with the same gaps. Other pairs are centred, or ranked, on their shared rows.
    uneven = np.argwhere(np.triu(shared < np.maximum.outer(shared.diagonal(), shared.diagonal())))
    places = {i: _places(X[i]) for i in np.unique(uneven)} if method == "spearman" else {}
    for i, j in uneven:
        both = np.flatnonzero(known[i] & known[j])
        x, y = (_ranks_of_places(places[k][both]) if places else X[k][both] for k in (i, j))
        matrix[i, j] = matrix[j, i] = _pearson(x, y)
    np.fill_diagonal(matrix, 1)
    matrix[shared < FEWEST_SHARED_ROWS] = np.nan
    return np.clip(matrix, -1, 1), shared


def _pearson(x: np.ndarray, y: np.ndarray) -> float:
    if not (varies(x) and varies(y)):
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return float((x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum()))

"""Principal components of a table's inputs (Pearson, 1901; Hotelling, 1933)."""

from dataclasses import dataclass

import numpy as np

from fivetribes.data.exploring.sampling import (
    inner_products,
    mean_and_spread,
    need_rows,
    numbers_of,
    sample,
    varies,
)
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_INDICATORS = 20  # for each category column, commonest values first
_MOST_SHARES = 10
_NOTHING = 1e-12  # a share of the variance that is only rounding


@dataclass(frozen=True, eq=False)
class Components:
    scores: np.ndarray  # (components, rows): where every row of the table lies
    shares: np.ndarray  # of the variance, for the first ten components or as many as there are
    terms: tuple[str, ...]  # a number column's name, or "column = value" for an indicator
    loadings: np.ndarray  # (components, terms), each of length 1 with its largest entry positive
    rows: int  # how many the directions were found from
    sampled: bool

    def heaviest(self, component: int, count: int) -> list[tuple[str, float]]:
        """The terms that weigh most on a component, with their loadings."""
        loadings = self.loadings[component]
        order = np.argsort(-np.abs(loadings), kind="stable")[:count]
        return [(self.terms[term], float(loadings[term])) for term in order]


class _Number:
    """A number or date column with mean 0 and variance 1. Gaps become the mean."""

    def __init__(self, column: Column, values: np.ndarray) -> None:
        self.terms = [column.name]
        self._column = column
        self._mean, spread = mean_and_spread(values)
        self._spread = spread * np.sqrt(np.mean(~np.isnan(values)))  # filled gaps narrow it

    def encoded(self, rows: np.ndarray | slice) -> np.ndarray:
        values = (numbers_of(self._column, rows) - self._mean) / self._spread
        values[np.isnan(values)] = 0
        return values[None]

    def projected(self, loadings: np.ndarray) -> np.ndarray:
        return loadings * self.encoded(slice(None))


class _Category:
    """Centred 0/1 indicators whose variances add up to 1, so that the column weighs as much as a number."""

    def __init__(self, column: Column, values: np.ndarray) -> None:
        counts = np.bincount(values[~np.isnan(values)].astype(np.int64))
        commonest = np.argsort(-counts, kind="stable")[:MOST_INDICATORS]
        codes = np.sort(commonest[counts[commonest] > 0])
        if len(codes) == 2:  # of two values, one says it all
            codes = codes[1:]
        self.terms = [f"{column.name} = {column.categories[code]}" for code in codes]
        self._column = column
        # A slot for each indicated value, one for all other values, and a last one for gaps (code -1).
        self._slots = np.full(len(column.categories) + 1, len(codes))
        self._slots[codes], self._slots[-1] = np.arange(len(codes)), len(codes) + 1
        shares = counts[codes] / counts.sum()
        self._by_slot = np.eye(len(codes), len(codes) + 2) - shares[:, None]
        self._by_slot[:, -1] = 0
        self._by_slot /= np.sqrt((shares * (1 - shares)).sum() * counts.sum() / len(values))

    def encoded(self, rows: np.ndarray) -> np.ndarray:
        return self._by_slot[:, self._slots[self._column.values[rows]]]

    def projected(self, loadings: np.ndarray) -> np.ndarray:
        return (loadings @ self._by_slot)[:, self._slots].take(self._column.values, axis=1)


def principal_components(table: Table, count: int = 2) -> Components:
    """The `count` directions in which the standardised inputs vary most. The target plays no part.

    A large table's directions come from a sample of its rows; all rows are then placed along them.
    """
    need_rows(table, 3)
    inputs = [column for column in table.inputs if column.kind != "text"]
    width = sum(min(len(c.categories), MOST_INDICATORS) if c.is_coded else 1 for c in inputs)
    rows = sample(len(table), width)
    parts = [
        _Category(column, values) if column.is_coded else _Number(column, values)
        for column in inputs
        if varies(values := numbers_of(column, rows))
    ]
    if len(parts) < 2:
        raise InputError(tr("A PCA map needs two input columns that vary. Make more columns inputs."))
    shares, loadings = main_directions(np.concatenate([part.encoded(rows) for part in parts]), count)
    scores, start = np.zeros((len(loadings), len(table))), 0
    for part in parts:
        scores += part.projected(loadings[:, start : start + len(part.terms)])
        start += len(part.terms)
    terms = tuple(term for part in parts for term in part.terms)
    return Components(scores, shares[:_MOST_SHARES], terms, loadings, len(rows), len(rows) < len(table))


def main_directions(X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Shares of variance and loadings for centred (terms, rows), by the smaller of the two Gram matrices."""
    wide = X.shape[0] > X.shape[1]
    variances, vectors = np.linalg.eigh(inner_products(X.T if wide else X))
    shares = variances[::-1] / variances.sum()
    shares[shares < _NOTHING] = 0
    loadings = vectors.T[::-1][:count]
    if wide:
        loadings = loadings @ X.T
    loadings = loadings * (shares[: len(loadings), None] > 0)  # no direction where nothing varies
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    signs = np.sign(np.take_along_axis(loadings, np.abs(loadings).argmax(axis=1, keepdims=True), axis=1))
    return shares, loadings * signs / np.where(lengths > 0, lengths, 1)

"""A table's rows as baskets of column=value items."""

from itertools import pairwise

import numpy as np

from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.words import counted

MOST_PLAIN_NUMBERS = 6  # a number column with more values than this is cut into ranges
RANGES = 3


def table_baskets(table: Table, notes: list[str]) -> Baskets:
    columns = [column for column in table.columns if column.role in ("input", "target")]
    if not columns:
        raise InputError(f"{table.name} has no columns to make items from.")
    names: list[str] = []
    items = np.empty((len(table), len(columns)), dtype=np.int32)
    cut = 0
    for position, column in enumerate(columns):
        if column.is_coded or len(np.unique(column.values[~column.gaps()])) <= MOST_PLAIN_NUMBERS:
            category = column.as_category()
            codes, values = category.values, category.categories
        else:
            codes, values = _ranges(column)
            cut += 1
        items[:, position] = np.where(column.gaps(), -1, codes + len(names))
        names += [f"{column.name}={value}" for value in values]
    if cut:
        notes.append(
            f"Cut {counted(cut, 'number column')} into up to {RANGES} ranges with similar row counts."
        )
    present = items >= 0
    starts = np.concatenate([[0], np.cumsum(present.sum(axis=1))]).astype(np.int64)
    return Baskets(starts, items[present], tuple(names), table.name)


def _ranges(column: Column) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's range, and the ranges named by their lowest and highest values."""
    rows = np.argsort(column.values)[: len(column.values) - column.missing]
    ordered = column.values[rows]
    # A cut moves to the nearest change of value, so that equal values share a range.
    changes = np.flatnonzero(np.diff(ordered)) + 1
    cuts = sorted({changes[np.abs(changes - len(rows) * k / RANGES).argmin()] for k in range(1, RANGES)})
    ends = [
        (column.cell(rows[first]), column.cell(rows[end - 1]))
        for first, end in pairwise([0, *cuts, len(rows)])
    ]
    names = tuple(low if low == high else f"{low} to {high}" for low, high in ends)
    return np.searchsorted(ordered[cuts], column.values, side="right"), names

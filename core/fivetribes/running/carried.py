"""The new rows' own columns, as an export carries them along: unchanged."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from fivetribes.data.pixels import without_pixels
from fivetribes.data.table import Column, Table, Written
from fivetribes.storage.sheets import SheetColumn, coded_column, lazy_column, number_column

# Digits and their marks. A leading zero, a 16th digit, a unit or a symbol would be lost in a number.
_BARE_NUMBER = re.compile(r"\s*(?!0\d|\d{16})[-+]?[\d.,][\d.,' \u00a0\u202f]*([eE][-+]?\d+)?\s*")


def table_columns(table: Table) -> list[SheetColumn]:
    """As they were written, where the reader kept that; otherwise as they were read."""
    if table.written is not None:
        return _as_written(table, table.written)
    return list(map(_as_read, without_pixels(table).columns))


def frame_columns(frame: Any) -> list[SheetColumn]:
    columns = []
    for label, series in frame.items():
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
        if isinstance(series.dtype, np.dtype) and (series.dtype == np.float64 or series.dtype.kind in "iu"):
            columns.append(number_column(name, series.to_numpy()))
        else:
            texts = partial(_series_texts, series)
            numbers = partial(_series_numbers, series, texts) if series.dtype.kind in "fiu" else None
            columns.append(SheetColumn(name, texts, numbers))
    return columns


def as_frame(table: Table) -> Any:
    """Columns of nothing but bare numbers and gaps hold numbers, and the others their text."""
    import pandas as pd

    columns, rows = table_columns(table), slice(0, len(table))
    names = [c.name for c in columns] if table.written is None else table.written.names
    series = []
    for name, column in zip(names, columns, strict=True):
        numbers = None if column.numbers is None else column.numbers(rows)
        if numbers is not None and np.count_nonzero(np.isnan(numbers)) == table[name].missing:
            series.append(pd.Series(numbers))
        else:
            series.append(pd.Series([text or None for text in column.texts(rows)], dtype="str"))
    return pd.concat(series, axis=1).set_axis([column.name for column in columns], axis=1)


def _as_read(column: Column) -> SheetColumn:
    if column.is_coded:
        return coded_column(column.name, column.values, column.categories)
    if column.kind == "date":
        return lazy_column(column.name, column.cell)
    return number_column(column.name, column.values)


def _as_written(table: Table, written: Written) -> list[SheetColumn]:
    cells, width = lru_cache(1)(written.cells), len(written.header)  # every column asks for the same rows

    def texts(position: int, rows: slice) -> list[str]:
        return cells(rows.start, rows.stop)[position::width]

    def numbers(position: int, values: np.ndarray, rows: slice) -> np.ndarray:
        return _where_bare(texts(position, rows), values[rows])

    read = {column.name: column.values for column in table.columns if column.kind == "number"}
    return [
        SheetColumn(title, partial(texts, at), partial(numbers, at, read[name]) if name in read else None)
        for at, (title, name) in enumerate(zip(written.header, written.names, strict=True))
    ]


def _where_bare(texts: Sequence[str], values: np.ndarray) -> np.ndarray:
    return np.where(list(map(bool, map(_BARE_NUMBER.fullmatch, texts))), values, np.nan)


def _series_texts(series: Any, rows: slice) -> list[str]:
    some = series.iloc[rows]
    return some.astype(str).where(some.notna(), "").tolist()


def _series_numbers(series: Any, texts: Callable[[slice], Sequence[str]], rows: slice) -> np.ndarray:
    spelt = texts(rows)
    return _where_bare(spelt, np.array([float(text or "nan") for text in spelt]))

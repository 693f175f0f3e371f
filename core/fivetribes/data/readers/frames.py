"""pandas DataFrames. Float columns may be shared with the frame, and are never written to."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.cells import Cells, Collector
from fivetribes.data.readers.columns import chosen_kinds, distinct_names, interpreted, table_of
from fivetribes.data.readers.dates import days_since_1970
from fivetribes.data.readers.extremes import ENORMOUS, measurements
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import exact_number, quoted

_LONG_CODE = 1e15  # a whole number from here up is a code, whose last digits a float would lose
_MOST_SHORT_ROWS, _FEWEST_TOGETHER, _CELLS_PER_STEP = 20_000, 3, 2_000_000


def read_frame(frame: Any, job: Job) -> Steps[Table]:
    if 0 in frame.shape:
        raise InputError(
            tr("The DataFrame has no rows.") if frame.shape[1] else tr("The DataFrame has no columns.")
        )
    job.has_lines, labels = False, frame.columns.tolist()
    written = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in labels]
    names = distinct_names(written, job)
    kinds = chosen_kinds(names, job)
    plain = yield from _plain_numbers(frame, job)

    def gather(as_text: Collection[int]) -> Steps[list[Cells | Column]]:
        columns: list[Cells | Column] = []
        for position, name in enumerate(names):
            if position in plain:
                typed: Column | None = Column(name, "number", plain[position])
            else:
                yield job.progress
                typed = _typed(name, frame.iloc[:, position], job)
            trained = job.trained(name)
            wanted = kinds.get(position, trained.kind if trained and not trained.is_coded else None)
            if typed is None or wanted not in (None, typed.kind):
                keep_floats = wanted == "number" and position not in as_text
                columns.append((yield from _cells(name, frame.iloc[:, position], keep_floats, job)))
            else:
                columns.append(typed)
        return columns

    return (yield from table_of((yield from interpreted(names, gather, job)), job))


def first_rows(frame: Any, count: int) -> list[list[str]]:
    rows = frame.head(count).itertuples(index=False)
    return [[str(name) for name in frame.columns], *([str(cell) for cell in row] for row in rows)]


def _plain_numbers(frame: Any, job: Job) -> Steps[dict[int, np.ndarray]]:
    """The short columns of numbers that need no second look, by position.

    Neighbours are taken together, since pandas is slower to hand over one such column than to copy it.
    """
    if len(frame) > _MOST_SHORT_ROWS or job.options.missing:
        return {}
    numeric = [isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes.tolist()]
    found: dict[int, np.ndarray] = {}
    end, width = 0, _CELLS_PER_STEP // len(frame)
    for are_numbers, run in groupby(numeric):
        start, end = end, end + len(list(run))
        for first in range(start, end, width) if are_numbers and end - start >= _FEWEST_TOGETHER else ():
            block = frame.iloc[:, first : min(first + width, end)].to_numpy(np.float64).T
            modest = np.fmax(np.fmax.reduce(block, axis=1), -np.fmin.reduce(block, axis=1)) < ENORMOUS
            found |= {first + at: block[at] for at in np.flatnonzero(modest).tolist()}
            yield job.progress
    return found


def _typed(name: str, series: Any, job: Job) -> Column | None:
    """The column, where its dtype says what it is."""
    dtype = series.dtype
    if dtype.kind in "fiu":
        values = (
            series.to_numpy(np.float64)
            if isinstance(dtype, np.dtype)
            else series.to_numpy(float, na_value=np.nan)
        )
        if dtype.kind != "f" and np.fmax.reduce(np.abs(values)) >= _LONG_CODE:
            return None
        return measurements(name, values, job)
    if dtype.kind == "M":
        naive = series.dt.tz_convert(None) if series.dt.tz else series
        return Column(name, "date", days_since_1970(naive.to_numpy()))
    if dtype.kind == "m":
        job.remark(quoted(name), tr("read lengths of time as seconds."))
        return Column(name, "number", series.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if dtype.kind == "b":
        return Column(
            name, "category", series.astype("Int32").to_numpy(np.int32, na_value=-1), ("False", "True")
        )
    if dtype.name == "category":
        categories = tuple(map(_spelt, dtype.categories))
        if len(set(categories)) == len(categories) and job.options.missing is None:
            return Column(name, "category", series.array.codes.astype(np.int32), categories)
    return None


def _cells(name: str, series: Any, keep_floats: bool, job: Job) -> Steps[Cells]:
    try:
        codes, distinct = series.factorize()
    except TypeError:
        raise InputError(
            tr(
                "{name} holds lists or other collections. For baskets, pass that column's `.tolist()`.",
                name=quoted(name),
            )
        ) from None
    values, collector = distinct.tolist(), Collector()
    spelt = series.dtype == "str"
    texts = values if spelt else (yield from job.in_slices(lambda part: map(_spelt, part), values))
    if keep_floats and float in map(type, values):  # spelt out, 2.125 might be read as thousands
        mixed = [value if type(value) is float else text for value, text in zip(values, texts, strict=True)]
        collector.add_mixed(np.array([*mixed, ""], object)[codes].tolist())
    else:
        collector.add_coded(codes, texts + [""] * bool((codes < 0).any()))
    return (yield from collector.cells(job))


def _spelt(value: Any) -> str:
    return exact_number(value) if isinstance(value, float) else str(value)

"""Turns files, pasted cells, DataFrames and lists into a Table or Baskets. See docs/files.md."""

import csv
import io
import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.data.baskets import Baskets
from fivetribes.data.readers.options import Ambiguous, Pasted, ReadOptions
from fivetribes.data.readers.roles import with_roles
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError

__all__ = ["Ambiguous", "Pasted", "Preview", "ReadOptions", "preview", "read", "read_table", "reading"]


@dataclass(frozen=True)
class Preview:
    rows: tuple[tuple[str, ...], ...]  # the first rows as they are written; rows[0] is row 1
    sheets: tuple[str, ...]
    options: ReadOptions  # as given, and as settled from the first rows
    problem: InputError | None = None


def read(source: Any, **options: Any) -> Table | Baskets:
    """Read a path, `Pasted` cells, a pandas DataFrame or a list of baskets. See `ReadOptions`."""
    return finish(reading(source, ReadOptions.configured(options)))


def read_table(source: Any, **options: Any) -> Table:
    """Read a source as a table, whatever it looks like."""
    table = read(source, **options | {"layout": "table"})
    if not isinstance(table, Table):
        raise InputError(f"{table.name} holds baskets, and a table is needed here.")
    return table


def preview(source: Any, options: ReadOptions | None = None) -> Preview:
    return Preview(tuple(map(tuple, _rows(_text(source))[:100])), (), options or ReadOptions())


def reading(source: Any, options: ReadOptions | None = None) -> Steps[Table | Baskets]:
    """`read`, with a chance to show progress and to cancel at least every 100 ms."""
    options = options or ReadOptions()
    if isinstance(source, Table | Baskets):
        return source
    if isinstance(source, list):
        return Baskets.from_lists(source)
    if hasattr(source, "iloc"):
        return Table(with_roles([_series(str(name), series) for name, series in source.items()]))
    if not isinstance(source, str | PathLike | Pasted):
        raise InputError(f"A {type(source).__name__} cannot be read as data.")
    yield Progress(stage="Reading")
    text, name = _text(source), source.name if isinstance(source, Pasted) else Path(source).name
    if name.endswith(".arff"):
        return Table(with_roles(_arff(text)), name)
    rows = [line.split() for line in text.splitlines()] if name.endswith(".dat") else _rows(text)
    if options.layout != "table" and (name.endswith(".dat") or len(set(map(len, rows))) > 1):
        baskets = Baskets.from_lists([item.strip() for item in row if item.strip()] for row in rows)
        return Baskets(baskets.starts, baskets.items, baskets.names, name)
    return Table(with_roles([_column(cells[0], cells[1:]) for cells in zip(*rows, strict=False)]), name)


def _text(source: Any) -> str:
    try:
        return source.text if isinstance(source, Pasted) else Path(source).read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{source} cannot be read: {error}") from None


def _rows(text: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(text)) if row]


def _column(name: str, cells: Any, categories: Any = None) -> Column:
    if categories is None:
        try:
            return Column(name, "number", np.array(["nan" if c in ("", "?") else c for c in cells], float))
        except ValueError:
            categories = sorted(set(cells) - {"", "?"})
    codes = {text: code for code, text in enumerate(categories)}
    return Column(name, "category", np.array([codes.get(c, -1) for c in cells], np.int32), tuple(codes))


def _series(name: str, series: Any) -> Column:
    if series.dtype.kind in "fiu":
        return Column(name, "number", series.to_numpy(np.float64))
    coded = series.astype("category").cat
    return Column(name, "category", coded.codes.to_numpy(np.int32), tuple(map(str, coded.categories)))


def _arff(text: str) -> list[Column]:
    def cells(line: str) -> list[str]:
        return [cell.strip().strip("'\"") for cell in re.findall(r"""\s*('[^']*'|[^,]+)""", line)]

    lines = [line.strip() for line in text.splitlines()]
    found = [re.match(r"(?i)@attribute\s+('[^']*'|[^\s{]+)\s*(\{(.*)\})?", line) for line in lines]
    rows = [cells(line) for line in lines if line and line[0] not in "%@"]
    return [
        _column(match[1].strip("'"), values, cells(match[3]) if match[3] else None)
        for match, values in zip(filter(None, found), zip(*rows, strict=True), strict=True)
    ]

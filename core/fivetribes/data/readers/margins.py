"""Rows that are not data: empty ones, copies of the header, totals, footnotes and misfits."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.cells import Cells
from fivetribes.data.readers.grid import Grid
from fivetribes.data.readers.header import is_value
from fivetribes.data.readers.job import Job, quoted
from fivetribes.data.readers.numbers import is_gap, is_number
from fivetribes.data.readers.options import TABLE_OR_BASKETS, UNEVEN_ROWS, Ambiguous
from fivetribes.data.table import Column
from fivetribes.errors import InputError
from fivetribes.words import counted

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?( \(.*\))?|sum|(gesamt)?summe|(ins)?gesamt|totale|totaal|итого|всего|"
    r"[合总總小共] *[计計]|[总總]和|합계) *[:：]?",
    re.IGNORECASE,
)
_AVERAGE = re.compile(r"(average|mean|平均值?) *[:：]?", re.IGNORECASE)
_REMARK = re.compile(r"^(```|[#*©(]|(notes?|source|end of)\b)|[:：]", re.IGNORECASE)
_MOST_FOOTER_ROWS = 20


def data_rows(grid: Grid, columns: list[Cells], job: Job) -> Steps[None]:
    """Leave only the rows of data in `columns`, and tell the job where they are."""
    job.lines = np.concatenate(grid.lines)
    keep = np.ones(grid.rows, bool)
    empty = yield from _rows_holding(columns, [""] * len(columns), job)
    empty = np.setdiff1d(empty, list(grid.uneven))
    keep[empty] = False
    if len(columns) > 1 and any(name and not is_value(name) for name in grid.shape.header):
        copies = yield from _rows_holding(columns, grid.shape.header, job)
        keep[copies] = False
        if len(copies):
            job.notes.append(f"Set aside {_some(copies, 'repeated header row', job)}.")
    _drop_footer(columns, keep, job)
    if keep.any() and len(inner := empty[empty < np.flatnonzero(keep)[-1]]):
        job.notes.append(f"Set aside {_some(inner, 'empty row', job)}.")
    _settle_uneven(grid, keep, job)
    if not keep.any():
        header = f"{job.line_word} {max(1, job.settled['header_row'])}"
        raise InputError(f"{job.name} has column names in {header}, but no rows below them.")
    if not keep.all():
        rows = np.flatnonzero(keep)
        job.lines = job.lines[rows]
        for position, cells in enumerate(columns):
            columns[position] = cells.take(rows)
            yield job.progress


def _some(rows: Sequence[int] | np.ndarray, what: str, job: Job) -> str:
    return f"{counted(len(rows), what)}, {'from' if len(rows) > 1 else 'at'} {job.place(rows[0])}"


def _rows_holding(columns: list[Cells], texts: list[str], job: Job) -> Steps[np.ndarray]:
    rows = np.flatnonzero(columns[0].holds(texts[0], slice(None)))
    for cells, text in zip(columns[1:], texts[1:], strict=True):
        if not len(rows):
            break
        rows = rows[cells.holds(text, rows)]
        yield job.progress
    return rows


def _drop_footer(columns: list[Cells], keep: np.ndarray, job: Job) -> None:
    """Closing rows with a single word, found nowhere else, that says "total" or begins a remark."""
    last_rows = np.flatnonzero(keep)[1:][-_MOST_FOOTER_ROWS:].tolist() if len(columns) > 1 else []
    notes = []
    for row in reversed(last_rows):
        written = [cells for cells in columns if cells.codes[row] >= 0]
        words = [cells for cells in written if not (is_gap(cells.text(row)) or is_number(cells.text(row)))]
        if len(words) != 1 or words[0].counts[words[0].codes[row]] > 1:
            break
        cells, text = words[0], words[0].text(row)
        filled = sum(bool(other.text(row)) for other in columns)
        stands_out = not keep[row - 1] or is_value(cells.text(int(keep.argmax())))
        if _TOTAL.fullmatch(text) or (_AVERAGE.fullmatch(text) and (cells is columns[0] or stands_out)):
            notes.append(f"Set aside {job.place(row)}, {quoted(text)}, as a row of totals.")
        elif filled == 1 and not is_value(text) and (_REMARK.search(text) or (" " in text and stands_out)):
            notes.append(f"Set aside {job.place(row)}, {quoted(text)}, as a note below the table.")
        else:
            break
        keep[row] = False
    job.notes += reversed(notes)


def _settle_uneven(grid: Grid, keep: np.ndarray, job: Job) -> None:
    uneven = {row: size for row, size in grid.uneven.items() if keep[row]}
    if not uneven:
        return
    long = [row for row, size in uneven.items() if size > grid.width]
    if job.options.uneven_rows == "skip":
        keep[list(uneven)] = False
        job.notes.append(f"Left out {_some(list(uneven), 'row', job)}, for having too few or too many cells.")
        return
    if job.options.uneven_rows == "fill" and not long:
        job.notes.append(f"Filled {_some(list(uneven), 'short row', job)}, with missing values.")
        return
    row = long[0] if long else next(iter(uneven))
    question = (
        f"{job.place(row).capitalize()} of {job.name} has {counted(uneven[row], 'cell')}, "
        f"but the table has {counted(grid.shape.needed, 'column')}."
    )
    if long:
        question += " A value that contains the separator, such as 0,5, needs quotation marks."
    elif row == np.flatnonzero(keep)[-1]:
        question += " The file may have been cut short."
    if len(uneven) > 1:
        question += f" In all, {len(uneven):,} rows do not fit."
    if len(uneven) >= max(2, keep.sum() / 5) and job.options.layout is None:
        raise Ambiguous(f"{question} Are the rows baskets of items?", "layout", TABLE_OR_BASKETS)
    raise Ambiguous(question, "uneven_rows", {"skip": UNEVEN_ROWS["skip"]} if long else UNEVEN_ROWS)


def without_sums(columns: list[Column], job: Job) -> list[Column]:
    """Set aside a last row that has no label, but holds nothing other than the sums of its columns."""
    last = len(columns[0].values) - 1
    filled = [column for column in columns if column.cell(last)]
    if last < 3 or any(column.kind != "number" for column in filled):
        return columns
    telling = 0  # sums of several values, which are unlikely to be chance
    for column in filled:
        above = column.values[:last]
        if not np.isclose(np.nansum(above), column.values[last], rtol=1e-6, atol=0):
            return columns
        telling += bool(np.count_nonzero(above > 0) >= 3 and column.values[last] > np.nanmax(above))
    if telling < (2 if len(filled) == len(columns) else 1):
        return columns
    job.notes.append(f"Set aside {job.place(last)} as a row of totals.")
    return [replace(column, values=column.values[:last]) for column in columns]

"""Rows that are not data: empty ones, copies of the header, totals, footnotes and misfits."""

import re

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.cells import Cells
from fivetribes.data.readers.dates import is_value
from fivetribes.data.readers.grid import Grid
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.numbers import is_gap, is_number
from fivetribes.data.readers.options import TABLE_OR_BASKETS, UNEVEN_ROWS, Ambiguous
from fivetribes.data.readers.summaries import Labelled, drop_summaries, names_summary
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

_REMARK = re.compile(r"^(```|[#*©(]|(notes?|source|end of)\b)|[:：]", re.IGNORECASE)
_MOST_FOOTER_ROWS = 20


def data_rows(grid: Grid, columns: list[Cells], job: Job) -> Steps[None]:
    """Leave only the rows of data in `columns`, and tell the job where they are."""
    job.lines = np.concatenate(grid.lines)
    keep = np.ones(grid.rows, bool)
    empty = yield from _rows_holding(columns, [""] * len(columns), job)
    empty = np.setdiff1d(empty, [*grid.uneven, *grid.marked])
    keep[empty] = False
    names = grid.shape.header
    if len(columns) > 1 and any(name and not (is_value(name) or _is_category(name, job)) for name in names):
        copies = yield from _rows_holding(columns, names, job)
        keep[copies] = False
        if len(copies):
            headers = job.some(copies, counted(len(copies), "repeated header row"))
            job.notes.append(tr("Set aside {rows}.", rows=headers))
    yield from drop_summaries(columns, _footer(columns, names, keep, job), keep, job)
    inner = empty[empty < np.flatnonzero(keep)[-1]] if keep.any() else empty[:0]
    if job.every_row:
        keep[np.setdiff1d(inner if keep.any() else empty, grid.blank)] = True
    if len(inner := inner[~keep[inner]]):
        job.notes.append(tr("Set aside {rows}.", rows=job.some(inner, counted(len(inner), "empty row"))))
    _settle_uneven(grid, keep, job)
    if not keep.any():
        header = job.numbered(max(1, job.settled["header_row"]))
        raise InputError(
            tr("{name} has column names in {header}, but no rows below them.", name=job.name, header=header)
        )
    if not keep.all():
        rows = np.flatnonzero(keep)
        job.lines = job.lines[rows]
        for position, cells in enumerate(columns):
            columns[position] = cells.take(rows)
            yield job.progress


def _rows_holding(columns: list[Cells], texts: list[str], job: Job) -> Steps[np.ndarray]:
    rows = np.flatnonzero(columns[0].holds(texts[0], slice(None)))
    for cells, text in zip(columns[1:], texts[1:], strict=True):
        if not len(rows):
            break
        rows = rows[cells.holds(text, rows)]
        yield job.progress
    return rows


def _is_category(name: str, job: Job) -> bool:
    """Whether a column's name was also one of its values in training."""
    trained = job.trained(name)
    return trained is not None and name in trained.categories


def _footer(columns: list[Cells], names: list[str], keep: np.ndarray, job: Job) -> list[Labelled]:
    """Drop closing remarks, and give the closing rows whose single word may name a summary."""
    last_rows = np.flatnonzero(keep)[1:][-_MOST_FOOTER_ROWS:].tolist() if len(columns) > 1 else []
    notes, labelled = [], []
    for row in reversed(last_rows):
        written = [(at, cells.text(row)) for at, cells in enumerate(columns) if cells.codes[row] >= 0]
        words = [(at, text) for at, text in written if not (is_gap(text) or is_number(text))]
        if len(words) != 1:
            break
        at, text = words[0]
        cells, trained = columns[at], job.trained(names[at])
        if cells.counts[cells.codes[row]] > 1 or (trained and text in trained.categories):
            break
        alone = sum(bool(other.text(row)) for other in columns) == 1
        stands_out = not keep[row - 1] or is_value(cells.text(int(keep.argmax())))
        may_be_text = trained is not None and trained.kind == "text" and not stands_out
        if names_summary(text):
            labelled.append(Labelled(row, text, stands_out or (alone and not job.every_row)))
        elif (
            alone
            and not (is_value(text) or may_be_text)
            and (_REMARK.search(text) or (" " in text and stands_out))
        ):
            notes.append(
                tr(
                    "Set aside {place}, {text}, as a note below the table.",
                    place=job.place(row),
                    text=quoted(text),
                )
            )
            keep[row] = False
        else:
            break
    job.notes += reversed(notes)
    return labelled[::-1]


def _settle_uneven(grid: Grid, keep: np.ndarray, job: Job) -> None:
    uneven = {row: size for row, size in grid.uneven.items() if keep[row]}
    if not uneven:
        return
    long = [row for row, size in uneven.items() if size > grid.width]
    if job.options.uneven_rows == "skip":
        keep[list(uneven)] = False
        rows = job.some(list(uneven), counted(len(uneven), "row"))
        job.notes.append(tr("Left out {rows}, for having too few or too many cells.", rows=rows))
        return
    if job.options.uneven_rows == "fill" and not long:
        rows = job.some(list(uneven), counted(len(uneven), "short row"))
        job.notes.append(tr("Filled {rows}, with missing values.", rows=rows))
        return
    row = long[0] if long else next(iter(uneven))
    question = tr(
        "{place} of {file} has {cells}, but the table has {columns}.",
        place=job.place(row).capitalize(),
        file=job.name,
        cells=counted(uneven[row], "cell"),
        columns=counted(grid.shape.needed, "column"),
    )
    if long:
        question += tr(" A value that contains the separator, such as 0,5, needs quotation marks.")
    elif row == np.flatnonzero(keep)[-1]:
        question += tr(" The file may have been cut short.")
    if len(uneven) > 1:
        question += tr(" In all, {count:,} rows do not fit.", count=len(uneven))
    if len(uneven) >= max(2, keep.sum() / 5) and job.options.layout is None:
        raise Ambiguous(
            tr("{question} Are the rows baskets of items?", question=question), "layout", TABLE_OR_BASKETS
        )
    raise Ambiguous(question, "uneven_rows", {"skip": UNEVEN_ROWS["skip"]} if long else UNEVEN_ROWS)

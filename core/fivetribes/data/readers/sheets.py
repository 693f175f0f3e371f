"""From a sheet of rows, in a text file or a workbook, to a Table or Baskets."""

from collections.abc import Collection

from fivetribes.contract.algorithm import Steps
from fivetribes.data.baskets import Baskets
from fivetribes.data.readers.cells import Cells
from fivetribes.data.readers.columns import distinct_names, interpreted, table_of
from fivetribes.data.readers.grid import Grid, Shape, Sheet, extent
from fivetribes.data.readers.header import table_shape, trained_header
from fivetribes.data.readers.items import baskets_in_sheet
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.layout import basket_rows
from fivetribes.data.readers.margins import data_rows
from fivetribes.data.readers.summaries import without_sums
from fivetribes.data.readers.written import written_rows
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import counted, quoted


def read_sheet(sheet: Sheet, suffix: str, job: Job) -> Steps[Table | Baskets]:
    job.check_size(1, max(map(len, job.head), default=0))
    wanted = job.options.layout
    is_table = wanted in ("indicators", "pairs") or trained_header(job) is not None
    baskets = None if is_table else basket_rows(job, suffix)
    yield job.progress
    if baskets and wanted != "table":
        return (yield from baskets_in_sheet(sheet, baskets, job))
    job.settled["layout"] = "table"
    shape = (yield from _ragged_shape(sheet, baskets.first, job)) if baskets else table_shape(job)
    names = _without_target(shape, job) or distinct_names(shape.header, job)

    def gather(as_text: Collection[int]) -> Steps[list[Cells | Column]]:
        grid = Grid(shape, as_text, sheet.expected_rows, job)
        yield from sheet.fill(grid)
        columns = []
        for collector in grid.collectors:
            columns.append((yield from collector.cells(job)))
        yield from data_rows(grid, columns, job)
        return list(columns)

    columns = yield from interpreted(names, gather, job)
    kept = [
        c
        for c, name in zip(columns, shape.header, strict=True)
        if name or c.missing < len(c.values) or job.trained(c.name)
    ]
    if kept and len(kept) < len(columns):
        job.notes.append(
            tr("Dropped {columns} with no name.", columns=counted(len(columns) - len(kept), "empty column"))
        )
    if job.as_written:
        job.written = yield from written_rows(sheet, shape, names, job)
    return (yield from table_of(without_sums(kept or columns, job), job))


def _without_target(shape: Shape, job: Job) -> list[str]:
    """Where neither file has a header and the new one is a column short, the later columns have moved up."""
    like = job.like
    if like is None or like.target is None or not job.every_row or job.settled["header_row"]:
        return []
    numbered = [f"column {position}" for position in range(1, len(shape.header) + 2)]
    if [column.name for column in like.columns] != numbered or not job.needs(numbered[-1]):
        return []
    job.notes.append(
        tr("There is one column fewer than in training, taken to be {name}.", name=quoted(like.target.name))
    )
    return [name for name in numbered if name != like.target.name]


def _ragged_shape(sheet: Sheet, first: int, job: Job) -> Steps[Shape]:
    """A table as wide as the largest basket, for a user who wants one all the same."""
    width = 0
    for rows in sheet.batches():
        width = max([width, *map(extent, rows.cells)])
        yield job.progress
    job.settled["header_row"] = first
    job.notes.append(tr("These rows look like baskets of items, but were read as a table."))
    return Shape(((job.head[first - 1] if first else []) + [""] * width)[:width], first, 0)

"""Excel and OpenDocument workbooks, through calamine."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from datetime import date, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.data.readers.grid import Grid, Rows
from fivetribes.data.readers.job import Job
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr
from fivetribes.words import exact_number, listed, quoted

MOST_UNPACKED_BYTES = 2_000_000_000
_BATCH_CELLS = 20_000
_NOTES_NAME = re.compile(
    r"notes?|read ?me|about|info|cover|contents|instructions|说明|說明|备注|封面|目录", re.I
)


class Worksheet:
    """A `Sheet` whose rows are those of one sheet of a workbook."""

    def __init__(self, sheet: CalamineSheet, job: Job) -> None:
        self.sheet, self.job = sheet, job
        self.merged = _merged_downwards(sheet)
        self.expected_rows = sheet.total_height + 1
        job.has_lines = False
        job.head = next(self.batches()).cells

    def batches(self, exactly: bool = False) -> Iterator[Rows]:
        return self._batches(range(self.sheet.width))

    def fill(self, grid: Grid) -> Steps[None]:
        for rows in self._batches(grid.as_text):
            yield from grid.add(rows, mixed=True)

    def _batches(self, as_text: Collection[int]) -> Iterator[Rows]:
        rows, done = self._rows(), 0
        size = max(100, _BATCH_CELLS // self.sheet.width)
        while batch := list(islice(rows, size)):
            for row in batch:
                for position in as_text:
                    if not isinstance(row[position], str):
                        row[position] = exact_number(row[position])
            self.job.progress = Progress(done, self.expected_rows, stage="Reading")
            yield Rows(batch, range(done + 1, done + 1 + len(batch)))
            done += len(batch)
            if self.job.glance:
                return

    def _rows(self) -> Iterator[list[Any]]:
        above: list[Any] = []
        rows: Iterator[Any] = self.sheet.iter_rows(preserve_errors=True)
        for position, cells in enumerate(rows):
            row = [cell if type(cell) in (float, str) else _plain(cell) for cell in cells]
            for column in self.merged.get(position, ()):
                row[column] = above[column]
            above = row.copy()
            yield row


def open_worksheet(path: Path, job: Job) -> Steps[Worksheet]:
    _check_size(path, job)
    with path.open("rb") as file:  # by content, since a workbook's extension is often wrong
        book = yield from _guarded(partial(CalamineWorkbook.from_filelike, file), job)
    worksheets = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
    job.sheets = tuple(meta.name for meta in worksheets)
    if job.options.sheet is not None:
        names = [_named(job.options.sheet, job.sheets)]
    else:
        names = [meta.name for meta in worksheets if meta.visible == SheetVisibleEnum.Visible]
    best, best_rank = None, (False, 0)
    for name in names:
        sheet = yield from _guarded(partial(book.get_sheet_by_name, name, load_merged_cells=True), job)
        # The first sheet that is clearly a table; failing that, the largest.
        is_table = sheet.width > 1 and sheet.height > 5 and not _NOTES_NAME.fullmatch(name.strip())
        if (rank := (is_table, sheet.width * sheet.height)) > best_rank:
            best, best_rank = sheet, rank
        if is_table:
            break
    if best is None:
        raise InputError(
            tr("The sheet {names} is empty.", names=quoted(names[0]))
            if job.options.sheet
            else tr("{name} is empty.", name=job.name)
        )
    job.settled["sheet"] = best.name
    if len(job.sheets) > 1 and job.options.sheet is None:
        others = listed(name for name in job.sheets if name != best.name)
        job.notes.append(
            tr(
                "Read the sheet {name}. The workbook also has {others}.",
                name=quoted(best.name),
                others=others,
            )
        )
    return Worksheet(best, job)


def _check_size(path: Path, job: Job) -> None:
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                size = max(size, sum(entry.file_size for entry in archive.infolist()))
        except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
            pass  # calamine reports the damage
    if size > MOST_UNPACKED_BYTES:
        raise InputError(
            tr(
                "{name} unpacks to {size:.1f} GB, and the limit for a workbook is {most_unpacked_bytes:.0f} "
                "GB. Save the sheet as CSV.",
                name=job.name,
                size=size / 1e9,
                most_unpacked_bytes=MOST_UNPACKED_BYTES / 1e9,
            )
        )
    job.require_room(2 * size)  # calamine holds each cell twice, and aborts where memory runs out


def _guarded(call: Callable[[], Result], job: Job) -> Steps[Result]:
    try:
        return (yield from job.aside(call))
    except PasswordError:
        raise InputError(
            tr("{name} is protected by a password. Save a copy without one.", name=job.name)
        ) from None
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        if "limit" in str(error):
            raise InputError(
                tr(
                    "A sheet of {name} spans over 100,000,000 cells. "
                    "Delete any stray cells far from the table, or save the sheet as CSV.",
                    name=job.name,
                )
            ) from None
        raise InputError(
            tr(
                "{name} cannot be opened as a workbook. It may be damaged or cut short. "
                "If it is a zip archive, unpack it first.",
                name=job.name,
            )
        ) from None


def _named(wanted: str, names: tuple[str, ...]) -> str:
    numbers = {str(number): name for number, name in enumerate(names, 1)}
    known = numbers | {name.strip().casefold(): name for name in names}
    if (name := known.get(wanted.strip().casefold())) is None:
        raise unknown_name("sheet", wanted, names)
    return name


def _merged_downwards(sheet: CalamineSheet) -> dict[int, list[int]]:
    """For each row, the cells that continue the one above. Such a cell's value holds for all its rows."""
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return {}
    left = sheet.start[1] if sheet.start else 0
    merged: dict[int, list[int]] = {}
    for (top, column), (bottom, right) in ranges:
        if column == right and 0 <= column - left < sheet.width:
            for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                merged.setdefault(row, []).append(column - left)
    return merged


def _plain(cell: Any) -> str | float:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, date | time):
        return cell.isoformat().replace("T", " ")
    return "#N/A" if hasattr(cell, "value") else str(cell)  # a formula's error, or a duration

"""Finds the table in a view, and writes it to a file or for the clipboard.

Any widget can offer one by defining `exported_table() -> SheetJob`. That runs on the GUI thread and
should only take hold of what is on show; the job that it returns runs on another.
"""

import html
import io
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.errors import InputError
from fivetribes.storage.sheets import Sheet, SheetColumn, streaming, writing
from fivetribes.translation import tr

SheetJob = Callable[[], Sheet | Steps[Sheet]]

MOST_COPIED = 1_000_000  # cells
_COPIED_AT_ONCE = 5000
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]\d+)?")
# Spreadsheets take this over the plain text, which they would read formulas, dates and numbers into.
_TEXT_CELL = """<td style='mso-number-format:"\\@"' sdnum="1033;0;@">"""
_LINE_IN_CELL = '<br style="mso-data-placement:same-cell">'


def table_in(widget: QWidget) -> Callable[[], SheetJob] | None:
    """The `exported_table` of the outermost widget on show that has one, or else of a table of Qt's own."""
    waiting = [widget]
    for each in waiting:
        if hasattr(each, "exported_table"):
            return each.exported_table
        if isinstance(each, QTableView):
            return partial(_cells_shown, each)
        waiting += [
            child for child in each.children() if isinstance(child, QWidget) and child.isVisibleTo(each)
        ]
    return None


def table_of(widget: QWidget) -> SheetJob:
    if (offer := table_in(widget)) is None:
        raise InputError(tr("This view has no table just now."))
    return offer()


def shown_column(name: str, texts: Callable[[slice], Sequence[str]]) -> SheetColumn:
    """Figures that are known only as text. A workbook holds the plain ones as numbers."""

    def numbers(rows: slice) -> np.ndarray:
        return np.array([float(text) if _PLAIN_NUMBER.fullmatch(text) else np.nan for text in texts(rows)])

    return SheetColumn(name, texts, numbers)


def _cells_shown(view: QTableView) -> SheetJob:
    """Another author's model may be read on the GUI thread only."""
    model, columns = view.model(), []
    rows = [row for row in range(model.rowCount()) if not view.isRowHidden(row)]
    for at in range(model.columnCount()):
        if not view.isColumnHidden(at):
            cells = [model.index(row, at).data() for row in rows]
            texts = ["" if cell is None else str(cell) for cell in cells]
            column = SheetColumn if any(isinstance(cell, str) for cell in cells) else shown_column
            columns.append(column(str(model.headerData(at, Qt.Orientation.Horizontal)), texts.__getitem__))
    return lambda: Sheet(columns, len(rows))


def _making(job: SheetJob) -> Steps[Sheet]:
    made = job()
    return (yield from made) if isinstance(made, Generator) else made


def saving(job: SheetJob, path: str, title: str) -> Steps[int]:
    """Returns the number of rows."""
    sheet = yield from _making(job)
    yield from writing(replace(sheet, title=title), path)
    return sheet.rows


def copying(job: SheetJob) -> Steps[tuple[int, str, str]]:
    """The number of rows, and the table as tab-separated text and as HTML."""
    sheet, plain = (yield from _making(job)), io.StringIO()
    if (cells := sheet.rows * len(sheet.columns)) > MOST_COPIED:
        raise InputError(
            tr(
                "This table has {cells:,} cells, and up to {most_copied:,} can be copied. Save it as a file.",
                cells=cells,
                most_copied=MOST_COPIED,
            )
        )
    yield from streaming(sheet, plain, "\t")
    lines = ["".join(_text_cell(column.name) for column in sheet.columns)]
    for rows in sheet.slices(_COPIED_AT_ONCE):
        yield Progress(rows.start, sheet.rows)
        lines += map("".join, zip(*(_html_cells(column, rows) for column in sheet.columns), strict=True))
    table = "</tr>\n<tr>".join(lines)
    return sheet.rows, plain.getvalue(), f'<meta charset="utf-8"><table><tr>{table}</tr></table>'


def _html_cells(column: SheetColumn, rows: slice) -> list[str]:
    return [
        f"<td>{text}</td>" if number == number else _text_cell(text) for text, number in column.cells(rows)
    ]


def _text_cell(text: str) -> str:
    return f"{_TEXT_CELL}{_LINE_IN_CELL.join(html.escape(text).splitlines())}</td>"

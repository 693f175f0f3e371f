"""The one writer of tables, as CSV or as an Excel workbook. It holds only a slice of rows at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO

import numpy as np
from pydantic_core import to_json

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.errors import InputError
from fivetribes.storage.files import AnyPath, replacing
from fivetribes.translation import tr
from fivetribes.words import exact_number, quoted

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL = 32_767  # UTF-16 units

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_CSV_SLICE = 100_000  # cells between chances to stop
_WORKBOOK_SLICE = 4000
_FEWEST_SLICE_ROWS = 10
_POLL_SECONDS = 0.04
_STAGE = "Exporting"
_PADDED_FRACTION = re.compile(r"-?\d+[.,](\d{0,14}0)")
# To a spreadsheet, a formula that calls a function, a program or another file.
_CALL = re.compile(r"\s*[-=+@＝－＋＠].*?([^\W\d]\d*\s*\(|[|\]][^|\]]*!)", re.DOTALL)


@dataclass(frozen=True)
class SheetColumn:
    """Both functions take a slice of rows. Where `numbers` gives one, a workbook holds it, not the text."""

    name: str
    texts: Callable[[slice], Sequence[str]]
    numbers: Callable[[slice], np.ndarray] | None = None
    foreign: bool = False  # its texts come from a model, which may be a stranger's

    def cells(self, rows: slice) -> Iterator[tuple[str, float]]:
        """Each one's text and its number, which is NaN where a spreadsheet should hold the text."""
        texts = self.texts(rows)
        numbers = np.full(len(texts), np.nan) if self.numbers is None else self.numbers(rows)
        return zip(texts, np.where(np.isinf(numbers), np.nan, numbers).tolist(), strict=True)


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[SheetColumn]
    rows: int
    title: str = "Table"

    def slices(self, cells: int, first: int = 0, end: int | None = None) -> Iterator[slice]:
        size = max(_FEWEST_SLICE_ROWS, cells // max(1, len(self.columns)))
        end = self.rows if end is None else min(end, self.rows)
        return (slice(start, min(start + size, end)) for start in range(first, end, size))


def number_column(name: str, values: np.ndarray | Callable[[slice], np.ndarray]) -> SheetColumn:
    """NaN is an empty cell. Whole numbers too long for a workbook's 15 digits are text there."""
    values_in = values if callable(values) else values.__getitem__

    def texts(rows: slice) -> list[str]:
        return _spelt(values_in(rows))

    def numbers(rows: slice) -> np.ndarray:
        some = values_in(rows)
        return some if some.dtype.kind == "f" else np.where(np.abs(some * 1.0) < 1e15, some, np.nan)

    return SheetColumn(name, texts, numbers)


def _spelt(values: np.ndarray) -> list[str]:
    """As `exact_number` spells them. This JSON writer finds the same digits many times sooner than `repr`."""
    listed = to_json((values + 0).tolist()).decode()[1:-1] + "," * bool(len(values))
    texts = listed.replace(".0,", ",").replace("NaN", "").split(",")[:-1]
    if values.dtype.kind == "f":  # it has its own way with exponents
        sizes = np.abs(values, dtype=np.float64)
        for at in np.flatnonzero((sizes >= 1e16) | ((sizes > 0) & (sizes < 1e-4))).tolist():
            texts[at] = exact_number(values[at])
    return texts


def coded_column(name: str, codes: np.ndarray, texts: Sequence[str]) -> SheetColumn:
    """Each code is a position in `texts`, or -1 for an empty cell."""
    return SheetColumn(name, lambda rows: [texts[code] if code >= 0 else "" for code in codes[rows].tolist()])


def lazy_column(name: str, cell: Callable[[int], str]) -> SheetColumn:
    return SheetColumn(name, lambda rows: list(map(cell, range(rows.start, rows.stop))))


def check_suffix(path: AnyPath) -> str:
    suffix = Path(path).suffix.lower()
    if suffix != ".xlsx" and suffix not in _SEPARATORS:
        raise InputError(
            tr("{name} should end in .xlsx, .csv or .tsv, to say what to write.", name=Path(path).name)
        )
    return suffix


def writing(sheet: Sheet, path: AnyPath) -> Steps[None]:
    """The extension chooses the format. If this fails or is stopped, any file that was there stays."""
    suffix = check_suffix(path)
    with replacing(path) as file:
        if suffix == ".xlsx":
            yield from _workbook(sheet, file)
        else:
            file.write("\ufeff".encode())  # without it, Excel assumes an older encoding
            yield from _delimited(sheet, lambda text: file.write(text.encode()), _SEPARATORS[suffix], True)


def streaming(sheet: Sheet, stream: TextIO, separator: str = ",") -> Steps[None]:
    """CSV, as for standard output. A program reads it, so the data's own cells stay exactly as they are."""
    return _delimited(sheet, stream.write, separator, False)


def _delimited(sheet: Sheet, write: Callable[[str], object], separator: str, to_open: bool) -> Steps[None]:
    """Quoting is settled a column at a time, which is several times quicker than the `csv` module."""
    marks = (separator, '"', "\n", "\r")

    def has_marks(text: str) -> bool:
        return any(mark in text for mark in marks)

    def safe(texts: Sequence[str]) -> Sequence[str]:
        if not has_marks("".join(texts)):
            return texts
        spelt = {text: '"' + text.replace('"', '""') + '"' for text in set(texts) if has_marks(text)}
        return list(map(spelt.get, texts, texts))

    def cells(column: SheetColumn, rows: slice) -> Sequence[str]:
        return safe(_inert(column.texts(rows)) if to_open or column.foreign else column.texts(rows))

    names = [column.name for column in sheet.columns]
    write(separator.join(safe(_inert(names) if to_open else names)) + "\n")
    for rows in sheet.slices(_CSV_SLICE):
        yield Progress(rows.start, sheet.rows, stage=_STAGE)
        lines = map(separator.join, zip(*(cells(c, rows) for c in sheet.columns), strict=True))
        write("\n".join([line or '""' for line in lines]) + "\n")  # a blank line would not be a row


def _inert(texts: Sequence[str]) -> Sequence[str]:
    """CSV cannot mark a cell as text, except by a leading apostrophe."""
    if "(" not in (joined := "".join(texts)) and "!" not in joined:
        return texts
    spelt = {text: "'" + text for text in set(texts) if _CALL.match(text)}
    return list(map(spelt.get, texts, texts))


def _workbook(sheet: Sheet, file: BinaryIO) -> Steps[None]:
    import xlsxwriter

    if len(sheet.columns) > EXCEL_COLUMNS:
        raise InputError(
            tr(
                "This table has {count:,} columns, and a workbook holds {most:,}. Export it as CSV.",
                count=len(sheet.columns),
                most=EXCEL_COLUMNS,
            )
        )
    title, outlet = re.sub(r"[][:*?/\\']", " ", sheet.title)[:25].strip() or "Table", _Outlet(file)
    with TemporaryDirectory(prefix="fivetribes", ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(outlet, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            for number, first in enumerate(range(0, max(1, sheet.rows), EXCEL_ROWS - 1), 1):
                yield from _worksheet(sheet, first, book, f"{title} ({number})" if first else title)
            yield from _packing(book, outlet)
        finally:
            for page in book.worksheets():
                page.row_data_fh.close()  # Windows deletes no open file


def _worksheet(sheet: Sheet, first: int, book: Any, title: str) -> Steps[None]:
    """As many rows as fit, under the header. `write_string` makes no formula, link or number of a text."""
    page, bold = book.add_worksheet(title), book.add_format({"bold": True})
    decimals = [None, *(book.add_format({"num_format": "0." + "0" * places}) for places in range(1, 16))]

    def write_text(row: int, at: int, text: str, look: Any = None) -> None:
        if page.write_string(row, at, text, look):
            raise InputError(
                tr(
                    "{name} has a text of over {most:,} characters in row {row:,}, which a workbook "
                    "cannot hold. Export it as CSV.",
                    name=quoted(sheet.columns[at].name),
                    most=EXCEL_CELL,
                    row=first + row,
                )
            )

    page.freeze_panes(1, 0)
    for at, column in enumerate(sheet.columns):
        sample = column.texts(slice(0, min(sheet.rows, _FEWEST_SLICE_ROWS))) if sheet.rows else []
        longest = max(map(len, sample), default=0)
        page.set_column(at, at, min(max(len(column.name) + 3, longest + 2, 9), 40))
        write_text(0, at, column.name, bold)
    for rows in sheet.slices(_WORKBOOK_SLICE, first, first + EXCEL_ROWS - 1):
        yield Progress(rows.start, sheet.rows, stage=_STAGE)
        columns = [column.cells(rows) for column in sheet.columns]
        for row, cells in enumerate(zip(*columns, strict=True), rows.start - first + 1):
            for at, (text, number) in enumerate(cells):
                if number == number:
                    look = decimals[_places(text, number)] if text.endswith("0") else None
                    page.write_number(row, at, _Exact(number) if len(text) > 16 else number, look)
                elif text:
                    write_text(row, at, text)


class _Exact(float):
    """XlsxWriter asks for 16 digits, and some numbers need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).removesuffix(".0")


def _places(text: str, number: float) -> int:
    """The decimals that must be asked for, so that 1.50 shows as it was written."""
    padded = _PADDED_FRACTION.fullmatch(text)
    return len(padded[1]) if padded and float(text.replace(",", ".")) == number else 0


def _packing(book: Any, outlet: "_Outlet") -> Steps[None]:
    """Zipping is one long call, so it runs on a thread, and is stopped by cutting off its file."""
    from xlsxwriter.exceptions import FileCreateError

    with ThreadPoolExecutor(1, "fivetribes") as pool:
        packed = pool.submit(book.close)
        try:
            while not wait([packed], _POLL_SECONDS).done:
                yield Progress(stage="Packing the workbook")
            packed.result()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            outlet.cut = True


class _Outlet:
    """A file that fails once when cut, then ignores all: an abandoned ZipFile writes as it is collected."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.cut, self._failed = file, False, False

    def __getattr__(self, name: str) -> Callable[..., int]:
        method = getattr(self._file, name)

        def call(*arguments: Any) -> int:
            if self._failed or self._file.closed:
                return 0
            self._failed = True  # unless the call comes back
            if self.cut:
                raise OSError(tr("the export was stopped"))
            result, self._failed = method(*arguments), False
            return result

        return call

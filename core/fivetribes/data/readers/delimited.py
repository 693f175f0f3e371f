"""Text with a separator between its cells: CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.bulk import Bulk
from fivetribes.data.readers.grid import Grid, Rows
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.messages import MESSAGE_NAME
from fivetribes.data.readers.numbers import is_gap, is_number
from fivetribes.data.readers.text import Text, unquoted
from fivetribes.errors import InputError
from fivetribes.translation import tr

_BLOCK = 100_000  # characters
_BULK_FROM = 1_000_000  # bytes; a smaller file is read sooner than pandas is imported
_SEPARATORS = "\t;|,，"  # of two that fit equally well, the earlier is less likely to be part of a value
_SAMPLE_LINES = 200


class Delimited:
    """A `Sheet` whose rows are lines of text."""

    def __init__(self, text: Text, job: Job) -> None:
        self.text, self.job = text, job
        self.separator = job.settled["separator"] = job.options.separator or _separator(text)
        job.head = [[line] for line in text.first.split("\n", _SAMPLE_LINES)[:-1]]  # in case splitting fails
        names = text.first.partition("\n")[0].casefold().split(self.separator)
        # Below “label,message”, a message's own commas can be nothing else, even with no quotation marks.
        self._open_ended = (
            self.separator == "," and len(names) == 2 and bool(MESSAGE_NAME.fullmatch(names[1]))
        )
        job.head = self.rows(text.first, 1).cells
        self.expected_rows = len(job.head) * text.size // len(text.first.encode(errors="replace"))

    def batches(self, exactly: bool = False) -> Iterator[Rows]:
        line = 1
        padded_quote = re.compile(f'[{re.escape(self.separator)}\n] +"')  # opens a cell only once unpadded
        for block in self.text.blocks(_BLOCK):
            padded = self.separator == " " or (' "' in block and padded_quote.search("\n" + block))
            yield self.rows(block, line, trim=bool(padded) or not exactly)
            line += block.count("\n")

    def fill(self, grid: Grid) -> Steps[None]:
        if self.text.size < _BULK_FROM or self.job.glance:
            for rows in self.batches():
                yield from grid.add(rows)
            return
        yield from Bulk(grid, self.separator, self.rows, self.job).read(self.text)

    def rows(self, block: str, first_line: int, trim: bool = True) -> Rows:
        lines = _lines(block, self.separator)
        try:
            one_by_one = (line for line in [*lines, ""])  # lets other threads have the GIL between lines
            cells = list(csv.reader(one_by_one, delimiter=self.separator, skipinitialspace=trim))
            if len(cells) == len(lines) + 1:
                for at, line in enumerate(lines if self._open_ended else ()):
                    if any(cells[at][2:]) and ',"' not in line and line[0] != '"':
                        cells[at] = line.split(",", 1)
                return Rows(cells[:-1], range(first_line, first_line + len(lines)))
        except csv.Error:
            pass
        if (
            self.separator == "\t"
            and len(tabs := {line.count("\t") for line in lines if line}) == 1
            and 0 not in tabs
        ):
            # Every line is a whole row, so a quotation mark that is not closed is part of the text.
            cells = [[unquoted(cell) * (cell != '""') for cell in line.split("\t")] for line in lines]
            return Rows(cells, range(first_line, first_line + len(lines)))
        return self._rows_over_lines(lines, first_line, trim)

    def _rows_over_lines(self, lines: list[str], first_line: int, trim: bool) -> Rows:
        """A cell that spans lines must be quoted properly, or a stray quote would swallow rows."""
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.separator, skipinitialspace=trim, strict=True)
        cells, starts = [], [first_line]
        try:
            for row in reader:
                cells.append(row)
                starts.append(first_line + reader.line_num)
        except csv.Error as error:
            where = tr("Line {starts:,} of {name}", starts=starts[-1], name=self.job.name)
            if "limit" in str(error) and len(lines[starts[-1] - first_line]) > csv.field_size_limit():
                raise InputError(
                    tr(
                        "{where} has a cell of over {field_size_limit:,} characters.",
                        where=where,
                        field_size_limit=csv.field_size_limit(),
                    )
                ) from None
            raise InputError(
                tr(
                    "{where} opens a quotation mark that is not closed properly. "
                    "Mend it, or check whether the file was cut short.",
                    where=where,
                )
            ) from None
        return Rows(cells, starts[:-1])


def _lines(block: str, separator: str) -> list[str]:
    if separator == " ":
        return [line.strip() for line in block.replace("\t", " ").split("\n")[:-1]]
    return block.split("\n")[:-1]


def _separator(text: Text) -> str:
    if declared := re.match(r'"?sep=([^"\n])', text.first, re.IGNORECASE):  # Excel's convention
        return declared[1]
    lines = list(islice(filter(str.strip, text.first.split("\n")), _SAMPLE_LINES))
    fits = {mark: _fit(_split(lines, mark)) for mark in _SEPARATORS if mark in text.first}
    if not fits:  # marks that part Chinese lists, and so are often inside a table's cells
        fits = {mark: _fit(_split(lines, mark)) for mark in "、；" if mark in text.first}
    best = max(fits, key=fits.__getitem__, default=",")
    if text.job.lone_text and text.suffix != ".csv" and fits.get(best, 0) <= 1.9:
        return "\t"  # a message on each line, whose commas and spaces are its own
    if best == "," and "," not in lines[0] and _are_decimal_commas(lines):
        return ";"
    if fits.get(best, 0) > 1 and not (best == "," and _mostly_numbers(lines, spaced=True)):
        return best
    words = _split(_lines("\n".join([*lines, ""]), " "), " ")
    if _fit(words) > fits.get(best, 0) and (
        _mostly_numbers(lines)
        or (text.suffix != ".csv" and _fit(words) > 1.9)
        or (text.suffix in (".dat", ".basket", ".txt") and not fits)
    ):
        return " "
    return best


def _split(lines: Sequence[str], mark: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    except csv.Error:
        return [line.split(mark) for line in lines]


def _fit(rows: list[list[str]]) -> float:
    """From 0 to 2: the share of rows that are split, plus the share that are split alike."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return (widths.total() + max(widths.values(), default=0)) / len(rows)


def _are_decimal_commas(lines: list[str]) -> bool:
    """Whether this is one named column of numbers such as 0,435."""
    cells = [line.strip() for line in lines[1:]]
    return not is_number(lines[0]) and all(is_number(cell) or is_gap(cell) for cell in cells)


def _mostly_numbers(lines: list[str], spaced: bool = False) -> bool:
    """Whether spaces split the lines into numbers. With `spaced`, the first must have no comma."""
    if spaced and "," in lines[0]:
        return False
    words = [word for line in lines[-20:] for word in line.split()[:50]]
    numbers = sum(is_number(word) and word[-1] != "," for word in words)
    return len(words) > len(lines[-20:]) and numbers >= 0.5 * len(words) + (
        len(words) == 2 * len(lines[-20:])
    )

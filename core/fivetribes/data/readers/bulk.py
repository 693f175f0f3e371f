"""The bulk of a large text file, split by pandas on several threads.

Columns that begin as plain numbers are parsed straight to floats. Wherever that would lose something, such
as a leading zero or a word, the block's column comes back as text, so the result is that of a small file.
"""

import csv
import io
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.threads import thread_count
from fivetribes.data.readers import numbers
from fivetribes.data.readers.grid import Grid, Rows, extent
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.text import Text

_BLOCK = 4_000_000  # characters
_LARGEST_BLOCK = 16_000_000
_MOST_THREADS = 4
_SAMPLE_ROWS = 300

Piece = np.ndarray | tuple[np.ndarray, list[str]]  # numbers, or codes with their texts


@dataclass(frozen=True)
class _Parsed:
    pieces: list[Piece]
    lines: np.ndarray
    uneven: dict[int, int]
    marked: list[int]  # rows of nothing but missing marks


class Bulk:
    def __init__(self, grid: Grid, separator: str, split: Callable[[str, int], Rows], job: Job) -> None:
        self.grid, self.separator, self.split, self.job = grid, separator, split, job
        sample = [row for row in job.head[grid.shape.first :][:_SAMPLE_ROWS] if len(row) >= grid.width]
        self.fields = len(sample[-1]) if sample else grid.width  # more than the width, if rows end in blanks
        self.sample = sample
        self.marks = {"", *(("NA", "?") if job.options.missing is None else job.options.missing)}
        self.mark = "."
        self.plain: set[int] = set()
        self.whole: set[int] = set()  # plain, but yet to show a decimal mark

    def _choose_plain_columns(self) -> Steps[None]:
        plain: dict[str, set[int]] = {".": set(), ",": set()}
        for position, cells in enumerate(islice(zip(*self.sample, strict=False), self.grid.width)):
            yield self.job.progress
            texts = set(map(str.strip, cells))
            if position in self.grid.as_text:
                continue
            gaps = set(filter(numbers.is_gap, texts)) if self.job.options.missing is None else self.marks
            known = list(texts - gaps)
            for mark in "." if self.separator == "," else ".,":
                if numbers.plain_numbers(known, mark) is not None:
                    plain[mark].add(position)
                    self.marks |= gaps
                    if (
                        any(mark in text for text in known)
                        if self.separator == ","
                        else numbers.shows(mark, known)
                    ):
                        break
            else:
                self.whole.add(position)
        self.mark = max(plain, key=lambda mark: len(plain[mark] - self.whole))
        self.plain = plain[self.mark]
        self.whole &= self.plain

    def read(self, text: Text) -> Steps[None]:
        yield from self._choose_plain_columns()
        threads = min(_MOST_THREADS, thread_count())
        waiting: deque[Future[_Parsed]] = deque()
        pool = ThreadPoolExecutor(threads, "fivetribes")
        try:
            size = min(max(_BLOCK, 5000 * self.grid.width), _LARGEST_BLOCK)
            with closing(text.blocks(size)) as blocks:
                first = next(blocks)
                yield from self.grid.add(self.split(first, 1))
                line = 1 + first.count("\n")
                for block in blocks:
                    data = block.encode(errors="replace")
                    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
                    waiting.append(pool.submit(self._parse, data, line, lines))
                    line += lines
                    yield self.job.progress
                    if len(waiting) > threads:
                        yield from self._add(waiting.popleft())
            while waiting:
                yield from self._add(waiting.popleft())
        finally:
            pool.shutdown(cancel_futures=True)

    def _add(self, future: Future[_Parsed]) -> Steps[None]:
        parsed = yield from self.job.result_of(future)
        self.grid.marked += [self.grid.rows + row for row in parsed.marked]
        self.grid.count(parsed.lines, parsed.uneven)
        for collector, piece in zip(self.grid.collectors, parsed.pieces, strict=True):
            if isinstance(piece, tuple):
                collector.add_coded(*piece)
                yield self.job.progress
            else:
                collector.add_numbers(piece)

    def _parse(self, data: bytes, first_line: int, lines: int) -> _Parsed:
        is_simple = self.separator.isascii() and not (self.separator == " " and b"\t" in data)
        if is_simple and (pieces := self._pieces(data, self.separator, self.fields, lines)):
            valueless = _valueless(pieces, lines)
            written = data.split(b"\n") if valueless else []
            marked = [row for row in valueless if written[row].strip(b' \t"' + self.separator.encode())]
            return _Parsed(pieces, np.arange(first_line, first_line + lines), {}, marked)
        # Blank lines, uneven rows or cells that span lines: even them out, and parse that.
        rows = self.split(data.decode(), first_line)
        cells, uneven = self.grid.evened(rows.cells)
        rewritten = io.StringIO()
        writer = csv.writer(rewritten, delimiter="\t", lineterminator="\n")
        for row in cells:  # one call for all would hold the GIL throughout
            writer.writerow(row)
        pieces = self._pieces(rewritten.getvalue().encode(), "\t", self.grid.width, len(cells))
        assert pieces is not None
        marked = [row for row in _valueless(pieces, len(cells)) if extent(cells[row])]
        return _Parsed(pieces, np.asarray(rows.lines), uneven, marked)

    def _pieces(self, data: bytes, separator: str, fields: int, rows: int) -> list[Piece] | None:
        """Each column of a block, or None unless it has this many rows of this many fields."""
        width = self.grid.width
        frame = self._frame(data, separator, fields, self.plain)
        if frame is None or frame.shape != (rows, fields):
            return None
        pieces = [_piece(series) for _, series in frame.items()]
        if not all(isinstance(piece, tuple) and not any(piece[1]) for piece in pieces[width:]):
            return None
        spoilt = {at for at in self.plain if not self._is_faithful(pieces[at], at, data)}
        last = pieces[-1]
        may_be_short = "" in last[1] if isinstance(last, tuple) else np.isnan(last).any()
        if may_be_short and separator == " ":  # a run of spaces is one separator, so they cannot be counted
            return None
        # pandas pads a short row without a word. `_zero_padded` finds one; with no quotes, so does a count.
        if self.whole or (may_be_short and b'"' in data):
            if (padded := _zero_padded(data, separator, fields, rows)) is None:
                return None
            spoilt |= self.whole & padded
        elif may_be_short:
            separators = np.count_nonzero(np.frombuffer(data, np.uint8) == ord(separator))
            if separators != rows * (fields - 1):
                return None
        if spoilt:
            frame = self._frame(data, separator, fields, self.plain - spoilt)
            pieces = [_piece(series) for _, series in frame.items()]
        return pieces[:width]

    def _frame(self, data: bytes, separator: str, fields: int, plain: set[int]) -> Any:
        import pandas as pd

        types = {at: object for at in range(fields) if at not in plain}
        try:
            return pd.read_csv(
                io.BytesIO(data),
                sep=separator,
                header=None,
                decimal=self.mark,
                dtype=types or None,
                na_values=dict.fromkeys(plain, tuple(self.marks)) if types else list(self.marks),
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=b" " in data,  # it slows the parser by a third
                low_memory=False,
            )
        except OverflowError:  # hundreds of digits in one cell
            return self._frame(data, separator, fields, set())
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            return None

    def _is_faithful(self, piece: Piece, position: int, data: bytes) -> bool:
        if isinstance(piece, tuple):
            return False
        if position not in self.whole:
            return True
        # Outside comma-separated files, a later 1.500 may be fifteen hundred.
        doubtful = self.separator != "," and piece.dtype.kind == "f" and self.mark.encode() in data
        return not doubtful and not np.fmax.reduce(piece) >= 1e15


def _piece(series: Any) -> Piece:
    if series.dtype.kind in "if":
        return series.to_numpy()
    codes, texts = series.factorize()
    return codes, texts.tolist() + [""] * bool((codes < 0).any())


def _valueless(pieces: list[Piece], count: int) -> list[int]:
    """The rows that have a gap in every column."""
    rows = np.arange(count)
    for piece in pieces:
        if isinstance(piece, tuple):
            rows = rows[np.array([not text.strip() for text in piece[1]], bool)[piece[0][rows]]]
        else:
            rows = rows[np.isnan(piece[rows])]
        if not len(rows):
            break
    return rows.tolist()


def _zero_padded(data: bytes, separator: str, fields: int, rows: int) -> set[int] | None:
    """The columns that have a cell such as 007; None if any row is short."""
    characters = np.frombuffer(b"\n" + data, np.uint8)
    breaks = (characters == ord(separator)) | (characters == ord("\n"))
    before_cell = breaks | (characters == ord(" ")) if b" " in data else breaks
    if b'"' in data:
        quotes = characters == ord('"')
        breaks, before_cell = breaks & ~np.logical_xor.accumulate(quotes), before_cell | quotes
    if np.count_nonzero(breaks) != 1 + rows * fields:
        return None
    zeros = np.flatnonzero(before_cell[:-1] & (characters[1:] == ord("0"))) + 1
    padded = zeros[characters[zeros + 1] - np.uint8(ord("0")) < 10]
    if not len(padded):
        return set()
    return set(np.unique((np.searchsorted(np.flatnonzero(breaks), padded) - 1) % fields).tolist())

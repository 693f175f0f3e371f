"""Rows of cells, from a text file or a workbook, gathered into columns."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.cells import Collector
from fivetribes.data.readers.job import Job


class Rows(NamedTuple):
    cells: list[list[Any]]  # text; from a workbook, floats too
    lines: Sequence[int]  # where each row starts in the source


@dataclass(frozen=True)
class Shape:
    """Where the table is among the rows."""

    header: list[str]  # a name or a blank for each column
    first: int  # the first row of data, counting from 0
    needed: int  # a row with fewer cells is short


class Grid:
    def __init__(self, shape: Shape, as_text: Collection[int], expected_rows: int, job: Job) -> None:
        self.shape, self.as_text, self.job = shape, as_text, job
        self.width = len(shape.header)
        job.check_size(expected_rows, self.width)
        if not job.glance:
            job.require_room(8 * expected_rows * self.width)
        self.collectors = [Collector(expected_rows * 11 // 10) for _ in shape.header]
        self.lines: list[np.ndarray] = [np.empty(0, np.int64)]
        self.uneven: dict[int, int] = {}  # the cell counts of rows that have too few or too many
        self.blank: list[int] = []  # rows without so much as a separator
        self.marked: list[int] = []  # rows of missing marks that came as gaps, but were not written empty
        self.rows = 0
        self._above = shape.first

    def add(self, rows: Rows, mixed: bool = False) -> Steps[None]:
        """Take the next rows of the source. `mixed` says that some cells may be floats."""
        skipped = min(self._above, len(rows.cells))
        self._above -= skipped
        cells, uneven = self.evened(rows.cells[skipped:])
        self.count(np.asarray(rows.lines[skipped:], np.int64), uneven)
        for position, column in enumerate(zip(*cells, strict=True)):
            collector = self.collectors[position]
            (collector.add_mixed if mixed else collector.add_texts)(column)
            if position % 100 == 0:
                yield self.job.progress

    def count(self, lines: np.ndarray, uneven: dict[int, int]) -> None:
        """Record where the next rows are, and which of them were uneven."""
        self.uneven |= {self.rows + row: size for row, size in uneven.items() if size}
        self.blank += [self.rows + row for row, size in uneven.items() if not size]
        self.lines.append(lines)
        self.rows += len(lines)
        self.job.check_size(self.rows, self.width)

    def evened(self, rows: list[list[Any]]) -> tuple[list[list[Any]], dict[int, int]]:
        """The rows padded or cut to the table's width, and the sizes of those that did not fit."""
        evened, uneven = list(rows), {}
        for position, row in enumerate(rows):
            if len(row) != self.width:
                evened[position] = (row + [""] * self.width)[: self.width]
                if (used := extent(row)) > self.width:
                    uneven[position] = used
                elif used and len(row) < self.shape.needed:
                    uneven[position] = len(row)
                elif not used and len(row) <= 1 < self.width:
                    uneven[position] = 0
        return evened, uneven


class Sheet(Protocol):
    """A source of rows. Opening one puts its first rows in the job's `head`."""

    expected_rows: int

    def batches(self, exactly: bool = False) -> Iterator[Rows]:
        """Every row as text; `exactly` keeps even the spaces before a cell."""

    def fill(self, grid: Grid) -> Steps[None]:
        """Give every row to `grid`, by the quickest way."""


def extent(row: Sequence[Any]) -> int:
    """The number of cells up to the last that is not blank."""
    size = len(row)
    while size and not str(row[size - 1]).strip():
        size -= 1
    return size

"""One reading of one source: its options, what has been settled, its notes and its progress."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.memory import require_memory
from fivetribes.data.readers.options import ReadOptions
from fivetribes.data.table import Column, Table, Written
from fivetribes.errors import InputError
from fivetribes.translation import tr

Item = TypeVar("Item")

MOST_CELLS = 500_000_000
MOST_COLUMNS = 100_000
_SLICE = 5000  # texts between chances to cancel
_POLL_SECONDS = 0.04


def located(what: str, count: int, first: str) -> str:
    if count > 1:
        return tr("{what}, from {place}", what=what, place=first)
    return tr("{what}, at {place}", what=what, place=first)


def note_on(where: str, said: str) -> str:
    return tr("In {where}, {remark}", where=where, remark=said)


@dataclass
class Job:
    name: str
    options: ReadOptions
    glance: bool = False  # read only the first rows, for a preview
    like: Table | None = None  # the training table, when these are new rows for its model
    every_row: bool = False  # a row with no values keeps its place, so that predictions line up
    as_written: bool = False  # fill in `written`
    written: Written | None = None
    notes: list[str] = field(default_factory=list)
    settled: dict[str, Any] = field(default_factory=dict)  # options that the source itself decided
    head: list[list[str]] = field(default_factory=list)  # the first rows as written
    sheets: tuple[str, ...] = ()
    subheadings: frozenset[str] = frozenset()
    has_lines: bool = True  # or its places are called rows
    remarks: dict[str, tuple[str, str]] = field(default_factory=dict)  # by note: where, and what was said
    lines: np.ndarray | None = None  # where in the source each row of the table is
    progress: Progress = field(default_factory=lambda: Progress(stage="Reading"))

    def trained(self, name: str) -> Column | None:
        """The training table's column of this name."""
        return None if self.like is None else self.like.find(" ".join(name.split()))

    def needs(self, name: str) -> bool:
        """Whether a column must be understood. In new rows, others are only carried along."""
        if self.like is None:
            return True
        trained = self.trained(name)
        role = trained.role if trained else None
        return role == "input" or (role == "target" and not self.every_row)

    def place(self, row: int) -> str:
        """Where a user finds this row of the table, such as "line 7"."""
        return self.numbered(row + 1 if self.lines is None else self.lines[row])

    def numbered(self, number: int) -> str:
        return tr("line {number:,}", number=number) if self.has_lines else tr("row {number:,}", number=number)

    def some(self, rows: Sequence[int] | np.ndarray, what: str) -> str:
        """Such as "2 empty rows, from line 7", where `what` is "2 empty rows"."""
        return located(what, len(rows), self.place(rows[0]))

    def remark(self, where: str, said: str) -> None:
        """A note on one column, which is merged with those that say the same of others."""
        self.notes.append(note := note_on(where, said))
        self.remarks[note] = where, said

    def check_size(self, rows: int, columns: int) -> None:
        if columns > MOST_COLUMNS:
            raise InputError(
                tr(
                    "{name} has {columns:,} columns, and the limit is {most_columns:,}.",
                    name=self.name,
                    columns=columns,
                    most_columns=MOST_COLUMNS,
                )
            )
        if rows * columns > MOST_CELLS:
            raise InputError(
                tr(
                    "{name} has about {rows:,} cells, and the limit is {most_cells:,}. "
                    "Keep fewer rows or columns.",
                    name=self.name,
                    rows=rows * columns,
                    most_cells=MOST_CELLS,
                )
            )

    def require_room(self, needed: float) -> None:
        require_memory(needed, tr("Reading {name}", name=self.name), tr("Keep fewer rows or columns."))

    @property
    def lone_text(self) -> str:
        """The name of the model's only input, if that is text. New rows may then be bare lines."""
        inputs = [] if self.like is None else self.like.inputs
        return inputs[0].name if [column.kind for column in inputs] == ["text"] else ""

    def in_slices(
        self, function: Callable[[Sequence[Item]], Iterable[Result]], items: Sequence[Item]
    ) -> Steps[list[Result]]:
        """`function(items)`, with chances to cancel."""
        results: list[Result] = []
        for first in range(0, len(items), _SLICE):
            if first:
                yield self.progress
            results.extend(function(items[first : first + _SLICE]))
        return results

    def result_of(self, future: Future[Result]) -> Steps[Result]:
        while not wait([future], _POLL_SECONDS).done:
            yield self.progress
        return future.result()

    def aside(self, function: Callable[[], Result]) -> Steps[Result]:
        """One long library call, on a thread that Cancel need not wait for."""
        pool = ThreadPoolExecutor(1, "fivetribes")
        future = pool.submit(function)
        try:
            return (yield from self.result_of(future))
        finally:
            pool.shutdown(wait=future.done())

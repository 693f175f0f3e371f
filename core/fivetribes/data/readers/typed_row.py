"""One row, given as its cells by column name."""

from collections.abc import Collection, Mapping
from typing import Any

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.cells import Cells, Collector
from fivetribes.data.readers.columns import distinct_names, interpreted, table_of
from fivetribes.data.readers.job import Job
from fivetribes.data.table import Column, Table, Written
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import exact_number, quoted


def read_row(row: Mapping[Any, Any], job: Job) -> Steps[Table]:
    """Text is read as in a file, and numbers stay the numbers that they are."""
    if not row:
        raise InputError(tr("The row has no cells. Give each under its column's name."))
    job.has_lines = False
    header, texts = tuple(map(str, row)), [_text(name, value) for name, value in row.items()]
    names = distinct_names(header, job)

    def gather(as_text: Collection[int]) -> Steps[list[Cells | Column]]:
        columns: list[Cells | Column] = []
        for name, value, text in zip(names, row.values(), texts, strict=True):
            collector, trained = Collector(), job.trained(name)
            # Spelt out, 2.125 might be read as thousands.
            exact = isinstance(value, float) and trained is not None and trained.kind == "number"
            collector.add_mixed([value if exact else text])
            columns.append((yield from collector.cells(job)))
        return columns

    columns = yield from interpreted(names, gather, job)
    job.written = Written(header, tuple(names), (Written.joined(texts, len(texts)),))
    return (yield from table_of(columns, job))


def _text(name: Any, value: Any) -> str:
    if isinstance(value, Collection) and not isinstance(value, str):
        raise InputError(
            tr("{name} should be one cell. For several rows, pass a DataFrame.", name=quoted(str(name)))
        )
    if isinstance(value, float):
        return exact_number(value) if value == value else ""
    return "" if value is None else str(value)

"""Turns files, pasted cells, DataFrames and lists into a Table, Baskets or Facts. See docs/files.md."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.memory import MemoryWatch
from fivetribes.contract.pauses import relayed
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.origin import Origin, stamp_of
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.options import Ambiguous, Pasted, ReadOptions
from fivetribes.data.readers.sources import Data, name_of, read_source, reading_for_sequences
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.storage.files import is_project
from fivetribes.translation import tr
from fivetribes_resources.samples import resolve

__all__ = [
    "Ambiguous",
    "Pasted",
    "Preview",
    "ReadOptions",
    "options_asked",
    "preview",
    "project_data",
    "read",
    "read_facts_like",
    "read_in_order",
    "read_like",
    "read_table",
    "read_with_columns",
    "reading",
    "reading_for_sequences",
]

_PREVIEW_ROWS = 100


@dataclass(frozen=True)
class Preview:
    rows: tuple[tuple[str, ...], ...]  # the first rows as they are written; rows[0] is row 1
    sheets: tuple[str, ...]
    options: ReadOptions  # as given, and as settled from the first rows
    problem: InputError | None = None  # later rows may settle it, or bring another


def read(source: Any, like: Table | Facts | None = None, **options: Any) -> Data | Challenge:
    """Read a path, `Pasted` cells, a pandas DataFrame or a list of baskets. See `ReadOptions`.

    A path may be a project's, or `sample:NAME`. With `like`, they are new rows for that table's model.
    """
    return finish(reading(source, options_asked(options, as_table=like is not None), like))


def options_asked(options: Mapping[str, Any], as_table: bool) -> ReadOptions:
    """A table that is only implied may be CoNLL's. One that the user asks for has ordinary rows."""
    implied = {"sequences": "none"} if options.get("layout") == "table" else {}
    given = {name: value for name, value in options.items() if value is not None}
    return ReadOptions.configured({"layout": "table" if as_table else None} | implied | given)


def read_with_columns(source: Any, **options: Any) -> Data | Challenge:
    """Read a source whose columns have been named, so that its rows are no baskets."""
    return finish(reading(source, ReadOptions.configured(options | {"layout": "table"})))


def read_table(source: Any, **options: Any) -> Table:
    """Read a source as a table, whatever it looks like."""
    return _as_table(read_with_columns(source, **options))


def read_in_order(source: Any) -> Any:
    """Lists and lines as sequences, since baskets lose their order and repeats. Others are left alone."""
    source = source.tolist() if isinstance(source, np.ndarray) else source
    lines = isinstance(source, list | tuple) or reading_for_sequences(source)
    return read(source, sequences="lines") if lines else source


def read_like(source: Any, like: object, every_row: bool = False) -> Table:
    """Read new rows as `like` was read. With `every_row`, those that hold no values keep their places."""
    return _as_table(finish(reading(source, ReadOptions(layout="table"), like, every_row)))


def read_facts_like(source: Any, like: Facts) -> Facts:
    """Read other facts, with the same target."""
    return _as_facts(read(source), like)


def _as_facts(data: Data | Challenge, like: Facts) -> Facts:
    if not isinstance(data, Facts):
        raise InputError(
            tr(
                "{data} must hold facts such as parent(ann, bob), as {like} does.",
                data=data.name,
                like=like.name,
            )
        )
    return data.aimed_like(like)


def _as_table(table: Data | Challenge) -> Table:
    if not isinstance(table, Table):
        held = tr("a Bayesian network") if isinstance(table, Network) else tr(table.kind)
        raise InputError(tr("{name} holds {held}, and a table is needed here.", name=table.name, held=held))
    return table


def reading(
    source: Any,
    options: ReadOptions | None = None,
    like: object = None,
    every_row: bool = False,
    as_written: bool = False,
) -> Steps[Data | Challenge]:
    """`read`, with a chance to show progress and to cancel at least every 100 ms.

    `as_written` keeps the cells of new rows in the table's `written` as well.
    """
    from fivetribes.running.claiming import posed_by_file  # which needs the data's own types

    options, table = options or ReadOptions(), like if isinstance(like, Table) else None
    source = resolve(source) if isinstance(source, str) else source
    if is_project(source):
        source = yield from project_data(source, options)
    elif (claimed := posed_by_file(source)) is not None:
        if like is None and options.layout is None:
            return claimed
        source = claimed
    if isinstance(source, Challenge):
        raise InputError(
            tr(
                "This needs a table, and the {kind} “{title}” has no rows.",
                kind=tr(source.kind),
                title=source.title,
            )
        )
    origin = _origin_of(source, options)
    if table is not None and options.missing is None:
        options = options.changed(missing=table.missing_marks)
    job = Job(name_of(source), options, like=table, every_row=every_row, as_written=as_written)
    data = yield from relayed(read_source(source, job), MemoryWatch())
    if isinstance(like, Facts):
        data = _as_facts(data, like)
    elif table is not None and isinstance(data, Facts | Network):
        data = _as_table(data)
    if origin is None:
        return data
    # Naming a target asks for a table, which facts and sequences ignore.
    if isinstance(data, Facts) or (isinstance(data, Table) and data.ordering.as_read):
        origin.options.pop("layout", None)
    columns = data.columns if isinstance(data, Table) else ()
    unused = tuple(column.name for column in columns if column.role not in ("input", "target"))
    guess = next((column.name for column in columns if column.role == "target"), "")
    return replace(data, origin=replace(origin, unused=unused, guess=guess))


def project_data(path: str | PathLike[str], options: ReadOptions) -> Steps[Data | Challenge]:
    from fivetribes.storage.project import loading  # which needs the readers

    for name, value in options.model_dump(exclude_none=True, exclude={"layout"}).items():
        if (name, value) != ("sequences", "none"):  # which comes with asking for a table
            raise InputError(
                tr(
                    "{name} holds data that has been read already. Leave out “{column}”.",
                    name=Path(path).name,
                    column=name,
                )
            )
    project = yield from loading(path)
    data = project.data
    return replace(data, notes=(*project.problems, *data.notes)) if project.problems else data


def _origin_of(source: Any, options: ReadOptions) -> Origin | None:
    given = options.model_dump(mode="json", exclude_none=True)
    if isinstance(source, Pasted):
        return Origin(pasted=tuple(source.text.splitlines(keepends=True)), options=given)
    if isinstance(source, str | PathLike):
        path = Path(source).expanduser().absolute()
        return Origin(str(path), options=given, stamp=stamp_of(path))
    return None


def preview(source: Any, options: ReadOptions | None = None) -> Preview:
    """The first rows and how they would be read, even if reading them fails."""
    job, problem = Job(name_of(source), options or ReadOptions(), glance=True), None
    try:
        finish(read_source(source, job))
    except InputError as error:
        problem = error
    given = {name: value for name, value in job.options if value is not None}
    settled = ReadOptions.configured(job.settled | given)
    return Preview(tuple(map(tuple, job.head[:_PREVIEW_ROWS])), job.sheets, settled, problem)

"""From named cells to a Table: the last steps, which every format shares."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.readers.cells import Cells, tidy
from fivetribes.data.readers.conventions import Habits, Undecided
from fivetribes.data.readers.job import Job, note_on
from fivetribes.data.readers.meaning import Meaning, NeedsText
from fivetribes.data.readers.roles import with_roles
from fivetribes.data.table import Column, Kind, Table
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr
from fivetribes.words import listed, quoted, some_of

# Gives every column, with the cells of those at the given positions as text even if they are numbers.
Gather = Callable[[Collection[int]], Steps[list[Cells | Column]]]


def distinct_names(written: Sequence[str], job: Job) -> list[str]:
    tidy_names = [" ".join(tidy(name).split()) for name in written]
    names = [name or f"column {position}" for position, name in enumerate(tidy_names, 1)]
    taken, copies, renamed = set(names), dict.fromkeys(names, 0), []
    for position, name in enumerate(names):
        copies[name] += 1
        if copies[name] > 1:
            while (new := f"{name} ({copies[name]})") in taken:
                copies[name] += 1
            names[position] = new
            renamed.append(new)
    if renamed:
        job.notes.append(
            tr("Some columns share a name, so the later ones are called {renamed}.", renamed=listed(renamed))
        )
    return names


def chosen_kinds(names: Sequence[str], job: Job) -> dict[int, Kind]:
    """The kinds that the user set, by column position."""
    if not job.options.kinds:
        return {}
    positions = {name.casefold(): at for at, name in enumerate(names)} | {n: at for at, n in enumerate(names)}
    kinds = {}
    for name, kind in job.options.kinds.items():
        if (position := positions.get(name, positions.get(name.strip().casefold()))) is None:
            raise unknown_name("column", name, names)
        kinds[position] = kind
    return kinds


def interpreted(names: Sequence[str], gather: Gather, job: Job) -> Steps[list[Column]]:
    kinds = chosen_kinds(names, job)
    as_text = {position for position, kind in kinds.items() if kind != "number"}
    as_text |= {position for position, name in enumerate(names) if _spelling_mattered(name, job)}
    notes_before = len(job.notes)
    while True:
        gathered = yield from gather(as_text)
        if not (spelt := (yield from _interpret(names, gathered, kinds, job))):
            return [column for column in gathered if isinstance(column, Column)]
        as_text |= spelt
        del job.notes[notes_before:], gathered


def _spelling_mattered(name: str, job: Job) -> bool:
    """Whether training showed that a column's digits cannot be taken for plain numbers."""
    if (trained := job.trained(name)) is None:
        return False
    return trained.kind != "number" or trained.convention == job.settled.get("separator") == ","


def _interpret(
    names: Sequence[str], gathered: list[Cells | Column], kinds: dict[int, Kind], job: Job
) -> Steps[set[int]]:
    """Turn cells into columns in place. Returns the positions that must be gathered again as text."""
    habits, spelt = Habits(), set()
    for habits.final in (False, True):
        for position, cells in enumerate(gathered):
            if isinstance(cells, Column) or position in spelt:
                continue
            if not habits.final:
                job.progress = Progress(position, len(names), stage="Checking columns")
            yield job.progress
            notes_before = len(job.notes)
            try:
                meaning = Meaning(names[position], cells, kinds.get(position), habits, job)
                gathered[position] = yield from meaning.column()
            except Undecided:
                del job.notes[notes_before:]
            except NeedsText:
                spelt.add(position)
            except InputError:
                if job.needs(names[position]):
                    raise
                kinds[position] = "text"  # the model has no use for it, so it is not worth a question
                spelt.add(position)
    for kind, option, shown in (
        ("number", "decimal", habits.decimal),
        ("date", "date_order", habits.date_order),
    ):
        if len(shown) == 1:
            job.settled[option] = next(iter(shown))
        # New rows may need a convention where these did not, as when whole numbers gain fractions.
        if usual := getattr(job.options, option) or job.settled.get(option):
            for position, column in enumerate(gathered):
                if isinstance(column, Column) and column.kind == kind and not column.convention:
                    gathered[position] = replace(column, convention=usual)
    return spelt


def table_of(columns: Sequence[Column], job: Job, weights: np.ndarray | None = None) -> Steps[Table]:
    if job.like is not None:  # the model says which columns it needs
        return Table(tuple(columns), job.name, _shortened(job), weights, written=job.written)
    chosen = {name.strip().casefold() for name in job.options.kinds or ()}
    with_kind = {column.name for column in columns if column.name.casefold() in chosen}
    columns = yield from with_roles(columns, with_kind, job)
    if job.lines is not None and all(column.role == "ignored" for column in columns):
        raise InputError(
            tr(
                "Every value in {job} is missing, from column {columns} on.",
                job=job.name,
                columns=quoted(columns[0].name),
            )
        )
    notes, encoding = _shortened(job), job.settled.get("encoding", "")
    marks = job.options.missing
    table = Table(tuple(columns), job.name, notes, weights, marks, job.subheadings, encoding=encoding)
    return replace(table, target_guessed=True)


def _shortened(job: Job) -> tuple[str, ...]:
    """One note where many columns have the same to say."""
    columns: dict[str, list[str]] = {}
    for note in job.notes:
        where, said = job.remarks.get(note, ("", note))
        columns.setdefault(said, []).extend([where] if where else [])
    return tuple(note_on(some_of(names), said) if names else said for said, names in columns.items())

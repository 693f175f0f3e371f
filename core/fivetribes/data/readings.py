"""A series' values with their times, as a table gives them: in any order, with gaps and repeats."""

from dataclasses import dataclass, replace

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.data.calendars import date_parts, times_of
from fivetribes.data.dataset import matrix
from fivetribes.data.ordering import threads_of
from fivetribes.data.series_columns import series_columns
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed, quoted

_MANY_REPEATS = 1 / 3  # of the rows
_MOST_COLUMNS_SEARCHED = 20


@dataclass(frozen=True, eq=False)
class Readings:
    name: str
    values: np.ndarray
    times: np.ndarray  # where no column gives them, the rows are counted from 1
    rows: np.ndarray  # positions in the table
    clock: str = ""  # the name of the times; empty where rows are counted
    dated: bool = False

    def take(self, which: np.ndarray) -> "Readings":
        return replace(self, values=self.values[which], times=self.times[which], rows=self.rows[which])

    def joined(self, later: "Readings") -> "Readings":
        both = {
            key: np.append(getattr(self, key), getattr(later, key)) for key in ("values", "times", "rows")
        }
        return replace(self, **both)  # type: ignore[arg-type]

    def column_of(self, times: np.ndarray) -> Column:
        return Column(self.clock or "step", "date" if self.dated else "number", times)

    def spell(self, time: float) -> str:
        text = self.column_of(np.array([time])).cell(0)
        return text if self.clock else tr("row {text}", text=text)

    def tidied(self, notes: list[str]) -> "Readings":
        """Those that have a value and a time, in order, with one for each time."""
        valued = np.isfinite(self.values)
        if untimed := int(np.count_nonzero(valued & np.isnan(self.times))):
            notes.append(
                tr("Left out {rows} with no {clock}.", rows=counted(untimed, "row"), clock=quoted(self.clock))
            )
        if not len((usable := self.take(valued & ~np.isnan(self.times))).rows):
            raise InputError(tr("No row has both a time and a value for {name}.", name=quoted(self.name)))
        _, firsts, groups, sizes = np.unique(usable.times, True, True, True)
        tidy = usable.take(firsts)
        if len(repeated := tidy.times[sizes > 1]):
            notes.append(
                tr(
                    "Several rows share {times}, such as {spell}. Their values of {name} were averaged.",
                    times=counted(len(repeated), "time"),
                    spell=self.spell(repeated[0]),
                    name=quoted(self.name),
                )
            )
            tidy = replace(tidy, values=np.bincount(groups, usable.values / sizes[groups]))
        return tidy


def training_readings(table: Table, notes: list[str]) -> Readings:
    if table.ordering.id and len(np.unique(table[table.ordering.id].values)) > 1:
        raise InputError(
            tr(
                "Numbers are forecast one series at a time. Filter the rows to one {id}.",
                id=quoted(table.ordering.id),
            )
        )
    columns = series_columns(table)
    value, rows = columns.value, np.arange(len(table))
    readings = Readings(value.name, value.values, rows + 1.0, rows)
    if columns.timing:
        times = times_of(columns.timing)
        readings = _timed(table, readings, times, [value, *columns.timing], notes)
        columns = columns if readings.clock else replace(columns, timing=())
    if not (columns.timing and columns.are_all_of(table) and (np.diff(readings.times) > 0).all()):
        notes.append(tr("Took {columns}.", columns=columns))
    if others := [c.name for c in table.inputs if c is not value and c not in columns.timing]:
        notes.append(
            tr(
                "The forecasts come from past values of {name} alone, not {others}.",
                name=quoted(value.name),
                others=listed(others),
            )
        )
    return readings


def _timed(
    table: Table, counted_rows: Readings, times: Column, used: list[Column], notes: list[str]
) -> Readings:
    """Times that mostly repeat may hide several series, or be only a part of the time, such as the year."""
    timed = replace(counted_rows, times=times.values, clock=times.name, dated=times.kind == "date")
    known = times.values[~times.gaps()]
    comes_round = date_parts([times]).keys() - {"year"}  # as months do, so that any repeat is a new round
    if len(known) - len(np.unique(known)) <= (0 if comes_round else _MANY_REPEATS * len(known)):
        return timed
    if (splitter := _splitter(table, times, used)) is not None:
        raise InputError(
            tr(
                "{times} repeats for each {splitter}, so {table} holds several series. "
                "Filter the rows to one, such as {column} = {cell}.",
                times=quoted(times.name),
                splitter=quoted(splitter.name),
                table=table.name,
                column=splitter.name,
                cell=splitter.cell(0),
            )
        )
    if timed.dated or table.ordering.order:
        return timed
    if (np.diff(known) <= 0).all() and known[0] > known[-1]:
        raise InputError(
            tr(
                "{name} runs backwards and repeats, so the order is unclear. Add a column of dates.",
                name=quoted(times.name),
            )
        )
    notes.append(tr("{name} repeats, so it cannot put the rows in order.", name=quoted(times.name)))
    return counted_rows


def _splitter(table: Table, times: Column, used: list[Column]) -> Column | None:
    """A column that names series: none of its values has a time twice."""
    id = threads_of(table)[0]
    others = [c for c in table.columns if c not in used and (c is id or c.is_coded or times.kind == "date")]
    for column in others[:_MOST_COLUMNS_SEARCHED]:
        few = len(np.unique(column.values)) <= len(table) / 4
        if few and len(np.unique(column.values + 1j * times.values, equal_nan=False)) == len(table):
            return column
    return None


def readings_like(table: Table, source: Table, known: Readings) -> Readings:
    """New rows, with a gap for each value that they lack. With no times, they follow the known ones."""
    rows, timing = np.arange(len(table)), series_columns(source).timing if known.clock else ()
    if absent := [column.name for column in timing if table.find(column.name) is None]:
        raise InputError(
            tr("{name} needs {absent}, to place its rows in time.", name=table.name, absent=listed(absent))
        )
    values = np.full(len(table), np.nan)
    if table.find(known.name) is not None or not timing:
        values = matrix(table, [Feature(name=known.name)], [])[0][:, 0]
    if not timing:
        shared = known.rows < len(table)
        again = len(table) > 3 and np.array_equal(values[known.rows[shared]], known.values[shared])
        return replace(known, values=values, times=rows + 1.0 + (0 if again else known.times[-1]), rows=rows)
    times = times_of(tuple(table[column.name] for column in timing))
    if times.is_coded or (times.kind == "date") != known.dated:
        raise InputError(
            tr(
                "In {table}, {times} does not hold times like the training data's.",
                table=table.name,
                times=quoted(times.name),
            )
        )
    return replace(known, values=values, times=times.values, rows=rows)

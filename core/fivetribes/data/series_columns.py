"""Which of a table's columns make it a numeric series: the values, and their times."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from fivetribes.data.calendars import date_parts, holds_periods
from fivetribes.data.ordering import threads_of
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import listed, quoted

_WITH_A_YEAR = (("month", "day", "hour"), ("quarter",), ("week",))  # each needs its first


@dataclass(frozen=True)
class SeriesColumns:
    value: Column
    timing: tuple[Column, ...]  # one column of times, or several such as year and month; or none

    def __str__(self) -> str:
        value, timing = quoted(self.value.name), listed(column.name for column in self.timing)
        return (
            tr("{value} in order of {timing}", value=value, timing=timing)
            if self.timing
            else tr("{value} in the order of the rows", value=value)
        )

    def are_all_of(self, table: Table) -> bool:
        return len(table.columns) == len(self.timing) + 1


_found: WeakKeyDictionary[Table, SeriesColumns] = WeakKeyDictionary()  # the window asks as it paints


def series_columns(table: Table) -> SeriesColumns:
    """Raises an InputError whose words follow an algorithm's title."""
    if table not in _found:
        timing = _timing(table)
        _found[table] = SeriesColumns(_value(table, timing), timing)
    return _found[table]


def _value(table: Table, timing: tuple[Column, ...]) -> Column:
    used = [column for column in table.columns if column.role in ("input", "target")]
    target = None if table.target in timing else table.target
    named = target is not None and not table.target_guessed
    if not (timing or named or table.ordering.order or len(used) <= 2):
        raise InputError(
            tr(
                "forecasts a series, and no column of {name} gives the times. "
                "Choose one under “In order of”, or choose the column to predict",
                name=table.name,
            )
        )
    numbers = [column for column in used if column.kind == "number" and column not in timing]
    measured = [column for column in numbers if not column.looks_like_classes]
    if timing and not named and len(measured) == 1:  # plainly the series, whatever the reader guessed
        return measured[0]
    if target is not None and target.kind != "number":
        raise InputError(tr("forecasts numbers, and {name} does not hold numbers", name=quoted(target.name)))
    if not numbers:
        raise InputError(tr("needs a column of numbers to forecast, besides any that gives the times"))
    return target or numbers[-1]


def _timing(table: Table) -> tuple[Column, ...]:
    order, chosen = threads_of(table)[1], table.ordering.order is not None
    kept_out = ("ignored",) if table.target_guessed else ("ignored", "target")
    free = [column for column in table.columns if column.role not in kept_out]
    if order is None:
        return () if chosen else tuple(filter(holds_periods, free))[:1]
    if order.is_coded and not holds_periods(order):
        raise InputError(
            tr("needs dates or numbers to put the rows in order, and {name} is text", name=quoted(order.name))
        )
    parts = date_parts(free)
    if order.kind == "date":
        days = np.unique(order.values)
        by_day = "hour" in parts and 2 * len(days) <= len(table) and not (days % 1 > 0).any()
        return (order, parts["hour"]) if by_day else (order,)
    finer = next((names for names in _WITH_A_YEAR if names[0] in parts), ())
    if finer and "year" in parts and order in parts.values():
        return tuple(parts[name] for name in ("year", *finer) if name in parts)
    return (order,)

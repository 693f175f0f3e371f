"""Which of a table's columns make it a numeric series: the values, and their times."""

import re
from dataclasses import dataclass, replace

import numpy as np

from fivetribes.data.ordering import threads_of
from fivetribes.data.readers.roles import words_of
from fivetribes.data.spacing import month_starts
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.words import listed, quoted

_PART_NAMES = {
    "year": re.compile(r"year|yr|年份?|年度"),
    "quarter": re.compile(r"quarter|qtr|季度?"),
    "month": re.compile(r"month|月份?"),
    "day": re.compile(r"day|日"),
    "hour": re.compile(r"hour|hr|小[时時]"),
}
_MONTH_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: str(number) for number, name in enumerate(_MONTH_NAMES.split(), 1)}


@dataclass(frozen=True)
class SeriesColumns:
    value: Column
    timing: tuple[Column, ...]  # one column of times, or several such as year and month; or none

    def __str__(self) -> str:
        value, timing = quoted(self.value.name), listed(column.name for column in self.timing)
        return f"{value} in order of {timing}" if self.timing else f"{value} in the order of the rows"


def series_columns(table: Table) -> SeriesColumns:
    """Raises an InputError whose words follow an algorithm's title."""
    timing, target = _timing(table), table.target
    used = [column for column in table.columns if column.role in ("input", "target")]
    named = target is not None and not table.target_guessed
    if not (timing or named or table.ordering.order or len(used) <= 2):
        raise InputError(
            f"forecasts a series, and no column of {table.name} gives the times. Choose one under "
            "“In order of”, or choose the column to predict"
        )
    if table.ordering.order and timing and timing[0].is_coded:
        raise InputError(
            f"needs dates or numbers to put the rows in order, and {quoted(timing[0].name)} is text"
        )
    if target is not None and target.kind == "number" and target not in timing:
        return SeriesColumns(target, timing)
    numbers = [column for column in used if column.kind == "number" and column not in timing]
    # A guessed target gives way where there is plainly one series beside it.
    if target is not None and target not in timing and (named or len(numbers) != 1 or not timing):
        raise InputError(f"forecasts numbers, and {quoted(target.name)} does not hold numbers")
    if not numbers:
        raise InputError("needs a column of numbers to forecast, besides any that gives the times")
    return SeriesColumns(numbers[-1], timing)


def _timing(table: Table) -> tuple[Column, ...]:
    if (order := threads_of(table)[1]) is None:
        return ()
    parts = _parts([c for c in table.columns if c.role != "ignored" and not _is_named_target(table, c)])
    if order.kind == "date":
        by_day = "hour" in parts and not (order.values % 1 > 0).any()
        return (order, parts["hour"]) if by_day else (order,)
    if order in parts.values() and "year" in parts and ("month" in parts or "quarter" in parts):
        wanted = ("year", "month", "day", "hour") if "month" in parts else ("year", "quarter")
        return tuple(parts[part] for part in wanted if part in parts)
    return (order,)


def _is_named_target(table: Table, column: Column) -> bool:
    return column.role == "target" and not table.target_guessed


def _parts(columns: list[Column]) -> dict[str, Column]:
    return {
        part: column
        for part, name in _PART_NAMES.items()
        for column in columns
        if name.fullmatch(words_of(column.name)) and _numbers(column) is not None
    }


def _numbers(column: Column) -> np.ndarray | None:
    """Of a part of a date, which may be written as “March”, “3月” or “Q1”."""
    if not column.is_coded:
        fits = column.kind == "number" and not (np.abs(column.values) > 9999).any()
        return column.values if fits else None
    if len(column.categories) > 31:
        return None
    found = [_MONTHS.get(text[:3].casefold()) or re.sub(r"\D", "", text) for text in column.categories]
    return np.array([*map(float, found), np.nan])[column.values] if all(found) else None


def times_of(timing: tuple[Column, ...]) -> Column:
    """One column of dates or numbers, from the one or several that give the times."""
    first = timing[0]
    if len(timing) == 1:
        return _from_year_and_month(first) if first.kind == "number" else first
    parts = {part: _numbers(column) for part, column in _parts(list(timing)).items()}
    if len(parts) < len(timing) - (first.kind == "date"):
        raise InputError(f"{listed(column.name for column in timing)} do not make dates.")

    def part(name: str, otherwise: float) -> np.ndarray:
        return np.asarray(parts.get(name, otherwise))

    days = first.values
    if first.kind != "date":
        months = 12 * (part("year", 0) - 1970) + 3 * (part("quarter", 1) - 1) + part("month", 1) - 1
        days = month_starts(months) + part("day", 1) - 1
    return Column(first.name if first.kind == "date" else "date", "date", days + part("hour", 0) / 24)


def _from_year_and_month(column: Column) -> Column:
    """202403 is March 2024."""
    years, months = np.divmod(column.values, 100)
    known = ~column.gaps()
    if not (np.isin(months[known], range(1, 13)) & (years[known] >= 1800) & (years[known] <= 2200)).all():
        return column
    return replace(column, kind="date", values=month_starts(12 * (years - 1970) + months - 1))

"""Dates that a table gives in parts, such as a year and a month, or as periods, such as 2024Q3."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fivetribes.data.periods import MOST_TEXTS, periods_of
from fivetribes.data.readers.roles import words_of
from fivetribes.data.spacing import month_starts
from fivetribes.data.table import Column
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import listed

# The names of each part's column, and its greatest value.
_PARTS = {
    "year": (re.compile(r"year|yr|年份?|年度"), 9999),
    "quarter": (re.compile(r"quarter|qtr|季度?"), 4),
    "month": (re.compile(r"month|月份?"), 12),
    "week": (re.compile(r"week|[周週]"), 53),
    "day": (re.compile(r"day|日"), 31),
    "hour": (re.compile(r"hour|hr|time|小[时時]|时间|時間"), 24),
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")


def date_parts(columns: Iterable[Column]) -> dict[str, Column]:
    """Those that hold a "year", a "month" and so on."""
    return {
        part: column
        for column in columns
        for part, (name, most) in _PARTS.items()
        if name.fullmatch(words_of(column.name)) and _holds_up_to(column, most)
    }


def holds_periods(column: Column) -> bool:
    return periods_of(column) is not None


def times_of(timing: tuple[Column, ...]) -> Column:
    """One column of dates or numbers, from the one or several that give the times."""
    first = timing[0]
    if len(timing) == 1:
        if (periods := periods_of(first)) is not None:
            return Column(first.name, "date", _days(periods))
        return _from_year_and_month(first) if first.kind == "number" else first
    parts = {part: _numbers(column) for part, column in date_parts(timing).items()}
    if len(parts) < len(timing) - (first.kind == "date"):
        raise InputError(tr("{timing} do not make dates.", timing=listed(column.name for column in timing)))
    if first.kind == "date":
        return replace(first, values=first.values + parts["hour"] / 24)
    return Column("date", "date", _days(parts))


def _days(parts: dict) -> np.ndarray:
    """Week 1 begins on the Monday before 5 January, and day 0 was a Thursday."""
    months = 12 * (parts["year"] - 1970) + 3 * (parts.get("quarter", 1) - 1) + parts.get("month", 1) - 1
    days = month_starts(np.asarray(months))
    if "week" in parts:
        days = days + 3 - (days + 6) % 7 + 7 * (parts["week"] - 1)
    return days + parts.get("day", 1) - 1 + parts.get("hour", 0) / 24


def _holds_up_to(column: Column, most: int) -> bool:
    if column.kind == "date" or len(column.categories) > MOST_TEXTS:
        return False
    numbers = _numbers(column)[~column.gaps()]
    return bool(len(numbers) and numbers.min() >= 0 and numbers.max() <= most)


def _numbers(column: Column) -> np.ndarray:
    if not column.is_coded:
        return column.values
    return np.array([*map(_number, column.categories), np.nan])[column.values]


def _number(text: str) -> float:
    """Of a part that is written as “March”, “3月”, “Q1” or “09:30”."""
    if clock := _CLOCK.fullmatch(text):
        return sum(int(part or 0) / 60**place for place, part in enumerate(clock.groups()))
    if text[:3].casefold() in _MONTHS:
        return _MONTHS.index(text[:3].casefold()) + 1
    return float(re.sub(r"\D", "", text) or np.nan)


def _from_year_and_month(column: Column) -> Column:
    """202403 is March 2024."""
    years, months = np.divmod(column.values, 100)
    if not (np.isin(months, range(1, 13)) & (years >= 1800) & (years <= 2200))[~column.gaps()].all():
        return column
    return replace(column, kind="date", values=month_starts(12 * (years - 1970) + months - 1))

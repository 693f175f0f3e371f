"""Periods as people write them, such as 2024Q3, 03/2024 or Mar-24."""

import re

import numpy as np

from fivetribes.data.readers.dates import MONTHS
from fivetribes.data.table import Column

MOST_TEXTS = 20_000
_YEAR, _SHORT_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>\d\d)"
_QUARTER, _WEEK = r"q(?P<quarter>[1-4])", r"w(?P<week>\d\d?)"
_MONTH, _MONTH_NAME = r"(?P<month>0?[1-9]|1[0-2])", rf"(?P<month>{'|'.join(MONTHS)})\.?"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        *(rf"{_YEAR}\W?{part}" for part in (_QUARTER, _WEEK, _MONTH_NAME, f"m{_MONTH}")),
        *(rf"{part}\W{_YEAR}" for part in (_QUARTER, _WEEK, _MONTH)),
        rf"{_YEAR}[-/]{_MONTH}",
        rf"{_YEAR}年度?",
        rf"{_YEAR}年第?(?P<quarter>[1-4一二三四])季度?",
        rf"{_MONTH_NAME}\W{{0,2}}{_SHORT_YEAR}",
        rf"{_SHORT_YEAR}\W{_MONTH_NAME}",
    )
]
_IN_WORDS = MONTHS | {word: number for number, word in enumerate("一二三四", 1)}


def periods_of(column: Column) -> dict[str, np.ndarray] | None:
    """Each row's "year", and any "quarter", "month" or "week". None if the column holds other things."""
    if not 0 < len(column.categories) <= MOST_TEXTS:
        return None
    texts = [text.casefold() for text in column.categories]
    spelling = next((each for each in _SPELLINGS if all(map(each.fullmatch, texts))), None)
    if spelling is None:
        return None
    found = [match for match in map(spelling.fullmatch, texts) if match]
    parts = {
        part: np.array([*(float(_IN_WORDS.get(each[part], each[part])) for each in found), np.nan])
        for part in spelling.groupindex
    }
    if len(found[0]["year"]) == 4:
        return {part: numbers[column.values] for part, numbers in parts.items()}
    months, years = parts["month"][column.values], parts["year"][column.values]
    # Where the month stays and the number moves on, Jan-20 is the twentieth of January.
    days = np.count_nonzero((np.diff(months) == 0) & (np.diff(years) != 0))
    if np.nanmax(parts["year"]) <= 31 and 2 * days > np.count_nonzero(np.diff(column.values)):
        return None
    return {"year": _with_century(parts["year"])[column.values], "month": months}


def _with_century(years: np.ndarray) -> np.ndarray:
    """The series ends before the longest run of unused years, so 49 to 60 and 95 to 05 stay together."""
    used = np.unique(years[~np.isnan(years)])
    last = used[np.argmax(np.diff(used, append=used[0] + 100))]
    return last + (2000 if last < 50 else 1900) - (last - years) % 100

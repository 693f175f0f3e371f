"""Dates as people write them, as days since 1970. Times with a zone are moved to UTC."""

import math
import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

import numpy as np

from fivetribes.data.readers.numbers import KEYBOARD, is_number

ORDERS = ("dmy", "mdy", "ymd")

_EPOCH = date(1970, 1, 1).toordinal()
_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:n]: month for month, name in enumerate(_NAMES.split(), 1) for n in (3, 4, None)}
_TIME = re.compile(
    r"(?:t|,? +(?:at )?)(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?"
    r"(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_DIGITS = re.compile(r"(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(?:(\d\d?) ?[日号號일]?)?|([12]\d{3})[-/](\d\d)")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)")
_SERIAL = re.compile(r"[2-5]\d{4}(\.\d+)?", re.ASCII)
_SERIAL_1970 = 25569
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_NAMED = [
    re.compile(rf"{_DAY}[-/ ]?(?:of )?{_MONTH},?[-/ ]?(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ])(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}"),
    re.compile(rf"{_MONTH},?[-/ ](?P<year>\d{{4}})(?P<day>)"),
]
_ISO_LINES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?\n)*+", re.ASCII)
_NO_DATE = (math.nan,) * 3


def readings(text: str, compact: bool = False) -> tuple[float, ...]:
    """The date under each of `ORDERS`, or NaN. A spelling that leaves no doubt is the same under all.

    `compact` allows 20240203 and a spreadsheet's day count 45325, which are otherwise numbers.
    """
    if compact and _SERIAL.fullmatch(text):
        return (float(text) - _SERIAL_1970,) * 3
    if not 6 <= len(text) <= 50:
        return _NO_DATE
    text, time = _WEEKDAY.sub("", text.translate(KEYBOARD).lower()), 0.0
    if clock := _TIME.search(text):
        text, time = text[: clock.start()], _seconds(*clock.groups(""))
    if found := _DIGITS.fullmatch(text):
        a, mark, b, c = found.groups()
        if len(a) == 4:
            return (_days(a, b, c, time),) * 3
        if mark == "." and len(c) < 4 and len(a + b + c) < 6:  # a version, such as 1.2.10
            return _NO_DATE
        return _days(c, b, a, time), _days(c, a, b, time), _days(a, b, c, time)
    if found := _YEAR_FIRST.fullmatch(text) or (_COMPACT.fullmatch(text) if compact else None):
        year, month, day, *_ = *filter(None, found.groups()), "1"
        return (_days(year, month, day, time),) * 3
    for pattern in _NAMED:
        if (found := pattern.fullmatch(text)) and found["month"] in MONTHS:
            return (_days(found["year"], str(MONTHS[found["month"]]), found["day"] or "1", time),) * 3
    return _NO_DATE


def all_readings(texts: Sequence[str], compact: bool = False) -> np.ndarray:
    """`readings`, a row for each text."""
    if _ISO_LINES.fullmatch("\n".join([*texts, ""])):
        try:
            return np.repeat(days_since_1970(np.array(texts, "datetime64[us]"))[:, None], 3, axis=1)
        except ValueError:  # such as 30 February
            pass
    return np.array([readings(text, compact) for text in texts])


def days_since_1970(moments: np.ndarray) -> np.ndarray:
    return (moments.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s") / 86400


def is_date(text: str, compact: bool = False) -> bool:
    return not all(map(math.isnan, readings(text, compact)))


@lru_cache(4096)
def is_value(text: str) -> bool:
    """Whether a cell is a number or a date, and so unlike a name."""
    return is_number(text) or is_date(text)


def _days(year: str, month: str, day: str, seconds: float) -> float:
    if len(year) == 1 or len(day) > 2:
        return math.nan
    century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
    try:
        days = date(century + int(year), int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return math.nan
    return (days * 86400 + seconds) / 86400


def _seconds(noon: str, hour: str, minute: str, second: str, half: str, sign: str, *zone: str) -> float:
    hours, seconds = int(hour), float(second.replace(",", ".") or 0)
    if hours > 24 or int(minute) > 59 or seconds >= 61:
        return math.nan
    if half or noon:
        hours = hours % 12 + 12 * (half == "p" or noon == "下午")
    offset = int(f"{sign}1") * (60 * int(zone[0]) + int(zone[1] or 0)) if sign else 0
    return 3600 * hours + 60 * (int(minute) - offset) + seconds

"""Counts and numbers as the window and the command line write and read them."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from fivetribes.translation import tr, tr_in


def counted(count: float, singular: str, plural: str = "") -> str:
    """`counted(1200, "row")` is "1,200 rows". Catalogues hold it as "{count} row", since nouns differ in how
    they are counted."""
    key = "{count} " + singular
    if (template := tr(key)) != key:
        return template.format(count=f"{count:,.0f}")
    return f"{count:,.0f} {singular if count == 1 else plural or singular + 's'}"


def percent(fraction: float) -> str:
    """A percentage that is never rounded up to 100% or down to 0%."""
    for decimals in range(5):
        text = f"{100 * fraction:.{decimals}f}"
        if fraction in (0, 1) or 1 <= float(text) <= 99 or (float(text) % 100 and decimals):
            break
    return text + "%"


def chance(probability: float) -> str:
    """A percentage with one decimal, which is 0% or 100% only for what is impossible or certain."""
    if probability == 0 or probability >= 1:
        return f"{probability:.0%}"
    return "<0.1%" if probability < 0.0005 else ">99.9%" if probability >= 0.9995 else f"{probability:.1%}"


def short_number(value: float, digits: int = 4) -> str:
    """About `digits` significant digits, with no exponent for everyday sizes."""
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"


def exact_number(value: float) -> str:
    """The shortest text that reads back as `value`, with no ".0" on whole numbers."""
    return repr(float(value) + 0.0).removesuffix(".0")


def typed_value(text: str) -> Any:
    """A parameter as someone typed it: JSON where it parses as JSON, otherwise text."""
    try:
        return json.loads({"None": "null", "True": "true", "False": "false"}.get(text, text))
    except (ValueError, RecursionError):
        return text


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    text = " ".join(text.split())
    return tr("“{text}”", text=text if len(text) <= 40 else text[:39] + "…")


def listed(texts: Iterable[str], most: int = 4) -> str:
    return some_of(map(quoted, texts), most)


def some_of(quotations: Iterable[str], most: int = 4) -> str:
    shown = list(islice(quotations, most + 1))
    if len(shown) > most:
        return tr("{some} and others", some=joined(shown[:most]))
    *first, last = shown or [""]
    return tr_in("between quotations", " and ").join([joined(first), last]) if first else last


def joined(texts: Iterable[str]) -> str:
    """With the language's own comma between them."""
    return tr_in("between items", ", ").join(texts)


def all_of(texts: Iterable[str]) -> str:
    *first, last = [*texts] or [""]
    return tr("{first} and {last}", first=joined(first), last=last) if first else last


def one_of(texts: Iterable[str]) -> str:
    *first, last = [*texts] or [""]
    return tr("{first} or {last}", first=joined(first), last=last) if first else last


def flush_right(texts: Iterable[str], widths: Iterable[int]) -> str:
    """One line of a printed table. Unlike `str.rjust`, it counts a Chinese character as two cells."""
    from rich.cells import cell_len  # too slow for the first screen

    return "".join(" " * (width - cell_len(text)) + text for text, width in zip(texts, widths, strict=True))

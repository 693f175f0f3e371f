"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 8% and €3."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

# Cells that stand for no value among numbers or dates, in lower case.
_GAPS = {""} | frozenset(
    "? na n/a n.a. n.a nan nat <na> null none nil missing . .. ... - -- --- – — / \\n 无 無 缺失 "  # noqa: SIM905
    "#n/a #div/0! #value! #ref! #name? #num! #null!".split()
)
CURRENCY = re.compile("[$€£¥￥₹₩₽元]")
# The keyboard's forms of full-width characters, the minus sign and unusual spaces.
KEYBOARD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−’\u00a0\u202f\u2009\u3000", "-'    "
)

_INFINITY = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_LOSS = re.compile(r"\(([\d.,' ]+)\)|([\d.,' ]+)-")  # as accountants write it
_CODE = re.compile(r"^(?:0[0-9]+|[0-9]{16,}(?:\.0)?)$", re.MULTILINE)
_WITH_UNIT = re.compile(
    r"[+-]?\d[\d.,' ]*?\s*([cmk]?m[²³23]?|[mk]g|g|lbs?|oz|m[lL]|°[CF]?|℃|℉|km/h|mph|k?Wh?|[kMG]?Hz|"
    r"mmHg|ms|min|hours?|days?|months?|years?|yrs?|"
    r"厘米|毫米|米|公里|平米|平方米|㎡|千克|公斤|斤|克|毫升|岁|歲|分|分钟|小时|天|个|件|次|人|万元?)"
)
_UNUSUAL = {".": re.compile(r"[^0-9.eE+-]"), ",": re.compile(r"[^0-9,eE+-]")}


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return re.compile(
        rf"([+-]?)(?=[{mark}]?\d)(\d*|{thousands})(?:[{mark}](\d*))?([eE][+-]?\d{{1,4}})?", re.ASCII
    )


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_NO_GROUPS = str.maketrans("", "", ",. '")


def number(text: str, mark: str) -> float:
    """The value of `text` if `mark` is the decimal mark, or NaN."""
    shift = 0
    if not (found := _NUMBER[mark].fullmatch(text)):
        if _INFINITY.fullmatch(text):
            return math.inf
        text = CURRENCY.sub("", text.translate(KEYBOARD), count=1).strip()
        if text.endswith("%"):
            text, shift = text[:-1].rstrip(), -2
        if not (found := _NUMBER[mark].fullmatch(text)):
            loss = _LOSS.fullmatch(text)
            return -number((loss[1] or loss[2]).strip(), mark) * 10.0**shift if loss else math.nan
    sign, whole, fraction, exponent = found.groups("")
    return float(f"{sign}{whole.translate(_NO_GROUPS)}.{fraction}e{int(exponent[1:] or 0) + shift}")


def numbers(texts: Sequence[str], mark: str) -> list[float]:
    if (plain := plain_numbers(texts, mark)) is not None:
        return plain
    return [number(text, mark) for text in texts]


def plain_numbers(texts: Sequence[str], mark: str) -> list[float] | None:
    """The values, if all are written as a program would, with no grouping and no symbols."""
    if _UNUSUAL[mark].search("".join(texts)):
        return None
    try:
        return list(map(float, texts if mark == "." else [text.replace(",", ".") for text in texts]))
    except ValueError:
        return None


def shows(mark: str, texts: Sequence[str]) -> bool:
    """Whether some plain number can be read only with this decimal mark."""
    other = "," if mark == "." else "."
    return any(mark in text and math.isnan(number(text, other)) for text in texts)


def is_number(text: str) -> bool:
    return not (math.isnan(number(text, ".")) and math.isnan(number(text, ",")))


def is_gap(text: str) -> bool:
    return text.lower() in _GAPS


def are_gaps(texts: Sequence[str]) -> Iterator[bool]:
    return map(_GAPS.__contains__, map(str.lower, texts))


def codes_among(texts: Sequence[str]) -> list[str]:
    """Digits that a number would not keep: leading zeros, or more than 15 of them."""
    return _CODE.findall("\n".join(texts))


def shared_unit(texts: Sequence[str]) -> str:
    """The unit that most of these texts end with, as in 150cm, if there is one."""
    units = Counter(found[1] for text in texts if (found := _WITH_UNIT.fullmatch(text)))
    return next((unit for unit, count in units.most_common(1) if 2 * count > len(texts)), "")

"""What one line of an ARFF file says."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain

import numpy as np

from fivetribes.data.readers import dates, numbers
from fivetribes.data.readers.cells import tidy
from fivetribes.data.table import Kind
from fivetribes.translation import tr
from fivetribes.words import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|[,{{}}'"]|%.*|[^\s,{{}}'"%][^\s,{{}}%]*""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS: dict[str, Kind] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "text",
    "date": "date",
}
_JAVA_FIELDS = {
    "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A",
    "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z",
    "z": "%Z",
}  # fmt: skip
MISSING = "\0"  # an unquoted question mark; no text holds this character


class Damage(Exception):
    """What is wrong with the line being read."""


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def zero(self) -> str:
        """The value that a sparse row leaves out."""
        return self.categories[0] if self.categories else "0" if self.kind == "number" else MISSING


def tokens_of(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise Damage(tr("opens a quotation mark that is not closed"))
    return tokens[:-1] if tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _value(token: str) -> str:
    if token in ("{", "}"):
        raise Damage(tr("has a {token} in the wrong place", token=token))
    return MISSING if token == "?" else _unquoted(token)


def values_of(tokens: list[str], width: int | None = None) -> list[str]:
    """Commas part values. So do spaces, unless the commas alone give the right number."""
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(_value(token))
    if len(groups) == width or (width is None and len(groups) > 1):
        return [" ".join(group) for group in groups if group or width]
    return list(chain.from_iterable(groups))


def sparse_row(tokens: list[str], zeros: list[str]) -> list[str]:
    inner = [token for token in tokens[1:] if token != ","]
    if inner[-1:] != ["}"] or len(inner) % 2 == 0:
        raise Damage(
            tr(
                "should be pairs of a position and a value between {opening} and {closing}",
                opening="{",
                closing="}",
            )
        )
    row = zeros.copy()
    for position, token in zip(inner[:-1:2], inner[1::2], strict=True):
        if not position.isdecimal() or len(position) > 9 or int(position) >= len(row):
            raise Damage(
                tr(
                    "has the position {position}, but positions run from 0 to {count:,}",
                    position=quoted(position),
                    count=len(row) - 1,
                )
            )
        row[int(position)] = _value(token)
    return row


def weight_of(token: str) -> float:
    if not 0 <= (weight := numbers.number(token, ".")) < np.inf:
        raise Damage(tr("has the weight {token}, which should be a number from zero up", token=quoted(token)))
    return weight


def attribute_of(tokens: list[str]) -> Attribute:
    if len(tokens) < 2:
        raise Damage(tr("should give an attribute's name and then its type"))
    name, word = _unquoted(tokens[0]), tokens[1].lower().partition("[")[0]
    if word == "{":
        values = [tidy(value).replace(MISSING, "?") for value in values_of(tokens[2 : tokens.index("}")])]
        return Attribute(name, "category", tuple(dict.fromkeys(values)))
    if word not in _KINDS:
        raise Damage(
            tr(
                "gives {name} the type {tokens}. The types that can be read are numeric, string, date and a "
                "list of values in {{ }}",
                name=quoted(name),
                tokens=quoted(tokens[1]),
            )
        )
    pattern = " ".join(map(_unquoted, tokens[2:])) if word == "date" else ""
    return Attribute(
        name, _KINDS[word], date_format=re.sub(r"'([^']*)'|([A-Za-z])\2*|%", _date_field, pattern)
    )


def _date_field(found: re.Match[str]) -> str:
    """One field of a Java date pattern, for `strptime`."""
    if not found[2]:
        return (found[0] if found[1] is None else found[1] or "'").replace("%", "%%")
    return _JAVA_FIELDS.get(found[0]) or _JAVA_FIELDS.get(found[2], found[0])


def days_of(text: str, pattern: str) -> float:
    if not pattern:
        return dates.readings(text)[2]
    try:
        moment = datetime.strptime(text, pattern)
    except (ValueError, re.error):
        return np.nan
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 86400

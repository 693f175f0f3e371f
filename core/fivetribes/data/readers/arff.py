"""Weka's ARFF: dense or sparse rows, with quoted values, strings, dates and row weights."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers import dates, numbers
from fivetribes.data.readers.cells import Cells, Collector, tidy
from fivetribes.data.readers.columns import chosen_kinds, distinct_names, interpreted, table_of
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.meaning import finite
from fivetribes.data.readers.spellings import named_once
from fivetribes.data.readers.text import Text
from fivetribes.data.spelling import loosely
from fivetribes.data.table import Column, Kind, Table, Written
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed, quoted

_BLOCK = 100_000  # characters
_BATCH_CELLS = 30_000
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_QUOTED}|[,{{}}'"]|%.*|[^\s,{{}}'"%][^\s,{{}}%]*""")
_SPECIAL = re.compile(r"""['"{}%]""")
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
_MISSING = "\0"  # an unquoted question mark; no text holds this character


class _Damage(Exception):
    """What is wrong with the line being read."""


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def zero(self) -> str:
        """The value that a sparse row leaves out."""
        return self.categories[0] if self.categories else "0" if self.kind == "number" else _MISSING


def is_arff(text: Text) -> bool:
    opening = re.match(r"(?:\s*+%.*+)*+\s*+(@relation\b|@attribute\b)?", text.first, re.IGNORECASE)
    return opening is not None and (
        bool(opening[1]) or (text.suffix == ".arff" and opening.end() == len(text.first))
    )


class Arff:
    def __init__(self, text: Text, job: Job) -> None:
        self.text, self.job = text, job
        self.line = 0
        self.attributes: list[_Attribute] = []
        self.weights: dict[int, float] = {}
        job.head = [[line] for line in text.first.split("\n")[:-1]]

    def read(self) -> Steps[Table]:
        job = self.job
        try:
            self.attributes = yield from self._header(self._lines())
            job.check_size(1, len(self.attributes))
            self.names = distinct_names([attribute.name for attribute in self.attributes], job)
            columns = yield from interpreted(self.names, self._gather, job)
        except _Damage as damage:
            raise InputError(
                tr("Line {line:,} of {name} {damage}.", line=self.line, name=job.name, damage=damage)
            ) from None
        table = yield from table_of(columns, job)
        if not self.weights:
            return table
        weights = np.ones(len(table))
        weights[list(self.weights)] = list(self.weights.values())
        return table.with_weights(weights)

    def _lines(self) -> Iterator[str]:
        self.line = 0
        for block in self.text.blocks(_BLOCK, quotes=False):
            for line in block.split("\n")[:-1]:
                self.line += 1
                if (line := line.strip()) and line[0] != "%":
                    yield line

    def _header(self, lines: Iterator[str]) -> Steps[list[_Attribute]]:
        attributes: list[_Attribute] = []
        for line in lines:
            keyword = line.split(maxsplit=1)[0].lower()
            if keyword == "@data":
                if not attributes:
                    raise _Damage(tr("starts the data before any @attribute line"))
                return attributes
            if keyword == "@attribute":
                tokens = _tokens(line)[1:]
                while "{" in tokens and "}" not in tokens:  # a long list of values may go on
                    if (more := next(lines, "@"))[0] == "@":
                        raise _Damage(
                            tr("comes before the list of values above it is closed with {brace}", brace="}")
                        )
                    tokens += _tokens(more)
                attributes.append(_attribute(tokens))
                yield self.job.progress
            elif keyword != "@relation":
                raise _Damage(tr("should start with @attribute or @data, not {line}", line=quoted(line)))
        raise _Damage(tr("is the last, and there has been no @data line. The file may have been cut short"))

    def _gather(self, as_text: Collection[int]) -> Steps[list[Cells | Column]]:
        job, lines = self.job, self._lines()
        yield from self._header(lines)
        kinds = chosen_kinds(self.names, job)
        changed = {at for at, kind in kinds.items() if kind != self.attributes[at].kind}
        collectors = [Collector() for _ in self.attributes]
        places: list[int] = []
        written: list[str] = []
        rows = self._rows(lines, places)
        while batch := list(islice(rows, max(20, _BATCH_CELLS // len(collectors)))):
            job.check_size(len(places), len(collectors))
            if job.as_written:
                written += [Written.joined([c.replace(_MISSING, "?") for c in r], len(r)) for r in batch]
            for at, cells in enumerate(zip(*batch, strict=True)):
                if at in changed:
                    collectors[at].add_texts([cell.strip().replace(_MISSING, "") for cell in cells])
                elif self.attributes[at].kind == "number":
                    collectors[at].add_numbers(self._numbers(cells, at, places[-len(batch) :]))
                else:
                    collectors[at].add_texts(cells)
                if at % 500 == 0:
                    yield job.progress
        if not places:
            raise _Damage(tr("is the last, and there are no rows after @data"))
        job.lines = np.array(places)
        if job.as_written:
            job.written = Written(tuple(a.name for a in self.attributes), tuple(self.names), tuple(written))
        columns: list[Cells | Column] = []
        for at, collector in enumerate(collectors):
            gathered = yield from collector.cells(job)
            columns.append(gathered if at in changed else (yield from self._column(at, gathered)))
        return columns

    def _rows(self, lines: Iterator[str], places: list[int]) -> Iterator[list[str]]:
        width = len(self.attributes)
        zeros = [attribute.zero for attribute in self.attributes]
        for line in lines:
            row = [] if _SPECIAL.search(line) else line.split(",")
            if len(row) != width:
                tokens = _tokens(line)
                if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                    self.weights[len(places)] = _weight(tokens[-2])
                    del tokens[-3:]
                row = _sparse(tokens, zeros) if tokens[0] == "{" else _values(tokens, width)
            elif "?" in line:
                row = [_MISSING if cell.strip() == "?" else cell for cell in row]
            if len(row) != width:
                raise _Damage(
                    tr(
                        "has {values}, but there are {attributes}",
                        values=counted(len(row), "value"),
                        attributes=counted(width, "attribute"),
                    )
                )
            places.append(self.line)
            yield row

    def _numbers(self, cells: tuple[str, ...], position: int, places: list[int]) -> np.ndarray:
        if (plain := numbers.plain_numbers(cells, ".")) is not None:
            return np.array(plain)
        values = np.full(len(cells), np.nan)
        for row, cell in enumerate(map(str.strip, cells)):
            if cell != _MISSING and not numbers.is_gap(cell) and cell not in (self.job.options.missing or ()):
                values[row] = value = numbers.number(cell, ".")
                if value != value or "," in cell:
                    self.line = places[row]
                    raise _Damage(
                        tr(
                            "has {cell} for {names}, which should be a number",
                            cell=quoted(cell),
                            names=quoted(self.names[position]),
                        )
                    )
        return values

    def _column(self, position: int, cells: Cells) -> Steps[Column]:
        attribute, name, job = self.attributes[position], self.names[position], self.job
        if cells.numbers is not None:
            return Column(name, "number", finite(cells.numbers, name, job))
        marks = {_MISSING, *(job.options.missing or ())} | ({""} - set(attribute.categories))
        gaps = np.array([text in marks for text in cells.texts])
        if attribute.kind == "text":
            texts, codes = yield from named_once(cells.texts, ~gaps, name, job, merge=False)
            return Column(name, "text", codes[cells.codes], texts)
        if attribute.kind == "date":
            read = partial(_days, pattern=attribute.date_format)
            values = np.array((yield from job.in_slices(lambda part: map(read, part), cells.texts)))
            wrong, expected = np.isnan(values) & ~gaps, tr("should be a date in the declared format")
            values[gaps] = np.nan
        else:
            declared = {text: code for code, text in enumerate(attribute.categories)}
            loose = {loosely(text): code for text, code in declared.items()}
            values = np.array(
                [declared.get(text, loose.get(loosely(text), -1)) for text in cells.texts], np.int32
            )
            wrong, expected = (
                (values < 0) & ~gaps,
                tr("is declared to hold {categories}", categories=listed(attribute.categories)),
            )
            values[gaps] = -1
        if wrong.any():
            row, text = cells.first(wrong)
            raise InputError(
                tr(
                    "{place} of {file} has {text} for {name}, which {expected}.",
                    place=job.place(row).capitalize(),
                    file=job.name,
                    text=quoted(text),
                    name=quoted(name),
                    expected=expected,
                )
            )
        return Column(name, attribute.kind, values[cells.codes], attribute.categories)


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise _Damage(tr("opens a quotation mark that is not closed"))
    return tokens[:-1] if tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _value(token: str) -> str:
    if token in ("{", "}"):
        raise _Damage(tr("has a {token} in the wrong place", token=token))
    return _MISSING if token == "?" else _unquoted(token)


def _values(tokens: list[str], width: int | None = None) -> list[str]:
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


def _sparse(tokens: list[str], zeros: list[str]) -> list[str]:
    inner = [token for token in tokens[1:] if token != ","]
    if inner[-1:] != ["}"] or len(inner) % 2 == 0:
        raise _Damage(
            tr(
                "should be pairs of a position and a value between {opening} and {closing}",
                opening="{",
                closing="}",
            )
        )
    row = zeros.copy()
    for position, token in zip(inner[:-1:2], inner[1::2], strict=True):
        if not position.isdecimal() or len(position) > 9 or int(position) >= len(row):
            raise _Damage(
                tr(
                    "has the position {position}, but positions run from 0 to {count:,}",
                    position=quoted(position),
                    count=len(row) - 1,
                )
            )
        row[int(position)] = _value(token)
    return row


def _weight(token: str) -> float:
    if not 0 <= (weight := numbers.number(token, ".")) < np.inf:
        raise _Damage(
            tr("has the weight {token}, which should be a number from zero up", token=quoted(token))
        )
    return weight


def _attribute(tokens: list[str]) -> _Attribute:
    if len(tokens) < 2:
        raise _Damage(tr("should give an attribute's name and then its type"))
    name, word = _unquoted(tokens[0]), tokens[1].lower().partition("[")[0]
    if word == "{":
        values = [tidy(value).replace(_MISSING, "?") for value in _values(tokens[2 : tokens.index("}")])]
        return _Attribute(name, "category", tuple(dict.fromkeys(values)))
    if word not in _KINDS:
        raise _Damage(
            tr(
                "gives {name} the type {tokens}. The types that can be read are numeric, string, date and a "
                "list of values in {{ }}",
                name=quoted(name),
                tokens=quoted(tokens[1]),
            )
        )
    pattern = " ".join(map(_unquoted, tokens[2:])) if word == "date" else ""
    return _Attribute(
        name, _KINDS[word], date_format=re.sub(r"'([^']*)'|([A-Za-z])\2*|%", _date_field, pattern)
    )


def _date_field(found: re.Match[str]) -> str:
    """One field of a Java date pattern, for `strptime`."""
    if not found[2]:
        return (found[0] if found[1] is None else found[1] or "'").replace("%", "%%")
    return _JAVA_FIELDS.get(found[0]) or _JAVA_FIELDS.get(found[2], found[0])


def _days(text: str, pattern: str) -> float:
    if not pattern:
        return dates.readings(text)[2]
    try:
        moment = datetime.strptime(text, pattern)
    except (ValueError, re.error):
        return np.nan
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() / 86400

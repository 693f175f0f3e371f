"""The grammar of BIF: its text as blocks of names and numbers, not yet checked against each other."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import quoted

_COMMENT = r"//[^\n]*+|/\*.*?\*/"
GAP = rf"(?:\s++|{_COMMENT})*+"
_QUOTED = r'"(?:[^"\\\n]|\\[^\n])*+"'
_WORD = r'(?:[^\s{}()\[\]|,，;；"/]|/(?![/*]))++'
_TOKEN = re.compile(rf"{GAP}(?P<token>(?P<name>{_QUOTED}|{_WORD})|.|$)", re.DOTALL)
_PROPERTY = re.compile(rf"(?:{_QUOTED}|[^;；}}])*+")
_NUMBERS = re.compile(rf"(?:[-+\d.eE\s,，]++|{_COMMENT})*+", re.DOTALL)
_BETWEEN_NUMBERS = re.compile(rf"[,，]|{_COMMENT}", re.DOTALL)
_MARKS = {"，": ",", "；": ";"}

_PROPERTY_OR_END = tr("“property” or “{brace}”", brace="}")

Names = list[list[str]]  # the words between one comma and the next


class Variable(NamedTuple):
    at: int  # a position in the text
    name: str
    states: list[str]


class Entry(NamedTuple):
    at: int
    given: Names | str  # the parents' states, "table" or "default"
    numbers: list[float]


@dataclass
class Probability:
    at: int
    family: Names  # the variable, then its parents
    entries: list[Entry] = field(default_factory=list)


def as_names(groups: Names, wanted: int) -> list[str]:
    """Commas are optional, but some programs put spaces in names without quoting them."""
    if len(groups) == wanted:
        return [" ".join(group) for group in groups]
    return [word for group in groups for word in group]


class Parser:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.variables: list[Variable] = []
        self.probabilities: list[Probability] = []
        self.at = self._end = 0  # of the latest token
        self._token, self._is_name = "", False

    def error(self, at: int, problem: str) -> InputError:
        line = self.text.count("\n", 0, at) + 1
        return InputError(tr("Line {line:,} of {file} {problem}", line=line, file=self.file, problem=problem))

    def parsing(self) -> Iterator[None]:
        """It pauses after each block and row."""
        while token := self._next().lower():
            if token == "network":
                self._names("{")
                for _ in self._statements():
                    raise self._unexpected(_PROPERTY_OR_END)
            elif token == "variable":
                self._variable()
            elif token == "probability":
                yield from self._probability()
            elif token != ";":
                raise self._unexpected(tr("“network”, “variable” or “probability”"))
            yield

    def _variable(self) -> None:
        at, names = self.at, as_names(self._names("{"), 1)
        states: list[str] | None = None
        for token in self._statements():
            if token != "type" or states is not None:
                raise self._unexpected(_PROPERTY_OR_END if states else tr("“type discrete”"))
            states = self._states()
        if len(names) != 1 or not states:
            example = "variable rain { type discrete [ 2 ] { yes, no }; }"
            lack = (
                tr("has a variable with no name. Write: {example}")
                if states
                else tr("has a variable with no states. Write: {example}")
            )
            raise self.error(at, lack.format(example=example))
        self.variables.append(Variable(at, names[0], states))

    def _states(self) -> list[str]:
        if self._next().lower() != "discrete":
            raise self.error(
                self.at,
                tr("has the type {token}. Only discrete ones can be read.", token=quoted(self._token)),
            )
        at, count = self.at, ""
        if self._next() == "[":
            count = " ".join(as_names(self._names("]"), 1))
            self._next()
        if self._token != "{":
            raise self._unexpected(tr("“{brace}” and the states", brace="{"))
        groups = self._names("}")
        states = as_names(groups, int(count) if count.isdecimal() and len(count) < 10 else -1)
        if count and count.lstrip("0") != str(len(states)):
            raise self.error(
                at,
                tr(
                    "announces {count} states and lists {listed:,}. Make them agree.",
                    count=quoted(count),
                    listed=len(states),
                ),
            )
        return states

    def _probability(self) -> Iterator[None]:
        at = self.at
        self._expect("(")
        self.probabilities.append(block := Probability(at, self._names(")")))
        self._expect("{")
        for token in self._statements():
            at = self.at
            if token not in ("(", "table", "default"):
                raise self._unexpected(
                    tr("“table”, “default”, a row such as “(yes) 0.9, 0.1;” or “{brace}”", brace="}")
                )
            block.entries.append(Entry(at, self._names(")") if token == "(" else token, self._numbers()))
            yield

    def _statements(self) -> Iterator[str]:
        """The first token of each in a block, apart from properties."""
        while (token := self._next().lower()) != "}":
            if token == "property":
                self._take(_PROPERTY)
            elif token != ";":
                yield token

    def _names(self, closing: str) -> Names:
        groups: Names = [[]]
        while (token := self._next()) != closing:
            if self._is_name:
                groups[-1].append(_unquoted(token))
            elif token in (",", "|"):
                groups.append([])
            else:
                raise self._unexpected(tr("a name or “{closing}”", closing=closing))
        return list(filter(None, groups))

    def _numbers(self) -> list[float]:
        at, words = self.at, _BETWEEN_NUMBERS.sub(" ", self._take(_NUMBERS)).split()
        if self._next() == "}":  # the last semicolon is often left out
            self._end = self.at
        elif self._token != ";":
            raise self._unexpected(tr("a probability or “;”"))
        try:
            return list(map(float, words))
        except ValueError:
            raise self.error(at, tr("has a probability that is not a number. Write it like 0.25.")) from None

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self._end)
        assert found is not None
        self._end = found.end()
        return found[0]

    def _next(self) -> str:
        found = _TOKEN.match(self.text, self._end)
        assert found is not None
        (self.at, self._end), token = found.span("token"), found["token"]
        self._token, self._is_name = _MARKS.get(token, token), found["name"] is not None
        return self._token

    def _expect(self, mark: str) -> None:
        if self._next() != mark:
            raise self._unexpected(f"“{mark}”")

    def _unexpected(self, wanted: str) -> InputError:
        if not self._token:
            return self.error(
                len(self.text.rstrip()), tr("ends the file where {wanted} should follow.", wanted=wanted)
            )
        if unclosed := {"/": tr("comment"), '"': tr("quotation")}.get(self._token):
            return self.error(self.at, tr("opens a {unclosed} that is never closed.", unclosed=unclosed))
        return self.error(
            self.at, tr("has {token} where {wanted} should be.", token=quoted(self._token), wanted=wanted)
        )


def _unquoted(token: str) -> str:
    if not token.startswith('"'):
        return token
    with suppress(ValueError):  # other programs' backslashes stand for themselves
        return json.loads(token)
    return token[1:-1]

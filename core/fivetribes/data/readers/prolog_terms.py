"""Prolog text as statements. Only what a ground fact needs is understood."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from fivetribes.data.facts import as_atom, unescaped
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import one_of, quoted

MOST_NESTING = 20

GAP = r"(?:[\s\ufeff\u200b]++|[%％][^\n]*+|/\*.*?\*/)*+"
_TOKEN = re.compile(
    GAP
    + r"""(?:
        (?P<word>[^\W\d]\w*+(?:[-·]\w++)*+)
      | (?P<mark>[(),\[\]（），、]|[:：?][-－]|-->|\\\+)
      | (?P<number>[-−－]?\d++(?:[.．]\d++)?(?:[eE][-+]?\d++)?(?!\w))
      | (?P<quoted>'(?:[^'\\\n]|''|\\.)*+'|"(?:[^"\\\n]|""|\\.)*+"|‘[^\n]*?’(?!\w)|“[^”\n]*+”)
      | (?P<other>/\*|\w++|.|\Z)
    )""",
    re.VERBOSE | re.DOTALL,
)
_WIDE = {"（": "(", "）": ")", "，": ",", "、": ",", "。": ".", "．": ".", "＋": "+", "－": "-", "−": "-"}
_WIDE |= {"：-": ":-", "：－": ":-", ":－": ":-"}
_PREFIXES = {"+": "pos", "-": "neg", "\\+": "neg", "not": "neg"}
_FULL_STOP = tr("a full stop")
_UNCLOSED = {"/*": tr("a comment"), **dict.fromkeys("'\"‘“", tr("a quotation"))}


class Compound(NamedTuple):
    name: str  # empty for a list
    arguments: tuple["Compound | str", ...]

    def __str__(self) -> str:
        inside = ", ".join(map(str, self.arguments))
        return f"{self.name}({inside})" if self.name else f"[{inside}]"


class Directive(NamedTuple):
    first_word: str


class Parser:
    """Constants come out as Prolog writes them, so that `ann` and `'ann'` are one."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        self._tokens = _TOKEN.finditer(text)
        self._spelt: dict[str, str] = {}
        self._variable: tuple[str, int] | None = None
        self._kind, self._token, self._at, self._before = "", "", 0, 0
        self._advance()

    def line_of(self, position: int) -> str:
        number = self._text.count("\n", 0, position) + 1
        return f"{number:,}"

    def refusal(self, position: int, problem: str) -> InputError:
        return InputError(
            tr(
                "Line {line_of} of {name} {problem}",
                line_of=self.line_of(position),
                name=self._name,
                problem=problem,
            )
        )

    def statements(self) -> Iterator[tuple[Compound | Directive | str, int]]:
        """Each with its position. A prefix becomes `pos(…)` or `neg(…)`."""
        while self._token:
            start = self._at
            if self._token in (":-", "?-"):
                yield self._directive(), start
                continue
            term = self._statement()
            if self._token in (":-", "-->"):
                raise self.refusal(
                    start, tr("holds a rule. Only facts can be read, so list what it implies.")
                )
            if self._variable is not None:
                word, at = self._variable
                name = one_of([word.lower(), f"'{word}'"]) if word[0] != "_" else f"'{word}'"
                problem = tr(
                    "has the variable {word}, and a fact cannot. For a name, write {name}.",
                    word=quoted(word),
                    name=name,
                )
                raise self.refusal(at, problem)
            if self._token not in (".", ""):
                raise self._unexpected(_FULL_STOP)
            self._advance()
            yield term, start

    def _advance(self) -> str:
        passed, self._before = self._token, self._at
        if (found := next(self._tokens, None)) is not None:
            self._kind = kind = found.lastgroup or ""
            self._token, self._at = _WIDE.get(found[kind], found[kind]), found.start(kind)
        return passed

    def _directive(self) -> Directive:
        """It ends at a full stop that no other sign touches, as those in `=..` do."""
        start, depth = self._at, 0
        self._advance()
        directive = Directive(self._token)
        while self._token and (depth > 0 or self._token != "." or self._text[self._at - 1] in "=."):
            depth += (self._token in ("(", "[")) - (self._token in (")", "]"))
            closed = not depth and (self._token == ")" or self._kind == "number")
            self._advance()
            if closed and self._kind == "word" and "\n" in self._text[self._before : self._at]:
                raise self._unexpected(_FULL_STOP)  # or the next fact would be skipped too
        if depth:
            raise self.refusal(start, tr("opens a bracket that is never closed."))
        self._advance()
        return directive

    def _statement(self) -> Compound | str:
        if self._token not in _PREFIXES:
            return self._term(0)
        name, bracketed = _PREFIXES[self._advance()], self._token == "("
        if not bracketed:
            return Compound(name, (self._term(1),))
        inside = self._arguments(")", 0)
        return Compound(name if len(inside) == 1 and isinstance(inside[0], Compound) else "not", inside)

    def _term(self, depth: int) -> Compound | str:
        kind, token = self._kind, self._token
        if token == "[":
            return Compound("", self._arguments("]", depth))
        if kind in ("mark", "other"):
            raise self._unexpected(tr("a name or a number"))
        if (text := self._spelt.get(token)) is None:
            text = self._spelt[token] = _spelling(kind, token)
            if kind == "word" and (token[0].isupper() or token[0] == "_") and self._variable is None:
                self._variable = token, self._at
        self._advance()
        if self._token == "(" and kind != "number":
            return Compound(text, self._arguments(")", depth))
        return text

    def _arguments(self, closing: str, depth: int) -> tuple[Compound | str, ...]:
        if depth >= MOST_NESTING:
            raise self.refusal(
                self._at,
                tr(
                    "nests brackets more than {most_nesting} deep, which is the limit.",
                    most_nesting=MOST_NESTING,
                ),
            )
        self._advance()
        found = [] if self._token == closing == "]" else [self._term(depth + 1)]
        while self._token == ",":
            self._advance()
            found.append(self._term(depth + 1))
        if self._token != closing and self._variable is None:
            raise self._unexpected(tr("a comma or “{closing}”", closing=closing))
        while self._token not in (closing, ".", ""):  # such as [H|T], where the variable is what to mention
            self._advance()
        self._advance()
        return tuple(found)

    def _unexpected(self, wanted: str) -> InputError:
        if self._token in _UNCLOSED:
            return self.refusal(
                self._at, tr("opens {unclosed} that is never closed.", unclosed=_UNCLOSED[self._token])
            )
        if not self._token or (self._before and "\n" in self._text[self._before : self._at]):
            return self.refusal(self._before, tr("needs {wanted} at its end.", wanted=wanted))
        problem = tr("has {token} where {wanted} should be.", token=quoted(self._token), wanted=wanted)
        if wanted != _FULL_STOP and self._token != ".":
            problem += tr(" Put a name with spaces or signs in quotes.")
        return self.refusal(self._at, problem)


def _spelling(kind: str, token: str) -> str:
    if kind == "quoted":
        return as_atom(unicodedata.normalize("NFC", unescaped(token[1:-1].replace(token[0] * 2, token[0]))))
    token = unicodedata.normalize("NFKC", token)
    if kind == "word":
        return as_atom(token)
    sign, digits = "-" * (token[0] in "-−"), token.lstrip("-−")
    if digits.isdecimal():
        return sign + digits.lstrip("0") if digits.strip("0") else "0"
    return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(sign + digits)))

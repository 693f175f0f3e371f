"""Reading typed arithmetic. It becomes a list of NumPy operations, so nothing that is typed is ever run."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import quoted

MOST_CHARACTERS, MOST_LEVELS = 10_000, 50

CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
FUNCTIONS: dict[str, np.ufunc] = {
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log")},
    **{name: getattr(np, name) for name in ("log2", "log10", "sqrt", "cbrt", "floor", "ceil", "sign", "abs")},
    **{prefix + name: getattr(np, f"arc{name}") for prefix in ("a", "arc") for name in ("sin", "cos", "tan")},
    "ln": np.log,
    "lg": np.log10,
    "round": np.rint,
    "atan2": np.arctan2,
    "hypot": np.hypot,
    "pow": np.power,
    "mod": np.mod,
    "min": np.minimum,
    "max": np.maximum,
}
_SUMS: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract}
_PRODUCTS: dict[str, np.ufunc] = {"*": np.multiply, "/": np.divide, "%": np.mod}
_SIGNS = str.maketrans({"×": "*", "·": "*", "⋅": "*", "÷": "/", "−": "-", "–": "-", "。": "."})
_NUMBER, _NAME = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", r"[^\W\d]\w*"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|\S")
_OPERAND = re.compile(rf"{_NUMBER}|{_NAME}|\(")

Step = float | str | np.ufunc  # a number, a variable's name, or an operation on the latest results


@dataclass(frozen=True)
class Arithmetic:
    steps: tuple[Step, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        """In order, with x2 before x10."""
        names = {step for step in self.steps if isinstance(step, str)}
        return tuple(sorted(names, key=lambda name: (name.rstrip("0123456789"), len(name), name)))

    def at(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        stack: list = []
        for step in self.steps:
            if isinstance(step, np.ufunc):
                stack[-step.nin :] = [step(*stack[-step.nin :])]
            else:
                stack.append(values[step] if isinstance(step, str) else step)
        return stack[0]


def plain(text: str) -> str:
    """With full-width and printed signs as a keyboard has them."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            tr(
                "That is too long: {count:,} characters, and the limit is {most_characters:,}.",
                count=len(text),
                most_characters=MOST_CHARACTERS,
            )
        )
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).replace("**", "^")


def parsed(text: str) -> Arithmetic:
    reader = _Reader(_TOKEN.findall(plain(text)))
    if not reader.ahead:
        raise InputError(tr("Type a formula, such as x^2 + sin(y)."))
    reader.sum(0)
    reader.expect("")
    return Arithmetic(tuple(reader.steps))


class _Reader:
    """Recursive descent. Only brackets, signs and powers go deeper, so a sum may have any number of terms."""

    def __init__(self, tokens: list[str]) -> None:
        self.steps: list[Step] = []
        self._waiting, self._last = ["", *reversed(tokens)], ""

    @property
    def ahead(self) -> str:
        return self._waiting[-1]

    def take(self) -> str:
        self._last = self._waiting.pop()
        return self._last

    def sum(self, level: int) -> None:
        self.product(level)
        while self.ahead in _SUMS:
            operation = _SUMS[self.take()]
            self.product(level)
            self.steps.append(operation)

    def product(self, level: int) -> None:
        self.power(level)
        while self.ahead in _PRODUCTS:
            operation = _PRODUCTS[self.take()]
            self.power(level)
            self.steps.append(operation)

    def power(self, level: int) -> None:
        if level > MOST_LEVELS:
            raise InputError(
                tr(
                    "The formula is nested too deeply: the limit is {most_levels} levels.",
                    most_levels=MOST_LEVELS,
                )
            )
        if self.ahead in _SUMS:
            sign = np.negative if self.take() == "-" else np.positive
            self.power(level + 1)
            return self.steps.append(sign)
        self.operand(level)
        if self.ahead == "^":
            self.take()
            self.power(level + 1)
            self.steps.append(np.power)

    def operand(self, level: int) -> None:
        if not _OPERAND.fullmatch(self.ahead):
            if self.ahead not in ("", ")", ",", "^", *_PRODUCTS):
                raise _foreign(self.ahead)
            if self._last:
                raise InputError(tr("A number or a variable is missing after “{sign}”.", sign=self._last))
            raise InputError(tr("A number or a variable is missing before “{sign}”.", sign=self.ahead))
        token = self.take()
        if token == "(":
            self.sum(level + 1)
            self.expect(")")
        elif re.fullmatch(_NUMBER, token):
            if math.isinf(number := float(token)):
                raise InputError(tr("{token} overflows: numbers go up to about 1e308.", token=quoted(token)))
            self.steps.append(number)
        elif token in FUNCTIONS or (self.ahead == "(" and token not in CONSTANTS):
            self.call(token, level)
        else:
            self.steps.append(CONSTANTS.get(token, token))

    def call(self, name: str, level: int) -> None:
        if (function := FUNCTIONS.get(name.lower())) is None:
            raise InputError(
                tr(
                    "{name} is not a function of arithmetic. To multiply, put * before the bracket. "
                    "The functions include sin, cos, tan, exp, log, sqrt, abs, min and max.",
                    name=quoted(name),
                )
            )
        if self.ahead != "(":
            raise InputError(tr("“{name}” is a function, so it needs brackets, as in {name}(x).", name=name))
        count = 0
        while not count or self.ahead == ",":
            self.take()
            self.sum(level + 1)
            count += 1
            if count > 2 and function in (np.minimum, np.maximum):
                self.steps.append(function)
                count -= 1
        self.expect(")")
        if count != function.nin:
            if function.nin == 1:
                raise InputError(tr("“{name}” takes one number, as in {name}(x).", name=name))
            raise InputError(tr("“{name}” takes two, as in {name}(x, y).", name=name))
        self.steps.append(function)

    def expect(self, closing: str) -> None:
        if (token := self.ahead) == closing:
            self.take()
        elif token in ("", ")"):
            raise InputError(
                tr("A bracket is closed but never opened." if token else "A bracket is never closed.")
            )
        elif _OPERAND.fullmatch(token):
            product = quoted(f"{self._last}*{token}")
            raise InputError(tr("A sign is missing. To multiply, write {product}.", product=product))
        else:
            raise _foreign(token)


def _foreign(sign: str) -> InputError:
    remedies = {
        "=": tr("Write only what comes after it, such as x^2 + y."),
        ",": tr("Write decimals with a point, as in 0.5."),
        "|": tr("Write abs(x)."),
        "√": tr("Write sqrt(x)."),
    }
    remedy = remedies.get(
        sign, tr("Use numbers, variables, + - * / ^, round brackets and functions like sin.")
    )
    return InputError(tr("{sign} is not arithmetic. {remedy}", sign=quoted(sign), remedy=remedy))

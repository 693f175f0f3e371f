"""Reading typed bounds: "-5..5" for every variable, or "x: 0..1, y: -pi..pi"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.evolution.problems.arithmetic import parsed, plain
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import listed, quoted

_FURTHEST = 1e300
_RANGE = re.compile(r"(?:([^:=]+)[:=])?(.+?)(?:\.\.\.?|~| to |到|至)(.+)")
_HOW = tr("Write low..high, such as -5..5, or x: 0..1, y: -2..2.")


def as_text(given: Any) -> Any:
    """A pair, or pairs by name, as they would be typed."""
    if isinstance(given, Mapping):
        return ", ".join(f"{name}: {as_text(pair)}" for name, pair in given.items())
    return "..".join(map(str, given)) if isinstance(given, list | tuple) and len(given) == 2 else given


def bounds_of(variables: Sequence[str], text: str) -> np.ndarray:
    """A row of lows and a row of highs. A range with no name is for all that have none of their own."""
    text = re.sub(r"\[([^][,]*),([^][,]*)\]", r"\1..\2", plain(text))
    if re.fullmatch(r"[^,]+,[^,]+", text) and not _RANGE.match(text):
        text = text.replace(",", "..")
    ranges: dict[str, tuple[float, float]] = {}
    for part in filter(str.strip, re.split("[,;、]", text)):
        if (found := _RANGE.fullmatch(part.strip())) is None:
            raise InputError(tr("{part} is not a range. {how}", part=quoted(part.strip()), how=_HOW))
        name, low, high = (found[1] or "").strip(), _end(found[2]), _end(found[3])
        if name and name not in variables:
            raise InputError(
                tr(
                    "The formula has no variable {name}. It has {variables}.",
                    name=quoted(name),
                    variables=listed(variables),
                )
            )
        if name in ranges:
            raise InputError(
                tr(
                    "There are two ranges for {name}. {how}",
                    name=quoted(name) if name else tr_in("variables", "everything"),
                    how=_HOW,
                )
            )
        if low > high:
            raise InputError(tr("In {part}, put the lower bound first.", part=quoted(part.strip())))
        ranges[name] = low, high
    if "" not in ranges and (unbounded := [name for name in variables if name not in ranges]):
        raise InputError(tr("Give bounds for {unbounded}. {how}", unbounded=listed(unbounded), how=_HOW))
    return np.array([ranges.get(name) or ranges[""] for name in variables]).T


def _end(text: str) -> float:
    if not text.strip() or (end := parsed(text)).variables:
        raise InputError(tr("The bound {text} is not a number. {how}", text=quoted(text.strip()), how=_HOW))
    with np.errstate(all="ignore"):
        value = float(end.at({}))
    if not abs(value) <= _FURTHEST:
        raise InputError(
            tr("The bound {text} must be a number between -1e300 and 1e300.", text=quoted(text.strip()))
        )
    return value

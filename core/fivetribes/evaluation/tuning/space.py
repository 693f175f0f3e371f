"""The values to try for each knob: a list, or a span such as 1..20."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.errors import InputError
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.knobs import Knob, Values, idle, knob_named, usual_knobs, with_values
from fivetribes.words import exact_number, typed_value

MOST_TRIALS = 10_000
_GRID_POINTS = 10
_MOST_WHOLE_POINTS = 30  # a span of whole numbers up to this long is tried in full
_DRAWS_PER_TRIAL = 20


class Span(Record):
    """Both ends count. One that covers a factor of 50 or more is spread by ratio, and not by difference."""

    low: float
    high: float
    whole: bool

    def __str__(self) -> str:
        return f"{exact_number(self.low)}..{exact_number(self.high)}"

    def at(self, share: float) -> float:
        low, high = (self.low - 0.499, self.high + 0.499) if self.whole else (self.low, self.high)
        by_ratio = self.low > 0 and self.high >= 50 * self.low
        value = low * (high / low) ** share if by_ratio else low + (high - low) * share
        return round(value) if self.whole else min(max(float(f"{value:.4g}"), low), high)

    def points(self) -> list[float]:
        if self.whole and self.high - self.low < _MOST_WHOLE_POINTS:
            return list(range(int(self.low), int(self.high) + 1))
        return list(dict.fromkeys(self.at(share) for share in np.linspace(0, 1, _GRID_POINTS).tolist()))


Choices = Span | tuple[Any, ...]
Space = dict[str, Choices]


def space_for(learner: Learner, wanted: Mapping[str, Any] | Iterable[str] | str | None) -> Space:
    """`wanted` names knobs, perhaps with values. Suggestions fill in whatever it leaves open."""
    wanted = [wanted] if isinstance(wanted, str) else wanted or [knob.name for knob in usual_knobs(learner)]
    given = wanted if isinstance(wanted, Mapping) else dict.fromkeys(wanted)
    if not given:
        raise InputError(
            "This algorithm has no settings to tune. Name a step of preparation, or choose another."
        )
    space = {}
    for name, values in given.items():
        knob = knob_named(name, learner)
        space[knob.name] = choices = choices_for(knob, values)
        for value in (choices.at(0), choices.at(1)) if isinstance(choices, Span) else choices:
            with_values(learner, {knob.name: knob.tidy(value)})
    return space


def choices_for(knob: Knob, given: Any) -> Choices:
    """From text such as "1, 2, 4", "[1, null]" or "0.01..10", or any values. None takes the suggestions."""
    if isinstance(given, Span):
        return given
    if given is None or (isinstance(given, str) and not given.strip()):
        given = knob.suggested()
    elif isinstance(given, str):
        if (
            ends := re.fullmatch(r"\s*([^,\[]+?)\s*(?:\.\.\.?|…|:|\bto\b)\s*([^,]+?)\s*", given)
        ) and knob.is_numeric:
            return _span(knob, *map(typed_value, ends.groups()))
        given = _parsed(knob, given)
    values = list(itertools.islice(given, MOST_TRIALS + 1)) if isinstance(given, Iterable) else [given]
    if not 0 < len(values) <= MOST_TRIALS:
        raise InputError(f"Give from 1 to {MOST_TRIALS:,} values to try for “{knob.title}”.")
    return tuple(map(knob.tidy, values))


def typed(knob: Knob, choices: Choices) -> str:
    """The text that `choices_for` reads as these."""
    if isinstance(choices, Span):
        return str(choices)

    def word(value: Any) -> str:
        if isinstance(value, tuple):
            return str(value[0] if len(value) == 1 else list(value))
        return exact_number(value) if isinstance(value, float) else knob.spell(value)

    return ", ".join(map(word, choices))


def points(knob: Knob, choices: Choices) -> list[Any]:
    return list(map(knob.tidy, choices.points() if isinstance(choices, Span) else choices))


def grid_size(space: Space) -> int:
    return math.prod(len(c.points() if isinstance(c, Span) else c) for c in space.values())


def grid(learner: Learner, space: Space) -> list[Values]:
    if grid_size(space) > MOST_TRIALS:
        raise InputError(
            f"That grid has {grid_size(space):,} combinations, and the limit is {MOST_TRIALS:,}. "
            "Give fewer values, or search at random."
        )
    axes = [points(knob_named(name, learner), choices) for name, choices in space.items()]
    return _distinct(learner, space, itertools.product(*axes), MOST_TRIALS)


def drawn(learner: Learner, space: Space, count: int, rng: np.random.Generator) -> list[Values]:
    """Up to `count` different combinations. The current settings come first if the lists hold them."""
    knobs = [knob_named(name, learner) for name in space]

    def draws() -> Iterator[Iterable[Any]]:
        if all(isinstance(c := space[knob.name], tuple) and knob.current in c for knob in knobs):
            yield [knob.current for knob in knobs]
        for _ in range(_DRAWS_PER_TRIAL * count):
            yield [
                knob.tidy(c.at(rng.random())) if isinstance(c, Span) else c[rng.integers(len(c))]
                for knob, c in zip(knobs, space.values(), strict=True)
            ]

    return _distinct(learner, space, draws(), count)


def _distinct(
    learner: Learner, space: Space, combinations: Iterable[Iterable[Any]], most: int
) -> list[Values]:
    """Combinations that differ only in a knob with no effect are one."""
    found: dict[str, Values] = {}
    reasons: dict[str, str] = {}
    for combination in combinations:
        values = dict(zip(space, combination, strict=True))
        try:
            changed = with_values(learner, values)
        except InputError:  # each value is allowed, but not together: its trial will say so
            changed = learner
        reasons |= {name: reason for name in values if (reason := idle(name, changed))}
        values = {name: value for name, value in values.items() if not idle(name, changed)}
        found.setdefault(repr(values), values)
        if len(found) == most:
            return list(found.values())
    for name in space.keys() - {name for values in found.values() for name in values}:
        raise InputError(reasons[name])
    return list(found.values())


def _span(knob: Knob, low: Any, high: Any) -> Span:
    whole = knob.kind != "number"
    sound = all(
        type(end) in (int, float) and math.isfinite(end) and not (whole and end % 1) for end in (low, high)
    )
    if not sound or low > high:
        raise InputError(
            f"For “{knob.title}”, write a range from low to high, such as {'1..20' if whole else '0.01..1'}."
        )
    return Span(low=low, high=high, whole=whole)


def _parsed(knob: Knob, text: str) -> list[Any]:
    """Values may also be typed as the form shows them, such as "No limit"."""
    if isinstance(whole := typed_value(text), list):
        return whole
    words = [*knob.suggested(), None, *knob.choices]
    known = {"none": None} | {knob.spell(v).casefold(): v for v in words if not isinstance(v, tuple)}
    known |= {value.casefold(): value for value in words if isinstance(value, str)}
    parts = [part.strip() for part in re.findall(r"\s*\[[^\]]*\]|[^,，;]+", text)]
    return [known.get(part.casefold(), typed_value(part)) for part in parts if part]

"""The values to try for each knob: a list, or a span such as 1..20."""

import itertools
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.errors import InputError
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.knobs import Knob, Values, knob_named, usual_knobs
from fivetribes.translation import tr
from fivetribes.words import exact_number, typed_value

MOST_TRIALS = 10_000
_MOST_WHOLE_POINTS = 30  # a span of whole numbers up to this long is tried in full
_WIDE = 50  # a span that covers this factor is spread by ratio
_LARGEST_END = 1e15
_DRAWS_PER_TRIAL = 3  # some repeat an earlier one
_SPAN = re.compile(r"([^,\[]+?)(?:\.\.\.?|…|:| to )([^,]+)")
_SEPARATORS = ",，;"


class Span(Record):
    """Both ends count. One that covers a factor of 50 or more is spread by ratio, and not by difference."""

    low: float
    high: float
    whole: bool

    def __str__(self) -> str:
        return f"{exact_number(self.low)}..{exact_number(self.high)}"

    @property
    def by_ratio(self) -> bool:
        return 0 < _WIDE * self.low <= self.high

    @property
    def is_short(self) -> bool:
        """Whether `points` lists every value in it."""
        return self.high - self.low < _MOST_WHOLE_POINTS if self.whole else self.high == self.low

    def at(self, share: float) -> float:
        low, high = self.low, self.high
        value = low ** (1 - share) * high**share if self.by_ratio else low + (high - low) * share
        if self.whole:
            return round(value)
        scale = value if self.by_ratio else high - low or 1
        return min(max(round(value, 3 - math.floor(math.log10(scale))), low), high)

    def share_of(self, value: float) -> float:
        """Undoes `at`."""
        if self.by_ratio:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low or 1)

    def points(self) -> list[float]:
        if self.whole and self.is_short:
            return list(range(int(self.low), int(self.high) + 1))
        steps = 9 if self.by_ratio else 10  # so that 0.001..1 and 0..1 both meet round numbers
        return list(dict.fromkeys(self.at(step / steps) for step in range(steps + 1)))


Choices = Span | tuple[Any, ...]
Space = dict[str, Choices]


def space_for(learner: Learner, wanted: Mapping[str, Any] | Iterable[str] | str | None) -> Space:
    """`wanted` names knobs, perhaps with values. Suggestions fill in whatever it leaves open."""
    wanted = [wanted] if isinstance(wanted, str) else wanted or [knob.name for knob in usual_knobs(learner)]
    names = list(wanted) if isinstance(wanted, Iterable) else [wanted]
    if not names:
        raise InputError(
            tr("This algorithm has no settings to tune. Name a step of preparation, or choose another.")
        )
    space: Space = {}
    for name in names:
        if not isinstance(name, str):
            raise InputError(tr('Give the values to try by name, as in {"max_depth": [2, 4, 8]}.'))
        knob = knob_named(name, learner)
        if knob.name in space:
            raise InputError(tr("“{title}” is named twice. Give all its values together.", title=knob.title))
        space[knob.name] = choices_for(knob, wanted[name] if isinstance(wanted, Mapping) else None)
    return space


def choices_for(knob: Knob, given: Any) -> Choices:
    """From text such as "1, 2, 4", "[1, null]" or "0.01..10", or any values. None takes the suggestions."""
    if isinstance(given, Span):
        return _span(knob, given.low, given.high)
    if given is None or (isinstance(given, str) and not given.strip()):
        return tuple(knob.suggested())
    if isinstance(given, str):
        if knob.is_numeric and (ends := _SPAN.fullmatch(given)):
            return _span(knob, *map(_number, ends.groups()))
        given = _parsed(knob, given)
    values = list(itertools.islice(given, MOST_TRIALS + 1)) if isinstance(given, Iterable) else [given]
    if not 0 < len(values) <= MOST_TRIALS:
        raise InputError(
            tr(
                "Give from 1 to {most_trials:,} values to try for “{title}”.",
                most_trials=MOST_TRIALS,
                title=knob.title,
            )
        )
    return tuple({repr(value): value for value in map(knob.checked, values)}.values())


def typed(knob: Knob, choices: Choices) -> str:
    """The text that `choices_for` reads as these: the form's own words where they can be read back."""
    if isinstance(choices, Span):
        return str(choices)

    def word(value: Any) -> str:
        if isinstance(value, tuple):
            return str(value[0] if len(value) == 1 else list(value))
        text = exact_number(value) if isinstance(value, float) else knob.spell(value)
        return str(value) if set(text) & set(_SEPARATORS) else text

    values = points(knob, choices)
    with suppress(InputError):
        if choices_for(knob, text := ", ".join(map(word, values))) == tuple(values):
            return text
    return json.dumps(values, ensure_ascii=False, default=str)


def points(knob: Knob, choices: Choices) -> list[Any]:
    return list(map(knob.tidy, choices.points() if isinstance(choices, Span) else choices))


def is_listed(space: Space) -> bool:
    """Whether its grid holds every combination that it allows."""
    return all(choices.is_short for choices in space.values() if isinstance(choices, Span))


def grid_size(space: Space) -> int:
    return math.prod(len(c.points() if isinstance(c, Span) else c) for c in space.values())


def count_of(learner: Learner, space: Space, most: int | None) -> int:
    """The combinations in the whole grid, or in a draw of `most`. It refuses a search that cannot work."""
    knobs = _knobs(learner, space)
    if most is not None and not _can_be_shuffled(space):
        return most
    _refuse_vast(space)
    merged = any(name in space for knob in knobs for name in knob.depends_on)
    count = len(grid(learner, space)) if merged else grid_size(space)
    return min(count, most or count)


def grid(learner: Learner, space: Space) -> list[Values]:
    _refuse_vast(space)
    knobs = _knobs(learner, space)
    return list(_distinct(knobs, _product(knobs, space)))


def drawn(learner: Learner, space: Space, count: int, rng: np.random.Generator) -> list[Values]:
    """Up to `count` different combinations. The current settings come first if the space holds them."""
    knobs = _knobs(learner, space)
    draws: Iterable[Iterable[Any]]
    if _can_be_shuffled(space):
        every = list(_product(knobs, space))
        draws = (every[position] for position in rng.permutation(len(every)))
    else:
        draws = (
            [_at(knob, space[knob.name], rng.random()) for knob in knobs]
            for _ in range(_DRAWS_PER_TRIAL * count)
        )
    if all(_holds_current(knob, space[knob.name]) for knob in knobs):
        draws = itertools.chain([[knob.current for knob in knobs]], draws)
    return list(itertools.islice(_distinct(knobs, draws), count))


def unchanged(learner: Learner, space: Space) -> Values:
    """The combination that leaves the settings as they are."""
    knobs = [knob_named(name, learner) for name in space]
    return next(_distinct(knobs, [[knob.current for knob in knobs]]))


class Cube:
    """A space as a number from 0 to 1 for each knob, which is how an optimiser sees it."""

    def __init__(self, learner: Learner, space: Space) -> None:
        self.knobs, self.space = _knobs(learner, space), space

    def values_at(self, shares: Iterable[float]) -> Values:
        pairs = zip(self.knobs, shares, strict=True)
        return next(_distinct(self.knobs, [[_at(knob, self.space[knob.name], s) for knob, s in pairs]]))

    def current(self) -> list[float] | None:
        """Where the current settings lie, if it holds them."""
        if not all(_holds_current(knob, self.space[knob.name]) for knob in self.knobs):
            return None
        return [_current_share(knob, self.space[knob.name]) for knob in self.knobs]


def _current_share(knob: Knob, choices: Choices) -> float:
    if isinstance(choices, Span):
        return choices.share_of(knob.size(knob.current) or 0)
    return (points(knob, choices).index(knob.current) + 0.5) / len(choices)


def _can_be_shuffled(space: Space) -> bool:
    return is_listed(space) and grid_size(space) <= MOST_TRIALS


def _refuse_vast(space: Space) -> None:
    if grid_size(space) > MOST_TRIALS:
        raise InputError(
            tr(
                "That grid has {grid_size:,} combinations, and the limit is {most_trials:,}. "
                "Give fewer values, or search at random.",
                grid_size=grid_size(space),
                most_trials=MOST_TRIALS,
            )
        )


def _product(knobs: Sequence[Knob], space: Space) -> Iterator[tuple[Any, ...]]:
    return itertools.product(*(points(knob, space[knob.name]) for knob in knobs))


def _at(knob: Knob, choices: Choices, share: float) -> Any:
    if isinstance(choices, Span):
        return knob.tidy(choices.at(share))
    return knob.tidy(choices[min(int(share * len(choices)), len(choices) - 1)])


def _holds_current(knob: Knob, choices: Choices) -> bool:
    if isinstance(choices, Span):
        size = knob.size(knob.current)
        return size is not None and knob.tidy(size) == knob.current and choices.low <= size <= choices.high
    return knob.current in points(knob, choices)


def _distinct(knobs: Sequence[Knob], combinations: Iterable[Iterable[Any]]) -> Iterator[Values]:
    """Combinations that differ only in a knob with no effect are one."""
    seen = set()
    for combination in combinations:
        every = {knob.name: value for knob, value in zip(knobs, combination, strict=True)}
        values = {k.name: every[k.name] for k in knobs if not (k.depends_on and k.needs(every))}
        if (key := repr(values)) not in seen:
            seen.add(key)
            yield values


def _knobs(learner: Learner, space: Space) -> list[Knob]:
    """Refuses one that would have no effect in any combination."""
    knobs = [knob_named(name, learner) for name in space]
    tried = {knob.name: points(knob, space[knob.name]) for knob in knobs}
    for knob in knobs:
        for name, wanted in knob.depends_on.items():
            if not any(value in wanted for value in tried.get(name, [knob.neighbour(name).current])):
                raise InputError(tr("{condition} Set that, or vary it too.", condition=knob.condition(name)))
    return knobs


def _span(knob: Knob, low: float, high: float) -> Span:
    whole = knob.kind != "number"
    if not -_LARGEST_END <= low <= high <= _LARGEST_END or (whole and (low % 1 or high % 1)):
        raise InputError(
            tr(
                "For “{title}”, write a range from low to high, such as {value}.",
                title=knob.title,
                value="1..20" if whole else "0.01..1",
            )
        )
    for end in (low, high):
        knob.checked(int(end) if whole else end)
    return Span(low=low, high=high, whole=whole)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _parsed(knob: Knob, text: str) -> list[Any]:
    """Values may also be typed as the form shows them, such as "No limit"."""
    if isinstance(whole := typed_value(text), list):
        return whole
    known: dict[str, Any] = {"none": () if knob.kind == "sizes" else None}
    known |= {knob.spell(value).casefold(): value for value in knob.choices}
    known |= {value.casefold(): value for value in knob.choices if isinstance(value, str)}
    parts = [part.strip() for part in re.findall(rf"\s*\[[^\]]*\]|[^{_SEPARATORS}]+", text)]
    return [known.get(part.casefold(), typed_value(part)) for part in parts if part]

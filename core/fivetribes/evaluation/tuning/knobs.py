"""The settings that can be varied, and values worth trying, all from their declarations."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np
from pydantic.fields import FieldInfo

from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.fields import heading_of, hints_of, limits_of, settings_inside, spelt, title_of
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.spreads import numbers_around
from fivetribes.translation import tr, tr_in

PREPARE = "prepare."  # before the name of a step of preparation, as in prepare.select
Values = Mapping[str, Any]  # by a knob's name

_FIXED = (f"{PREPARE}column_order",)  # settled before the rows are dealt


@dataclass(frozen=True, eq=False)
class Knob:
    owner: Parameters  # the settings that it is a field of
    key: str  # its name there
    prefix: str = ""  # the way to `owner`, such as "base."
    heading: str = ""  # the same in words

    @cached_property
    def name(self) -> str:
        return self.prefix + self.key

    @cached_property
    def field(self) -> FieldInfo:
        return type(self.owner).model_fields[self.key]

    @property
    def title(self) -> str:
        return self.heading + title_of(self.key, self.field)

    @property
    def current(self) -> Any:
        return getattr(self.owner, self.key)

    @cached_property
    def kind(self) -> Literal["whole", "number", "sizes", "choice", "other"]:
        """A list of whole numbers is "sizes", and one number then stands for a list of one."""
        members = _members(self.field.annotation)
        if float in members or int in members:
            return "number" if float in members else "whole"
        if tuple[int, ...] in members:
            return "sizes"
        return "choice" if any(value is not None for value in self.choices) else "other"

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("whole", "number", "sizes")

    @property
    def choices(self) -> list[Any]:
        """The values that its type lists."""
        listed: dict[Any, tuple[Any, ...]] = {bool: (False, True), NoneType: (None,)}
        return [
            value
            for member in _members(self.field.annotation)
            for value in (get_args(member) if get_origin(member) is Literal else listed.get(member, ()))
        ]

    def spell(self, value: Any) -> str:
        return spelt(self.field, value)

    def size(self, value: Any) -> float | None:
        """A value's place on an axis; None for one such as "No limit"."""
        if self.kind == "sizes" and isinstance(value, tuple):
            return sum(value)
        return value if self.is_numeric and type(value) in (int, float) else None

    def in_order(self, values: Iterable[Any]) -> list[Any]:
        """Each once: the numbers from the smallest, then the others."""
        distinct = {repr(value): value for value in values}.values()
        return sorted(distinct, key=lambda value: (self.size(value) is None, self.size(value) or 0))

    def suggested(self) -> list[Any]:
        """Those that its author lists, or a spread around the current value. That is always among them."""
        allowed = []
        for value in hints_of(self.field).get("search") or self._spread():
            with suppress(InputError):
                allowed.append(self.checked(value))
        return self.in_order(allowed if self.current in allowed else [*allowed, self.current])

    def tidy(self, value: Any) -> Any:
        """NumPy's and JSON's forms of a value, as the settings hold it."""
        value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        if self.kind == "sizes" and isinstance(value, int | list):
            return tuple(value) if isinstance(value, list) else (value,)
        return value

    def checked(self, value: Any) -> Any:
        """As the settings would hold it, or an InputError."""
        return getattr(self.owner.with_values({self.key: self.tidy(value)}), self.key)

    @cached_property
    def depends_on(self) -> dict[str, list[Any]]:
        """Other knobs, each with the values under which this one has an effect."""
        conditions = hints_of(self.field).get("shown_when", {})
        return {self.prefix + other: wanted for other, wanted in conditions.items()}

    def neighbour(self, name: str) -> "Knob":
        return replace(self, key=name.removeprefix(self.prefix))

    def needs(self, values: Values) -> dict[str, Any]:
        """What must be set besides `values` for it to have an effect."""
        return {
            name: wanted[0]
            for name, wanted in self.depends_on.items()
            if (values[name] if name in values else self.neighbour(name).current) not in wanted
        }

    def condition(self, name: str) -> str:
        """How it depends on the named knob."""
        other, wanted = self.neighbour(name), self.depends_on[name]
        choices = tr_in("between quotations", " or ").join(f"“{other.spell(value)}”" for value in wanted)
        return tr(
            "“{title}” has an effect only when “{other}” is {choices} ({setting}).",
            title=self.title,
            other=other.title,
            choices=choices,
            setting=f"{name}={wanted[0]}",
        )

    def _spread(self) -> list[Any]:
        if not self.is_numeric:
            return self.choices
        middle = max(self.current, default=0) if isinstance(self.current, tuple) else self.size(self.current)
        return numbers_around(middle, limits_of(self.field), whole=self.kind != "number")


def knobs_of(learner: Learner) -> dict[str, Knob]:
    """The algorithm's own, then the steps of preparation."""
    steps = _inside(learner.recipe, PREPARE, "") if learner.prepares else ()
    found = [*_inside(learner.algorithm, "", ""), *steps]
    return {knob.name: knob for knob in found if knob.name not in _FIXED}


def knob_named(name: str, learner: Learner) -> Knob:
    """A double underscore does for a dot, and a step of preparation may go without its prefix."""
    knobs, dotted = knobs_of(learner), name.replace("__", ".")
    if (knob := knobs.get(dotted) or knobs.get(PREPARE + dotted)) is None:
        if inside := [each for each in knobs if each.startswith(f"{dotted}.")]:
            raise InputError(
                tr(
                    "“{name}” cannot be varied. Set it, and vary a setting inside it, such as {inside}.",
                    name=name,
                    inside=inside[0],
                )
            )
        raise unknown_name("parameter", name, knobs)
    return knob


def usual_knobs(learner: Learner) -> list[Knob]:
    """What tuning varies unasked: those with `search` values or, failing any, the everyday settings."""
    own = [knob for knob in _inside(learner.algorithm, "", "") if not knob.needs({})]
    own = [knob for knob in own if knob.kind != "other" or hints_of(knob.field).get("search")]
    chosen = [knob for knob in own if hints_of(knob.field).get("search")]
    return chosen or [knob for knob in own if not hints_of(knob.field).get("advanced")] or own


def with_values(learner: Learner, values: Values) -> Learner:
    """Raises an InputError if a value is not allowed."""
    recipe = {name.removeprefix(PREPARE): value for name, value in values.items() if name.startswith(PREPARE)}
    own = {name: value for name, value in values.items() if not name.startswith(PREPARE)}
    return replace(
        learner, algorithm=learner.algorithm.with_values(own), recipe=learner.recipe.with_values(recipe)
    )


def in_words(learner: Learner, values: Values) -> list[str]:
    """Such as "Greatest depth: 3"."""
    knobs = knobs_of(learner)
    return [
        tr("{title}: {spell}", title=knobs[name].title, spell=knobs[name].spell(value))
        for name, value in values.items()
    ]


def _inside(settings: Parameters, prefix: str, heading: str) -> Iterator[Knob]:
    for key in type(settings).model_fields:
        knob = Knob(settings, key, prefix, heading)
        held = settings_inside(knob.name, knob.current)
        for path, each in held.items():
            deeper = heading + heading_of(title_of(key, knob.field), knob.current, each)
            yield from _inside(each.inside, f"{path}.", deeper)
        if not held:
            yield knob


def _members(annotation: Any) -> list[Any]:
    """The types in a union, without their constraints."""
    if get_origin(annotation) is Annotated:
        return _members(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [member for part in get_args(annotation) for member in _members(part)]
    return [annotation]

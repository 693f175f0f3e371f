"""The settings that can be varied, and values worth trying, all from their declarations."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args, get_origin

import numpy as np
from pydantic.fields import FieldInfo

from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.fields import hints_of, limits_of, spelt, title_of, type_of
from fivetribes.errors import unknown_name
from fivetribes.evaluation.learner import Learner

PREPARE = "prepare"  # before the name of a step of preparation, as in prepare.select
Values = Mapping[str, Any]  # by a knob's name

_WITHIN = {"ge": operator.ge, "gt": operator.gt, "le": operator.le, "lt": operator.lt}
_FIXED = (f"{PREPARE}.column_order",)  # settled before the rows are dealt


@dataclass(frozen=True, eq=False)
class Knob:
    name: str  # a parameter inside another is named with dots, as in base.max_depth
    title: str
    field: FieldInfo
    current: Any

    @property
    def kind(self) -> Literal["whole", "number", "sizes", "choice", "other"]:
        """ "sizes" is a list of whole numbers, for which one number stands for a list of one."""
        kind = type_of(self.field)[0]
        if kind in (int, float):
            return "whole" if kind is int else "number"
        if get_origin(kind) is tuple and get_args(kind) == (int, ...):
            return "sizes"
        return "choice" if kind is bool or get_origin(kind) is Literal else "other"

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("whole", "number", "sizes")

    @property
    def choices(self) -> list[Any]:
        """Every value, where they can be listed."""
        kind = type_of(self.field)[0]
        return [False, True] if kind is bool else list(get_args(kind)) if self.kind == "choice" else []

    def spell(self, value: Any) -> str:
        return spelt(self.field, value)

    def suggested(self) -> list[Any]:
        """Those that its author lists, or a spread around the current value. That is always among them."""
        values = [*map(self.tidy, hints_of(self.field).get("search") or self._spread()), self.current]
        distinct = [value for position, value in enumerate(values) if value not in values[:position]]
        return sorted(distinct, key=lambda v: (v is None, v or self.tidy(0))) if self.is_numeric else distinct

    def tidy(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if self.kind == "sizes" and isinstance(value, int | list):
            return tuple(value) if isinstance(value, list) else (value,)
        return value

    def _spread(self) -> list[Any]:
        if not self.is_numeric:
            return self.choices
        limits = limits_of(self.field)
        middle = max(self.current, default=0) if isinstance(self.current, tuple) else self.current
        low, high = limits.get("ge", limits.get("gt")), limits.get("le", limits.get("lt"))
        if self.kind != "number":
            values = (
                np.round((middle or 8) * 2.0 ** np.arange(-3, 4))
                .clip(min(1, middle or 1))
                .astype(int)
                .tolist()
            )
        elif low is not None and high is not None and (middle is None or abs(middle) >= (high - low) / 20):
            values = np.linspace(low, high, 11).tolist()
        else:
            values = ((middle or 0.01) * np.array([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100])).tolist()
        values = values if self.kind != "number" else [float(f"{value:.3g}") for value in values]
        return [value for value in values if all(_WITHIN[key](value, limits[key]) for key in limits)]


def knobs_of(learner: Learner) -> dict[str, Knob]:
    """The algorithm's own, then the steps of preparation."""
    found = [*_inside(learner.algorithm, "", ""), *_inside(learner.recipe, f"{PREPARE}.", "")]
    return {knob.name: knob for knob in found if knob.name not in _FIXED}


def knob_named(name: str, learner: Learner) -> Knob:
    """A double underscore does for a dot, and a step of preparation may go without its prefix."""
    knobs, dotted = knobs_of(learner), name.replace("__", ".")
    if (knob := knobs.get(dotted) or knobs.get(f"{PREPARE}.{dotted}")) is None:
        raise unknown_name("parameter", name, knobs)
    return knob


def usual_knobs(learner: Learner) -> list[Knob]:
    """What tuning varies unasked: those with `search` values or, failing any, the everyday settings."""
    own = [
        k for k in _inside(learner.algorithm, "", "") if len(k.suggested()) > 1 and not idle(k.name, learner)
    ]
    chosen = [knob for knob in own if hints_of(knob.field).get("search")]
    return chosen or [knob for knob in own if not hints_of(knob.field).get("advanced")] or own


def idle(name: str, learner: Learner) -> str:
    """Why a knob has no effect under these settings; empty if it has one."""
    *path, own = name.split(".")
    settings: Any = learner.recipe if path[:1] == [PREPARE] else learner.algorithm
    for part in path[path[:1] == [PREPARE] :]:
        settings = getattr(settings, part)
    fields = type(settings).model_fields
    for other, wanted in hints_of(fields[own]).get("shown_when", {}).items():
        if getattr(settings, other) not in wanted:
            choices = " or ".join(f"“{spelt(fields[other], value)}”" for value in wanted)
            return (
                f"“{title_of(own, fields[own])}” has an effect only when “{title_of(other, fields[other])}” "
                f"is {choices} ({other}={wanted[0]})."
            )
    return ""


def with_values(learner: Learner, values: Values) -> Learner:
    """Raises an InputError if a value is not allowed."""
    recipe = {
        name.partition(".")[2]: value for name, value in values.items() if name.startswith(f"{PREPARE}.")
    }
    own = {name: value for name, value in values.items() if not name.startswith(f"{PREPARE}.")}
    return replace(
        learner, algorithm=learner.algorithm.with_values(own), recipe=learner.recipe.with_values(recipe)
    )


def _inside(settings: Parameters, prefix: str, heading: str) -> Iterator[Knob]:
    for name, field in type(settings).model_fields.items():
        value, title = getattr(settings, name), heading + title_of(name, field)
        if isinstance(value, Parameters):
            yield from _inside(value, f"{prefix}{name}.", f"{title}: ")
        else:
            yield Knob(prefix + name, title, field, value)

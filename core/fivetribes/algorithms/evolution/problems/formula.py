"""The lowest or highest value of a formula that the user types."""

from collections.abc import Mapping
from functools import cached_property
from textwrap import shorten
from typing import Any, Literal

import numpy as np
import pydantic

from fivetribes.algorithms.evolution.problems.arithmetic import Arithmetic, parsed
from fivetribes.algorithms.evolution.problems.bounds import as_text, bounds_of
from fivetribes.contract.algorithm import Field
from fivetribes.contract.problem import Problem, Words
from fivetribes.contract.spaces import Reals
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import joined, short_number

_PROBES, _MOST_PROBED_STEPS = 20_000, 4_000_000
_MOST_NAMED, _LONGEST_BOUNDS = 4, 40


class Formula(Problem):
    formula: str = Field(
        "x*cos(x) + y*cos(y)",
        title="Formula",
        description="Numbers, variables with any names, + - * / ^, pi, e, and functions such as sin and log.",
    )
    bounds: str = Field(
        "-10..10", title="Bounds", description="One range for every variable, or x: 0..1, y: -pi..pi."
    )
    goal: Literal["minimise", "maximise"] = Field(
        "minimise",
        title=tr_in("optimum", "Find"),
        labels={"minimise": "The lowest value", "maximise": "The highest value"},
    )

    @pydantic.field_validator("formula", mode="before")
    @classmethod
    def _is_arithmetic(cls, given: Any) -> str:
        if not (arithmetic := parsed(str(given))).variables:
            _require_no_overflow(arithmetic, np.empty((1, 0)))
            raise InputError(
                tr("The formula has no variable, so there is nothing to find. Use one, such as x.")
            )
        return str(given)

    @pydantic.field_validator("bounds", mode="before")
    @classmethod
    def _are_ranges(cls, given: Any, known: pydantic.ValidationInfo) -> str:
        text = str(as_text(given))
        if "formula" in known.data:
            bounds_of(parsed(known.data["formula"]).variables, text)
        return text

    @property
    def minimise(self) -> bool:  # type: ignore[override]
        return self.goal == "minimise"

    @cached_property
    def arithmetic(self) -> Arithmetic:
        return parsed(self.formula)

    def names(self) -> tuple[str, ...]:
        return self.arithmetic.variables

    def space(self) -> Reals:
        """It is probed first, so that a formula that cannot work is refused as it is typed."""
        space = Reals(len(self.names()), *bounds_of(self.names(), self.bounds))
        count = min(_PROBES, _MOST_PROBED_STEPS // len(self.arithmetic.steps))
        landmarks = [space.low, space.high, space.low + space.width / 2]
        probes = np.vstack([*landmarks, space.sample(np.random.default_rng(0), count)])
        defined = np.isfinite(_values(self.arithmetic, probes))
        _require_no_overflow(self.arithmetic, probes[~defined])
        if not defined.any():
            raise InputError(
                tr(
                    "The formula has no value at any of {count:,} points within the bounds. "
                    "Look for the logarithm or root of a negative number or a division by zero, or change "
                    "the bounds.",
                    count=len(probes),
                )
            )
        return space

    def score(self, population: np.ndarray) -> np.ndarray:
        values, worst = _values(self.arithmetic, population), np.inf if self.minimise else -np.inf
        if (defined := np.isfinite(values)).all():
            return values
        _require_no_overflow(self.arithmetic, population[values == -worst])  # these would have won
        return np.where(defined, values, worst)

    def describe(self, candidate: np.ndarray) -> str:
        low, high = bounds_of(self.names(), self.bounds)
        held = np.flatnonzero(((candidate == low) | (candidate == high)) & np.less(low, high)).tolist()
        point, names = _point(self.names(), candidate), joined(self.names()[at] for at in held)
        return (
            tr(
                "{point}\nOn a bound: {names}. Wider bounds may hold a better value.",
                point=point,
                names=names,
            )
            if held
            else point
        )

    def worded(self, scores: Mapping[str, float], usual: Words) -> Words:
        within = tr("within {bounds}", bounds=shorten(self.bounds, _LONGEST_BOUNDS, placeholder="…"))
        return usual[0], (within, *usual[1]), usual[2]


def _values(arithmetic: Arithmetic, points: np.ndarray, overflow: Any = "ignore") -> np.ndarray:
    with np.errstate(all="ignore", over=overflow):
        return arithmetic.at(dict(zip(arithmetic.variables, points.T, strict=True)))


def _require_no_overflow(arithmetic: Arithmetic, points: np.ndarray) -> None:
    """Given points that have no value, it tells too large from undefined."""

    def overflows(some: np.ndarray) -> bool:
        try:
            _values(arithmetic, some, "raise")
        except FloatingPointError:
            return True
        return False

    if not (len(points) and overflows(points)):
        return
    if overflows(np.full_like(points[:1], np.nan)):  # whatever the variables are
        raise InputError(tr("The formula overflows: a part of it is beyond 1e308. Use smaller numbers."))
    while len(points) > 1:
        first, rest = np.array_split(points, 2)
        points = first if overflows(first) else rest
    where = _point(arithmetic.variables[:_MOST_NAMED], points[0]) + ", …" * (points.size > _MOST_NAMED)
    raise InputError(
        tr("The formula overflows at {where}: its value goes beyond 1e308. Narrow the bounds.", where=where)
    )


def _point(names: tuple[str, ...], point: np.ndarray) -> str:
    return ", ".join(f"{name} = {short_number(value, 6)}" for name, value in zip(names, point, strict=False))

"""An algorithm is its parameters plus a `fit` generator."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import pydantic

from fivetribes.contract.candidates import Candidate, Traits, suggested
from fivetribes.contract.fields import lists_settings, settings_inside, values_of
from fivetribes.contract.model import Model
from fivetribes.contract.refusals import reason_for
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import marked, tr

if TYPE_CHECKING:
    from fivetribes.contract.working import Working
    from fivetribes.data.dataset import Dataset


@dataclass(frozen=True, slots=True)
class Progress:
    """One step of a fit, and a chance to pause or stop it.

    `model` builds the model so far. It is called while the generator is suspended, and only if someone is
    watching or stops the run, so it must not change the fit or draw random numbers. `working` explains the
    step, on the same terms.
    """

    step: int = 0
    total: int | None = None  # None where the number of steps is not known
    metrics: Mapping[str, float] = field(default_factory=dict)
    model: Callable[[], Model] | None = None
    stage: str = ""  # such as "Growing"; `step` and `total` count within a stage
    settled: bool = False  # `model` predicts as the final one will, so an algorithm that holds it stops here
    working: "Callable[[], Working] | None" = None
    quiet: bool = False  # only a chance to stop, which the clock called for, and so never a step

    def wrapping(self, outer: Callable[[Any], Model]) -> "Progress":
        """This step as one of an algorithm that holds it, whose model is made from this one's."""
        inner = self.model
        model = inner and (lambda: outer(inner()))
        return Progress(self.step, self.total, model=model, stage=self.stage, quiet=self.quiet)


Result = TypeVar("Result")
Steps = Generator[Progress, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Run a generator to its end and give what it returns."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


@dataclass(frozen=True)
class Accepts:
    """What an algorithm handles itself. The host prepares the rest and keeps that with the model."""

    missing: bool = False  # otherwise gaps get the mean or the commonest value
    categories: bool = False  # otherwise they become 0/1 columns
    unscaled: bool = False  # otherwise numbers are standardised, unless a parameter `scale` is off
    weights: bool = False  # otherwise weighted rows are refused
    unlabelled: bool = False  # otherwise rows with no target are left out
    borrowed: bool = False  # otherwise `X` is never the caller's own array, and is stored by columns
    texts: bool = False  # otherwise a text becomes a column of counts for each of its commonest words
    pixels: bool = (
        False  # otherwise inputs come in order of name, and a picture's pixels are scaled one by one
    )


def Field(
    default: Any,
    *,
    title: str | None = None,
    description: str = "",
    advanced: bool = False,
    if_none: str = marked("Automatic"),
    labels: Mapping[str, str] | None = None,
    shown_when: Mapping[str, Sequence[Any]] | None = None,
    search: Sequence[Any] = (),
    **limits: Any,
) -> Any:
    """Declare a parameter once, for the form, `--set` and Python.

    `title` and `description` are its label and help. `advanced` folds it under "More settings". `if_none`
    says what None means, `labels` gives choices plain names, and `shown_when={"solver": ["sgd"]}` hides it
    where it has no effect. `search` lists the values that tuning tries unasked. `limits` are pydantic's `ge`,
    `gt`, `le` and `lt`. A function as `default` is called for the value when that is needed.
    """
    hints: dict[str, Any] = {
        "advanced": advanced,
        "if_none": tr(if_none),
        "labels": {value: tr(label) for value, label in (labels or {}).items()},
        "shown_when": {name: list(values) for name, values in (shown_when or {}).items()},
        "search": list(search),
    }
    limits["default_factory" if callable(default) else "default"] = default
    return pydantic.Field(
        title=title and tr(title), description=tr(description), json_schema_extra=hints, **limits
    )


class Parameters(pydantic.BaseModel):
    """Settings declared with `Field`."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def configured(cls, parameters: Mapping[str, Any]) -> Self:
        """These settings, or an InputError that names the one at fault."""
        parameters = {name.replace("__", "."): value for name, value in parameters.items()}
        if nested := {name: value for name, value in parameters.items() if "." in name}:
            own = {name: value for name, value in parameters.items() if name not in nested}
            return cls.configured(own).with_values(nested)
        for name, value in parameters.items():
            if name not in cls.model_fields:
                raise unknown_name("parameter", name, cls.model_fields)
            if isinstance(value, str) and lists_settings(cls.model_fields[name]):  # such as "cart,knn"
                parameters[name] = value.replace("，", ",").replace(",", " ").split()
        try:
            return cls.model_validate(parameters)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            if isinstance(inner := problem.get("ctx", {}).get("error"), InputError):
                raise inner from None  # from settings inside these, and worded already
            reason = reason_for(problem)
            if not problem["loc"]:
                raise InputError(tr("{reason}.", reason=reason)) from None
            name, value = str(problem["loc"][0]), problem["input"]
            raise InputError(
                tr("{name} cannot be {value!r}: {reason}.", name=name, value=value, reason=reason)
            ) from None

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A copy with other values. One inside another is named with a dot, as in `estimator.max_depth`.

        In a list, the position from 0 comes between: `estimators.1.max_depth`.
        """
        own = {name: value for name, value in values.items() if "." not in name}
        changed = self.configured(values_of(self) | own) if own else self
        rest = {name: value for name, value in values.items() if name not in own}
        for outer in sorted({name.partition(".")[0] for name in rest}):
            held = getattr(changed, outer, None)
            parts = [
                each.with_values(_taken(rest, f"{path}."))
                for path, each in settings_inside(outer, held).items()
            ]
            if not parts:
                raise InputError(tr("There are no parameters inside “{outer}”.", outer=outer))
            if stray := [*_taken(rest, f"{outer}.")]:
                example = f"{outer}.0.{stray[0].rpartition('.')[2]}"
                raise InputError(
                    tr(
                        "“{outer}” is a list, so name a place in it from 0 to {count}, as in {example}.",
                        outer=outer,
                        count=len(parts) - 1,
                        example=example,
                    )
                )
            renewed = parts[0] if isinstance(held, Parameters) else parts
            changed = changed.configured(values_of(changed) | {outer: renewed})
        return changed

    @property
    def inside(self) -> "Parameters":
        """The settings that a dot after this one's name leads to."""
        return self


def _taken(values: dict[str, Any], prefix: str) -> dict[str, Any]:
    """Remove those whose names begin like this, and give them by the rest of their names."""
    return {name.removeprefix(prefix): values.pop(name) for name in [*values] if name.startswith(prefix)}


class Algorithm(Parameters):
    accepts: ClassVar[Accepts] = Accepts()
    # Where the defaults take seconds even on a tiny table: what checks and rehearsals use instead.
    quick_settings: ClassVar[Mapping[str, Any]] = {}
    revisable: ClassVar[Sequence[str]] = ()  # the parameters that `revise` can change without learning again
    revised_stages: ClassVar[Sequence[str]] = ()  # those whose curves it draws again; the others' are kept

    @property
    def reads_texts(self) -> bool:
        """Whether texts are left whole. One that only hands its rows to others answers as they do."""
        return self.accepts.texts

    @property
    def picture_width(self) -> int | None:
        """For one that accepts pixels: how many make a row of the picture, if the user has said."""
        return None

    def plugins_used(self) -> Iterable[str]:
        """The ids of other algorithms whose code it runs, besides those that it holds as parameters."""
        return ()

    def fit(self, data: Any, rng: np.random.Generator) -> Steps[Model]:
        """Yield at each meaningful step on small data, and at least every 100 ms on large data.

        `data` must be left unchanged, and all randomness must come from `rng`.
        """
        raise NotImplementedError

    def revise(self, model: Any, data: Any, rng: np.random.Generator) -> Steps[Model]:
        """What `fit` would give, from a finished model whose parameters differed only in `revisable` ones."""
        raise NotImplementedError


class Supervised(Algorithm):
    """Learns to predict a table's target. Its plugin's tasks say whether that is a class or a number."""

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        """The settings that a search for the best model should try on such data, the likeliest first."""
        return suggested(cls)

    def fit(self, data: "Dataset", rng: np.random.Generator) -> Steps[Model]:
        raise NotImplementedError


class Classifier(Supervised):
    """Predicts a class: `data.y` holds class codes."""


class Regressor(Supervised):
    """Predicts a number: `data.y` is in the target's own units."""

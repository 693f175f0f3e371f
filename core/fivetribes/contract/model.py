"""What an algorithm learns."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict

from fivetribes.contract.soundness import require
from fivetribes.errors import InputError, PluginFault
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Steps


class Record(BaseModel):
    """Holds arrays, JSON values and other records, nothing else, so that it can be saved without pickle."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, extra="forbid", defer_build=True)

    # Projects name a record by its class, without the module. One that is renamed keeps its old name here.
    stored_as: ClassVar[str] = ""

    def verify(self) -> None:
        """Called as it is loaded. Raise `Damaged` for arrays that would crash a kernel or loop for ever."""

    @classmethod
    def made_near(cls, fields: Mapping[str, Any]) -> str:
        """Where its parts are another algorithm's, import that one's module and name it."""
        return ""


class Feature(Record):
    """An input or a target. A category's values are coded by their position in `categories`."""

    name: str
    categories: tuple[str, ...] | None = None  # None for a number
    # Preparation expands dates, and text unless the algorithm accepts it. A "count" is of one word in a text.
    # A "day" is a date, and a "moment" a date with its time, given as a year with a fraction.
    form: Literal["date", "text", "count", "day", "moment"] | None = None


class Model(Record):
    """A result, finished or not. Its arrays must not change once it is built: another thread draws it."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        """A class code or a number for each prepared row."""
        if not self.has_probabilities:
            raise PluginFault(tr("{name} needs a method `predict(self, X)`", name=type(self).__name__))
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """A probability for each prepared row and class."""
        raise InputError(tr("This model gives no probabilities."))

    @property
    def has_probabilities(self) -> bool:
        return type(self).predict_proba is not Model.predict_proba

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Scores as scikit-learn shapes them: one a row for two classes, and otherwise one for each class."""
        raise InputError(tr("This model gives no decision values."))

    @property
    def has_decision_function(self) -> bool:
        return type(self).decision_function is not Model.decision_function

    def answering(self, X: np.ndarray, probabilities: bool) -> "Steps[tuple[np.ndarray, np.ndarray | None]]":
        """`predict`, and `predict_proba` if asked, for a model that can offer chances to stop meanwhile."""
        yield from ()
        chances = self.predict_proba(X) if probabilities else None
        if chances is not None and type(self).predict is Model.predict:  # it would work them out again
            return np.argmax(chances, axis=-1), chances
        return self.predict(X), chances

    @property
    def needs_refit(self) -> bool:
        """Whether it came from a project that could hold only its description, or that of a part."""
        return _holds_unfitted([getattr(self, name) for name in _record_fields(type(self))])

    def supervised_only(self) -> "Model | None":
        """Of a semi-supervised model, what the labelled rows alone taught. It is scored beside this one."""
        return None

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        """Called as it is loaded. Raise `Damaged` unless it takes these inputs and predicts this target."""

    def work_per_row(self) -> int:
        """Roughly the multiplications that one prediction takes, where that is far more than the inputs."""
        return 0

    def summary(self) -> dict[str, Any]:
        """A few JSON values: `model` in `--json` output and `run.summary` in Python."""
        return {}

    def caption(self) -> str:
        """A few words for the run list, such as "5 leaves"."""
        return ""

    def text(self) -> str:
        """The model written out for the terminal, cut to a readable length."""
        return ""

    def notes(self) -> list[str]:
        """Sentences that the user should read, such as why the result is empty."""
        return []


class ColumnModel(Model):
    """One that keeps its inputs and its target, so that it can name them."""

    features: tuple[Feature, ...]
    target: Feature

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names; empty for regression."""
        return self.target.categories or ()

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require((self.features, self.target) == (tuple(features), target), "its model is for other columns")


def _holds_unfitted(value: Any) -> bool:
    if isinstance(value, Model):
        return value.needs_refit
    if isinstance(value, Record):
        value = [getattr(value, name) for name in _record_fields(type(value))]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else ()
    # A committee's members may each list thousands of inputs.
    return not isinstance(next(iter(parts), None), Feature) and any(map(_holds_unfitted, parts))


@cache
def _record_fields(kind: type[Record]) -> list[str]:
    """Those that can hold other records. The rest may be long, and need no looking through."""

    def mentions_record(annotation: Any) -> bool:
        is_record = isinstance(annotation, type) and issubclass(annotation, Record)
        return is_record or any(map(mentions_record, get_args(annotation)))

    return [name for name, field in kind.model_fields.items() if mentions_record(field.annotation)]

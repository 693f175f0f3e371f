"""The algorithm and the model that stand for an estimator in the rest of the program."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from pydantic import PrivateAttr

from fivetribes.contract.algorithm import Steps, Supervised, finish
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.errors import InputError, PluginFault
from fivetribes.translation import tr
from fivetribes.wrapping.children import calling

if TYPE_CHECKING:
    from fivetribes.data.dataset import Dataset

_CALLS = f"{__package__}.estimators"


class WrappedModel(Model):
    """A project cannot hold the estimator itself without pickle, so a loaded one must be refitted."""

    estimator: str  # its class's name
    classes: int
    present: np.ndarray | None  # the class codes of its probabilities, if it gives any
    warnings: tuple[str, ...] = ()
    _reference: str = PrivateAttr("")
    _state: bytes | None = PrivateAttr(None)

    @property
    def needs_refit(self) -> bool:
        return self._state is None

    @property
    def has_probabilities(self) -> bool:
        return self.present is not None

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        if self._state is None:
            raise InputError(
                tr(
                    "A project keeps the settings and results of {estimator}, but not its model. "
                    "Refit it first: with Refit in the window, --refit on the command line or run.refit() "
                    "in Python.",
                    estimator=self.estimator,
                )
            )
        present = self.present if probabilities else None
        return calling(f"{_CALLS}:answer", self._state, X, present, self.classes, needs=self._reference)

    def predict(self, X: np.ndarray) -> np.ndarray:
        predicted = finish(self.answering(X, False))[0]
        return predicted.astype(np.int64) if self.classes else predicted

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        chances = finish(self.answering(X, True))[1] if self.has_probabilities else None
        return super().predict_proba(X) if chances is None else chances

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        codes = self.present
        sound = codes is None or (is_array(codes, np.int64, codes.size) and within(codes, 0, self.classes))
        require(sound and self.classes == len(target.categories or ()), "its classes are garbled")

    def summary(self) -> dict[str, Any]:
        return {"estimator": self.estimator}

    def caption(self) -> str:
        return self.estimator

    def notes(self) -> list[str]:
        return [
            tr("{estimator} warns: {warning}", estimator=self.estimator, warning=warning)
            for warning in self.warnings
        ]


class Wrapper(Supervised):
    """Name a `classifier`, a `regressor` or both as `"module:Class"`, and declare their parameters as fields.

    A function that builds the estimator will do. Either is given `random_state` if it takes it.
    """

    classifier: ClassVar[str] = ""
    regressor: ClassVar[str] = ""

    def fit(self, data: "Dataset", rng: np.random.Generator) -> Steps[Model]:
        role = "classifier" if data.classes else "regressor"
        if not (reference := getattr(self, role)):
            raise TypeError(f"{type(self).__name__} names no {role}")
        if not isinstance(reference, str):
            raise PluginFault(
                tr(
                    '{name}.{role} must be a name in quotes: "module:Class"',
                    name=type(self).__name__,
                    role=role,
                )
            )
        given = self.model_dump(), int(rng.integers(2**31)), data.X, data.y, data.weights
        state, probabilities, warnings = yield from calling(
            f"{_CALLS}:fit", reference, *given, needs=reference
        )
        model = WrappedModel(
            estimator=reference.partition(":")[2],
            classes=len(data.classes),
            present=np.unique(data.y) if probabilities and data.classes else None,
            warnings=warnings,
        )
        model._reference, model._state = reference, state
        return model

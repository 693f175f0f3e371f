"""What the three algorithms' settings share."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from fivetribes.contract.algorithm import Accepts, Field, Parameters
from fivetribes.contract.fields import values_of

RAW_DATA = Accepts(missing=True, categories=True, unscaled=True, weights=True)


def scale(penalties: list[str]) -> Any:
    return Field(
        True,
        title="Standardise for the penalty",
        description="Penalise each term as if its spread were 1, so that units do not matter. The "
        "coefficients are in the columns' own units either way.",
        advanced=True,
        shown_when={"penalty": penalties},
    )


class Penalised(Parameters):
    """Statisticians say ridge and lasso, and scikit-learn says l2, l1 and None.

    A strength with no word of the penalty asks for ridge, as it does there, and is not ignored.
    """

    strength: ClassVar[str]  # the name of that parameter
    synonyms: ClassVar[Mapping[str, str]]

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        penalty = values.get("penalty", None if values.get(cls.strength) is None else "ridge")
        return {**values, "penalty": "none" if penalty is None else cls.synonyms.get(str(penalty), penalty)}

    def with_values(self, values: Mapping[str, Any]) -> Self:
        implied = values.get(self.strength) is not None and values_of(self)["penalty"] == "none"
        return super().with_values({"penalty": "ridge", **values} if implied else values)

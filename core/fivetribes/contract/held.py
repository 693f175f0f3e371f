"""An algorithm, with its own parameters, as the value of a setting."""

from collections.abc import Mapping
from typing import Any, Self

import pydantic

from fivetribes.contract.algorithm import Algorithm, Parameters
from fivetribes.contract.discovery import installed
from fivetribes.contract.loading import algorithm_class
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_LEVELS = 5  # of algorithms inside algorithms


class Held(Parameters):
    """Given as an id, or as `{"id": …, "parameters": {…}}`, which is how it is saved."""

    id: str
    parameters: pydantic.SerializeAsAny[Algorithm]

    @classmethod
    def of(cls, id: str, /, **parameters: Any) -> Self:
        return cls.configured({"id": id, "parameters": parameters})

    @pydantic.model_validator(mode="before")
    @classmethod
    def _found(cls, given: Any) -> Any:
        given = {"id": given} if isinstance(given, str) else given
        if not (isinstance(given, Mapping) and isinstance(given.get("id"), str)):
            raise ValueError(
                tr("give the id of an algorithm, or {example}", example='{"id": …, "parameters": {…}}')
            )
        plugin, parameters = installed().find(given["id"]), given.get("parameters", {})
        cls.admit(plugin)
        if _levels(parameters) >= MOST_LEVELS:
            raise InputError(tr("Algorithms may be nested up to {most} deep.", most=MOST_LEVELS))
        if not isinstance(parameters, kind := algorithm_class(plugin)):
            if not isinstance(parameters, Mapping):
                raise ValueError(tr("its parameters must be names with values"))
            parameters = kind.configured(parameters)
        return {**given, "id": plugin.id, "parameters": parameters}

    @property
    def plugin(self) -> Plugin:
        return installed().find(self.id)

    @property
    def inside(self) -> Parameters:
        return self.parameters

    def __str__(self) -> str:
        return self.plugin.title

    def with_values(self, values: Mapping[str, Any]) -> Self:
        try:
            return self.model_copy(update={"parameters": self.parameters.with_values(values)})
        except InputError as error:
            raise InputError(tr("{title}: {error}", title=self, error=error)) from None

    @classmethod
    def admit(cls, plugin: Plugin) -> None:
        """Raise a ValueError for one that cannot do what is wanted here."""


def _levels(given: Any) -> int:
    """How deep algorithms lie in these parameters, validated or not. It counts only up to the limit."""
    level, levels = [given], 0
    while level and levels < MOST_LEVELS:
        values = [v for each in level if isinstance(each, Mapping | Parameters) for v in dict(each).values()]
        values = [part for v in values for part in (v if isinstance(v, list | tuple) else [v])]
        level = [dict(each).get("parameters") for each in values if isinstance(each, Mapping | Held)]
        levels += 1
    return levels

"""What a race settles on, and learning it again with no race and no clock."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pydantic
from pydantic_core import to_jsonable_python

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import changed_settings
from fivetribes.contract.model import Record
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.running.inner import Inner, Member
from fivetribes.translation import tr


class Choice(Record):
    """An algorithm, with the parameters that are not left at their defaults."""

    id: str
    parameters: dict[str, Any] = pydantic.Field(default_factory=dict)

    @classmethod
    def of(cls, id: str, parameters: Mapping[str, Any]) -> Self:
        return cls(id=id, parameters=to_jsonable_python(dict(parameters)))

    @property
    def inner(self) -> Inner:
        return Inner.of(self.id, **self.parameters)

    def name(self) -> str:
        """Its title and its settings. One that is not installed here goes by its id."""
        with suppress(InputError):
            inner = self.inner
            settings = " · ".join(changed_settings(inner.parameters))
            return tr("{title} ({settings})", title=inner, settings=settings) if settings else str(inner)
        return self.id

    def title(self) -> str:
        plugin = installed().plugins.get(self.id)
        return self.id if plugin is None else plugin.title


class Part(Choice):
    weight: float = pydantic.Field(1.0, gt=0, le=1e6)
    rows: int | None = pydantic.Field(None, ge=1)  # the most that it learns from, where time was short

    def learning(self, data: Dataset, seed: int) -> Steps[Member]:
        rng = np.random.default_rng(seed)
        if self.rows is not None and self.rows < len(data):
            data = yield from data.taking(sample_of(len(data), self.rows, rng))
        return (yield from self.inner.learning(data, rng))


class Simplest(Choice):
    about_as_good: bool = True  # otherwise no single model is, and this is the best of them


class Recipe(Record):
    members: tuple[Part, ...] = pydantic.Field(min_length=1, max_length=100)
    simplest: Simplest | None = None
    refit: bool = True  # whether they learn again, with the rows of a hold-out, once that is scored

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

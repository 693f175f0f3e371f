"""How an algorithm tells a search for the best model which of its settings are worth trying."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np

from fivetribes.contract.fields import hints_of

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Algorithm
    from fivetribes.data.dataset import Dataset

_ROWS_LOOKED_AT = 2000
_MOST_SUGGESTED = 5


@dataclass(frozen=True)
class Traits:
    """What a table is like."""

    rows: int
    columns: int
    width: int  # the columns, once each category is a 0/1 column
    categories: int  # how many of the columns hold them
    gaps: float  # the share of cells that are empty
    classes: int  # 0 for regression
    pictures: bool = False  # whether the columns' names say that they are pixels

    @classmethod
    def of(cls, data: "Dataset") -> Self:
        from fivetribes.data.pixels import pixel_layout  # which builds on the contract

        sizes = [len(each.categories) for each in data.features if each.categories is not None]
        columns, sample = len(data.features), data.X[:: max(1, len(data) // _ROWS_LOOKED_AT)]
        width, gaps = columns - len(sizes) + sum(sizes), float(np.isnan(sample).mean())
        layout = pixel_layout(data.features)
        return cls(
            len(data), columns, width, len(sizes), gaps, len(data.classes), bool(layout and layout.named)
        )


@dataclass(frozen=True)
class Candidate:
    """Settings that are worth trying."""

    parameters: Mapping[str, Any] = field(default_factory=dict)
    cost: float = 20.0  # roughly the time of a fit on this table, where a decision tree takes 1
    complexity: int = 4  # 1 for a formula or a few rules, 2 for a tree, up to 5 for hundreds of parts
    growth: float = 1.3  # the time of a fit goes as the rows to this power


def suggested(kind: "type[Algorithm]") -> Iterator[Candidate]:
    """The defaults, then the ends of each parameter's `search` values."""
    fields = kind.model_fields
    if kind.accepts.unlabelled or any(_holds_algorithm(each.annotation) for each in fields.values()):
        return
    changes = [
        {name: values[end]}
        for end in (-1, 0)
        for name, each in fields.items()
        if (values := hints_of(each).get("search"))
    ]
    yield from map(Candidate, [{}, *changes][:_MOST_SUGGESTED])


def _holds_algorithm(annotation: Any) -> bool:
    return hasattr(annotation, "plugin") or any(map(_holds_algorithm, get_args(annotation)))

"""What stays the same for the whole of a fit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fivetribes.algorithms.rules.foil.clauses import Literal
from fivetribes.algorithms.rules.foil.examples import Examples
from fivetribes.algorithms.rules.foil.language import Language
from fivetribes.algorithms.rules.foil.store import Store

if TYPE_CHECKING:
    from fivetribes.algorithms.rules.foil.foil import Foil


@dataclass(frozen=True)
class Setting:
    bounds: "Foil"
    head: Literal
    store: Store
    language: Language
    examples: Examples
    reached: set[str]  # the bounds that have turned something away

    @property
    def effort(self) -> int:
        return self.bounds.effort * 1_000_000

    def has_effort_left(self) -> bool:
        if self.examples.work > self.effort:
            self.reached.add("effort")
        return "effort" not in self.reached

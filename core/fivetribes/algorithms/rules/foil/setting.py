"""What stays the same for the whole of a fit."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from fivetribes.algorithms.rules.foil.clauses import Literal
from fivetribes.algorithms.rules.foil.examples import Examples
from fivetribes.algorithms.rules.foil.language import Language
from fivetribes.algorithms.rules.foil.store import Store

if TYPE_CHECKING:
    from fivetribes.algorithms.rules.foil.foil import Foil

_MILLION = 1_000_000
_SPARE_MILLIONS = 100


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
        return self.bounds.effort * _MILLION

    def for_a_second_try(self) -> "Setting":
        """It may take about as long as the first, and its bounds go unreported."""
        effort = min(self.bounds.effort, 2 * self.examples.work // _MILLION + _SPARE_MILLIONS)
        return replace(self, bounds=self.bounds.model_copy(update={"effort": effort}), reached=set())

    def has_effort_left(self) -> bool:
        if self.examples.work > self.effort:
            self.reached.add("effort")
        return "effort" not in self.reached

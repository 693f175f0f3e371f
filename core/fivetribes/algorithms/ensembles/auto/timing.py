"""Sharing out the budget."""

from dataclasses import dataclass, replace

from fivetribes.algorithms.ensembles.auto.entrants import Entrant
from fivetribes.contract.algorithm import Result, Steps
from fivetribes.evaluation.searcher import Errand

_SHARE_USED = 0.96  # the rest covers the last step of whatever is cut off, and the host's scoring
_SECONDS_KEPT = 0.05


@dataclass(frozen=True)
class Timing:
    budget: float
    errand: Errand
    rows: int  # that the search has

    @property
    def now(self) -> float:
        return self.errand.waited()

    @property
    def left(self) -> float:
        return _SHARE_USED * self.budget - _SECONDS_KEPT - self.errand.seconds_after - self.now

    def within(self, seconds: float, work: Steps[Result]) -> Steps[Result]:
        return self.errand.waited.until(self.now + seconds, work)

    def without_refit(self) -> "Timing":
        return replace(self, errand=replace(self.errand, refit_rows=0, seconds_after=0))

    def to_finish(self, entrant: Entrant, most_rows: int) -> float:
        """The forecast for a member of the final blend: learning now, and all that the host does with it."""
        return entrant.seconds_for(min(most_rows, self.rows)) + self.owed(entrant, most_rows)

    def owed(self, entrant: Entrant, most_rows: int) -> float:
        """The host's part of that: learning again from more rows, and scoring."""
        again, votes = min(most_rows, self.errand.refit_rows), self.errand.scored_rows
        rows = again or min(most_rows, self.rows)
        return entrant.seconds_for(rows, votes) - (0 if again else entrant.seconds_for(rows))

    @property
    def all_rows(self) -> int:
        return max(self.rows, self.errand.refit_rows)

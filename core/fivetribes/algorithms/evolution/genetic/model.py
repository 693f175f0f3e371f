"""What a genetic algorithm found, with enough of its last generation to draw."""

from typing import Any, Literal

import numpy as np

from fivetribes.contract.problem import Solution
from fivetribes.contract.soundness import is_array, require
from fivetribes.translation import tr
from fivetribes.words import counted

MOST_MEMBERS_KEPT, MOST_GENES_KEPT = 200, 500

Ending = Literal["generations", "tol"]
_REASONS = {
    None: tr("Stopped after {generations}."),
    "generations": tr("It reached the limit of {generations}."),
    "tol": tr("It converged after {generations}: the best and the mean differ by less than the tolerance."),
}
_CAPTIONS = {
    None: "{generations}",
    "generations": tr("{generations}, the limit"),
    "tol": tr("{generations}, converged"),
}


class Evolved(Solution):
    members: np.ndarray  # candidates from the best to the worst, thinned evenly and cut short if large
    population_size: int
    generations: int
    ended_by: Ending | None = None

    def verify(self) -> None:
        super().verify()
        width = min(len(self.best), MOST_GENES_KEPT)
        sound = self.members.size and is_array(
            self.members, self.best.dtype, self.members.size // width, width
        )
        require(sound and len(self.members) <= self.population_size, "its population is garbled")

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"generations": self.generations, "ended_by": self.ended_by}

    def caption(self) -> str:
        return _CAPTIONS[self.ended_by].format(generations=counted(self.generations, "generation"))

    def text(self) -> str:
        reason = _REASONS[self.ended_by].format(generations=counted(self.generations, "generation"))
        return f"{super().text()}\n{reason}"

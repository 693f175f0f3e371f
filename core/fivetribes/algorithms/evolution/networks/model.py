"""The network that evolution chose, with the structures that it was chosen from."""

from typing import Any

import numpy as np

from fivetribes.algorithms.evolution.networks.structures import ACTIVATIONS, Structure
from fivetribes.algorithms.neural.models import NetworkModel
from fivetribes.contract.model import Record
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, flush_right

_MOST_LINES = 10


class Census(Record):
    """Every structure that was trained, the fittest first."""

    hidden: np.ndarray  # structures by layers: the units, and then zeros
    activations: np.ndarray  # positions in `ACTIVATIONS`
    errors: np.ndarray  # on the rows kept back, where guessing has 1
    costs: np.ndarray  # with the price of the size
    copies: np.ndarray  # in the latest generation

    def verify(self) -> None:
        require(
            self.errors.size
            and are_lists(np.float64, self.errors, self.costs)
            and finite(self.errors, self.costs)
            and is_array(self.activations, np.int64, len(self))
            and is_array(self.copies, np.int64, len(self))
            and is_array(self.hidden, np.int64, len(self), self.hidden.size // len(self))
            and within(self.activations, 0, len(ACTIVATIONS))
            and within(self.hidden, 0, np.inf)
            and within(self.copies, 0, np.inf),
            "its structures are garbled",
        )

    def __len__(self) -> int:
        return len(self.errors)

    def structure(self, at: int) -> Structure:
        return Structure(tuple(filter(None, self.hidden[at].tolist())), ACTIVATIONS[self.activations[at]])


class EvolvedNetwork(NetworkModel):
    census: Census
    generations: int
    kept_back: int  # the rows that judged the structures; 0 where they were judged on those they learnt from

    @property
    def weight_counts(self) -> np.ndarray:
        """Of each structure in the census."""
        structures = map(self.census.structure, range(len(self.census)))
        return np.array([each.weight_count(len(self.inputs), self.sizes[-1]) for each in structures], float)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "hidden_layer_sizes": self.sizes[1:-1],
            "generations": self.generations,
            "structures": len(self.census),
            "relative_error": float(self.census.errors[0]),
        }

    def caption(self) -> str:
        return tr(
            "{structure}, best of {count:,}", structure=self.census.structure(0), count=len(self.census)
        )

    def text(self) -> str:
        census, weights = self.census, self.weight_counts
        kept_back = tr("{rows} kept back", rows=counted(self.kept_back, "row"))
        headings = tr("Error"), tr("With price"), tr("Weights")
        lines = [
            super().text(),
            "",
            tr(
                "The fittest of {structures} in {generations}. Errors are on {rows}, where guessing has 1.",
                structures=counted(len(census), "structure"),
                generations=counted(self.generations, "generation"),
                rows=kept_back if self.kept_back else tr("the training rows"),
            ),
            flush_right(headings, (7, 12, 9)) + "  " + tr("Hidden layers"),
        ]
        lines += [
            f"{census.errors[at]:7.3f}{census.costs[at]:12.3f}{weights[at]:9,.0f}  {census.structure(at)}"
            for at in range(min(len(census), _MOST_LINES))
        ]
        return "\n".join(lines)

    def notes(self) -> list[str]:
        if self.census.errors.min() < 1:
            return []
        return [
            tr(
                "No structure did better than guessing on the rows that judged it. "
                "Try more epochs or larger networks; or the inputs may say nothing about the target."
            )
        ]

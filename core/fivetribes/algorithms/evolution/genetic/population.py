"""One generation: its genes and what they cost. Its arrays never change, so a model may be built later."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fivetribes.algorithms.evolution.genetic import gene_kernels
from fivetribes.algorithms.evolution.genetic.encodings import Encoding
from fivetribes.algorithms.evolution.genetic.model import MOST_GENES_KEPT, MOST_MEMBERS_KEPT, Ending, Evolved
from fivetribes.contract.problem import Objective
from fivetribes.translation import marked

_MOST_GENES_LOOKED_AT = 200_000


@dataclass
class Population:
    genes: np.ndarray
    costs: np.ndarray  # the scores, turned so that lower is better
    mean: float = field(init=False)  # infinite if any member is not allowed

    def __post_init__(self) -> None:
        self.mean = _mean(self.costs)

    @classmethod
    def joined(cls, parts: Sequence["Population"]) -> "Population":
        if len(parts) == 1:
            return parts[0]
        return cls(np.concatenate([p.genes for p in parts]), np.concatenate([p.costs for p in parts]))

    def __len__(self) -> int:
        return len(self.costs)

    @property
    def ranking(self) -> np.ndarray:
        return self.costs.argsort(kind="stable")

    @property
    def best(self) -> float:
        return self.costs.item(self.costs.argmin())

    def fittest(self, count: int) -> "Population":
        rows = self.ranking[:count]
        return Population(self.genes.take(rows, axis=0), self.costs[rows])

    def challenged(self, rows: np.ndarray, rivals: "Population") -> "Population":
        """Each rival takes the place of its row unless it is worse."""
        genes, costs = self.genes.copy(), self.costs.copy()
        gene_kernels.replace_worse(
            genes.view(np.uint8), costs, rows, rivals.genes.view(np.uint8), rivals.costs
        )
        return Population(genes, costs)

    def metrics(self, encoding: Encoding, sign: float) -> dict[str, float]:
        """Here the mean is of those that are allowed."""
        diversity = encoding.diversity(np.ascontiguousarray(self.genes[:: self._stride(len(self))]))
        if self.best == np.inf:
            return {"diversity": diversity}
        mean = self.mean if self.mean < np.inf else _mean(self.costs[self.costs < np.inf])
        return {marked("best"): sign * self.best, marked("mean"): sign * mean, marked("diversity"): diversity}

    def as_model(
        self, encoding: Encoding, objective: Objective, generations: int, ended_by: Ending | None = None
    ) -> Evolved:
        members = encoding.decode(self.genes[self.ranking[:: self._stride(MOST_MEMBERS_KEPT)]])
        found, members = dict(objective.solution()), members[:, :MOST_GENES_KEPT].copy()
        return Evolved(
            **found, members=members, population_size=len(self), generations=generations, ended_by=ended_by
        )

    def _stride(self, most: int) -> int:
        count, size = self.genes.shape
        return -(-count // min(most, max(_MOST_GENES_LOOKED_AT // size, 8)))


def _mean(costs: np.ndarray) -> float:
    return float(np.add.reduce(costs / len(costs)))  # divided first, so that it cannot overflow

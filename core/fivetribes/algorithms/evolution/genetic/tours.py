"""Edge assembly (Nagata and Kobayashi, 1997): the crossover for problems that give their distances."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.evolution.genetic import tour_kernels
from fivetribes.contract.definition import called
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.dice import seed_from
from fivetribes.contract.problem import Problem
from fivetribes.translation import tr

_NEAREST = 10
_PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class EdgeAssembly:
    """Some of the mother's edges give way to the father's, and the loops that result are joined cheaply."""

    distances: np.ndarray  # they only guide it: the problem scores each child
    nearest: np.ndarray

    def __call__(self, mothers: np.ndarray, fathers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        children, size = mothers.copy(), len(self.distances)
        if size > 3:  # fewer places have only one tour
            room = np.empty((4, size, 2), np.int64), np.empty((4, 2 * size + 1), np.int64)
            tour_kernels.assemble(
                mothers, fathers, children, self.distances, self.nearest, seed_from(rng), *room
            )
        return children


def edge_assembly(problem: Problem, size: int) -> Pauses[EdgeAssembly]:
    assert problem.distances is not None
    require_memory(
        8 * size**2, tr("Edge assembly for {size:,} places", size=size), tr("Choose the order crossover.")
    )
    places, near = np.arange(size), min(_NEAREST + 1, size)  # each is among its own nearest
    distances, nearest = np.empty((size, size)), np.empty((size, near), np.int64)
    for rows in np.array_split(places, min(1 + size**2 // _PAIRS_AT_ONCE, size)):
        distances[rows] = block = called(problem.distances, *np.meshgrid(rows, places, indexing="ij"))
        nearest[rows] = np.sort(np.argpartition(block, near - 1, axis=1)[:, :near], axis=1)
        yield
    return EdgeAssembly(distances, nearest)

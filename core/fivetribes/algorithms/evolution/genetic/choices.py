"""From the settings and a problem to the effort, the encoding and the operators that suit both."""

from collections.abc import Collection
from math import isqrt

import numpy as np

from fivetribes.algorithms.evolution.genetic.breeding import Breeder
from fivetribes.algorithms.evolution.genetic.crossover import Crossover
from fivetribes.algorithms.evolution.genetic.encodings import Binary, Digits, Encoding, Order, Real
from fivetribes.algorithms.evolution.genetic.settings import GeneticSettings
from fivetribes.algorithms.evolution.genetic.tours import edge_assembly
from fivetribes.contract.definition import called
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.problem import Objective
from fivetribes.contract.spaces import MOST_GENES, Reals, Space
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import joined

_ENCODINGS = {"bits": ["binary"], "reals": ["real", "binary", "gray"], "permutation": ["permutation"]}
_POPULATION, _FEWEST, _GENERATIONS = 200, 8, 500
_TOUR_MUTATION_RATE = 0.02  # edge assembly brings new edges of its own


def effort_for(settings: GeneticSettings, objective: Objective) -> tuple[int, int]:
    """The size of the population, and the limit on generations."""
    count, limit = (
        _POPULATION,
        max(_GENERATIONS, 2 * objective.space.size * (objective.form == "permutation")),
    )
    if (scores := called(objective.problem.affordable)) is not None:
        count = settings.population_size or min(
            count, max(isqrt(scores), _FEWEST, 2 * (settings.elitism or 0))
        )
        limit = min(limit, max(scores // count - 1, 1))
    return settings.population_size or count, settings.generations or limit


def tournament_size_for(settings: GeneticSettings, objective: Objective) -> int:
    """Bits lose their variety soonest, so they get the gentlest selection unless their scores are slow."""
    gentle = objective.form == "bits" and called(objective.problem.affordable) is None
    return settings.tournament_size or (2 if gentle else 4)


def breeder_for(
    settings: GeneticSettings, objective: Objective, count: int, rng: np.random.Generator
) -> Pauses[Breeder]:
    encoding = _encoding_for(settings, objective.space)
    genes, rate = encoding.genes, encoding.usual_mutation_rate
    _require_room(settings, count, genes)
    mutate = encoding.mutations[_suited(marked("mutation"), settings.mutation, encoding.mutations, genes)]
    is_tour = isinstance(encoding, Order) and objective.problem.distances is not None
    name = _suited(
        marked("crossover"), settings.crossover, ["edge-assembly"] * is_tour + [*encoding.crossovers], genes
    )
    cross: Crossover
    if name == "edge-assembly":
        cross, rate = (yield from edge_assembly(objective.problem, genes.size)), _TOUR_MUTATION_RATE
    else:
        cross = encoding.crossovers[name]
    rate = rate if settings.mutation_rate is None else settings.mutation_rate
    return Breeder(objective, encoding, cross, settings.crossover_rate, mutate, rate, rng)


def _encoding_for(settings: GeneticSettings, space: Space) -> Encoding:
    name = _suited(marked("encoding"), settings.encoding, _ENCODINGS[space.form], space)
    if not isinstance(space, Reals):
        return Binary(space) if name == "binary" else Order(space)
    if name == "real":
        return Real(space)
    if space.size * settings.bits > MOST_GENES:
        raise InputError(
            tr(
                "That makes over {most_genes:,} genes. Use fewer bits, or the real encoding.",
                most_genes=MOST_GENES,
            )
        )
    return Digits(space, settings.bits, gray=name == "gray")


def _suited(parameter: str, wanted: str, choices: Collection[str], space: Space) -> str:
    """The first of the choices is the automatic one."""
    if wanted == "automatic":
        return next(iter(choices))
    if wanted not in choices:
        what = tr("real numbers") if isinstance(space, Reals) else space
        raise InputError(
            tr(
                "The {parameter} “{wanted}” does not suit {genes}. Choose from: {choices}.",
                parameter=tr(parameter),
                wanted=wanted,
                genes=what,
                choices=joined(["automatic", *choices]),
            )
        )
    return wanted


def _require_room(settings: GeneticSettings, count: int, genes: Space) -> None:
    if (elite := settings.elitism or 0) >= count:
        raise InputError(
            tr(
                "An elite of {elite:,} leaves no room for children in a population of {count:,}. "
                "Make the elite smaller.",
                elite=elite,
                count=count,
            )
        )
    require_memory(
        4 * count * genes.size * np.dtype(genes.dtype).itemsize,
        tr("A population of {count:,} with {size:,} genes each", count=count, size=genes.size),
        tr("Make the population smaller."),
    )

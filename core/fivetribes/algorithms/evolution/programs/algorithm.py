"""Genetic programming (Koza, 1992), with a least-squares weight for each term of a formula."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

import numpy as np

from fivetribes.algorithms.evolution.genetic.selection import tournament
from fivetribes.algorithms.evolution.programs.detours import brought_back, detours
from fivetribes.algorithms.evolution.programs.finishing import finishing
from fivetribes.algorithms.evolution.programs.guesses import alphabet_for, first_guesses, ranking_columns
from fivetribes.algorithms.evolution.programs.model import ClassFormulas, Formulas
from fivetribes.algorithms.evolution.programs.nodes import EXACT
from fivetribes.algorithms.evolution.programs.population import Population
from fivetribes.algorithms.evolution.programs.rows import Sample
from fivetribes.algorithms.evolution.programs.settings import ProgramSettings
from fivetribes.contract.algorithm import Accepts, Progress, Steps, finish
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr

MOST_CLASSES = 50
_NOBODY = -1
_NOISE_CHECKED_EVERY = 5  # generations
_SHRINKING = 6  # generations in which an exact formula may still get smaller
_DETOURS_AT, _DETOUR_GENERATIONS, _BROUGHT_BACK = 15, 12, 3
_CLOSE = 0.03  # an error so small that there may be a law to find
_NEWTON_STEPS = 25
_LEAST_NODE_PRICE = 0.002


class GeneticProgramming(ProgramSettings):
    accepts = Accepts(unscaled=True, weights=True)
    quick_settings: ClassVar = {"population_size": 60, "generations": 4}
    revisable = ("formula_size",)

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        return ()  # a fit costs as much as hundreds of trees, and seldom wins on everyday tables

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Formulas]:
        sample = yield from quietly(self._sampling(data, rng))
        columns, telling = yield from quietly(ranking_columns(sample))
        alphabet = alphabet_for(sample, self.functions(), columns, telling)
        price = self.parsimony * max(2.0 / sample.count, _LEAST_NODE_PRICE)
        population = Population(sample, alphabet, self.max_size, price)
        elite = first_guesses(sample, self.functions(), columns[: len(columns) * self.guesses], self.max_size)
        record, improved, generation = np.inf, 0, 0
        while len(columns) and np.ptp(sample.y / sample.unit) and generation < self.generations:
            yield from quietly(
                population.renewing(self._couples(population, self.population_size, rng), elite, rng)
            )
            if generation % _NOISE_CHECKED_EVERY == 0 and (yield from quietly(population.weighing_noise())):
                record = np.inf
            generation += 1
            if generation == _DETOURS_AT and not sample.classify and EXACT < population.best()[1] < _CLOSE:
                yield from quietly(self._taking_detours(population, rng))
            score, error = population.best()
            so_far = partial(self._model_so_far, data, population, generation)
            yield Progress(generation, self.generations, _metrics(population, error), so_far)

            if score < record - price / 2:
                record, improved = score, generation
            if generation - improved >= (_SHRINKING if population.exact else self.n_iter_no_change):
                break
            elite = population.front

        yield from quietly(population.polishing())
        yield from quietly(population.weighing_noise())
        return (yield from quietly(self._model(data, population, generation, _NEWTON_STEPS)))

    def revise(self, model: Formulas, data: Dataset, rng: np.random.Generator) -> Steps[Formulas]:
        yield from ()
        return self._choosing_from(model)

    def _choosing_from(self, model: Formulas) -> Formulas:
        if self.formula_size is None:
            return model.model_copy(update={"chosen": model.suggested})
        small_enough = sum(formula.size <= self.formula_size for formula in model.front)
        return model.model_copy(update={"chosen": small_enough - 1})

    def _taking_detours(self, population: Population, rng: np.random.Generator) -> Pauses[None]:
        """Breed briefly for the target's square, reciprocal and so on, and let the results compete."""
        for sample, way_back in detours(population.sample, self.functions()):
            side = Population(sample, population.alphabet, self.max_size, population.node_price)
            for _ in range(_DETOUR_GENERATIONS):
                yield from side.renewing(self._couples(side, self.population_size // 2, rng), side.front, rng)
            best = side.front.take(side.scores(side.front).argsort()[:_BROUGHT_BACK])
            yield from population.challenging(brought_back(best, sample, way_back))
            if population.exact:
                return

    def _couples(self, population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
        """Half are among the best overall. Half are good for their size, which keeps small ideas alive."""
        couples = np.full((count, 2), _NOBODY)
        if not len(population.programs.costs):
            return couples  # the first generation has no parents, and is random
        overall, for_size = population.standings()
        for part, standing in ((couples[::2], overall), (couples[1::2], for_size)):
            part[:] = tournament(standing, part.size, rng, self.tournament_size).reshape(-1, 2)
        couples[rng.random(len(couples)) >= self.crossover_rate, 1] = _NOBODY  # these mutate
        return couples

    def _sampling(self, data: Dataset, rng: np.random.Generator) -> Steps[Sample]:
        if data.classes and (count := np.count_nonzero(np.bincount(data.y))) > MOST_CLASSES:
            raise InputError(
                tr(
                    "“{name}” has {count:,} classes, and genetic programming writes formulas for up to "
                    "{most_classes}. Try a random forest.",
                    name=data.target.name,
                    count=count,
                    most_classes=MOST_CLASSES,
                )
            )
        cells = min(len(data), self.max_samples) * (2 * len(data.features) + 2 * self.max_size)
        require_memory(8 * cells, tr("Genetic programming on this table"), tr("Lower “Most rows”."))
        return Sample.drawing(data, self.max_samples, rng)

    def _model_so_far(self, data: Dataset, population: Population, generation: int) -> Formulas:
        return finish(self._model(data, population, generation, steps=0))  # type: ignore[arg-type]

    def _model(self, data: Dataset, population: Population, generation: int, steps: int) -> Pauses[Formulas]:
        sample = population.sample
        front, best = yield from finishing(
            population.front, sample, population.node_price, self.max_size, steps
        )
        fields: dict[str, Any] = {
            "features": data.features,
            "target": data.target,
            "front": front,
            "suggested": best,
            "chosen": best,
            "exact": population.exact and not sample.classify,
            "generations": generation,
            "sampled": len(sample) if len(sample) < len(data) else 0,
        }
        if sample.classify:
            return self._choosing_from(ClassFormulas(**fields, measure="log-loss", present=sample.present))
        return self._choosing_from(Formulas(**fields, measure="relative" if sample.relative else "rmse"))


def _metrics(population: Population, best: float) -> dict[str, float]:
    """Errors are shares of that of always guessing the same."""
    programs = population.programs
    median = min(1.0, float(np.median(programs.errors)))
    return {marked("best"): best**0.5, marked("median"): median**0.5, marked("size"): programs.costs.mean()}

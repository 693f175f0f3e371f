"""Evolution finds the structure and back-propagation the weights: Miller, Todd and Hegde (1989)."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Any, ClassVar, cast

import numpy as np

from fivetribes.algorithms.evolution.genetic.ga import GeneticAlgorithm
from fivetribes.algorithms.evolution.genetic.model import MOST_MEMBERS_KEPT, Evolved
from fivetribes.algorithms.evolution.networks.judging import Judge, measuring, training
from fivetribes.algorithms.evolution.networks.model import EvolvedNetwork
from fivetribes.algorithms.evolution.networks.search import StructureSearch
from fivetribes.algorithms.evolution.networks.structures import Genome
from fivetribes.algorithms.neural import settings
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.pauses import quietly, relayed
from fivetribes.contract.problem import Objective
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import marked

_SEARCH_ROWS = 5000  # of a larger table, only about this many take part in the search
_ROWS_SHOWN, _FEWEST_EPOCHS, _MOST_EPOCHS = 200_000, 15, 400  # in training one network
_WIDE = 100  # inputs at which it is shown half as many
_LEAST_TO_KEEP_BACK = 20  # a smaller table is a truth table, or too small to judge by
_RESTARTS = 2
_MUTATION_RATE = 0.4  # so few generations need bolder children than usual


class Neuroevolution(Supervised):
    accepts: ClassVar[Accepts] = Accepts(weights=True)
    quick_settings: ClassVar[dict[str, Any]] = {"population_size": 4, "generations": 2, "epochs": 8}

    population_size: int = Field(
        8, ge=2, le=MOST_MEMBERS_KEPT, title="Population", description="How many networks live at once."
    )
    generations: int = Field(
        4, ge=1, le=10_000, title="Generations", description="How often the population breeds."
    )
    max_layers: int = Field(
        4, ge=1, le=10, title="Most hidden layers", description="The deepest network that may evolve."
    )
    max_units: int = Field(
        64, ge=1, le=1024, title="Most units in a layer", description="The widest network that may evolve."
    )
    size_price: float = Field(
        0.004,
        ge=0,
        le=1,
        title="Price of size",
        description="Added to a network's error for each doubling of its weights. Guessing's error is 1.",
        search=[0.0, 0.004, 0.01, 0.03],
        advanced=True,
    )
    epochs: int | None = Field(
        None,
        ge=1,
        le=settings.MOST_EPOCHS,
        title="Epochs",
        description="Each network's passes over the rows. Automatic uses more on small tables.",
        advanced=True,
    )
    validation_fraction: float = Field(
        0.2,
        ge=0,
        le=0.9,
        title="Share of rows kept back",
        description="The networks are judged on these rows, and learn from the others. With 0 they are "
        "judged on the rows that they learnt from, which favours large ones.",
        advanced=True,
    )
    scale: bool = settings.scale()

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        """None: it is a search itself, and the race tries networks of several sizes already."""
        return ()

    def plugins_used(self) -> Iterable[str]:
        return "ga", "mlp"

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[EvolvedNetwork]:
        """The genetic algorithm breeds structures. To score one, back-propagation trains it.

        cost = error on the rows kept back + price × log₂ weights

        The structure of least cost then learns from all the rows.
        """
        judge = yield from quietly(self._judge(data, rng))
        search = StructureSearch(genome=Genome(self.max_layers, self.max_units), judge=judge)
        evolution = GeneticAlgorithm(
            population_size=self.population_size,
            generations=self.generations,
            tournament_size=2,
            mutation="reset",
            mutation_rate=_MUTATION_RATE,
            tol=0,
        )
        population, generation, shown = np.empty(0), 0, None
        with closing(evolution.fit(Objective(search), rng)) as steps:
            for step in steps:
                if step.model is not None:
                    population, generation = cast(Evolved, step.model()).members, step.step
                # The window lingers on every step that has a model, so mere chances to stop have none.
                news, shown = step.model is not None or judge.champion is not shown, judge.champion
                model = partial(search.model, population, generation) if news and shown else None
                yield Progress(generation, self.generations, step.metrics, model, "Evolving")

        found = search.model(population, generation)
        pause = Progress(stage="Training the fittest on all rows")
        return (yield from relayed(self._retrained(found, data, rng), lambda _: pause))

    def _judge(self, data: Dataset, rng: np.random.Generator) -> Steps[Judge]:
        if len(data) > _SEARCH_ROWS:
            data = yield from data.taking(validation_split(data, 1 - _SEARCH_ROWS / len(data), rng)[0])
        fraction = self.validation_fraction if len(data) >= _LEAST_TO_KEEP_BACK else 0
        rows, held_out = validation_split(data, fraction, rng)
        learnt_from = yield from data.taking(rows)
        kept_back = (yield from data.taking(held_out)) if len(held_out) else learnt_from
        return Judge(learnt_from, kept_back, self._epochs(data), self.size_price, int(rng.integers(2**63)))

    def _epochs(self, data: Dataset) -> int:
        shown = _ROWS_SHOWN / (1 + len(data.features) / _WIDE)
        return self.epochs or min(max(round(shown / len(data)), _FEWEST_EPOCHS), _MOST_EPOCHS)

    def _retrained(
        self, found: EvolvedNetwork, data: Dataset, rng: np.random.Generator
    ) -> Steps[EvolvedNetwork]:
        """First weights can be unlucky, so the search's own network stays unless a new one fits better."""
        large, structure = len(data) > _SEARCH_ROWS, found.census.structure(0)
        starts = rng.spawn(1 if large else _RESTARTS)
        jobs = [training(structure, data, self._epochs(data), each, early_stopping=large) for each in starts]
        networks = [found, *(yield from together(jobs, marked("Training")))]
        errors = yield from together([measuring(each, data, data) for each in networks], marked("Measuring"))
        return EvolvedNetwork(**dict(found) | dict(networks[int(np.argmin(errors))]))

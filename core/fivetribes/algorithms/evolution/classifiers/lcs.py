"""A Michigan learning classifier system: Holland (1986), with the accounting of Wilson's ZCS (1994)."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.evolution.classifiers.bands import Bands, cutting
from fivetribes.algorithms.evolution.classifiers.brigade import Economy, empty_ledger
from fivetribes.algorithms.evolution.classifiers.chain import chain_for
from fivetribes.algorithms.evolution.classifiers.cycle import System, run_trials
from fivetribes.algorithms.evolution.classifiers.drawing import Urn, column_lots, sample_rows, trial_odds
from fivetribes.algorithms.evolution.classifiers.model import RulePopulation
from fivetribes.algorithms.evolution.classifiers.nursery import SPARE_SLOTS, empty_nursery
from fivetribes.algorithms.evolution.classifiers.population import Rules, empty_rules, index_of
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Progress, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked, tr, tr_in

_ROUNDS = 60  # of trials, each of which is one point on the curves
_WORK_PER_SLICE = 500_000_000  # in tests of one rule on one cell, of which 64 are made at once
_PAYING = 200  # settling a rule's account costs about as much as this many of those
_EXPLORING = 0.8  # the share of the trials that comes before condensing
_CALM = 0.25  # what is left of the bid and the tax then
_TESTED = 5  # bids that a rule must have made before it helps to answer


class ClassifierSystem(Classifier):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)
    quick_settings: ClassVar[dict[str, Any]] = {"trials": 3000}

    population_size: int | None = Field(
        None,
        ge=2,
        le=100_000,
        title="Population",
        description="How many rules live at once, counting copies. Automatic grows with the table.",
        search=[300, 600, 1500, 3000],
    )
    trials: int | None = Field(
        None,
        ge=1,
        le=1_000_000_000,
        title=tr_in("how many", "Trials"),
        description="How many rows it is shown, drawn at random. Automatic grows with the table.",
    )
    chain: Literal["one-step", "halving"] = Field(
        "one-step",
        title="Reach the class",
        description="By halving, each step rules out half of the classes. Only the last step is rewarded, "
        "and the bucket brigade pays the earlier ones.",
        labels={"one-step": "In one step", "halving": "By halving, in a chain"},
    )
    tax: float = Field(
        0.4,
        ge=0,
        lt=1,
        title="Tax on wrong bids",
        description="The share of its strength that a rule loses when it is wrong. More favours narrow, "
        "exact rules, and less suits noisy data.",
        search=[0.1, 0.25, 0.4, 0.7],
    )
    bid: float = Field(
        0.08,
        gt=0,
        le=1,
        title="Bid",
        description="The share of its strength that a rule pays to act. More makes it learn faster.",
        advanced=True,
    )
    discount: float = Field(
        0.9,
        ge=0,
        le=1,
        title="Share passed back",
        description="How much of one step's bids reaches the rules of the step before.",
        shown_when={"chain": ["halving"]},
        advanced=True,
    )
    breeding_rate: float = Field(
        0.25,
        ge=0,
        le=1,
        title="Breeding rate",
        description="The chance of a new child after a right answer. A wrong one always brings one, unless "
        "this is 0, which turns the genetic algorithm off.",
        advanced=True,
    )
    crossover_rate: float = Field(
        0.6,
        ge=0,
        le=1,
        title="Crossover rate",
        description="The chance that a child mixes the conditions of two parents.",
        advanced=True,
    )
    mutation_rate: float = Field(
        0.6,
        ge=0,
        le=0.95,
        title="Mutation rate",
        description="The chance that a child gains, loses or moves a condition, and again after each.",
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterable[Candidate]:
        """None: in the same time, a forest is more accurate and a tree is easier to read."""
        return ()

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[RulePopulation]:
        """Each trial shows one row to a population that starts empty:

        match      the rules whose conditions hold bid a share of their strength
        pay        those for the right message pay their bids to the step before; the others are taxed
        reward     those that name the right class, at the last step, share the reward
        discover   cover a row that no rule got right, or breed a child from those that did

        `cycle.run_trials` does those four for many rows at a time.
        """
        size = self.population_size or max(min(max(5 * len(data), 600), 3000), 30 * len(data.classes))
        trials = self.trials or min(max(200 * len(data), 20_000), 400_000)
        sample = sample_rows(data, rng)
        bands = yield from quietly(cutting(data, sample))
        cells = yield from bands.placing(data.X)
        columns = yield from quietly(column_lots(cells[sample], data.y[sample], bands))
        system, urn = self._system(size, len(data.classes), bands, columns, rng), Urn(trial_odds(data))

        shares = np.bincount(data.y, data.repeats(), len(data.classes))
        model_after = partial(self._model, data, bands, shares / shares.sum(), system.rules)
        at_once = _WORK_PER_SLICE // ((size + _PAYING) * (len(data.features) + _PAYING)) + 1
        for start, end in pairwise(np.unique(np.linspace(0, trials, _ROUNDS + 1).astype(int)).tolist()):
            tally, current = np.zeros(2), _condensing(system) if start >= _EXPLORING * trials else system
            for done in range(start, end, at_once):
                if done > start:
                    yield Progress(done, trials, model=partial(model_after, done))
                rows = urn.draw(min(at_once, end - done), rng)
                run_trials(current, cells[rows], data.y[rows], tally)
            accuracy, generality = tally / (end - start)
            rules = np.count_nonzero(system.rules.copies)
            metrics = {marked("accuracy"): accuracy, marked("generality"): generality, marked("rules"): rules}
            yield Progress(end, trials, metrics, partial(model_after, end))
        return model_after(trials)

    def _system(
        self, size: int, classes: int, bands: Bands, columns: np.ndarray, rng: np.random.Generator
    ) -> System:
        require_memory(
            (bands.counts + 1).sum() * size / 8,
            tr("A population of {size:,} rules on {count:,} columns", size=size, count=len(bands.counts)),
            tr("Use a smaller population or fewer columns."),
        )
        rules, chain = empty_rules(size + SPARE_SLOTS), chain_for(classes, self.chain == "halving")
        rates = self.breeding_rate, self.crossover_rate, self.mutation_rate
        return System(
            rules,
            index_of(rules, bands.counts),
            chain,
            Economy(self.bid, self.discount, self.tax),
            empty_ledger(chain, len(rules.copies)),
            empty_nursery(size, rates, bands, columns, rng),
        )

    def _model(
        self, data: Dataset, bands: Bands, shares: np.ndarray, rules: Rules, trials: int
    ) -> RulePopulation:
        kept = np.flatnonzero((rules.copies > 0) & (rules.right + rules.wrong >= _TESTED))
        kept = kept[np.argsort(-rules.strength[kept] * rules.copies[kept], kind="stable")]
        return RulePopulation(
            features=data.features,
            target=data.target,
            bands=bands,
            halving=self.chain == "halving",
            shares=shares,
            trials=trials,
            **{name: array[kept] for name, array in rules._asdict().items()},
        )


def _condensing(system: System) -> System:
    """The same rules, with children as plain copies, so that the best take over and strengths settle."""
    bid, discount, tax = system.economy
    nursery = system.nursery._replace(crossover=0.0, mutation=0.0)
    return system._replace(economy=Economy(_CALM * bid, discount, _CALM * tax), nursery=nursery)

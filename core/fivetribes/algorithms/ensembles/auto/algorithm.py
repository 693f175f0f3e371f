"""Finding the best model within a time budget."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pydantic

from fivetribes.algorithms.ensembles.auto.course import Course
from fivetribes.algorithms.ensembles.auto.entrants import entrants_of, lining_up
from fivetribes.algorithms.ensembles.auto.finishing import affordable, finishing, worth_refitting
from fivetribes.algorithms.ensembles.auto.mixing import Pool
from fivetribes.algorithms.ensembles.auto.model import Winner
from fivetribes.algorithms.ensembles.auto.race import STAGE, Race
from fivetribes.algorithms.ensembles.auto.recipe import Part, Recipe
from fivetribes.algorithms.ensembles.auto.reporting import best_so_far, outcome_of, winner_of
from fivetribes.algorithms.ensembles.auto.timing import Timing
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps
from fivetribes.contract.candidates import Traits
from fivetribes.contract.discovery import installed
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.searcher import Errand, Searcher
from fivetribes.running.inner import Member
from fivetribes.translation import tr

_FINISHING = "Learning the best"
_GUESS = Part(id="baseline")  # the model until there is a better one
_ROWS_PER_SECOND = 50_000  # of the budget; more than any race gets through
_TYPICAL = [Traits(500, 4, 6, 1, 0.1, classes) for classes in (0, 2)]


class Auto(Searcher):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)
    quick_settings: ClassVar[Mapping[str, Any]] = {"max_candidates": 3}

    budget: float = Field(
        30.0,
        ge=1,
        le=86_400,
        title="Time budget (seconds)",
        description="For everything: the race, learning the best, and scoring it. Small tables need less.",
    )
    max_candidates: int | None = Field(
        None,
        ge=1,
        title="Most candidates",
        description="Only this many of the likeliest enter the race.",
        advanced=True,
    )
    recipe: dict[str, Any] | None = Field(
        None,
        title="Recipe",
        description="The members that an earlier race settled on. They are learnt with no race and no clock.",
        if_none="Race to find one",
        advanced=True,
    )

    @pydantic.field_validator("recipe")
    @classmethod
    def _well_formed(cls, given: dict[str, Any] | None) -> dict[str, Any] | None:
        try:
            return None if given is None else Recipe.model_validate(given).as_json()
        except pydantic.ValidationError:
            example = '{"members": [{"id": …, "parameters": {…}, "weight": …}]}'
            raise ValueError(tr("write it as {example}", example=example)) from None

    @property
    def seconds(self) -> float:
        return self.budget if self.recipe is None else 0.0

    @property
    def most_rows(self) -> float:
        return _ROWS_PER_SECOND * self.budget

    def plugins_used(self) -> Iterable[str]:
        if self.recipe is not None:
            return [part["id"] for part in self.recipe["members"]]
        learners = [p for p in installed().plugins.values() if {"classification", "regression"} & {*p.tasks}]
        return [each.id for each in learners if any(entrants_of(each, traits) for traits in _TYPICAL)]

    def searching(self, data: Dataset, rng: np.random.Generator, errand: Errand) -> Steps[Winner]:
        """Race the candidates by successive halving (Jamieson and Talwalkar, 2016), blend the best by their
        votes on rows that they had not seen (Breiman, 1996), and learn those from all the rows.
        """
        seed = int(rng.integers(2**63))  # for the final members, whether or not a race comes between
        if self.recipe is not None:
            return (yield from following(Recipe.model_validate(self.recipe), data, seed))
        guess = winner_of([(_GUESS, (yield from quietly(_GUESS.learning(data, seed))))], None)
        yield Progress(model=lambda: guess, stage=STAGE)
        timing = Timing(self.budget, errand, len(data))
        entrants = yield from quietly(lining_up(Traits.of(data), self.max_candidates), Progress(stage=STAGE))
        race = Race(entrants, Course(data, errand.dealer, self.budget, rng), timing)
        yield from race.steps(partial(best_so_far, race))
        while race.finishers:
            pool = Pool.furthest(race.finishers, race.course)
            refit = worth_refitting(affordable(pool, timing), timing)
            final = timing if refit else timing.without_refit()
            learning = finishing(affordable(pool, final), data, seed, final)
            if learnt := (yield from quietly(learning, Progress(stage=_FINISHING))):
                winner = outcome_of(race, pool, learnt)
                return winner if refit else winner.without_refit()
        return guess


def following(recipe: Recipe, data: Dataset, seed: int) -> Steps[Winner]:
    """A member that fails on these rows is left out, unless they all do."""
    learnt, problems = list[tuple[Part, Member]](), list[str]()
    for number, (part, inner) in enumerate([(each, each.inner) for each in recipe.members], 1):
        try:
            member = yield from quietly(part.learning(data, seed), Progress(stage=_FINISHING))
        except (Exception, SystemExit) as error:
            if not learnt and number == len(recipe.members):
                raise
            why = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            problems.append(
                tr("{inner} could not learn from these rows, and was left out. {why}", inner=inner, why=why)
            )
            continue
        learnt.append((part, member))
        so_far = partial(winner_of, learnt[:], recipe.simplest)
        yield Progress(number, len(recipe.members), model=so_far, stage=_FINISHING)
    winner = winner_of(learnt, recipe.simplest, remarks=problems)
    return winner if recipe.refit else winner.without_refit()

"""AdaBoost: each member attends to the rows that those before it got wrong."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.committees.boosted import Boosted
from fivetribes.algorithms.ensembles.committees.committee import ANY_DATA, member_count
from fivetribes.algorithms.ensembles.committees.rounds import Rounds
from fivetribes.algorithms.ensembles.committees.teaching import Teacher, teacher_for
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.running.inner import Inner, Member
from fivetribes.translation import marked

_STAGE = "Boosting"
_TRIES = 5  # a weak member may be the fault of an unlucky draw
_LIGHTEST = 1e-12  # of the average row; a learner's sums would lose a lighter one
_ROUNDING = 1e-10
_LOSSES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "linear": lambda miss: miss,
    "square": np.square,
    "exponential": lambda miss: -np.expm1(-miss),
}


class _Candidate(NamedTuple):
    member: Member
    answers: np.ndarray
    losses: np.ndarray  # for each row, from 0 to 1
    error: float  # their weighted mean


class AdaBoost(Supervised):
    accepts: ClassVar[Accepts] = ANY_DATA
    quick_settings: ClassVar[Mapping[str, Any]] = {"n_estimators": 5}

    estimator: Inner = Field(
        lambda: Inner.of("cart", pruning="none", max_depth=8, min_samples_leaf=3),
        title="Learner",
        description="It learns once in each round. It should be good, but not get every row right.",
    )
    n_estimators: int = member_count(50, marked("Rounds"), marked("Each round adds one member."))
    learning_rate: float = Field(
        1.0,
        title="Learning rate",
        description="How far the rows' weights move in a round. Lower values need more rounds.",
        search=[0.1, 0.25, 0.5, 1.0],
        ge=1e-6,
        le=2,
    )
    sampling: Literal["auto", "reweight", "resample"] = Field(
        "auto",
        title="Hard rows",
        description="Automatic weighs them for classes and draws them for numbers. A learner that takes no "
        "weights always gets a draw.",
        labels={"auto": "Automatic", "reweight": "Weigh more", "resample": "Are drawn more often"},
        advanced=True,
    )
    loss: Literal["linear", "square", "exponential"] = Field(
        "linear",
        title="Loss for numbers",
        description="How a row's miss, as a fraction of the largest, counts against a member.",
        labels={"linear": "Linear", "square": "Square", "exponential": "Exponential"},
        advanced=True,
    )

    @property
    def reads_texts(self) -> bool:
        return self.estimator.parameters.reads_texts

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Boosted]:
        """SAMME for classes (Zhu, Zou, Rosset and Hastie, 2009), and AdaBoost.R2 (Drucker, 1997)."""
        teacher = yield from quietly(teacher_for(self.estimator, data))
        rounds = Rounds(data, self.n_estimators)
        weights, rivals = rounds.first_weights, max(1, len(np.unique(data.y)) - 1) if data.classes else 1
        by_chance = rivals / (rivals + 1) - _ROUNDING

        for step in range(self.n_estimators):
            search = self._finding(teacher, weights, by_chance, rounds, rng)
            try:
                found = yield from quietly(search, Progress(step, self.n_estimators, stage=_STAGE))
            except InputError:
                if not step:
                    raise
                return rounds.ended("refused")
            if found.error >= by_chance:
                if not step:  # it is all there is
                    rounds.add(found.member, found.answers, found.error, 1.0, weights)
                return rounds.ended("too_weak")

            error = found.error or 0.5 / (rounds.whole + 1)  # half a row; none would give it endless say
            say = self.learning_rate * math.log(rivals * (1 - error) / error)
            weights = weights * np.exp(say * (found.losses - found.losses.max()))
            weights = np.maximum(weights * (rounds.whole / weights.sum()), _LIGHTEST * rounds.first_weights)

            metrics = rounds.add(found.member, found.answers, found.error, say, weights)
            yield Progress(step + 1, self.n_estimators, metrics, rounds.so_far(), _STAGE)
            if not found.error:
                return rounds.ended("perfect")
        return rounds.ended("n_estimators")

    def _finding(
        self,
        teacher: Teacher,
        weights: np.ndarray,
        by_chance: float,
        rounds: Rounds,
        rng: np.random.Generator,
    ) -> Steps[_Candidate]:
        """A member for these weights, better than chance if that can be had."""
        wanted = self.sampling == "resample" or (self.sampling == "auto" and not teacher.data.classes)
        # The first member of a learner that takes no weights needs no draw, unless the rows came with some.
        needed = not teacher.takes_weights and (weights != 1).any()
        if not (wanted or needed):
            return (
                yield from self._judging((yield from teacher.weighing(weights, rng)), teacher.data, weights)
            )
        for _ in range(_TRIES):
            member, refusals = yield from teacher.persisting(partial(_drawing, teacher, weights, rng))
            rounds.refused += refusals
            found = yield from self._judging(member, teacher.data, weights)
            if found.error < by_chance:
                break
        return found

    def _judging(self, member: Member, data: Dataset, weights: np.ndarray) -> Steps[_Candidate]:
        answers, _ = yield from member.answering(data.X, False)
        if data.classes:
            losses = (answers != data.y).astype(float)
        else:
            misses = np.abs(answers - data.y)
            exact = misses.max() <= 1e-14 * np.abs(data.y).max()  # all but for rounding
            losses = np.zeros(len(misses)) if exact else _LOSSES[self.loss](misses / misses.max())
        return _Candidate(member, answers, losses, float((losses * weights).sum() / weights.sum()))


def _drawing(teacher: Teacher, weights: np.ndarray, rng: np.random.Generator) -> Steps[Member]:
    counts = rng.multinomial(len(weights), weights / weights.sum())
    return teacher.repeating(counts, rng, own_weights=False)

"""Self-training: a classifier labels the rows that it is surest of, and then learns from them too."""

import math
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from fivetribes.algorithms.similarity.self_training.choosing import Nearness, class_paces, in_turns
from fivetribes.algorithms.similarity.self_training.model import SelfTrained
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly, relayed
from fivetribes.data.dataset import Dataset
from fivetribes.running.inner import Inner
from fivetribes.translation import marked

_STAGE = "Spreading labels"
_ROUNDS = 20
_USUAL_THRESHOLD = 0.75
_BOLD_SHARE = 0.4  # of the unlabelled rows; until they have guesses, a class may be too small to be sure of
_DIGITS = 9  # probabilities that differ only by rounding are equal


class SelfTraining(Classifier):
    accepts: ClassVar[Accepts] = Accepts(
        missing=True, categories=True, unscaled=True, weights=True, unlabelled=True
    )

    estimator: Inner = Field(
        lambda: Inner.of("knn", n_neighbors=3, weights="distance"),
        title="Classifier",
        description="It learns from the labelled rows, guesses the others, and learns again.",
    )
    criterion: Literal["balanced", "k_best", "threshold"] = Field(
        "balanced",
        title="Guesses to trust",
        description="Taking some of each class in every round keeps one class from swallowing the others.",
        labels={
            "balanced": "The surest of each class",
            "k_best": "The surest of all",
            "threshold": "All above a probability",
        },
    )
    threshold: float | None = Field(
        None,
        ge=0,
        lt=1,
        title="Least probability",
        description="A guess is trusted only above this. Automatic is 0.75, except while the classes first "
        "spread in turns.",
        shown_when={"criterion": ["balanced", "threshold"]},
        search=[None, 0.0, 0.6, 0.75, 0.9, 0.99],
    )
    k_best: int | None = Field(
        None,
        ge=1,
        title="Guesses in a round",
        description="Automatic shares the unlabelled rows out among the rounds.",
        shown_when={"criterion": ["balanced", "k_best"]},
        advanced=True,
    )
    max_iter: int | None = Field(
        _ROUNDS,
        ge=0,
        title="Most rounds",
        description="More rounds take smaller steps, which follow thin clusters better and take longer.",
        if_none="No limit",
        search=[5, 10, 20, 40],
        advanced=True,
    )

    @property
    def reads_texts(self) -> bool:
        return self.estimator.parameters.reads_texts

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Scudder (1965) and Yarowsky (1995). A guess is never taken back."""
        first = self.estimator.stepping(replace(data, unlabelled=None), rng)
        alone = yield from relayed(
            first, lambda step: step.wrapping(lambda it: SelfTrained.starting(it, data))
        )
        model, everyone, nearness = SelfTrained.starting(alone, data), data.with_unlabelled(), Nearness(data)
        quota = self.k_best or max(1, math.ceil(len(model.guesses) / (self.max_iter or _ROUNDS)))
        needed = math.ceil(len(model.guesses) / quota) if self.criterion == "k_best" else None
        total = min(filter(None, [needed, self.max_iter]), default=None)
        # Left to itself it means to leave the doubtful rows, so that needs no remedy.
        automatic = self.criterion == "balanced" and self.threshold is None and self.k_best is None

        while True:
            pause = Progress(model.rounds, total, stage=_STAGE)
            yield replace(pause, metrics={marked("guessed"): model.guessed}, model=model.itself)
            if model.guessed == len(model.guesses):
                return model.ended("all_labeled")
            if model.rounds == self.max_iter:
                return model.ended("rest_doubtful" if automatic and model.rounds else "max_iter")

            before = model
            model = yield from quietly(self._guessing(model, everyone, nearness, quota), pause)
            if model is before:
                return model.ended("rest_doubtful" if automatic else "no_change")

            labels = np.concatenate([data.y, model.guesses])
            known = yield from quietly(replace(everyone, y=labels).taking(np.flatnonzero(labels >= 0)), pause)
            model = model.taught((yield from quietly(self.estimator.learning(known, rng), pause)))

    def _guessing(
        self, model: SelfTrained, everyone: Dataset, nearness: Nearness, quota: int
    ) -> Steps[SelfTrained]:
        """Guess every row that has no label yet, and trust some of the guesses."""
        waiting = np.flatnonzero(model.guesses < 0)
        unknown = yield from everyone.taking(sum(model.labelled) + waiting)
        chances = yield from model.member.voting(unknown.X)
        guesses, confidence = chances.argmax(axis=1), chances.max(axis=1)

        trusted = np.flatnonzero(confidence > self._least_confidence(model))
        if self.criterion != "threshold" and len(trusted) > quota:
            # The surest first and, of equally sure ones, the nearest to a row that has a label.
            distances = yield from nearness.measuring(waiting)
            trusted = trusted[np.lexsort((distances[trusted], -confidence[trusted].round(_DIGITS)))]
            yield Progress()
            if self.criterion == "balanced":
                trusted = trusted[in_turns(guesses[trusted], class_paces(model.labelled))]
            trusted = trusted[:quota]
        return (
            model.trusting(waiting[trusted], guesses[trusted], confidence[trusted]) if len(trusted) else model
        )

    def _least_confidence(self, model: SelfTrained) -> float:
        if self.criterion == "k_best":
            return 0
        if self.threshold is not None:
            return self.threshold
        bold = self.criterion == "balanced" and model.guessed < _BOLD_SHARE * len(model.guesses)
        return 0 if bold else _USUAL_THRESHOLD

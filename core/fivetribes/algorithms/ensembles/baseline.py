"""The model that never looks at the inputs."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from fivetribes.contract.algorithm import Accepts, Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Feature, Model
from fivetribes.contract.soundness import finite, is_array, require
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.predictions import naive_guess
from fivetribes.translation import tr
from fivetribes.words import percent, short_number


class Guess(Model):
    target: Feature
    guess: np.ndarray  # each class's share, or the mean alone

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        shaped = is_array(self.guess, np.float64, len(target.categories or ()) or 1)
        require(shaped and finite(self.guess) and self.target == target, "its guess does not suit its target")

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.guess.argmax() if self.target.categories else self.guess[0])

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.tile(self.guess, (len(X), 1)) if self.target.categories else super().predict_proba(X)

    def summary(self) -> dict[str, Any]:
        classes = self.target.categories
        return {"prediction": classes[self.guess.argmax()] if classes else float(self.guess[0])}

    def caption(self) -> str:
        answer = self.summary()["prediction"]
        return tr("always {answer}", answer=answer if self.target.categories else short_number(answer))

    def text(self) -> str:
        name, always = self.target.name, self.caption()
        if self.target.categories:
            share = percent(self.guess.max())
            return tr(
                "{name} is {always}: the class of {share} of the training rows.",
                name=name,
                always=always,
                share=share,
            )
        return tr("{name} is {always}: the mean of the training rows.", name=name, always=always)


class Baseline(Supervised):
    """Answers with the commonest class, and each class's share as its probability; or with the mean."""

    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate(cost=0, complexity=0, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        model = Guess(target=data.target, guess=naive_guess(data))
        yield Progress(1, 1, model=lambda: model, stage="Counting")
        return model

"""The transductive, or semi-supervised, support vector machine."""

from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from fivetribes.algorithms.similarity.svm.settings import Settings
from fivetribes.algorithms.similarity.svm.switching import Balance
from fivetribes.algorithms.similarity.svm.training import Training
from fivetribes.algorithms.similarity.svm.transduction import Transduction
from fivetribes.algorithms.similarity.svm.transductive_model import TransductiveMachine
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import relayed
from fivetribes.contract.sampling import sample_of
from fivetribes.data.dataset import Dataset

# Shares of the full cost. Guesses from neighbours are good already, and too low a cost would undo them.
_ANNEALING = {"neighbours": (1 / 4, 1 / 2, 1), "svm": (1 / 256, 1 / 64, 1 / 16, 1 / 4, 1)}
_LOOSE_FROM = 1 / 16  # below this share the machine is too weak to be trusted with the balance
_MOST_ROUNDS = 8  # of switching at each cost


class TransductiveSVM(Settings):
    accepts: ClassVar[Accepts] = Accepts(weights=True, unlabelled=True)

    unlabelled_weight: float = Field(
        1.0,
        ge=1e-6,
        le=100,
        title="Weight of unlabelled rows",
        description="What an unlabelled row inside the margin costs, beside a labelled one.",
        search=[0.03, 0.1, 0.3, 1.0],
    )
    start: Literal["neighbours", "svm"] = Field(
        "neighbours",
        title="First guesses",
        description="Neighbours follow the clusters. The plain machine, with the labels' class shares, "
        "is Joachims' own start.",
        labels={"neighbours": "From neighbours", "svm": "From the plain machine"},
        advanced=True,
    )
    balance_slack: float = Field(
        1.0,
        ge=0,
        le=10,
        title="Slack in the class balance",
        description="How far the classes' shares may move from the first guesses, in standard errors.",
        advanced=True,
    )
    max_unlabelled: int = Field(
        10_000,
        ge=1,
        le=1_000_000,
        title="Most unlabelled rows",
        description="Of more, it learns from a random sample of this many. All of them get a class.",
        advanced=True,
    )

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Joachims (1999). Find the machine, and the labels y* of the unlabelled rows, that minimise

            ½ |w|² + C Σ max(0, 1 - y f(x)) + C* Σ max(0, 1 - y* f(x*))

        which moves the boundary to where there are few rows. With more classes, add this up over the pairs.
        """
        count, calibration = len(data.unlabelled or ()), rng if self.probability else None
        labelled = yield from self._arranging(data, data.y)
        effort, about = self._effort(labelled), self._about(data)
        training = Training(labelled, effort._replace(gradual=not count), about, rng=calibration)
        plain = yield from relayed(training.steps(), lambda step: _before_guessing(step, count))
        if data.unlabelled is None or not count or len(plain.codes) < 2:
            return _with_one_guess(plain, count, plain.codes[0])

        chosen = sample_of(count, self.max_unlabelled, rng)
        weights = data.unlabelled.repeats()[chosen]
        rows = len(data) + np.arange(count)
        state = Transduction(labelled, effort, about, plain, rows, chosen, weights, self._class_weights(data))
        yield from (
            state.guessing_by_neighbours() if self.start == "neighbours" else state.guessing_by_machine()
        )

        first_guesses, full_cost = state.guesses, self.C * self.unlabelled_weight
        for share in _ANNEALING[self.start]:
            slack = self.balance_slack if share >= _LOOSE_FROM else 0
            balance = Balance.around(first_guesses, state.classes, len(data), slack)
            for _ in range(_MOST_ROUNDS):
                if not (yield from state.switching(share * full_cost, balance)):
                    break
        return (yield from state.concluding(full_cost, calibration))


def _with_one_guess(machine: Model, count: int, guess: int) -> TransductiveMachine:
    guesses = np.full(count, guess, np.int64)
    return TransductiveMachine(**dict(machine), guesses=guesses, confidence=(guesses >= 0) * 1.0)


def _before_guessing(step: Progress, count: int) -> Progress:
    build = step.model
    return replace(step, model=None if build is None else lambda: _with_one_guess(build(), count, -1))

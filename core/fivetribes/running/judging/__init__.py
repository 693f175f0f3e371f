"""How a run with no rows to keep back is followed, and then scored beside a naive baseline."""

from typing import Any, ClassVar

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import Model
from fivetribes.evaluation.scores import Scores


class Judge:
    """`given` is what the algorithm was given."""

    reported: ClassVar[tuple[str, ...]] = ()  # the scores that join the model's summary

    def following(self, steps: Steps[Model], given: Any) -> Steps[Model]:
        """The algorithm's steps with the task's own curve added, and its result once that is checked."""
        raise NotImplementedError

    def verify(self, model: Model, given: Any) -> None:
        """Raise an InputError unless the model has the task's class and fits."""
        raise NotImplementedError

    def scoring(self, model: Any, given: Any, rng: np.random.Generator) -> Steps[Scores]:
        raise NotImplementedError

    def words(self, scores: Scores) -> tuple[str, tuple[str, ...], str]:
        """The headline, its details, and the score alone."""
        raise NotImplementedError

"""How a run with no rows to keep back is followed, and then scored beside a naive baseline."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import Model
from fivetribes.contract.problem import Words
from fivetribes.evaluation.learner import Stream
from fivetribes.evaluation.scores import Scores

if TYPE_CHECKING:
    from fivetribes.running.run import Run


class Judge:
    """`given` is what the algorithm was given."""

    reported: ClassVar[tuple[str, ...]] = ()  # the scores that join the model's summary
    takes_test: ClassVar[bool] = False  # whether it can score a model on a second source too
    takes_folds: ClassVar[bool] = False  # whether it can keep back rows of a table

    def following(self, steps: Steps[Model], given: Any) -> Steps[Model]:
        """The algorithm's steps with the task's own curve added, and its result once that is checked."""
        raise NotImplementedError

    def verify(self, model: Model, given: Any) -> None:
        """Raise an InputError unless the model has the task's class and fits."""
        raise NotImplementedError

    def scoring(self, model: Any, given: Any, rng: np.random.Generator) -> Steps[Scores]:
        raise NotImplementedError

    def judging(self, run: "Run") -> Steps[Scores]:
        """Its scores on what it learnt from. In place of `scoring`, for those that need more of the run."""
        return self.scoring(run.model, run.data, Stream.JUDGING.of(run.seed))

    def assessing(self, run: "Run") -> Steps[None]:
        """Fill in all the run's scores."""
        run.scores["train"] = yield from self.judging(run)
        if run.test is not None:
            run.remark(*self.test_notes(run.model, run.test))
            run.scores["test"] = yield from self.scoring(run.model, run.test, Stream.JUDGING.of(run.seed))

    def words(self, scores: Scores) -> Words:
        """The headline, its details, and the score alone."""
        raise NotImplementedError

    def words_on(self, run: "Run") -> Words:
        """In place of `words`, for those that need more of the run."""
        if run.test is not None and "test" in run.scores:
            return self.tested_words(run.scores["train"], run.scores["test"], run.test.name)
        return self.words(run.scores["train"])

    def tested_words(self, training: Scores, scores: Scores, name: str) -> Words:
        """In place of `words`, once the test source with this name has been scored."""
        raise NotImplementedError

    def test_notes(self, model: Any, test: Any) -> list[str]:
        return []

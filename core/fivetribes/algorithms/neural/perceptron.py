"""The perceptron: one layer of weights, corrected after each mistake."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from fivetribes.algorithms.neural import settings
from fivetribes.algorithms.neural.examples import arrange
from fivetribes.algorithms.neural.history import History
from fivetribes.algorithms.neural.models import PerceptronModel
from fivetribes.algorithms.neural.perceptron_rule import present
from fivetribes.algorithms.neural.training import Training
from fivetribes.algorithms.neural.working.correction import correction_working
from fivetribes.algorithms.neural.working.noting import noted
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import validation_split
from fivetribes.translation import tr

_PRODUCTS_PER_SLICE = 20_000_000
# A small table is often learnt in an epoch or two, so its first epochs pause often enough to be watched.
_SLOW_EPOCHS, _PAUSES_PER_SLOW_EPOCH = 2, 20
_PATIENT_ROWS, _LEAST_PATIENCE = 200_000, 10


class Perceptron(Classifier):
    accepts: ClassVar[Accepts] = Accepts(weights=True)

    epochs: int = settings.epochs(100)
    pocket: bool = Field(
        True,
        title="Keep the best weights",
        description="Where no line separates the classes, end with the best weights found, not the last.",
    )
    eta0: float = Field(
        1.0,
        ge=1e-6,
        le=1e6,
        title="Learning rate",
        description="The size of a correction, beside the small random weights that it starts from.",
        advanced=True,
    )
    validation_fraction: float = settings.validation_fraction(0.0)
    n_iter_no_change: int | None = settings.patience()
    shuffle: bool = settings.shuffle()
    scale: bool = settings.scale()

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield from ()  # logistic regression draws the same kind of line, and gives probabilities

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Rosenblatt (1958): answer 1 if w·x > 0, otherwise 0; then w += η (target - answer) x.

        With more than two classes each has a unit, and a mistake adds η x to the right one and takes it from
        the one that won (Kesler's construction; Duda and Hart, 1973). If no line separates the classes it
        never settles, and the best weights at the end of any epoch are kept "in the pocket" (Gallant, 1990).
        """
        rows, held_out = validation_split(data, self.validation_fraction, rng)
        units, fan_in = 1 if len(data.classes) == 2 else len(data.classes), len(data.features) + 1
        settings.check_weight_count(units * fan_in, tr("Leave some columns out."))
        weights = rng.uniform(-0.5, 0.5, (units, fan_in)) / np.sqrt(fan_in)
        training = Training(
            weights,
            partial(_model, data),
            data.weights,
            validation_rows=len(held_out),
            rows_per_slice=max(1, _PRODUCTS_PER_SLICE // (weights.size + 100)),
            most_epochs=self.epochs,
            measure="share wrong",
            keep_best=self.pocket or bool(len(held_out)),
            patience=self.n_iter_no_change or max(_LEAST_PATIENCE, _PATIENT_ROWS // len(rows)),
        )
        examples = yield from arrange(data, training.progress())
        explain = partial(correction_working, data, examples, self.eta0)
        correct = partial(present, weights, examples, self.eta0)
        correct_mistakes = noted(correct, explain, [weights], training, data)
        count_mistakes = partial(present, weights, examples, 0.0)
        order = rows.copy()
        while True:
            training_error = yield from training.through(rows, count_mistakes)
            validation_error = yield from training.through(held_out, count_mistakes)
            yield training.record(training_error, validation_error)
            if training_error == 0:
                return training.result("nothing left to learn")
            if training.ending != "unfinished":
                return training.result()
            if self.shuffle:
                yield from training.shuffling(order, rng)
            yield from training.through(order, correct_mistakes, _pause_after(training, len(rows)))


def _pause_after(training: Training, rows: int) -> int:
    if training.epoch >= _SLOW_EPOCHS:
        return training.rows_per_slice
    return min(training.rows_per_slice, rows // _PAUSES_PER_SLOW_EPOCH + 1)


def _model(data: Dataset, weights: np.ndarray, history: History) -> PerceptronModel:
    names = tuple(feature.name for feature in data.features)
    return PerceptronModel(inputs=names, target=data.target, weights=(weights.T.copy(),), history=history)

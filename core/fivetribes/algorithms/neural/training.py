"""What every network's training has in common: epochs in slices, validation rows and early stopping."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fivetribes.algorithms.neural.history import Ending, History, Measure
from fivetribes.algorithms.neural.shuffling import shuffling
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.working import Working
from fivetribes.translation import marked

STAGE = marked("Training")

# Goes through rows[start:stop], learning or only measuring, and returns their weighted sum of losses.
Work = Callable[[np.ndarray, int, int], float]


@dataclass(eq=False)
class Training:
    """Keeps the books while an algorithm changes `weights` in place."""

    weights: np.ndarray
    model_from: Callable[[np.ndarray, History], Model]  # must copy the weights
    row_weights: np.ndarray | None
    validation_rows: int
    rows_per_slice: int
    most_epochs: int
    measure: Measure
    keep_best: bool  # judged on the validation rows, or failing those on the training rows
    patience: int  # epochs without improvement before giving up
    tolerance: float = 0.0  # a fall in the error smaller than this share of it is no improvement
    as_error: Callable[[float], float] = float  # from a mean loss to the `measure` that users are shown
    stage: str = STAGE

    epoch: int = field(default=-1, init=False)  # the last one recorded; 0 is before any learning
    idle_epochs: int = field(default=0, init=False)  # since the last improvement
    working: Callable[[], Working] | None = field(default=None, init=False)  # for the next step to offer

    def __post_init__(self) -> None:
        if self.row_weights is not None:
            self.row_weights = self.row_weights / self.row_weights.mean()  # as the kernels have them
        self._errors = np.empty((2, self.most_epochs + 1))
        self._best_weights, self._best_epoch = self.weights.copy(), 0
        self._least_error = self._error_to_beat = math.inf

    @property
    def ending(self) -> Ending:
        if self.keep_best and self.idle_epochs >= self.patience:
            return "no longer improving"
        return "out of epochs" if self.epoch >= self.most_epochs else "unfinished"

    def through(self, rows: np.ndarray, work: Work, size: int | None = None) -> Steps[float]:
        """Do `work` on the rows, pausing after every `size` of them, and return their mean loss."""
        loss, size = 0.0, size or self.rows_per_slice
        for start in range(0, len(rows), size):
            if start:
                yield self.progress()
            loss += work(rows, start, min(start + size, len(rows)))
        weight = len(rows) if self.row_weights is None else float(self.row_weights[rows].sum())
        return loss / weight if weight else 0.0

    def shuffling(self, rows: np.ndarray, rng: np.random.Generator) -> Steps[None]:
        for _ in shuffling(rows, rng):
            yield self.progress()

    def record(self, training_loss: float, validation_loss: float) -> Progress:
        """End an epoch."""
        self.epoch += 1
        training_error, validation_error = self.as_error(training_loss), self.as_error(validation_loss)
        self._errors[:, self.epoch] = training_error, validation_error
        error = validation_error if self.validation_rows else training_error
        # Untrained weights are never the best: on a few rows they could win by luck.
        if self.keep_best and self.epoch > 0:
            if error <= self._least_error:
                self._best_weights[:], self._best_epoch, self._least_error = self.weights, self.epoch, error
            self.idle_epochs += 1
            if error < self._error_to_beat:
                self._error_to_beat, self.idle_epochs = error * (1 - self.tolerance), 0
        metrics = {marked("training error"): training_error}
        if self.validation_rows:
            metrics[marked("validation error")] = validation_error
        return self._step(metrics)

    def progress(self) -> Progress:
        """A chance to pause in the middle of an epoch."""
        return self._step({})

    def _step(self, metrics: dict[str, float]) -> Progress:
        epoch, working, self.working = max(0, self.epoch), self.working, None
        return Progress(epoch, self.most_epochs, metrics, self._model_so_far, self.stage, working=working)

    def result(self, ending: Ending | None = None) -> Model:
        weights = self._best_weights if self.keep_best else self.weights
        return self.model_from(weights, self._history(ending or self.ending))

    def _model_so_far(self) -> Model:
        return self.model_from(self.weights, self._history("unfinished"))

    def _history(self, ending: Ending) -> History:
        training, validation = self._errors[:, : self.epoch + 1].copy()
        return History(
            measure=self.measure,
            training=training,
            validation=validation if self.validation_rows else validation[:0],
            validation_rows=self.validation_rows,
            best_epoch=self._best_epoch if self.keep_best and self.epoch > 0 else None,
            ending=ending,
        )

"""Cross-validation and hold-out: learn again without some rows, then predict those."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.splits import fold_numbers, hold_out
from fivetribes.words import counted, percent

DEFAULT_FOLDS = 10
MOST_ROWS_FOR_DEFAULT_FOLDS = 20_000  # above this, one hold-out is precise enough and ten times quicker
HELD_OUT_FRACTION = 0.2
MOST_REPEATS = 100
STAGE = "Checking on unseen rows"

# Learns from a Dataset and returns predictions for the rows of another.
LearnAndPredict = Callable[[Dataset, Dataset, np.random.Generator], Steps[np.ndarray]]


@dataclass(frozen=True)
class Check:
    """Cross-validation with `folds`, or a hold-out where that is None."""

    folds: int | None = DEFAULT_FOLDS
    repeats: int = 1

    def __post_init__(self) -> None:
        if self.folds is not None and self.folds < 2:
            raise InputError(f"Cross-validation needs at least 2 folds, not {self.folds}.")
        if not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError(f"Repeats must be from 1 to {MOST_REPEATS}, not {self.repeats}.")

    @classmethod
    def default_for(cls, rows: int) -> "Check":
        return cls(DEFAULT_FOLDS if rows <= MOST_ROWS_FOR_DEFAULT_FOLDS else None)

    @property
    def key(self) -> str:
        """Its place in a run's scores."""
        return "cv" if self.folds else "test"

    def __str__(self) -> str:
        name = (
            f"{self.folds}-fold cross-validation" if self.folds else f"{percent(HELD_OUT_FRACTION)} hold-out"
        )
        return name if self.repeats == 1 else f"{name}, {self.repeats} times"

    def suited_to(self, rows: int, notes: list[str]) -> "Check":
        if rows < 2:
            raise InputError("A model cannot be checked on unseen rows when there is only one row.")
        if self.folds is None or self.folds <= rows:
            return self
        notes.append(f"There are only {counted(rows, 'row')}, so each is a fold of its own.")
        return Check(rows, self.repeats)


@dataclass(frozen=True, eq=False)
class Predictions:
    """For rows of a Dataset: what a model that had not seen them said."""

    rows: np.ndarray
    predicted: np.ndarray


def unseen_predictions(
    learn_and_predict: LearnAndPredict, data: Dataset, check: Check, rng: np.random.Generator
) -> Steps[Predictions]:
    # The splits have streams of their own, so that every algorithm gets the same ones from a seed.
    dealers = rng.spawn(check.repeats)
    if check.folds:
        deals = [fold_numbers(data.y, check.folds, dealer) for dealer in dealers]
    else:
        deals = [~np.isin(np.arange(len(data)), hold_out(data.y, HELD_OUT_FRACTION, d)[1]) for d in dealers]

    def one_fold(deal: np.ndarray, fold: int, rng: np.random.Generator) -> Steps[tuple[np.ndarray, ...]]:
        training, held = data.take(np.flatnonzero(deal != fold)), np.flatnonzero(deal == fold)
        predicted = yield from learn_and_predict(training, data.take(held), rng)
        return held, predicted

    jobs = [one_fold(deal, fold, *rng.spawn(1)) for deal in deals for fold in range(check.folds or 1)]
    folds = yield from together(jobs, STAGE)
    return Predictions(*(np.concatenate(parts) for parts in zip(*folds, strict=True)))

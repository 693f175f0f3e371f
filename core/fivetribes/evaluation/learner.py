"""Everything that learns from rows, as one unit, so that none of it can see a row that it is scored on."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Progress, Steps
from fivetribes.contract.memory import require_room_by_class
from fivetribes.contract.mistakes import kept_to_contract, require_answers
from fivetribes.contract.model import Model
from fivetribes.contract.soundness import finite
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation, Recipe, preparing
from fivetribes.data.sequences import Sequences
from fivetribes.data.texts import Texts
from fivetribes.data.timeline import Timeline
from fivetribes.data.tokens import Tokens
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.sequential import token_predictions
from fivetribes.evaluation.series import series_predictions
from fivetribes.translation import tr

_CELLS_PER_SLICE = 1_000_000  # predicting this many takes a few milliseconds, so Stop stays prompt
_KNOWN_WORK_FACTOR = 4  # a model that says what it costs can be trusted with more
_FEWEST_ROWS_PER_SLICE = 1000
_WORK_PER_SLICE = 500_000_000


class Stream(IntEnum):
    """What a seed's random numbers are for. Each use has its own, so that none disturbs another."""

    FIT = 0
    FOLDS = 1
    PREPARATION = 2
    CANDIDATES = 3
    INNER_FOLDS = 4
    THINNING = 5
    EXPLAINING = 6
    JUDGING = 7

    def of(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([seed, self])


@dataclass(frozen=True, eq=False)
class Learner:
    """A fold's model is exactly the one that a run with this seed would learn from the fold's rows."""

    algorithm: Algorithm
    recipe: Recipe
    seed: int
    prepares: bool = True  # sequences are taken as they are

    def preparing(self, data: Dataset, notes: list[str]) -> Steps[tuple[Preparation, Any]]:
        if (whole := data.in_order) is not None:
            return Preparation(), whole
        rng = Stream.PREPARATION.of(self.seed)
        return (yield from preparing(data, self.recipe, self.algorithm, rng, notes))

    def fitting(self, prepared: Any, earlier: Model | None = None) -> Steps[Model]:
        return kept_to_contract(self.algorithm, prepared, Stream.FIT.of(self.seed), earlier)

    def learning(self, data: Dataset) -> Steps["Fitted"]:
        preparation, prepared = yield from self.preparing(data, [])
        return Fitted.of(preparation, (yield from self.fitting(prepared)), prepared)


@dataclass(frozen=True, eq=False)
class Fitted:
    preparation: Preparation
    model: Model
    taught: Sequences | None = None  # what a model of sequences learnt from, which its scores refer to

    @classmethod
    def of(cls, preparation: Preparation, model: Model, learnt_from: Any) -> "Fitted":
        given = learnt_from.sequences if isinstance(learnt_from, Tokens) else learnt_from
        return cls(preparation, model, given if isinstance(given, Sequences) else None)

    def predicting(self, data: Dataset, probabilities: bool = True) -> Steps[Predictions]:
        if isinstance(data, Tokens) and self.taught is not None:
            return (yield from token_predictions(self.model, self.taught, data))
        if isinstance(data, Timeline):
            return (yield from series_predictions(self.model, data))
        classes = len(data.classes)
        predicted, chances = yield from self.answering(data.X, data.texts, classes, probabilities)
        return Predictions(data.y, predicted, classes, chances, data.weights, data.rows)

    def rows_per_slice(self, columns: int, classes: int) -> int:
        """How many can be answered between chances to stop."""
        work = self.model.work_per_row()
        cells = _CELLS_PER_SLICE * (_KNOWN_WORK_FACTOR if work else 1)
        size = max(_FEWEST_ROWS_PER_SLICE, cells // max(columns, self.preparation.widest, classes))
        return max(1, min(size, _WORK_PER_SLICE // max(1, work)))

    def answering(
        self, X: np.ndarray, texts: Mapping[int, Texts], classes: int, probabilities: bool = True
    ) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        """A class code or a number for each unprepared row, and probabilities if wanted and offered."""
        model, size = self.model, self.rows_per_slice(X.shape[1], classes)
        predicted = np.empty(len(X))
        chances = None
        if classes and probabilities and model.has_probabilities:
            require_room_by_class(len(X), classes)
            chances = np.empty((classes, len(X))).T
        for first in range(0, len(X), size):
            if first:
                yield Progress(first, len(X), stage="Predicting")
            rows = slice(first, first + size)
            prepared = yield from self.preparation.transforming(X[rows], texts)
            answers, part = yield from model.answering(prepared, chances is not None)
            require_answers(model, answers, part, len(prepared), classes)
            predicted[rows] = answers
            if chances is not None:
                chances[rows] = part
        require_finite(predicted, chances)
        if classes and len(X) and not 0 <= predicted.min() <= predicted.max() < classes:
            raise BadAnswer(tr("The model predicted a class that does not exist."))
        return predicted.astype(np.int64) if classes else predicted, chances


def require_finite(*answers: np.ndarray | None) -> None:
    if not finite(*answers):
        raise BadAnswer(tr("The model's predictions are not finite numbers. Try other settings."))

"""A run: one algorithm, with its settings and seed, on one set of data."""

import time
import warnings
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Algorithm, Progress, Steps, finish
from fivetribes.contract.model import Model
from fivetribes.contract.plugin import Plugin
from fivetribes.data.baskets import Baskets
from fivetribes.data.dataset import Dataset, labelled_rows, matrix
from fivetribes.data.preparation import Preparation, Recipe, preparing
from fivetribes.data.readers import read_like
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import STAGE, Check, unseen_predictions
from fivetribes.evaluation.scores import Scores, naive_guess
from fivetribes.running.tasks import Source, Task

_CELLS_PER_SLICE = 1_000_000  # predicting this many takes a few milliseconds, so Stop stays prompt
_FEWEST_ROWS_PER_SLICE = 1000
_WORK_PER_SLICE = 500_000_000


@dataclass(eq=False)
class Run:
    """`steps()` does the work and fills in the results. Close that generator to stop."""

    plugin: Plugin
    algorithm: Algorithm
    task: Task
    source: Source
    seed: int = 0
    check: Check | None = None
    test: Table | None = None
    recipe: Recipe = field(default_factory=Recipe)

    data: Dataset | Baskets | None = field(default=None, init=False)  # before preparation
    prepared: Dataset | Baskets | None = field(default=None, init=False)  # as the algorithm gets it
    preparation: Preparation = field(default_factory=Preparation, init=False)
    model: Model | None = field(default=None, init=False)
    seconds: float = field(default=0.0, init=False)  # preparing and learning; not waiting or checking
    scores: dict[str, Scores] = field(default_factory=dict, init=False)
    _data_notes: list[str] = field(default_factory=list, init=False)
    _notes: list[str] = field(default_factory=list, init=False)

    def __repr__(self) -> str:
        return f"<Run of {self.plugin.id} on {self.source.name}>"

    def share_data(self, earlier: "Run") -> None:
        """Use an earlier run's arrays where they would be the same, so that kept runs hold one copy."""
        if earlier.source is self.source and earlier.task is self.task and earlier.data is not None:
            self.data, self._data_notes = earlier.data, earlier._data_notes

    def steps(self) -> Steps[None]:
        yield from self.learning()
        yield from self.scoring()

    def learning(self) -> Steps[None]:
        started = time.perf_counter()
        with closing(self._learn()) as steps:
            for progress in steps:
                self.seconds += time.perf_counter() - started
                yield progress
                started = time.perf_counter()
        self.seconds += time.perf_counter() - started

    def _learn(self) -> Steps[None]:
        weighted = isinstance(self.source, Table) and self.source.weights is not None
        if weighted and not self.algorithm.accepts.weights:
            raise InputError(f"{self.plugin.title} cannot use row weights.")
        if self.data is None:
            self.data = self.task.arrange(self.source, self._data_notes)
        data = self.data
        if isinstance(data, Dataset):
            self._test_rows  # noqa: B018 - a test file that does not fit is refused before the work
            rng = np.random.default_rng([self.seed, 2])
            self.preparation, data = yield from preparing(data, self.recipe, self.algorithm, rng, self._notes)
        self.prepared = data
        model = yield from self.algorithm.fit(data, np.random.default_rng([self.seed, 0]))
        if not isinstance(model, Model):
            raise TypeError(f"{type(self.algorithm).__name__}.fit must return a Model")
        self.model = model

    def scoring(self) -> Steps[None]:
        """Score the model on its training rows, then on unseen ones as asked."""
        data, scoring = self.data, self.task.scoring
        if scoring is None or not isinstance(data, Dataset):
            return
        for key, rows in (("train", data), ("test", self._test_rows)):
            if rows is not None:
                predicted = yield from _predictions(self._fitted, self.preparation, rows)
                self.scores[key] = scoring.scores(rows.y, predicted, naive_guess(data), rows.weights)
        if self.check is not None:
            self.check = self.check.suited_to(len(data), self._notes)
            yield Progress(stage=STAGE)
            rng = np.random.default_rng([self.seed, 1])
            unseen = yield from unseen_predictions(self._learn_and_predict, data, self.check, rng)
            weights = None if data.weights is None else data.weights[unseen.rows]
            truth = data.y[unseen.rows]
            self.scores[self.check.key] = scoring.scores(truth, unseen.predicted, naive_guess(data), weights)

    def _learn_and_predict(self, data: Dataset, held: Dataset, rng: np.random.Generator) -> Steps[np.ndarray]:
        preparation, data = yield from preparing(data, self.recipe, self.algorithm, rng, [])
        model = yield from self.algorithm.fit(data, rng)
        return (yield from _predictions(model, preparation, held))

    @cached_property
    def _test_rows(self) -> Dataset | None:
        if self.test is None:
            return None
        self._notes += [f"{self.test.name}: {note}" for note in self.test.notes]
        return labelled_rows(self.test, self._dataset.features, self._dataset.target, self._notes)

    @property
    def _fitted(self) -> Model:
        if self.model is None:
            raise InputError("This run has no model yet.")
        return self.model

    @property
    def _dataset(self) -> Dataset:
        if not isinstance(self.data, Dataset):
            raise InputError(f"{self.plugin.title} does not predict.")
        return self.data

    @property
    def parameters(self) -> dict[str, Any]:
        return self.algorithm.model_dump(mode="json")

    @property
    def summary(self) -> dict[str, Any]:
        return self._fitted.summary()

    @property
    def notes(self) -> list[str]:
        return [*self.source.notes, *self.own_notes]

    @property
    def own_notes(self) -> list[str]:
        """Those about the model and the run, without those about how the data was read."""
        return [*(self.model.notes() if self.model else []), *self._data_notes, *self._notes]

    def report(self) -> dict[str, Any]:
        """What `fivetribes run --json` prints."""
        return {
            "algorithm": self.plugin.id,
            "parameters": self.parameters,
            "preparation": self.recipe.model_dump(exclude_defaults=True),
            "seed": self.seed,
            "seconds": self.seconds,
            "notes": self.notes,
            "scores": self.scores,
            "model": self.summary,
        }

    @property
    def target(self) -> str | None:
        """The name of the column that is predicted, if one is."""
        column = self.source.target if isinstance(self.source, Table) and self.task.scoring else None
        return column.name if column else None

    @property
    def classes(self) -> tuple[str, ...]:
        """The class names, in the order of `predict_proba`'s columns."""
        return self._dataset.classes

    def predict(self, rows: Any) -> np.ndarray:
        """A class or a number for each row of a Table, a DataFrame or a file."""
        predicted = self._fitted.predict(self.prepare(rows))
        return self._class_values()[predicted] if self.classes else predicted

    def _class_values(self) -> np.ndarray:
        """The classes as the data had them, so that predictions compare equal to its column."""
        assert isinstance(self.source, Table) and self.source.target is not None
        if self.source.target.kind == "number":
            numbers = np.array(self.classes, dtype=np.float64)
            return numbers if (numbers % 1).any() or abs(numbers).max() > 2**53 else numbers.astype(np.int64)
        if {name.casefold() for name in self.classes} == {"false", "true"}:
            return np.array([name.casefold() == "true" for name in self.classes])
        return np.array(self.classes, dtype=object)

    def predict_proba(self, rows: Any) -> np.ndarray:
        if not self.classes:
            raise InputError("This run predicts numbers, so it has no class probabilities.")
        return self._fitted.predict_proba(self.prepare(rows))

    def prepare(self, rows: Any, warn: bool = True) -> np.ndarray:
        """New rows in the form that the model takes. What had to be assumed about them is a warning."""
        features, table = self._dataset.features, read_like(rows, self.source, every_row=True)
        notes = [] if table is rows else [note for note in table.notes if note not in self.source.notes]
        prepared = finish(self.preparation.transforming(*matrix(table, features, notes)))
        if notes and warn:
            warnings.warn(" ".join(notes), stacklevel=3)
        return prepared


def _predictions(model: Model, preparation: Preparation, data: Dataset) -> Steps[np.ndarray]:
    X = data.X
    size = max(_FEWEST_ROWS_PER_SLICE, _CELLS_PER_SLICE // max(X.shape[1], preparation.widest))
    size = max(1, min(size, _WORK_PER_SLICE // max(1, model.work_per_row())))
    parts = []
    for first in range(0, len(X), size):
        if first:
            yield Progress(first, len(X), stage="Scoring")
        parts.append(
            model.predict((yield from preparation.transforming(X[first : first + size], data.texts)))
        )
    predicted = np.concatenate(parts)
    if not np.isfinite(predicted).all():
        raise InputError("The model's predictions are not finite numbers. Try other settings.")
    return predicted

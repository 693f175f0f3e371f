"""A run's folds in a project. However many there are, they take a few arrays."""

import numpy as np

from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.evaluation.check import MOST_FOLDS
from fivetribes.evaluation.checking import Evaluation, Fold
from fivetribes.evaluation.predictions import TOKEN_FACTS, UNKNOWN_CLASS, Predictions
from fivetribes.storage.unpacking import Stored

_FIGURES = ("number", "training_rows", "training_score", "seconds")


class StoredEvaluation(Stored):
    title: str
    total: int
    predictions: Predictions  # of all the finished folds, one after another
    # The rest have an entry for each of those folds.
    notes: list[list[str]]
    sizes: np.ndarray
    guesses: np.ndarray
    figures: dict[str, np.ndarray]
    scores: dict[str, np.ndarray]  # NaN where a fold has none

    @classmethod
    def of(cls, evaluation: Evaluation) -> "StoredEvaluation":
        folds = evaluation.folds  # more may arrive meanwhile
        whole = (
            evaluation.predictions
            if len(folds) == evaluation.total
            else Predictions.joined([f.predictions for f in folds])
        )
        fullest_first = sorted(folds, key=lambda fold: -len(fold.scores))  # which keeps the scores in order
        keys = dict.fromkeys(key for fold in fullest_first for key in fold.scores)
        return cls.model_construct(
            title=evaluation.title,
            total=evaluation.total,
            notes=[list(fold.notes) for fold in folds],
            predictions=whole,
            sizes=np.array([len(fold.predictions) for fold in folds], np.int64),
            guesses=np.array([fold.guess for fold in folds]),
            figures={
                name: np.array([getattr(fold, name) for fold in folds], np.float64) for name in _FIGURES
            },
            scores={key: np.array([fold.scores.get(key, np.nan) for fold in folds]) for key in keys},
        )

    def restored(self, classes: int, table_rows: int) -> Evaluation:
        self._verify(classes, table_rows)
        ends = self.sizes.cumsum().tolist()
        evaluation = Evaluation(self.title, self.total, {}, (len(ends), self.predictions))  # pooled already
        scores = {key: values.tolist() for key, values in self.scores.items()}
        for index, (number, rows, score, seconds) in enumerate(
            zip(*(self.figures[n].tolist() for n in _FIGURES), strict=True)
        ):
            own = {key: values[index] for key, values in scores.items() if values[index] == values[index]}
            part = self.predictions.take(slice(ends[index - 1] if index else 0, ends[index]))  # type: ignore[arg-type]
            notes = tuple(self.notes[index])
            evaluation.add(
                Fold(int(number), part, self.guesses[index], own, int(rows), score, seconds, notes)
            )
        return evaluation

    def _verify(self, classes: int, table_rows: int) -> None:
        said, folds = self.predictions, self.sizes.size
        rows, kind = said.truth.size, np.int64 if classes else np.float64
        shaped = (
            said.classes == classes
            and 0 < folds <= self.total <= MOST_FOLDS
            and said.rows is not None
            and is_array(self.sizes, np.int64, folds)
            and is_array(self.guesses, np.float64, folds, classes or 1)
            and all(
                is_array(each, np.float64, folds) for each in (*self.figures.values(), *self.scores.values())
            )
            and all(is_array(each, kind, rows) for each in (said.truth, said.predicted))
            and is_array(said.probabilities, np.float64, rows, classes)
            and is_array(said.weights, np.float64, rows)
            and is_array(said.rows, np.int64, rows)
            and is_array(said.tokens, TOKEN_FACTS, rows)
            and any(is_array(said.repeated, np.float64, rows, baselines) for baselines in (1, 2))
        )
        require(
            shaped and within(self.sizes, 1, rows + 1) and self.sizes.sum() == rows,
            "its folds have the wrong shape",
        )
        low, end = (UNKNOWN_CLASS, classes) if classes else (-np.inf, np.inf)
        in_range = (
            within(said.truth, low, end)
            and within(said.predicted, 0 if classes else low, end)
            and (said.tokens is None or within(said.tokens["naive"], 0, classes or np.inf))
            and within(said.rows, 0, table_rows)
            and within(said.weights, 0, np.inf)
            and within(self.figures["number"], 0, self.total)
            and within(np.diff(self.figures["number"]), 1, np.inf)
            and within(self.figures["training_rows"], 1, np.inf)
            and finite(said.truth, said.predicted, said.probabilities, said.repeated, self.guesses)
        )
        require(in_range, "its folds name rows or classes that do not exist")

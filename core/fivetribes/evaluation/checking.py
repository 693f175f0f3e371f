"""Learn without some rows, predict those, and score the predictions beside the baseline's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.clock import work_clock
from fivetribes.contract.executor import LOCAL, Executor
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import MOST_CLASSES, Dataset
from fivetribes.data.tokens import Tokens
from fivetribes.evaluation.cautions import fold_cautions, gathered, untested_cautions
from fivetribes.evaluation.learner import Fitted
from fivetribes.evaluation.predictions import Predictions, guessed, naive_guess
from fivetribes.evaluation.scores import Metric, Scores, class_scores, metrics_for, metrics_of, scores_of
from fivetribes.evaluation.splits import Split
from fivetribes.translation import tr

STAGE = "Checking on unseen rows"
BASELINE = "baseline_"  # before a score's key
SEASONAL = "seasonal_"  # likewise, for repeating the value of a season before
SUPERVISED = "supervised_"  # likewise, for a semi-supervised model without its unlabelled rows
MOST_PROBABILITIES = 50_000_000  # rows times classes, 400 MB; past it, AUC and log loss are left out
_NO_PROBABILITIES = tr(
    "AUC and log loss are left out: there are too many rows and classes to keep probabilities."
)
_MOST_TRAINING_ROWS_SCORED = 20_000  # in each fold
# A model that compares each row with the training rows takes quadratic time to score them all.
_HEAVY_ROW, _MOST_TRAINING_WORK, _HEAVY_ROWS_SCORED = 300_000, 5_000_000_000, 2000
_SCORING = "Scoring"
_FOLDS_PER_STEP = 1000


@dataclass(frozen=True, eq=False)
class Fold:
    number: int  # from 0, counting on through the repeats
    predictions: Predictions  # of the rows that were kept back
    guess: np.ndarray  # what the baseline learnt from the training rows
    scores: Scores
    training_rows: int
    training_score: float = np.nan  # the leading score, on the rows that were learnt from
    seconds: float = 0.0
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class Evaluation:
    """Folds arrive on other threads as they finish. A test file, or the training rows, are one fold."""

    title: str
    total: int = 1
    _folds: dict[int, Fold] = field(default_factory=dict, repr=False)
    _pooled: tuple[int, Predictions] | None = field(default=None, repr=False)

    def add(self, fold: Fold) -> None:
        self._folds[fold.number] = fold

    @property
    def folds(self) -> list[Fold]:
        """Those that have finished, in order."""
        return [fold for _, fold in sorted(self._folds.copy().items())]

    @property
    def finished(self) -> int:
        return len(self._folds)

    @property
    def complete(self) -> bool:
        return self.finished == self.total

    @property
    def predictions(self) -> Predictions:
        """Of all the folds so far, of which there must be one."""
        return self._pool(self.folds)

    def _pool(self, folds: list[Fold]) -> Predictions:
        pooled = self._pooled
        if pooled is None or pooled[0] != len(folds):
            self._pooled = pooled = len(folds), Predictions.joined([fold.predictions for fold in folds])
        return pooled[1]

    def scoring(self) -> Steps[Scores]:
        """Of the pooled predictions so far, with the baseline's."""
        folds = self.folds
        if len(folds) == 1:
            return folds[0].scores
        pooled, naive = self._pool(folds), []
        probabilities = len(pooled) * pooled.classes <= MOST_PROBABILITIES
        for fold in folds:
            naive.append(guessed(fold.predictions, fold.guess, probabilities))
            if len(naive) % _FOLDS_PER_STEP == 0:
                yield Progress(stage=_SCORING)
        scores, alone = (yield from _scoring(pooled, Predictions.joined(naive))), supervised_score(folds)
        return scores if alone is None else scores | {SUPERVISED + "accuracy": alone}

    def by_fold(self, key: str) -> np.ndarray:
        """One score of each finished fold; NaN where it has none."""
        return np.array([fold.scores.get(key, np.nan) for fold in self.folds])

    @property
    def notes(self) -> list[str]:
        return gathered(note for fold in self.folds for note in fold.notes)

    def report(self, classes: Sequence[str]) -> dict[str, Any]:
        """JSON values: each fold's scores and, for classes, the confusion matrix and each class's scores."""
        folds = [
            {
                "rows": len(f.predictions),
                "training_rows": f.training_rows,
                "training_score": f.training_score,
                "scores": f.scores,
            }
            for f in self.folds
        ]
        report: dict[str, Any] = {"method": self.title, "folds": folds if self.total > 1 else []}
        if 0 < len(classes) <= MOST_CLASSES and folds:
            predictions = self.predictions
            scores = class_scores(predictions) | {"rows": predictions.tallies[0]}
            report["classes"] = {
                name: {key: float(scores[key][code]) for key in scores} for code, name in enumerate(classes)
            }
            report["confusion"] = predictions.confusion()[:-1].tolist()
        return report


def spread(values: Sequence[float] | np.ndarray) -> float:
    """The standard deviation of those that are not NaN; NaN if there are not two."""
    known = np.asarray(values)[np.isfinite(values)]
    unit = np.abs(known).max(initial=0) or 1.0  # so that squares of huge numbers stay finite
    return float(unit * (known / unit).std(ddof=1)) if len(known) > 1 else np.nan


def _probabilities_fit(data: Dataset, repeats: int = 1) -> bool:
    return isinstance(data, Tokens) or repeats * len(data) * len(data.classes) <= MOST_PROBABILITIES


def evaluating(fitted: Fitted, learnt_from: Dataset, rows: Dataset, title: str) -> Steps[Evaluation]:
    """Score a finished model on one set of rows."""
    probabilities = _probabilities_fit(rows)
    predictions = yield from fitted.predicting(rows, probabilities)
    evaluation, guess = Evaluation(title), naive_guess(learnt_from)
    scores = yield from _scoring(predictions, guessed(predictions, guess, probabilities))
    scores |= yield from _scoring_alone(fitted, rows)
    notes = () if probabilities else (_NO_PROBABILITIES,)
    evaluation.add(Fold(0, predictions, guess, scores, len(learnt_from), notes=notes))
    return evaluation


@dataclass(frozen=True, eq=False)
class _FoldJob:
    learning: Callable[[Dataset], Steps[Fitted]]
    data: Dataset
    splits: Sequence[Split]
    probabilities: bool

    def __call__(self, number: int) -> Steps[Fold]:
        data, split, probabilities = self.data, self.splits[number], self.probabilities
        training, started = (yield from split.taking(data)), work_clock()
        fitted = yield from self.learning(training)
        seconds, guess = work_clock() - started, naive_guess(training)
        held = yield from data.taking(split.held)
        predictions = yield from fitted.predicting(held, probabilities)
        scores = yield from _scoring(predictions, guessed(predictions, guess, probabilities))
        scores |= yield from _scoring_alone(fitted, held)
        own = yield from training_score(fitted, training, metrics_of(data)[0])
        notes = fold_cautions(training, held)
        notes += untested_cautions(training, held) if len(self.splits) == 1 else ()
        notes += () if probabilities else (_NO_PROBABILITIES,)
        return Fold(number, predictions, guess, scores, len(training), own, seconds, notes)


def cross_validating(
    learning: Callable[[Dataset], Steps[Fitted]],
    data: Dataset,
    splits: Sequence[Split],
    into: Evaluation,
    executor: Executor = LOCAL,
) -> Steps[None]:
    """`learning` is given only a fold's training rows."""
    repeats = len({id(split.deal) for split in splits})
    job = _FoldJob(learning, data, splits, _probabilities_fit(data, repeats))
    yield Progress(0, len(splits), stage=STAGE)
    yield from executor.mapping(job, range(len(splits)), lambda _, fold: into.add(fold), STAGE)


def rows_to_score(model: Model, training: Dataset, most: int | None = None) -> Steps[Dataset]:
    """The training rows, or a fixed sample where there are more than `most` or they would take too long."""
    work, size = model.work_per_row(), min(len(training), most or len(training))
    if work >= _HEAVY_ROW and work * size > _MOST_TRAINING_WORK:
        size = min(size, _HEAVY_ROWS_SCORED)
    if size == len(training):
        return training
    rng = np.random.default_rng(0)
    if isinstance(training, Tokens):
        return training.take(training.sample(np.arange(len(training)), size, rng))
    sample = rng.choice(len(training), size, replace=False)
    return (yield from training.taking(np.sort(sample)))


def training_score(fitted: Fitted, training: Dataset, metric: Metric) -> Steps[float]:
    training = yield from rows_to_score(fitted.model, training, _MOST_TRAINING_ROWS_SCORED)
    return metric.measure((yield from fitted.predicting(training, metric.needs_probabilities)))


def _scoring_alone(fitted: Fitted, rows: Dataset) -> Steps[Scores]:
    if not rows.classes or (alone := fitted.model.supervised_only()) is None:
        return {}
    predictions = yield from replace(fitted, model=alone).predicting(rows, probabilities=False)
    return {SUPERVISED + "accuracy": metrics_for(True)[0].measure(predictions)}


def supervised_score(folds: Sequence[Fold]) -> float | None:
    """The accuracy of these folds without the unlabelled rows. One that had none to use counts as it is."""
    key, weights = SUPERVISED + "accuracy", [fold.predictions.weight for fold in folds]
    if not any(key in fold.scores for fold in folds):
        return None
    return float(
        np.average([fold.scores.get(key, fold.scores["accuracy"]) for fold in folds], weights=weights)
    )


def _scoring(predictions: Predictions, naive: Predictions) -> Steps[Scores]:
    for each in (predictions, naive):
        yield from quietly(each.ranking(), Progress(stage=_SCORING))
    scores = scores_of(predictions) | scores_of(naive, BASELINE)
    if (repeated := predictions.repeated) is not None and repeated.shape[1] > 1:
        scores |= scores_of(Predictions(predictions.truth, repeated[:, 1]), SEASONAL)
    return scores

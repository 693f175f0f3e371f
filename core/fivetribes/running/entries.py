"""The lines of a comparison's table: scores on all the unseen rows, and on each fold or part of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.table import ROW_ORDER, Table
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.checking import BASELINE, Evaluation
from fivetribes.evaluation.learner import Stream
from fivetribes.evaluation.predictions import Predictions, guessed, naive_guess
from fivetribes.evaluation.scores import Metric, Scores, scores_of
from fivetribes.evaluation.splits import fold_numbers, period_starts, periods
from fivetribes.running.run import Run
from fivetribes.running.verdict import duration, naive_score
from fivetribes.translation import marked, tr

PARTS = 10
_FEWEST_ROWS = 10  # in each of many folds, and in a stretch of time
_STEADIED = tr(
    "These folds lead the baseline to guess the wrong class, so it is held to the commonest one. "
    "They also mark down any algorithm that does little more than guess."
)


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    run: Run | None  # None for a baseline that was not asked for
    evaluation: Evaluation | None = None  # the run's, once a fold has finished; None for the baseline
    folds: int = 0  # how many had finished
    scores: Scores = field(default_factory=dict)  # of those folds
    finished: bool = False
    seconds: float = np.nan  # to learn once
    parts: Sequence[Scores] = ()  # the same rows for every entry that is finished
    unit: str = marked("fold")  # or "part"
    overlap: float = 0.0  # test rows over training rows; 0 where one model predicts every part
    rows: float = 1.0  # in an average part
    sizes: np.ndarray | None = None  # the weight of each part; folds count equally
    testable: bool = True  # whether its parts can tell a difference from luck
    note: str = ""

    def score(self, metric: Metric) -> float:
        return self.scores.get(metric.key, np.nan)

    def by_part(self, metric: Metric) -> np.ndarray:
        return np.array([part.get(metric.key, np.nan) for part in self.parts])


def entering(name: str, run: Run) -> Steps[Entry]:
    """A run as far as it has got. It may be going on in another thread."""
    finished, evaluation = run.finished, run.evaluations.get(run.leading)
    if evaluation is None or not (folds := evaluation.folds):
        return Entry(name, run)
    scores = run.scores[run.leading] if finished else (yield from evaluation.scoring())
    rows = sum(len(fold.predictions) for fold in folds)
    overlap = rows / sum(fold.training_rows for fold in folds) if evaluation.total > 1 else 0.0
    seconds = median_low([run.seconds, *(fold.seconds for fold in folds if fold.seconds)])
    entry = Entry(name, run, evaluation, len(folds), scores, finished, seconds, testable=_testable(run))
    if not _needs_parts(run, evaluation):
        return replace(entry, parts=[fold.scores for fold in folds], overlap=overlap, rows=rows / len(folds))
    if not finished:
        return entry
    guess = folds[0].guess if len(folds) == 1 else naive_guess(run.dataset)
    parts, sizes = [], []
    for part in _cut(run, evaluation.predictions):
        parts.append(scores_of(part) | scores_of(guessed(part, guess), BASELINE))
        sizes.append(len(part) if part.weights is None else part.weights.sum())
        yield Progress(stage="Scoring")
    overlap *= len(folds) / len(parts)
    return replace(
        entry,
        parts=parts,
        unit=marked("part"),
        overlap=overlap,
        rows=rows / len(parts),
        sizes=np.array(sizes),
    )


def baseline_beside(entry: Entry, line: Entry) -> Entry:
    """The baseline's `line`, filled with what guessing scores on the same rows as a finished entry."""
    run, evaluation = entry.run, entry.evaluation
    assert run is not None and evaluation is not None
    scores, parts = _of_baseline(entry.scores), [_of_baseline(part) for part in entry.parts]
    misled = bool(run.classes) and naive_score(run, run.leading) > scores["accuracy"] + 1e-12
    pooled = bool(run.classes) and run.leading == "cv" and entry.unit == "part"
    if misled or pooled:
        guess = naive_guess(run.dataset)
        scores = scores_of(guessed(evaluation.predictions, guess))
        if not pooled:  # parts have this guess already
            parts = [scores_of(guessed(fold.predictions, guess)) for fold in evaluation.folds]
    own = replace(entry, name=line.name, run=line.run, evaluation=None, seconds=np.nan)
    return replace(own, scores=scores, parts=parts, note=_STEADIED if misled else "")


def spell_time(seconds: float) -> str:
    return "–" if np.isnan(seconds) else duration(seconds)


def _of_baseline(scores: Scores) -> Scores:
    return {key.removeprefix(BASELINE): value for key, value in scores.items() if key.startswith(BASELINE)}


def _testable(run: Run) -> bool:
    """Tiny folds all learn nearly the same model, so they repeat its luck, and no test can allow for that."""
    if run.check is None or run.leading != "cv" or run.dealer.check.time is not None:
        return True
    folds, rows = run.evaluations["cv"].total // run.check.repeats, len(run.dataset)
    return folds < rows and (folds <= PARTS or rows >= folds * _FEWEST_ROWS)


def _needs_parts(run: Run, evaluation: Evaluation) -> bool:
    """One split has no spread to go by, and folds of one row have no AUC or F1."""
    if evaluation.total == 1 or run.check is None:
        return True
    return run.check.method == "leave-one-out" or evaluation.total == len(run.dataset)


def _cut(run: Run, predictions: Predictions) -> list[Predictions]:
    """Into parts that are alike in classes, or that keep groups and stretches of time whole."""
    table, check = run.source if run.test is None else run.test, run.check or Check()
    assert isinstance(table, Table)
    column, rng = check.group or check.time, Stream.FOLDS.of(run.seed)
    keys = check.dealer(table).keys if column and (column == ROW_ORDER or table.find(column)) else None
    if keys is None and run.test is None:
        keys = run.dealer.keys  # of copies, if there are many
    if run.task.sequential:
        dealer = run.task.dealer(Check(), run.data if run.test is None else run.test_rows, table)
        check, keys = dealer.check, dealer.keys
    if keys is None:
        deal = fold_numbers(predictions.truth, PARTS, rng)
    elif check.time is not None:
        # Neighbours in time err together, so short stretches would repeat each other's luck.
        count = np.clip(len(predictions) // _FEWEST_ROWS, 3, PARTS)
        times = keys[predictions.rows]
        deal = periods(times, period_starts(times, np.arange(1, count) / count))
    else:
        values, groups = np.unique(keys[predictions.rows], return_inverse=True)
        deal = fold_numbers(np.zeros(len(values)), PARTS, rng)[groups]
    return [predictions.take(np.flatnonzero(deal == part)) for part in range(deal.max() + 1)]

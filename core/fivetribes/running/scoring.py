"""Scoring a run's model: on its training rows, on a test file, and by its check."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation
from fivetribes.data.table import Table
from fivetribes.evaluation.cautions import (
    UNSCORED,
    UNTUNED,
    check_cautions,
    overlap_cautions,
    sifting_caution,
    target_cautions,
)
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.checking import Evaluation, cross_validating, evaluating, rows_to_score
from fivetribes.evaluation.learner import Fitted
from fivetribes.running.settling import MOST_TRAINING_ROWS_SCORED, cost_of, settling_fold
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def scoring(run: "Run") -> Steps[None]:
    if run.task.judge is not None:
        yield from run.task.judge.assessing(run)
    if run.task.scoring is None or not isinstance(data := run.data, Dataset):
        return
    run.remark(*target_cautions(data))
    if run.check is not None and run.test is None and isinstance(run.source, Table):
        run.caution = run.caution or sifting_caution(run.source)
    training = yield from _on_training_rows(run, run.fitted.model)
    if (scored := len(training.predictions)) < len(data):
        run.remark(
            tr(
                "Training scores are of a sample of {scored:,} of the {count:,} rows, to save time.",
                scored=scored,
                count=len(data),
            )
        )
    run.scores["train"] = yield from training.scoring()
    if run.check is None and run.test is None:
        run.evaluations["train"] = training
    if run.unscored:
        run.remark(UNSCORED)
    if run.test is not None and (rows := run.test_rows) is not None:
        run.remark(*(yield from overlap_cautions(data, rows, run.test.name)))
        run.evaluations["test"] = yield from evaluating(run.fitted, data, rows, evaluation_title(run, "test"))
        run.scores["test"] = yield from run.evaluations["test"].scoring()
    if run.kept_back is not None:
        run.evaluations["test"] = run.kept_back
        run.scores["test"] = yield from run.kept_back.scoring()
    elif run.check is not None:
        yield from _checking(run, run.check)


def evaluation_title(run: "Run", key: str, total: int = 1) -> str:
    """How the rows were kept back. `total` counts the folds of every repeat."""
    if key == "test" and run.test is not None:
        return tr("tested on {name}", name=run.test.name)
    if key == "train" or run.check is None:
        return tr("training rows")
    return str(run.dealer.check.model_copy(update={"folds": total // run.check.repeats}))


def scores_the_same(run: "Run", model: Model) -> Steps[bool]:
    """Whether a model that was learnt again has the run's training scores."""
    saved, now = run.scores.get("train", {}), (yield from _on_training_rows(run, model)).folds[0].scores
    return all(np.isclose(saved[key], now.get(key, np.nan), equal_nan=True) for key in saved)


def _on_training_rows(run: "Run", model: Model) -> Steps[Evaluation]:
    preparation, rows = run.preparation, run.dataset
    if isinstance(run.prepared, Dataset) and run.learner.recipe.balance == "none":  # the same rows
        preparation, rows = Preparation(), run.prepared
    rows = yield from rows_to_score(model, rows, MOST_TRAINING_ROWS_SCORED if run.settles else None)
    return (
        yield from evaluating(
            Fitted.of(preparation, model, run.data), run.dataset, rows, evaluation_title(run, "train")
        )
    )


def _checking(run: "Run", check: Check) -> Steps[None]:
    data, splits = run.dataset, run.splits
    folds = len(splits) // check.repeats
    run.remark(*check_cautions(data, check, folds))
    title = evaluation_title(run, check.key, len(splits))
    run.evaluations[check.key] = checked = Evaluation(title, len(splits))
    if run.settles:
        run.remark(*filter(None, [cost_of(run)]))
        yield from cross_validating(partial(settling_fold, run), data, splits, checked)
    elif run.search is None:
        yield from cross_validating(run.given.learning, data, splits, checked, run.executor)
    else:  # the trials inside the folds are what a cluster shares out
        yield from cross_validating(partial(_tuning_fold, run), data, splits, checked)
    run.scores[check.key] = yield from checked.scoring()


def _tuning_fold(run: "Run", training: Dataset) -> Steps[Fitted]:
    """A tuned run searches again in each fold, so its score comes from rows that no search saw."""
    learner = run.given
    if run.dealer.can_split(training):
        learner = yield from run.searching(training, [])
    else:
        run.remark(UNTUNED)
    return (yield from learner.learning(training))

"""A run's answers as plain arrays, for Python and the scikit-learn adapter."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.contract.algorithm import finish
from fivetribes.contract.memory import require_room_by_class
from fivetribes.data.dataset import matrix
from fivetribes.data.readers import read_like
from fivetribes.errors import InputError
from fivetribes.evaluation.checking import MOST_PROBABILITIES
from fivetribes.evaluation.learner import require_finite
from fivetribes.running.placing import cluster_numbers, placing
from fivetribes.running.predicting import as_in_training, predicting, reading_notes
from fivetribes.translation import tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def prepared_rows(run: "Run", rows: Any, warn: bool = True) -> np.ndarray:
    """New rows in the form that the model takes. What had to be assumed about them is a warning."""
    if run.task.sequential:
        raise InputError(
            tr("{title} gives one answer for each token, and no probabilities.", title=run.plugin.title)
        )
    features, table = run.dataset.features, read_like(rows, run.source, every_row=True)
    notes = [] if table is rows else reading_notes(run, table)
    borrow = run.algorithm.accepts.borrowed and not run.preparation.widest
    prepared = finish(run.preparation.transforming(*matrix(table, features, notes, borrow)))
    if notes and warn:
        warnings.warn(" ".join(notes), stacklevel=4)  # the caller of `Run.predict`
    return prepared


def predicted_values(run: "Run", rows: Any) -> np.ndarray:
    if run.task.sequential:
        return finish(predicting(run, rows)).predictions
    if run.task.encodes:
        return finish(predicting(run, rows)).added_frame()
    if run.task.unsupervised:
        return cluster_numbers(finish(placing(run, prepared_rows(run, rows), False))[0])
    return as_in_training(run, answers_for(run, prepared_rows(run, rows)))


def answers_for(run: "Run", prepared: np.ndarray) -> np.ndarray:
    """A class code or a number for each row. Most models weigh every class first, so they get slices."""
    size = MOST_PROBABILITIES // max(1, len(run.classes))
    parts = [run.fitted.model.predict(part) for part in np.array_split(prepared, 1 + len(prepared) // size)]
    require_finite(*parts)
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def chances_for(run: "Run", prepared: np.ndarray) -> np.ndarray:
    require_room_by_class(len(prepared), len(run.classes))
    require_finite(chances := run.fitted.model.predict_proba(prepared))
    return chances


def predicted_probabilities(run: "Run", rows: Any) -> np.ndarray:
    if not run.classes:
        raise InputError(tr("This run predicts numbers, so it has no class probabilities."))
    return chances_for(run, prepared_rows(run, rows))


def decision_values(run: "Run", rows: Any) -> np.ndarray:
    return run.fitted.model.decision_function(prepared_rows(run, rows))

"""A run applied to new rows. See docs/predicting.md."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.pauses import relayed
from fivetribes.data.dataset import Dataset, coding, target_values
from fivetribes.data.ordering import threads_of
from fivetribes.data.readers import ReadOptions, read_in_order, read_like, reading
from fivetribes.data.series_columns import series_columns
from fivetribes.data.table import Table
from fivetribes.data.texts import Texts
from fivetribes.data.timeline import Timeline
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.cautions import overlap_cautions
from fivetribes.evaluation.checking import BASELINE, MOST_PROBABILITIES
from fivetribes.evaluation.predictions import Predictions, guessed
from fivetribes.evaluation.scores import scores_of
from fivetribes.running.coded_rows import coded_rows
from fivetribes.running.flags import Flags, flagging
from fivetribes.running.placing import as_classes, cluster_numbers, own_labels, placing
from fivetribes.running.prediction import FEW_ROWS, Prediction
from fivetribes.running.series import framed_like
from fivetribes.running.series_answers import forecasting_ahead, forecasting_rows
from fivetribes.running.token_answers import answering_rows, scored_rows
from fivetribes.translation import tr
from fivetribes.words import quoted

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def columns_needed(run: "Run") -> list[str]:
    names = [feature.name for feature in run.dataset.features]
    if not (run.task.sequential and isinstance(run.source, Table)):
        return names
    if isinstance(run.data, Timeline):
        timing = series_columns(run.source).timing if run.data.course.readings.clock else ()
        return [*(column.name for column in timing), run.data.target.name]
    threads = () if run.source.ordering.as_read else threads_of(run.source)
    return [*(column.name for column in threads if column), names[-1]]


def predicting(
    run: "Run",
    rows: Any,
    threshold: float | None = None,
    positive: Any = None,
    options: ReadOptions | None = None,
) -> Steps[Prediction]:
    """`rows` is a file, a DataFrame, a Table, or one row as a dict of cells by column name.

    With a `threshold`, the class `positive` (by default the second) is predicted wherever its probability
    reaches that. `options` say how to read a file, where that differs from the training file.
    """
    training, fitted = run.dataset, run.fitted
    chosen = _threshold_class(run, threshold, positive)
    table = yield from _reading(run, rows, options)
    if isinstance(training, Timeline):
        return (yield from _of_series(run, table, rows))
    if run.task.sequential:
        return (yield from _of_tokens(run, table, rows))
    X, texts = yield from coding(table, training.features, [])
    flags = yield from flagging(table, X, training)
    notes = [*flags.notes, *reading_notes(run, table)]
    if run.task.encodes:
        prepared = yield from run.preparation.transforming(X, texts)
        return (yield from coded_rows(run, table, prepared, flags, notes, **_whence(run, table, rows)))
    fits = threshold is not None or len(table) * len(run.classes) <= MOST_PROBABILITIES
    if not fits and fitted.model.has_probabilities:
        notes.append(
            tr(
                "Probabilities are left out: there would be over {most_probabilities:,}.",
                most_probabilities=MOST_PROBABILITIES,
            )
        )
    if run.task.unsupervised:
        prepared = yield from run.preparation.transforming(X, texts)
        labels, probabilities = yield from placing(run, prepared, fits)
        classes, answers = as_classes(labels, run.classes)
    else:
        classes = run.classes
        answers, probabilities = yield from fitted.answering(X, texts, len(classes), fits)
    if threshold is not None and probabilities is not None:
        answers = np.where(probabilities[:, chosen] >= threshold, chosen, 1 - chosen)
    result = Prediction(
        table,
        classes,
        answers,
        as_in_training(run, answers),
        probabilities,
        flags,
        notes,
        **_whence(run, table, rows),
        clusters=run.task.unsupervised,
    )
    target = table.find(training.target.name) if run.target else None
    if target is not None and target.missing < len(table):
        yield from _scoring(result, X, texts, training)
    elif len(table) == 1 and table.origin is not None and not table.from_pictures:
        notes.append(
            tr("{name} has one row, so its columns were taken to be written as in training.", name=table.name)
        )
    return result


def predicting_ahead(
    run: "Run", count: int, rows: Any = None, options: ReadOptions | None = None
) -> Steps[Prediction]:
    """A numeric series' next values, with their times: after the run's data, or after `rows`."""
    if not isinstance(run.data, Timeline):
        raise InputError(
            tr("Only a run that forecasts a numeric series can look ahead. Give it rows to predict.")
        )
    table = None if rows is None else (yield from _reading(run, rows, options))
    notes = [] if table is None else reading_notes(run, table)
    times, values = yield from forecasting_ahead(run, table, count, notes)
    inputs = _whence(run, table or times, None)["inputs"]
    return Prediction(times, (), values, values, None, _no_flags(times), notes, inputs=inputs)


def _reading(run: "Run", rows: Any, options: ReadOptions | None) -> Steps[Table]:
    options = (options or ReadOptions()).changed(layout="table")
    if run.task.sequential:
        rows = framed_like(rows, run.source) if run.task.form else read_in_order(rows)
    return read_like((yield from reading(rows, options, run.source, True, as_written=True)), run.source)


def _no_flags(table: Table) -> Flags:
    return Flags({}, np.zeros(len(table), bool), ())


def _of_series(run: "Run", table: Table, rows: Any) -> Steps[Prediction]:
    notes = [
        tr("Each prediction is of that row's value, from earlier values alone."),
        *reading_notes(run, table),
    ]
    values, said, seen = yield from forecasting_rows(run, table, notes)
    result = Prediction(table, (), values, values, None, _no_flags(table), notes, **_whence(run, table, rows))
    if said is not None:
        result.scores, result.scored, result.seen = scores_of(said), len(said), seen
        result.scores |= scores_of(guessed(said, np.empty(0)), BASELINE)
    return result


def _whence(run: "Run", table: Table, rows: Any) -> dict[str, Any]:
    inputs = tuple(each.origin for each in (table, run.source, run.test) if each and each.origin)
    return {"inputs": inputs, "frame": rows.copy(deep=False) if hasattr(rows, "iloc") else None}


def _of_tokens(run: "Run", table: Table, rows: Any) -> Steps[Prediction]:
    names, answers, flags = yield from answering_rows(run, table)
    values = as_in_training(run, answers) if run.classes else np.array(names, object)[answers]
    notes = [*flags.notes, *reading_notes(run, table)]
    result = Prediction(table, names, answers, values, None, flags, notes, **_whence(run, table, rows))
    said, overlap = yield from scored_rows(run, table, notes)
    if said is not None:
        result.scores, result.scored, result.seen = scores_of(said), len(said), bool(overlap)
        notes[:0] = overlap
    return result


def clustered(run: "Run") -> Steps[Prediction]:
    """The run's own table, to be exported with one more column, `cluster`."""
    table, labels = run.source, (yield from own_labels(run))
    assert isinstance(table, Table)
    classes, answers = as_classes(labels, run.classes)
    flags, inputs = _no_flags(table), (table.origin,) if table.origin else ()
    numbers = cluster_numbers(labels)
    return Prediction(
        table, classes, answers, numbers, None, flags, [], inputs=inputs, heading="cluster", clusters=True
    )


def _scoring(result: Prediction, X: np.ndarray, texts: Mapping[int, Texts], training: Dataset) -> Steps[None]:
    """A target that makes no sense costs the score, and not the predictions."""
    table, notes = result.table, result.notes
    try:
        truth, usable = target_values(table, training.target, notes)
    except InputError as error:
        notes.append(tr("There is no score. {error}", error=error))
        return
    said = Predictions(truth, result.answers, len(result.classes), result.probabilities, table.weights)
    labelled = Dataset(X, truth, training.features, training.target, texts=texts)
    if not usable.all():
        said, labelled = said.take(np.flatnonzero(usable)), labelled.take(np.flatnonzero(usable))
    result.scored = len(said)
    yield from relayed(said.ranking(), lambda _: Progress(stage="Scoring"))
    result.scores = scores_of(said)
    overlap = yield from overlap_cautions(training, labelled, table.name)
    notes[:0] = overlap
    result.seen = bool(overlap)
    if len(said) == 1:
        notes.append(tr("The score is of one row, so it has no spread and says little about the model."))
    elif len(said) < FEW_ROWS:
        notes.append(tr("The score is of only {count} rows, so it owes much to chance.", count=len(said)))
    elif len(said) < len(table):
        notes.append(tr("The score is of the {count:,} rows whose answer is given.", count=len(said)))


def _threshold_class(run: "Run", threshold: float | None, positive: Any) -> int:
    if threshold is None:
        if positive is not None:
            raise InputError(tr("Give a threshold too: the probability from which that class is predicted."))
        return 1
    if run.task.unsupervised or len(run.classes) != 2 or not run.fitted.model.has_probabilities:
        raise InputError(tr("A threshold needs a model that gives the probabilities of two classes."))
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise InputError(
            tr(
                "A threshold is a probability from 0 to 1, such as 0.3, not {threshold!r}.",
                threshold=threshold,
            )
        )
    if positive is None:
        return 1
    for values in (run.classes, as_in_training(run, np.arange(2)).tolist()):
        if positive in values:
            return values.index(positive)
    raise unknown_name(
        tr("{target} class", target=quoted(run.dataset.target.name)), str(positive), run.classes
    )


def reading_notes(run: "Run", table: Table) -> list[str]:
    return [note for note in table.notes if note not in run.source.notes]


def as_in_training(run: "Run", answers: np.ndarray) -> np.ndarray:
    """Classes as the data had them, so that predictions compare equal to its column."""
    if not (classes := run.classes):
        return answers
    if run.task.unsupervised:
        return cluster_numbers(np.where(answers < len(classes), answers, NOISE))
    assert isinstance(run.source, Table)
    if run.source[run.dataset.target.name].kind == "number":
        numbers = np.array(classes, dtype=np.float64)
        whole = not (numbers % 1).any() and abs(numbers).max() <= 2**53
        return (numbers.astype(np.int64) if whole else numbers)[answers]
    if {name.casefold() for name in classes} == {"false", "true"}:
        return np.array([name.casefold() == "true" for name in classes])[answers]
    return np.array(classes, dtype=object)[answers]

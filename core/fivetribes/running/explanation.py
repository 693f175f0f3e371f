"""Explaining a run: choosing the rows that its model did not learn from."""

from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.sampling import sample_of
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset, labelled_rows
from fivetribes.data.readers import read_like
from fivetribes.data.table import Table
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.cautions import overlap_cautions
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.explaining import (
    Dependence,
    Importance,
    affordable_rows,
    importance_passes,
    shuffling,
    varying,
)
from fivetribes.evaluation.learner import Fitted, Stream
from fivetribes.evaluation.scores import metric_named
from fivetribes.evaluation.splits import Split
from fivetribes.running.prediction import FEW_ROWS
from fivetribes.running.settling import learner_for
from fivetribes.translation import marked, tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.running.run import Run

REPEATS = 5
_MOST_REPEATS = 100
_MOST_FOLDS = 10  # a run with more is dealt afresh
_OWN_FOLDS = 5


def importance_of(
    run: "Run", rows: Any = None, metric: str | None = None, repeats: int = REPEATS
) -> Steps[Importance]:
    """On labelled `rows`, or else the run's test file, or else folds for which it learns afresh."""
    _require_target(run)
    data, fitted, rng = run.dataset, run.fitted, Stream.EXPLAINING.of(run.seed)
    measure = metric_named(metric, bool(data.classes))
    notes: list[str] = []
    if not (isinstance(repeats, Integral) and 1 <= repeats <= _MOST_REPEATS):
        raise InputError(
            tr(
                "Repeats must be a whole number from 1 to {most_repeats}, not {repeats!r}.",
                most_repeats=_MOST_REPEATS,
                repeats=repeats,
            )
        )
    most = affordable_rows(fitted, data, importance_passes(fitted, data, repeats), repeats + _MOST_FOLDS)
    if (table := run.test if rows is None else read_like(rows, run.source)) is not None:
        labelled = labelled_rows(table, data.features, data.target, notes)
        notes += yield from overlap_cautions(data, labelled, table.name)
        held = labelled.take(sample_of(len(labelled), most, rng))
        models, method = (
            [(fitted, len(held))],
            tr("{rows} of {name}", rows=counted(len(held), "row"), name=table.name),
        )
    else:
        models, held = yield from _refitting(run, most, rng)
        kept = counted(len(held), "row")
        method = (
            tr("{rows} kept back from a model learnt afresh with these settings", rows=kept)
            if len(models) == 1
            else tr(
                "{rows} kept back from {count} models learnt afresh with these settings",
                rows=kept,
                count=len(models),
            )
        )
    if len(held) < 2:
        raise InputError(tr("Importance needs at least two labelled rows, to shuffle values between them."))
    if len(held) < FEW_ROWS:
        notes.append(tr("With only {count} rows, the order owes much to chance.", count=len(held)))
    orders = np.array([rng.permutation(len(held)) for _ in range(repeats)])
    found = yield from shuffling(models, held, orders, measure)
    return replace(found, method=method, notes=(*notes, *found.notes))


def _require_target(run: "Run") -> None:
    if run.task.encodes:
        raise InputError(
            tr(
                "{title} predicts no column. Its unusual rows name the columns to blame.",
                title=run.plugin.title,
            )
        )
    if run.task.unsupervised:
        raise InputError(tr("Clusters are explained by their profile, on the Model page or in a report."))
    if run.task.sequential:
        raise InputError(
            tr("{title} reads one column, so there are no inputs to weigh.", title=run.plugin.title)
        )


def _refitting(
    run: "Run", most: int, rng: np.random.Generator
) -> Steps[tuple[list[tuple[Fitted, int]], Dataset]]:
    """Only as many folds as give `most` rows. In time order, the last have learnt from the most."""
    data, chosen = run.dataset, []
    for split in reversed(_splits(run, rng)):
        chosen.append((split, held := sample_of(split.held, most, rng)))
        if not (most := most - len(held)):
            break

    def learning(split: Split) -> Steps[Fitted]:
        training = yield from split.taking(data)
        return (yield from learner_for(run, training, run.learner).learning(training))

    fits = yield from together([learning(split) for split, _ in chosen], marked("Learning without some rows"))
    models = [(fitted, len(held)) for fitted, (_, held) in zip(fits, chosen, strict=True)]
    return models, data.take(np.concatenate([held for _, held in chosen]))


def _splits(run: "Run", rng: np.random.Generator) -> list[Split]:
    assert isinstance(run.source, Table)
    check = run.check or Check()
    if 0 < (folds := len(run.splits) // check.repeats) <= _MOST_FOLDS:
        return run.splits[:folds]
    return (
        Check(folds=_OWN_FOLDS, group=check.group, time=check.time)
        .dealer(run.source, run.dataset)
        .splits(run.dataset, rng, [])
    )


def dependence_of(run: "Run", column: str) -> Steps[Dependence]:
    _require_target(run)
    names = [feature.name for feature in run.dataset.features]
    assert isinstance(run.source, Table)
    if (found := run.source.find(str(column))) is None or found.name not in names:
        raise unknown_name("input", str(column), names)
    return varying(run.fitted, run.dataset, names.index(found.name), Stream.EXPLAINING.of(run.seed))

"""Rows put into a run's clusters. One that it learnt from keeps the cluster that it was given then."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.clustering import NOISE, Clustering
from fivetribes.contract.mistakes import require_answers
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import coding
from fivetribes.data.table import Table
from fivetribes.errors import BadAnswer, InputError
from fivetribes.evaluation.copies import bits_of, mix_in
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.running.run import Run


def clustering_of(run: "Run") -> Clustering:
    if not isinstance(model := run.fitted.model, Clustering):
        raise InputError(tr("{title} finds no clusters.", title=run.plugin.title))
    return model


def cluster_names(run: "Run") -> tuple[str, ...]:
    return tuple(str(number + 1) for number in range(clustering_of(run).count if run.model else 0))


def cluster_numbers(labels: np.ndarray) -> np.ndarray:
    """As people see them: from 1, and still -1 for noise."""
    return np.where(labels == NOISE, NOISE, labels.astype(np.int64) + 1)


def as_classes(labels: np.ndarray, names: tuple[str, ...]) -> tuple[tuple[str, ...], np.ndarray]:
    """Names and codes, where noise is one more class if there is any."""
    return (*names, *["noise"] * (NOISE in labels)), np.where(labels == NOISE, len(names), labels)


def own_labels(run: "Run") -> Steps[np.ndarray]:
    """One for each row of the run's table. A row that weighs nothing is placed as a new one, or is noise."""
    model, rows = clustering_of(run), run.dataset.rows
    assert isinstance(run.source, Table)
    labels = np.full(len(run.source), NOISE)
    if len(model.labels) < len(labels) and model.places_new_rows:
        X, texts = yield from coding(run.source, run.dataset.features, [])
        labels, _ = yield from placing(run, (yield from run.preparation.transforming(X, texts)), False)
    labels[rows] = model.labels
    return labels


def placing(run: "Run", X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
    """Each prepared row's label, and its probabilities of membership if wanted and offered."""
    model = clustering_of(run)
    yield from run.restoring()
    twins = yield from quietly(_twins(X, run.prepared.X), Progress(stage="Predicting"))
    labels, new = model.labels[twins].astype(np.int64), twins < 0
    if new.any() and not model.places_new_rows:
        raise InputError(
            tr(
                "{title} cannot place new rows, and was not given {rows} of these. "
                "Run it on all the rows together.",
                title=run.plugin.title,
                rows=counted(int(new.sum()), "row"),
            )
        )
    wanted = probabilities and model.has_probabilities
    asked = np.flatnonzero(new | wanted)
    chances = np.empty((len(X), model.count)) if wanted else None
    size = run.fitted.rows_per_slice(X.shape[1], model.count)
    for first in range(0, len(asked), size):
        yield Progress(first, len(asked), stage="Predicting")
        rows = asked[first : first + size]
        answers, part = yield from model.answering(X.T.take(rows, axis=1).T, wanted)
        require_answers(model, answers, part, len(rows), model.count)
        labels[rows] = np.where(new[rows], answers, labels[rows])
        if chances is not None:
            chances[rows] = part
    if not NOISE <= labels.min() <= labels.max() < model.count:
        raise BadAnswer(tr("The model put a row in a cluster that does not exist."))
    return labels, None if NOISE in labels else chances  # they would have no column for noise


def _twins(X: np.ndarray, known: np.ndarray) -> Pauses[np.ndarray]:
    """For each row, the position of an equal known one, or -1."""
    keys, known_keys = (yield from _keys(X)), (yield from _keys(known))
    twins = np.arange(len(X))
    if not np.array_equal(keys, known_keys):  # the very same table keeps even equal rows that were parted
        order = np.argsort(known_keys)
        yield
        twins = order[np.searchsorted(known_keys[order], keys).clip(max=len(order) - 1)]
    return np.where(known_keys[twins] == keys, twins, -1)


def _keys(X: np.ndarray) -> Pauses[np.ndarray]:
    """A 64-bit hash of each row, which takes far less time and memory to sort than the rows would."""
    keys = np.zeros(len(X), np.uint64)
    for column in X.T:
        mix_in(keys, bits_of(column))
        yield
    return keys

"""Notes on what would make a score mislead."""

import numpy as np

from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.check import Check
from fivetribes.words import counted, listed, percent

_TELLING_COPIES = 0.05  # iris has a chance pair in 150 rows
_ROWS_LOOKED_AT = 200


def check_cautions(data: Dataset, check: Check, folds: int) -> list[str]:
    notes = []
    if data.classes and check.method == "folds" and check.group is None and check.time is None:
        counts = np.bincount(data.y)
        rare = [data.classes[code] for code in np.flatnonzero((counts > 0) & (counts < folds))]
        if rare and folds < len(data):
            subject = (
                f"The class {listed(rare)} has" if len(rare) == 1 else f"The classes {listed(rare)} have"
            )
            notes.append(f"{subject} fewer rows than the {folds} folds, so some folds test none of them.")
    if data.classes and check.method == "leave-one-out":
        notes.append("Leaving a row out makes its class rarer, which lowers AUC and the baseline's scores.")
    if check.group is None and check.time is None and _copies_would_be_no_chance(data):
        copies = len(data) - len(np.unique(_fingerprints(data)))
        if copies > _TELLING_COPIES * len(data):
            notes.append(
                f"{percent(copies / len(data))} of the rows are exact copies of others, so “unseen” rows may "
                "have been seen. Remove the copies, or group the folds by what they share."
            )
    return notes


def overlap_cautions(training: Dataset, test: Dataset, name: str) -> list[str]:
    if training.texts:  # each table numbers its texts in its own way
        return []
    seen, asked = _fingerprints(training), _fingerprints(test)
    shared = int(np.isin(asked, seen).sum())
    telling = shared > _TELLING_COPIES * len(test) and _copies_would_be_no_chance(training)
    if telling or (shared == len(test) and 2 * len(np.unique(seen)) > len(seen)):
        return [f"{name} shares {counted(shared, 'row')} with the training data, so its score flatters."]
    return []


def fold_cautions(training: Dataset, held: Dataset) -> tuple[str, ...]:
    notes = []
    suspects = np.flatnonzero(np.isnan(training.X[0]) & np.isnan(training.X[-1]))
    empty = [c for c in suspects if np.isnan(training.X[:, c]).all() and not np.isnan(held.X[:, c]).all()]
    if empty:
        names = listed(training.features[column].name for column in empty)
        notes.append(f"One fold had no value of {names} to learn from, and did without.")
    if training.classes:
        learnt, tested = (np.bincount(part.y, minlength=len(part.classes)) > 0 for part in (training, held))
        if unlearnt := [training.classes[code] for code in np.flatnonzero(tested & ~learnt)]:
            notes.append(
                f"One fold had no row of {listed(unlearnt)} to learn from, so it could not predict that."
            )
    return tuple(notes)


def _copies_would_be_no_chance(data: Dataset) -> bool:
    """With a few categories and small counts, different cases often look alike. With measurements, seldom."""
    sample = np.sort(data.X[:: max(1, len(data) // _ROWS_LOOKED_AT)], axis=0)
    values = 1 + (sample[1:] > sample[:-1]).sum(axis=0)
    return bool(values.max() >= 10 and np.log(values).sum() > np.log(1000.0 * len(data)))


def _fingerprints(data: Dataset) -> np.ndarray:
    """Equal for equal rows, and all but certainly not for others."""
    prints = data.y.astype(np.float64).view(np.uint64)
    for column in data.X.T:
        prints = (prints ^ prints >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) + column.view(np.uint64)
    return prints

"""Notes on what would make a score mislead."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import Table
from fivetribes.data.tokens import Tokens
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.copies import (
    TELLING_COPIES,
    copies_among,
    copies_would_be_no_chance,
    fingerprinting,
    some_rows,
)
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, listed, quoted

UNTUNED = tr("Where a fold had too little to learn from to be split again, it kept the starting settings.")
UNSCORED = tr(
    "Its score on the labelled rows that it learnt from says nothing about its guesses. "
    "Cross-validate, or give a test file, to see whether the unlabelled rows helped."
)
_ONE_FOLD = tr_in("lacking", "One fold")  # begins each note on what a fold lacked
_MOST_LACKS_NAMED = 3


def sifting_caution(table: Table) -> str:
    """For as long as a column that a search dropped stays out."""
    sifting, target = table.sifting, table.target
    if sifting is None or target is None or target.name != sifting.target:
        return ""
    if set(sifting.dropped) <= {column.name for column in table.inputs}:
        return ""
    return tr(
        "These columns were chosen on these same rows, so this score flatters them. "
        "The search's score on the rows that it kept back is an honest one."
    )


def target_cautions(data: Dataset) -> list[str]:
    if data.classes or isinstance(data, Tokens):
        return []
    name, low, high = quoted(data.target.name), data.y.min(), data.y.max()
    if low == high:
        return [tr("{name} is the same in every row, so even a guess gets a perfect score.", name=name)]
    return []


def check_cautions(data: Dataset, check: Check, folds: int) -> list[str]:
    notes: list[str] = []
    if check.group is not None or check.time is not None or isinstance(data, Tokens):
        return notes
    if data.classes and (folds == len(data) or check.method == "leave-one-out"):
        notes.append(
            tr("Leaving a row out makes its class rarer, which lowers AUC and the baseline's scores.")
        )
    elif data.classes:
        counts = np.bincount(data.y)
        if rare := _classes(data, (counts > 0) & (counts < folds)):
            said = (
                tr(
                    "The class {names} has fewer rows than the {folds} folds, so some folds test none of "
                    "them."
                )
                if len(rare) == 1
                else tr(
                    "The classes {names} have fewer rows than the {folds} folds, so some folds test none of "
                    "them."
                )
            )
            notes.append(said.format(names=listed(rare), folds=folds))
    return notes


def overlap_cautions(training: Dataset, test: Dataset, name: str) -> Steps[list[str]]:
    if isinstance(training, Tokens) and isinstance(test, Tokens):
        return _shared_sequences(training, test, name)
    seen, asked = (yield from fingerprinting(training)), (yield from fingerprinting(test))
    shared = int(np.count_nonzero(seen.take(seen.searchsorted(asked), mode="clip") == asked))
    telling = shared > TELLING_COPIES * len(test) and copies_would_be_no_chance(training, seen)
    if telling or (shared == len(test) and 2 * copies_among(seen) < len(seen)):
        return [
            tr(
                "{name} shares {rows} with the training data, so its score flatters.",
                name=name,
                rows=counted(shared, "row"),
            )
        ]
    return []


def _shared_sequences(training: Tokens, test: Tokens, name: str) -> list[str]:
    """Short sequences, and any that training holds twice, may well come again by chance."""
    seen, asked = (each.sequences.fingerprints() for each in (training, test))
    known, times = np.unique(seen, return_counts=True)
    shared = np.isin(asked, known[times == 1])
    copied = test.sequences.lengths[shared].sum() / len(test.sequences.symbols)
    chance = training.sequences.lengths[np.isin(seen, known[times > 1])].sum() / len(
        training.sequences.symbols
    )
    if copied <= TELLING_COPIES + 2 * chance:
        return []
    return [
        tr(
            "{name} shares {sequences} with the training data, so its score flatters.",
            name=name,
            sequences=counted(int(shared.sum()), "sequence"),
        )
    ]


def fold_cautions(training: Dataset, held: Dataset) -> tuple[str, ...]:
    notes = []
    suspects = np.isnan(some_rows(training)).all(axis=0).nonzero()[0]
    empty = [c for c in suspects if not np.isnan(held.X[:, c]).all() and np.isnan(training.X[:, c]).all()]
    if empty:
        names = listed(training.features[column].name for column in empty)
        notes.append(_ONE_FOLD + tr(" had no value of {names} to learn from, and did without.", names=names))
    if training.classes and not (isinstance(training, Tokens) and training.forecast):
        learnt = _present(training)
        if np.count_nonzero(learnt) == 1:
            only = listed(_classes(training, learnt))
            notes.append(_ONE_FOLD + tr(" had only the class {name} to learn from.", name=only))
        elif unlearnt := _classes(training, _present(held) & ~learnt):
            lack = tr(
                " had no row of {names} to learn from, and could not predict it.", names=listed(unlearnt)
            )
            notes.append(_ONE_FOLD + lack)
    return tuple(notes)


def untested_cautions(training: Dataset, held: Dataset) -> tuple[str, ...]:
    """For a hold-out, where no other fold makes up for it."""
    untested = _classes(training, _present(training) & ~_present(held)) if training.classes else []
    return (
        (tr("No row of {untested} was kept back, so the scores leave that out.", untested=listed(untested)),)
        if untested
        else ()
    )


def gathered(notes: Iterable[str]) -> list[str]:
    """The notes of any number of folds, in a few sentences."""
    counts = Counter(notes)
    lacks = [(note, count) for note, count in counts.most_common() if note.startswith(_ONE_FOLD)]
    said = [
        note
        if count == 1
        else tr_in("lacking", "{count:,} folds", count=count) + note.removeprefix(_ONE_FOLD)
        for note, count in lacks[:_MOST_LACKS_NAMED]
    ]
    if len(lacks) > _MOST_LACKS_NAMED:
        said.append(tr("Other classes or columns were missing from a fold's training rows too."))
    return said + [note for note in counts if not note.startswith(_ONE_FOLD)]


def _present(data: Dataset) -> np.ndarray:
    return np.bincount(data.y, minlength=len(data.classes)) > 0


def _classes(data: Dataset, wanted: np.ndarray) -> list[str]:
    return [data.classes[code] for code in wanted.nonzero()[0]]

"""Inputs that tell the target almost exactly on their own, as those filled in after the event do."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from fivetribes.data.exploring.sampling import numbers_of, sample
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes.words import listed

_FEWEST_INPUTS, _MOST_INPUTS = 3, 300  # fewer make a plain curve or map, and more are pixels or readings
_FEWEST_ROWS, _MOST_ROWS = 50, 2000
# The most of the target's variation that may be left. Petal sizes leave about a tenth of an iris's species.
_LEFT_OF_CLASSES, _LEFT_OF_NUMBERS = 0.05, 0.005

_found: WeakKeyDictionary[Table, tuple[str, ...]] = WeakKeyDictionary()


def giveaways(table: Table) -> tuple[str, ...]:
    """Their names. It is quick at any size, and each table is looked at once."""
    if table not in _found:
        _found[table] = _look(table)
    return _found[table]


def giveaway_note(names: Sequence[str]) -> str:
    if not names:
        return ""
    if len(names) == 1:
        return tr(
            "{name} alone all but gives the answer away. If it is known only afterwards, ignore it.",
            name=listed(names),
        )
    return tr(
        "{names} each all but give the answer away. If they are known only afterwards, ignore them.",
        names=listed(names),
    )


def _look(table: Table) -> tuple[str, ...]:
    """In the order of such an input, with its gaps together, neighbouring rows have the same target."""
    target, inputs = table.target, [column for column in table.inputs if column.kind != "text"]
    if target is None or not _FEWEST_INPUTS <= len(inputs) <= _MOST_INPUTS:
        return ()
    rows = sample(len(table), 1, _MOST_ROWS)
    rows = rows[~np.isnan(numbers_of(target, rows))]
    if len(rows) < _FEWEST_ROWS:
        return ()
    rows = np.random.default_rng(0).permutation(rows)  # or ties would keep a file's sorting by the target
    _, codes, counts = np.unique(numbers_of(target, rows), return_inverse=True, return_counts=True)
    classes = target.looks_like_classes
    answers = codes if classes else (counts.cumsum() - counts / 2)[codes]  # ranks, which tame outliers

    def unevenness(order: np.ndarray | slice) -> float:
        steps = np.diff(answers[order])
        return float(np.count_nonzero(steps) if classes else np.square(steps).sum())

    limit = unevenness(slice(None)) * (_LEFT_OF_CLASSES if classes else _LEFT_OF_NUMBERS)
    return tuple(c.name for c in inputs if unevenness(np.argsort(numbers_of(c, rows), kind="stable")) < limit)

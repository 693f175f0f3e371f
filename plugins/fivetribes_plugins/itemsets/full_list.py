"""All the itemsets or rules that pass a filter, in a listing's order, for export."""

import heapq
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.storage.sheets import Sheet
from fivetribes_desktop.views.table import TableColumn, sheet_of
from fivetribes_plugins.itemsets.shortlist import Request

_BATCH = 250_000
_WORDS_AT_ONCE = 10_000  # one long sort of strings would hold up the window


def listing_all(
    request: Request, columns: Sequence[TableColumn], by: TableColumn, best_by: TableColumn, descending: bool
) -> Steps[Sheet]:
    """Records whose words are alike go by `best_by`."""
    values, sign = by.values or best_by.values, 1 if by.values and not descending else -1
    assert values is not None
    passed, keys = [], []
    for first in range(0, request.total, _BATCH):
        yield Progress(first, request.total)
        passed.append(request.passes(np.arange(first, min(first + _BATCH, request.total))))
        keys.append(sign * values(passed[-1]))
    rows = np.concatenate(passed)[np.argsort(np.concatenate(keys), kind="stable")]
    if by.values is None:
        rows = yield from _by_words(rows, by, descending)
    return sheet_of([column for column in columns if column.title], rows)  # bars have no title


def _by_words(rows: np.ndarray, by: TableColumn, descending: bool) -> Steps[np.ndarray]:
    runs, words, firsts = [], itemgetter(0), range(0, len(rows), _WORDS_AT_ONCE)
    for first in firsts:
        yield Progress(first, len(rows))
        some = rows[first : first + _WORDS_AT_ONCE].tolist()
        runs.append(sorted(((by.text(row).casefold(), row) for row in some), key=words, reverse=descending))
    merged, arranged = heapq.merge(*runs, key=words, reverse=descending), np.empty_like(rows)
    for first in firsts:
        yield Progress(first, len(rows))
        arranged[first : first + _WORDS_AT_ONCE] = [row for _, row in islice(merged, _WORDS_AT_ONCE)]
    return arranged

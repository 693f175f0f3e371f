"""Each column is sorted once for the whole forest. After that, trees look only at ranks."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.sorting import GAP, RANK_SHIFT, ROW_MASK, Sample, over_columns, sort_columns
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.kernels import entry


class Ranks(NamedTuple):
    """A gap has rank 0, a column's least number 1, and a category one more than its code."""

    of_rows: np.ndarray  # columns by rows
    holders: np.ndarray  # columns by ranks: a row that has this rank
    highest: np.ndarray  # by column


def ranking(sample: Sample) -> Steps[Ranks]:
    yield from sort_columns(sample)
    columns, rows = sample.entries.shape
    ranks = Ranks(
        np.empty((columns, len(sample.data)), np.uint32),
        np.empty((columns, rows + 1), np.uint32),
        np.zeros(columns, np.int64),
    )
    yield from over_columns(lambda first, last: _spread(sample.entries, ranks, first, last), columns, rows)
    return ranks


@entry
def _spread(entries: np.ndarray, ranks: Ranks, first: int, last: int) -> None:
    for column in range(first, last):
        of_rows, holders, highest = ranks.of_rows[column], ranks.holders[column], 0
        for key in entries[column]:
            rank = 0 if key >> RANK_SHIFT == GAP else (key >> RANK_SHIFT) + 1
            of_rows[key & ROW_MASK], highest = rank, max(highest, rank)
            if rank < len(holders):  # a category's may not be, and it needs no holder
                holders[rank] = key & ROW_MASK
        ranks.highest[column] = highest

"""Each column is sorted once. Growing only ever partitions these lists, which keeps them in order.

An entry of a list packs a value's rank, the row's class and the row's number into one integer, so a scan
reads little else. A category's rank is its code, and gaps rank last.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fivetribes.algorithms.trees.routing import by_column
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import entry
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

LABEL_SHIFT, RANK_SHIFT = 26, 37
ROW_MASK = (1 << LABEL_SHIFT) - 1
LABEL_MASK = (1 << RANK_SHIFT - LABEL_SHIFT) - 1
GAP = MOST_ROWS = ROW_MASK
_HIGHEST = 2**63 - 1

SLICE_CELLS = 1_000_000  # what a thread does between chances to stop
THREADED_CELLS = 300_000  # below this, starting threads costs more than it saves


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that one tree is grown on."""

    data: Dataset
    columns: np.ndarray  # `data.X`, columns by rows
    has_gaps: np.ndarray  # for each column
    members: np.ndarray  # the rows, as entries with no rank
    weights: np.ndarray  # of the members
    entries: np.ndarray  # for each column, the members in order of value; growing uses them up


def unsorted_sample(data: Dataset, weights: np.ndarray, left_out: np.ndarray | None = None) -> Sample:
    """The rows whose weight is above zero, for `sort_columns` to finish."""
    if len(data) > MOST_ROWS or len(data.classes) > LABEL_MASK + 1:
        raise InputError(
            tr(
                "A tree can learn from up to {most_rows:,} rows and {label_mask:,} classes. Use a sample.",
                most_rows=MOST_ROWS,
                label_mask=LABEL_MASK + 1,
            )
        )
    wanted = weights > 0
    if left_out is not None:
        wanted[left_out] = False
    rows = np.flatnonzero(wanted)
    members = rows | data.y[rows].astype(np.int64) << LABEL_SHIFT if data.classes else rows
    entries = np.empty((len(data.features), len(rows)), np.int64)
    return Sample(data, by_column(data.X), np.zeros(len(entries), bool), members, weights[rows], entries)


def sort_columns(sample: Sample) -> Steps[None]:
    """NumPy sorts integers several times as fast as it finds an order, so each number carries its row."""
    row_mask = (1 << len(sample.data).bit_length()) - 1
    coded = np.array([feature.categories is not None for feature in sample.data.features])
    by_row = np.empty(len(sample.data), np.int64)
    by_row[sample.members & ROW_MASK] = sample.members

    def sort(first: int, last: int) -> None:
        columns, entries = sample.columns[first:last], sample.entries[first:last]
        _make_keys(columns, sample.members, row_mask, entries, sample.has_gaps[first:last])
        entries.sort()
        done = 0
        while (done := _rank(columns, by_row, row_mask, coded[first:last], entries, done)) < len(entries):
            keys = entries[done]  # two numbers differ only in the bits that gave way to their rows
            keys[:] = keys[columns[done, keys & row_mask].argsort(kind="stable")]

    yield from over_columns(sort, *sample.entries.shape)


def reweighted(sample: Sample, weights: np.ndarray) -> Steps[Sample]:
    """A fold or a bootstrap of a sorted sample, without sorting again. A zero weight leaves a member out."""
    members = sample.members[weights > 0]
    kept = np.zeros(len(sample.data), np.uint8)
    kept[members & ROW_MASK] = 1
    entries = np.empty((len(sample.entries), len(members)), np.int64)

    def select(first: int, last: int) -> None:
        _select(sample.entries[first:last], kept, entries[first:last])

    yield from over_columns(select, *sample.entries.shape)
    return replace(sample, members=members, weights=weights[weights > 0].astype(float), entries=entries)


def over_columns(work: Callable[[int, int], None], columns: int, rows: int) -> Steps[None]:
    """Call `work(first, last)` on runs of columns, on several threads and in slices if they are long."""
    threads = thread_count() if columns * rows >= THREADED_CELLS else 1
    width = max(1, min(SLICE_CELLS // max(rows, 1), -(-columns // threads)))
    firsts = range(0, columns, width)
    for batch in range(0, len(firsts), threads):
        if batch:
            yield Progress()
        parallel_map(lambda first: work(first, min(first + width, columns)), firsts[batch : batch + threads])


@entry
def _make_keys(
    columns: np.ndarray, members: np.ndarray, row_mask: int, keys: np.ndarray, has_gaps: np.ndarray
) -> None:
    """Integers that sort as the numbers do, with gaps last, and that end in the row."""
    for column in range(len(columns)):
        gaps = False
        for place in range(len(members)):
            row = members[place] & ROW_MASK
            value = np.float64(columns[column, np.uint64(row)] + 0.0)  # one kind of zero
            bits: Any = value.view(np.int64)
            key = bits ^ (bits >> 63 & _HIGHEST) if value == value else _HIGHEST
            keys[column, place], gaps = key & ~row_mask | row, gaps | (value != value)
        has_gaps[column] = gaps


@entry
def _rank(
    columns: np.ndarray, by_row: np.ndarray, row_mask: int, coded: np.ndarray, entries: np.ndarray, first: int
) -> int:
    """Turn sorted keys into entries, from column `first` up to one that is out of order, which it returns."""
    for column in range(first, len(columns)):
        values, keys = columns[column], entries[column]
        for place in range(1, len(keys)):
            key, before = keys[place], keys[place - 1]
            if key | row_mask == before | row_mask and values[key & row_mask] < values[before & row_mask]:
                return column
        rank, before = 0, keys[0]
        for place in range(len(keys)):
            key = keys[place]
            row = np.uint64(key & row_mask)
            if key | row_mask == _HIGHEST:
                rank = GAP
            elif coded[column]:
                rank = int(values[row])
            else:
                rank += key | row_mask != before | row_mask or values[row] != values[before & row_mask]
            keys[place], before = rank << RANK_SHIFT | by_row[row], key
    return len(columns)


@entry
def _select(entries: np.ndarray, kept: np.ndarray, out: np.ndarray) -> None:
    for column in range(len(entries)):
        filled = place = 0
        while filled < out.shape[1]:
            key = entries[column, place]
            out[column, filled] = key
            filled += kept[key & ROW_MASK]
            place += 1

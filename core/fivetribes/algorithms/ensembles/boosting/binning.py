"""Each value becomes one byte: the number of its bin. Bin 0 is for gaps."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.routing import by_column
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import entry
from fivetribes.contract.sampling import sample_of
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.data.dataset import Dataset

GAP, BYTE = 0, 256
GROUP = 8  # columns whose bytes share a word, and whose histograms fit the nearest cache together
MOST_CATEGORIES = 4096
_SAMPLE_ROWS = 200_000  # that the edges are found from
_CELLS_PER_TASK, _CELLS_PER_STEP = 200_000, 4_000_000


class Bins(NamedTuple):
    columns: np.ndarray  # columns by rows, for dividing rows
    words: np.ndarray  # groups by rows: the same bytes, eight to a word, for counting
    starts: np.ndarray  # where each column's bins begin in a histogram; the last group is filled up
    edges: np.ndarray  # for each column of numbers, the greatest value in each bin
    code_starts: np.ndarray  # where each column's categories begin in `of_code`; numbers have none
    of_code: np.ndarray  # each category's bin


def binning(data: Dataset, rows: np.ndarray, learnt: int, most: int, rng: np.random.Generator) -> Steps[Bins]:
    """The bins of `rows`, in that order. They are chosen from the first `learnt` of them."""
    X, width = by_column(data.X), len(data.features)
    groups, sample = -(-width // GROUP), sample_of(rows[:learnt], _SAMPLE_ROWS, rng)
    code_starts = np.cumsum([0, *(len(feature.categories or ()) for feature in data.features)])
    columns, edges = np.zeros((groups * GROUP, len(rows)), np.uint8), np.full((width, BYTE), np.inf)
    sizes, of_code = np.ones(len(columns), np.int64), np.zeros(code_starts[-1], np.uint8)

    def bin_columns(part: slice) -> None:
        ordered = X[part].take(sample, axis=1)
        for values, column in zip(ordered, range(width)[part], strict=True):
            if len(table := of_code[code_starts[column] : code_starts[column + 1]]):
                table[:] = _category_bins(values, data.y, sample, len(table), most)
                sizes[column] += table.max()
            else:
                values.sort()
                sizes[column] += _find_edges(values, most, edges[column])
            _look_up(X[column], rows, edges[column], table, columns[column])

    size = max(1, _CELLS_PER_TASK // len(rows))
    parts = [slice(first, first + size) for first in range(0, width, size)]
    at_once = thread_count() * max(1, _CELLS_PER_STEP // (size * max(len(rows), 2000)))
    for first in range(0, len(parts), at_once):
        if first:
            yield Progress(first, len(parts), stage="Sorting values into bins")
        parallel_map(bin_columns, parts[first : first + at_once])
    words = np.empty((groups, len(rows)), np.uint64)
    for group in range(groups):
        _pack(columns[group * GROUP :][:GROUP], words[group])
        if (group + 1) % max(1, 4 * _CELLS_PER_STEP // len(rows)) == 0:
            yield Progress(len(parts), len(parts), stage="Sorting values into bins")
    return Bins(columns[:width], words, np.append(0, sizes.cumsum()), edges, code_starts, of_code)


def _category_bins(codes: np.ndarray, y: np.ndarray, sample: np.ndarray, size: int, most: int) -> np.ndarray:
    """A bin for each category. Where they are too many, those with like targets share one.

    Rare ones count as gaps then, since the mean of a few rows would give their own targets away.
    """
    codes = np.nan_to_num(codes, nan=size).astype(np.int64)
    counts, bins = np.bincount(codes, minlength=size)[:size], np.zeros(size, np.uint8)
    kept = np.flatnonzero(counts)
    if len(kept) > most:
        kept = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
        kept = kept[: max(most, np.count_nonzero(counts >= 10))]
        kept = kept[np.argsort(np.bincount(codes, y[sample])[kept] / counts[kept], kind="stable")]
    bins[kept] = 1 + np.arange(len(kept)) * min(most, len(kept)) // max(1, len(kept))
    return bins


@entry
def _find_edges(ordered: np.ndarray, most: int, edges: np.ndarray) -> int:
    """Halfway between values: between all if they are few, or else at quantiles. Gives the number of bins."""
    known = len(ordered)
    while known and np.isnan(ordered[known - 1]):
        known -= 1
    distinct = 1
    for place in range(1, known):
        distinct += ordered[place] > ordered[place - 1]
    bins, due = 1, 0 if distinct <= most else known // most
    for place in range(1, known):
        low, high = ordered[place - 1], ordered[place]
        # A value that fills a bin by itself gets one of its own.
        if low < high and (place >= due or ordered[min(known - 1, place + known // most)] == high):
            middle = low / 2 + high / 2
            edges[bins] = middle if low <= middle < high else low
            bins += 1
            if bins == most:
                break
            if distinct > most:
                due = place + (known - place) // (most - bins + 1)
    return bins


@entry
def _look_up(
    values: np.ndarray, rows: np.ndarray, edges: np.ndarray, of_code: np.ndarray, bins: np.ndarray
) -> None:
    if len(of_code):
        for place in range(len(rows)):
            code = values[rows[place]]
            bins[place] = of_code[np.int64(code)] if 0 <= code < len(of_code) else GAP
        return
    for place in range(len(rows)):
        value, below = values[np.uint64(rows[place])], np.uint64(0)
        for power in range(7, -1, -1):  # a binary search with no branch to guess
            below += np.uint64(edges[below + np.uint64(1 << power)] < value) << np.uint64(power)
        bins[place] = below + np.uint64(value == value)


@entry
def _pack(columns: np.ndarray, words: np.ndarray) -> None:
    for row in range(len(words)):
        word = np.uint64(0)
        for column in range(GROUP):
            word |= np.uint64(columns[column, row]) << np.uint64(8 * column)
        words[row] = word

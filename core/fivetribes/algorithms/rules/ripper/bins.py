"""Each column is sorted once and cut into bins, which let the search skip most thresholds."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import ROW
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import kernel

_CELLS_PER_STEP = 500_000
_USUAL_BINS = 512
_KINDS = np.int64, np.float64, np.bool_  # of `start`, `top` and `mixed`


class Bins(NamedTuple):
    """The bins of all columns are numbered together. A column's last bin holds its gaps."""

    numeric: np.ndarray  # for each column
    order: np.ndarray  # columns by rows: the rows from the least value to the greatest
    of_cell: np.ndarray  # rows by columns
    first: np.ndarray  # each column's first bin, and then the number of bins
    start: np.ndarray  # where each bin begins in its column's `order`
    top: np.ndarray  # each bin's greatest value
    mixed: np.ndarray  # whether a bin holds several values. No value is in two bins.


def binning(columns: np.ndarray, numeric: np.ndarray) -> Steps[tuple[Bins, int]]:
    """Also gives the number of conditions that could be made."""
    width, rows = columns.shape
    order, of_cell = np.empty((width, rows), ROW), np.empty((rows, width), np.uint32)
    first, conditions = np.zeros(width + 1, np.int64), 0
    parts = [[np.empty(0, kind) for kind in _KINDS]]
    size, room = max(1, _CELLS_PER_STEP // rows), max(math.isqrt(rows), rows // _USUAL_BINS)
    for left in range(0, width, size):
        if left:
            yield Progress(left, width, stage="Sorting")
        block = slice(left, left + size)
        values = np.fmin(columns[block], np.inf)  # NumPy sorts far faster without NaN
        order[block] = values.argsort(axis=1)
        cells, bins = np.empty(values.shape, np.uint32), values.size + len(values)
        found = [np.empty(bins, kind) for kind in _KINDS]
        conditions += _cut(values, order[block], numeric[block], room, first[left:], cells, *found)
        of_cell[:, block] = cells.T
        parts.append([each[: first[left + len(values)] - first[left]].copy() for each in found])
    start, top, mixed = map(np.concatenate, zip(*parts, strict=True))
    return Bins(numeric, order, of_cell, first, start, top, mixed), conditions


@kernel
def _cut(
    values: np.ndarray,
    order: np.ndarray,
    numeric: np.ndarray,
    room: int,
    first: np.ndarray,
    cells: np.ndarray,
    start: np.ndarray,
    top: np.ndarray,
    mixed: np.ndarray,
) -> int:
    rows, at, conditions = values.shape[1], -1, 0
    ranked = np.empty(rows)
    for column in range(len(values)):
        for place in range(rows):
            ranked[place] = values[column, order[column, place]]
        place = 0
        while place < rows and ranked[place] < np.inf:
            end = place + 1
            while end < rows and ranked[end] == ranked[place]:
                end += 1
            if place and numeric[column] and end - start[at] <= room:
                mixed[at] = True
            else:
                at += 1
                start[at], mixed[at] = place, False
            top[at] = ranked[place]
            conditions += 2 if numeric[column] else 1
            for each in range(place, end):
                cells[column, order[column, each]] = first[0] + at
            place = end
        at += 1
        start[at], top[at], mixed[at] = place, np.inf, False
        for each in range(place, rows):
            cells[column, order[column, each]] = first[0] + at
        first[column + 1] = first[0] + at + 1
    return conditions

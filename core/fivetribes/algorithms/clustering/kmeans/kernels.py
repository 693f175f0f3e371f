"""The exact arithmetic of Lloyd's algorithm. A tile holds `LANES` rows, column by column."""

import numpy as np

from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.primitives.lanes import (
    LANES,
    filled,
    if_less,
    load,
    prefetch,
    prefetch_one,
    store,
)

MASS, COUNT = -2, -1  # the columns of a tally that follow those of the inputs


@inlined
def fill(tile: np.ndarray, columns: np.ndarray, first: int) -> None:
    """With the rows from `first` on. The table's last row fills any lanes past its end."""
    last = columns.shape[1] - 1
    for column in range(len(columns)):
        if first + LANES <= last:
            store(tile, (column, 0), load(columns, (column, first)))
            prefetch(columns, (column, first + 2 * LANES))
        else:
            for lane in range(LANES):
                tile[column, lane] = columns[column, first + lane if first + lane < last else last]


@entry
def assign(
    columns: np.ndarray,
    weights: np.ndarray,
    centres: np.ndarray,
    labels: np.ndarray,
    rows: np.ndarray,
    tile: np.ndarray,
    tally: np.ndarray,
) -> None:
    """Give these rows to their nearest centres, and note in `tally` what each cluster gains and loses.

    A label past the last centre means none yet. The tally's row after the clusters' takes the change in
    inertia and the number of rows that moved.
    """
    count, width = centres.shape
    change, moved = 0.0, 0
    for first in range(0, len(rows), LANES):
        size = LANES if first + LANES < len(rows) else len(rows) - first
        scattered = rows[first + size - 1] - rows[first] >= size
        if not scattered:
            fill(tile, columns, rows[first])
        else:
            for column in range(width):
                for lane in range(size):
                    tile[column, lane] = columns[column, np.uint64(rows[np.uint64(first + lane)])]

        least, nearest = filled(np.inf), filled(0.0)
        for centre in range(count):
            squares = filled(0.0)
            for column in range(width):
                gaps = load(tile, (column, 0)) - centres[centre, column]
                squares += gaps * gaps
            nearest = if_less(squares, least, centre, nearest)
            least = if_less(squares, least, squares, least)
        store(tile, (width, 0), least)
        store(tile, (width + 1, 0), nearest)

        for lane in range(size):
            if scattered and first + LANES + lane < len(rows):
                coming = rows[first + LANES + lane]
                prefetch_one(weights, (coming,))
                for column in range(width):
                    prefetch_one(columns, (column, coming))
            row = rows[first + lane]
            old, new, weight = np.uint32(labels[row]), np.uint32(tile[width + 1, lane]), weights[row]
            if new == old:
                continue
            labels[row] = new
            moved += 1
            change += weight * tile[width, lane]
            for column in range(width):
                tally[new, column] += weight * (tile[column, lane] - centres[new, column])
            tally[new, MASS] += weight
            tally[new, COUNT] += 1
            if old < count:
                square = 0.0
                for column in range(width):
                    gap = tile[column, lane] - centres[old, column]
                    tally[old, column] -= weight * gap
                    square += gap * gap
                change -= weight * square
                tally[old, MASS] -= weight
                tally[old, COUNT] -= 1
    tally[count, MASS] += change
    tally[count, COUNT] += moved


@entry
def move(centres: np.ndarray, tally: np.ndarray, moved: np.ndarray) -> float:
    """Put each cluster's mean in `moved`, and give the sum of the squared steps.

    The tally holds sums of gaps from the centres. About a mean those are zero, so it starts again.
    """
    count, width = centres.shape
    squares = 0.0
    for centre in range(count):
        mass, square = tally[centre, MASS], 0.0
        for column in range(width):
            moved[centre, column] = centres[centre, column] + tally[centre, column] / mass
            step = moved[centre, column] - centres[centre, column]
            tally[centre, column] -= step * mass  # what rounding left over
            tally[count, MASS] -= step * (step * mass + 2 * tally[centre, column])
            square += step * step
        squares += square
    tally[count, COUNT] = 0
    return squares

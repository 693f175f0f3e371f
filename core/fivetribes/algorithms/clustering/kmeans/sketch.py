"""A float32 copy of the rows, tile by tile, which is several times quicker to go through.

It proves that most rows stay in their cluster. Every other row is left to exact arithmetic.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from fivetribes.algorithms.clustering.kmeans.kernels import fill
from fivetribes.algorithms.clustering.kmeans.rows import Rows, Sweep, gather
from fivetribes.contract.kernels import entry, inlined
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.alignment import aligned
from fivetribes.contract.primitives.lanes import (
    LANES,
    filled,
    if_equal,
    if_less,
    load,
    not_less,
    prefetch,
    store,
)

TOGETHER = 4  # centres that `sift` takes at once
_ROWS_GLANCED_AT = 64
_TOO_FAR, _TOO_NEAR = 1e30, 1e-30  # squares that float32 cannot be trusted with


@dataclass(frozen=True)
class Sketch:
    tiles: np.ndarray  # of `(row - middle) * zoom`; each ends with its rows' allowance for rounding
    middle: np.ndarray
    zoom: float
    total: float  # exactly, the inertia of one cluster that holds every row


def sketching(rows: Rows) -> Pauses[Sketch]:
    glance = np.sort(rows.columns[:, :: max(1, rows.count // _ROWS_GLANCED_AT)])
    middle = glance[:, glance.shape[1] // 2].copy()
    sweep, tiles = (
        Sweep(rows, 32 * rows.width),
        aligned(np.float32, rows.padded // LANES, rows.width + 1, LANES),
    )
    spare, sums = sweep.scratch(rows.width, LANES), sweep.scratch(rows.width + 1, LANES)
    with np.errstate(all="ignore"):
        zoom = float(1 / ((glance[:, -1] - glance[:, 0]).max() or 1))
    given = rows.columns, rows.weights, middle, zoom, tiles
    yield from sweep.running(lambda part, first, end: _copy(*given, first, end, spare[part], sums[part]))
    gather(sums)
    with np.errstate(all="ignore"):
        gaps = sums[0].sum(axis=1)
        return Sketch(tiles, middle, zoom, float(gaps[-1] - gaps[:-1] @ (gaps[:-1] / rows.mass)))


@inlined
def _error(width: int) -> float:
    """Rounding moves ½|c|² - x·c by less than this times ½|x|² + |c|²."""
    return 1e-7 * (width + 8)


@entry
def _copy(
    columns: np.ndarray,
    weights: np.ndarray,
    middle: np.ndarray,
    zoom: float,
    tiles: np.ndarray,
    first: int,
    end: int,
    tile: np.ndarray,
    sums: np.ndarray,
) -> None:
    """It also sums each column's gaps from the middle, and then all their squares."""
    width = len(columns)
    for row in range(first, end, LANES):
        fill(tile, columns, row)
        squares, weight = filled(0.0), load(weights, (row,))
        for column in range(width):
            gaps = load(tile, (column, 0)) - middle[column]
            store(tiles, (row // LANES, column, 0), gaps * zoom)
            store(sums, (column, 0), load(sums, (column, 0)) + gaps * weight)
            squares += gaps * gaps
        store(sums, (width, 0), load(sums, (width, 0)) + squares * weight)
        squares = squares * zoom * zoom
        allowance = if_less(squares, _TOO_FAR, squares * _error(width) + _TOO_NEAR, np.inf)
        store(tiles, (row // LANES, width, 0), allowance)


@entry
def sketch_centres(centres: np.ndarray, middle: np.ndarray, zoom: float, sketched: np.ndarray) -> None:
    """Each is -c, then the least that ½|c|² could count for, and how much more it could."""
    count, width = centres.shape
    for centre in range(len(sketched)):
        square = 0.0 if centre < count else np.inf
        for column in range(width if centre < count else 0):
            place = (centres[centre, column] - middle[column]) * zoom
            sketched[centre, column] = -place
            square += place * place
        sketched[centre, width] = square * (0.5 - _error(width))
        sketched[centre, width + 1] = square * 2 * _error(width)


@inlined
def _compare(score: Any, sketched: np.ndarray, centre: int, labels: Any, own: Any, rival: Any) -> Any:
    other = if_equal(labels, centre, np.inf, score)
    return if_equal(labels, centre, score + sketched[centre, -1], own), if_less(other, rival, other, rival)


@entry
def sift(
    tiles: np.ndarray, sketched: np.ndarray, labels: np.ndarray, first: int, end: int, doubtful: np.ndarray
) -> int:
    """List the rows that might be nearer to another centre than their own, and count them."""
    width, found = tiles.shape[1] - 1, 0
    for row in range(first, end, LANES):
        tile, held = row // LANES, load(labels, (row,))
        own, rival = filled(np.float32(np.inf)), filled(np.float32(np.inf))
        for column in range(width + 1):
            prefetch(tiles, (tile + 2, column, 0))
        for at in range(0, len(sketched), TOGETHER):
            a, b = filled(sketched[at, width]), filled(sketched[at + 1, width])
            c, d = filled(sketched[at + 2, width]), filled(sketched[at + 3, width])
            for column in range(width):
                places = load(tiles, (tile, column, 0))
                a += places * sketched[np.uint64(at), column]
                b += places * sketched[np.uint64(at + 1), column]
                c += places * sketched[np.uint64(at + 2), column]
                d += places * sketched[np.uint64(at + 3), column]
            own, rival = _compare(a, sketched, at, held, own, rival)
            own, rival = _compare(b, sketched, at + 1, held, own, rival)
            own, rival = _compare(c, sketched, at + 2, held, own, rival)
            own, rival = _compare(d, sketched, at + 3, held, own, rival)
        bits = not_less(own + load(tiles, (tile, width, 0)), rival)
        while bits and row + trailing_zeros(bits) < end:
            doubtful[found] = row + trailing_zeros(bits)
            found += 1
            bits &= bits - 1
    return found

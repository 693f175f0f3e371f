"""Kernel values, worked out for a tile of 64 rows at a time."""

import math
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from fivetribes.contract.kernels import kernel

TILE = 64
LINEAR, POLY, RBF, SIGMOID = range(4)

# These allocate nothing, so they need not count references to their arrays.
lean = kernel(_nrt=False, fastmath={"contract"})

_SERIES = tuple(math.log(2) ** power / math.factorial(power) for power in range(9, -1, -1))
_LOG2_E = 1 / math.log(2)
_ROUNDER = 1.5 * 2**52  # adding it leaves the nearest whole number in the lowest bits
_SINGLE_SERIES, _SINGLE_ROUNDER = tuple(map(np.float32, _SERIES[3:])), np.float32(1.5 * 2**23)
_MOST_HALVINGS = 100.0  # further on, float32 values would be the tiny ones that are slow


class Formula(NamedTuple):
    """A kernel whose gamma has been folded into the rows."""

    kind: int
    degree: int
    coef0: float


@lean
def fill_tiles(points: np.ndarray, rows: np.ndarray, tiles: np.ndarray) -> None:
    """Lay these rows out as tiles by inputs by rows, with zeros after the last."""
    for position in range(len(tiles) * TILE):
        for column in range(points.shape[1]):
            value = points[rows[position], column] if position < len(rows) else 0.0
            tiles[position // TILE, column, position % TILE] = value


@lean
def _decay(x: float) -> float:
    """exp(-x) for x from 0 up, to 11 digits, in a form that can be vectorised."""
    power = -x * _LOG2_E
    power = power if power > -_MOST_HALVINGS else -_MOST_HALVINGS
    shifted = np.float64(power + _ROUNDER)
    fraction, total = power - (shifted - _ROUNDER), 0.0
    for term in _SERIES:
        total = total * fraction + term
    return np.int64(np.float64(total).view(np.int64) + (shifted.view(np.int64) << 52)).view(np.float64)


@lean
def _single_decay(x: np.float32) -> np.float32:
    """The same to the seven digits that float32 has, which takes a third of the time."""
    power = -x * np.float32(_LOG2_E)
    power = power if power > np.float32(-_MOST_HALVINGS) else np.float32(-_MOST_HALVINGS)
    shifted = np.float32(power + _SINGLE_ROUNDER)
    fraction, total = power - (shifted - _SINGLE_ROUNDER), np.float32(0)
    for term in _SINGLE_SERIES:
        total = total * fraction + term
    return np.int32(np.float32(total).view(np.int32) + (shifted.view(np.int32) << 23)).view(np.float32)


@lean
def tile_values(formula: Formula, tile: np.ndarray, point: np.ndarray, values: np.ndarray) -> None:
    """The kernel between one point and each row of a tile."""
    if formula.kind == RBF and tile.itemsize == 4:
        squares = values[TILE:].view(np.float32)
        _add_up(tile, point, squares, True)
        for lane in range(TILE):
            squares[lane] = _single_decay(squares[lane])
        for lane in range(TILE):
            values[lane] = squares[lane]
        return
    if formula.kind == RBF:
        _add_up(tile, point, values, True)
        for lane in range(TILE):
            values[lane] = _decay(values[lane])
        return
    _add_up(tile, point, values, False)
    if formula.kind == SIGMOID:
        for lane in range(TILE):
            inside = values[lane] + formula.coef0
            decayed = _decay(2 * abs(inside))
            values[lane] = math.copysign((1 - decayed) / (1 + decayed), inside)
    elif formula.kind == POLY:
        for lane in range(TILE):
            values[TILE + lane], values[lane] = values[lane] + formula.coef0, 1.0
        for _ in range(formula.degree):
            for lane in range(TILE):
                values[lane] *= values[TILE + lane]


@lean
def add_expansion(
    formula: Formula,
    tiles: np.ndarray,
    vectors: np.ndarray,
    coefficients: np.ndarray,
    outlets: np.ndarray,
    sums: np.ndarray,
    values: np.ndarray,
) -> None:
    """sums[tile, outlets[v, m], row] += coefficients[v, m] × K(vectors[v], row)."""
    for tile in range(len(tiles)):
        for vector in range(len(vectors)):
            tile_values(formula, tiles[tile], vectors[vector], values)
            for use in range(coefficients.shape[1]):
                coefficient, outlet = coefficients[vector, use], outlets[vector, use]
                if coefficient != 0:
                    for lane in range(TILE):
                        sums[tile, outlet, lane] += coefficient * values[lane]


def scratch() -> np.ndarray:
    """The `values` that the kernels above work in."""
    return np.empty(2 * TILE)


@intrinsic(prefer_literal=True)
def _add_up(typing: Any, tile: Any, point: Any, values: Any, squared: Any) -> Any:
    """Each row's squared distance from the point, or else its dot product with it.

    Numba would not keep the 64 sums in registers, so they are spelt out as one of LLVM's portable vectors.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows, centre, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], arguments, strict=False)
        )
        lanes, kept = (ir.VectorType(context.get_value_type(a.dtype), TILE) for a in (tile, values))
        total = cgutils.alloca_once_value(builder, lanes(None))
        with cgutils.for_range(builder, centre.nitems) as loop:
            column = builder.gep(builder.bitcast(rows.data, lanes.as_pointer()), [loop.index])
            one = builder.load(builder.gep(centre.data, [loop.index]))
            first = builder.insert_element(lanes(None), one, cgutils.int32_t(0))
            left = builder.load(column, align=4)
            right = builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, TILE)(None))
            if squared.literal_value:
                left = right = builder.fsub(left, right)
            product = builder.fmul(left, right, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        cast = builder.fpext if tile.dtype.bitwidth < values.dtype.bitwidth else builder.fptrunc
        builder.store(cast(builder.load(total), kept), builder.bitcast(out.data, kept.as_pointer()), align=4)

    return numba.void(tile, point, values, squared), generate

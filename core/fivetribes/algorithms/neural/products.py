"""The matrix product that layers are made of.

BLAS would do the same sums, but it has threads of its own, which fight those of cross-validation and can
only be limited for the whole process; and on a batch this small it spends much of its time rearranging.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from fivetribes.contract.kernels import AVX512, kernel

LANES = 16  # float32 values in a cache line, and in the widest vector register

# A tile of the result stays in registers while it is summed. Its shape changes the speed, never the result.
_TILE_ROWS, _LAST_ROWS = 6, 2
_WIDE, _MEDIUM = (4 * LANES, 2 * LANES) if AVX512 else (LANES, LANES)
_DEPTH = 128  # this many rows of `b`, one tile wide, stay in the nearest cache

# Numba would compile `multiply` once for each plain True and False.
ADD, REPLACE = np.bool_(True), np.bool_(False)


@kernel
def whole_lanes(count: int) -> int:
    return (count + LANES - 1) // LANES * LANES


@kernel
def multiply(a: Any, b: np.ndarray, c: np.ndarray, add: np.bool_) -> None:
    """`c = a @ b`, or `c += a @ b`, in float32.

    `a` may be any view, or `(flat, down, across)`, which stands for a[i, j] = flat[down[i] + across[j]].
    The rows of `b` and `c` must be contiguous and a whole number of lanes long.
    """
    rows, columns = c.shape
    for first in range(0, len(b), _DEPTH):
        last, onto = min(first + _DEPTH, len(b)), add or first > 0
        column = 0
        while column < columns:
            left = columns - column
            width = _WIDE if left >= _WIDE else _MEDIUM if left >= _MEDIUM else LANES
            for row in range(0, rows, _TILE_ROWS):
                if width == _WIDE and rows - row <= _LAST_ROWS:
                    _tile(a, b, c, row, column, first, last, onto, _LAST_ROWS, _WIDE)
                elif width == LANES:
                    _tile(a, b, c, row, column, first, last, onto, _TILE_ROWS, LANES)
                elif width == _MEDIUM:
                    _tile(a, b, c, row, column, first, last, onto, _TILE_ROWS, _MEDIUM)
                else:
                    _tile(a, b, c, row, column, first, last, onto, _TILE_ROWS, _WIDE)
            column += width


@intrinsic(prefer_literal=True)
def _tile(
    typing: Any,
    a: Any,
    b: Any,
    c: Any,
    row: Any,
    column: Any,
    first: Any,
    last: Any,
    add: Any,
    height: Any,
    width: Any,
) -> Any:
    """`c[rows, columns] (+)= a[rows, first:last] @ b[first:last, columns]` for the tile at `row`, `column`.

    Numba does not keep a tile in registers by itself, so this spells it out in LLVM's portable vectors.
    """
    vector = ir.VectorType(ir.FloatType(), width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds, values = [*signature.args[:3]], [*arguments[:3]]
        if isinstance(kinds[0], numba.types.BaseTuple):
            kinds[:1], values[:1] = kinds[0], cgutils.unpack_tuple(builder, values[0])
        arrays = zip(kinds, values, strict=True)
        a, *tables, b, c = (context.make_array(kind)(context, builder, value) for kind, value in arrays)
        row, column, first, last, add = arguments[3:8]

        def address(array: Any, i: Any, j: Any, kind: Any) -> Any:
            down, across = cgutils.unpack_tuple(builder, array.strides)
            offset = builder.add(builder.mul(i, down), builder.mul(j, across))
            start = builder.bitcast(array.data, cgutils.voidptr_t)
            return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())

        def entry_of_a(i: Any, j: Any) -> Any:
            if not tables:
                return builder.load(address(a, i, j, vector.element))
            place = a.data
            for table, position in zip(tables, (i, j), strict=True):
                place = builder.gep(place, [builder.load(builder.gep(table.data, [position]))])
            return builder.load(place)

        def in_every_lane(value: Any) -> Any:
            lane = builder.insert_element(vector(None), value, cgutils.int32_t(0))
            return builder.shuffle_vector(lane, lane, ir.VectorType(cgutils.int32_t, vector.count)(None))

        # A tile that overhangs the last row works that row out several times, which needs no special case.
        final = builder.sub(builder.extract_value(c.shape, 0), row.type(1))
        rows = [builder.add(row, row.type(offset)) for offset in range(height.literal_value)]
        rows = [builder.select(builder.icmp_signed("<", i, final), i, final) for i in rows]
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        with builder.if_then(add):
            for i, total in zip(rows, sums, strict=True):
                builder.store(builder.load(address(c, i, column, vector), align=4), total)
        with cgutils.for_range(builder, last, start=first) as loop:
            factors = builder.load(address(b, loop.index, column, vector), align=4)
            for i, total in zip(rows, sums, strict=True):
                factor = in_every_lane(entry_of_a(i, loop.index))
                product = builder.fmul(factor, factors, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for i, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), address(c, i, column, vector), align=4)

    index = numba.intp
    return numba.void(a, b, c, index, index, index, index, numba.boolean, height, width), generate

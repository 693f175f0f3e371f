"""Rough float32 distances to a block of rows at once. They only rule out what cannot be near."""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 64  # rows, one for each bit of a mask
SUM, SQUARES, LARGEST = range(3)  # how the screen adds differences up

# New rows that share a pass over a block. Their totals must fit in the registers.
TILE = 4 if "+avx512f" in (numba.config.CPU_FEATURES or binding.get_host_cpu_features().flatten()) else 1


class Probes(NamedTuple):
    """New rows as the screen takes them. All numbers are float32."""

    values: np.ndarray  # rows by columns
    to_gaps: np.ndarray  # the difference wherever either value is a gap
    caps: np.ndarray  # by column
    plain: np.ndarray  # by column: it holds numbers, with no gaps on either side
    limits: np.ndarray  # by row: a remembered row with a larger total cannot be a neighbour
    totals: np.ndarray  # TILE by BLOCK, and
    masks: np.ndarray  # TILE of uint64, which `screen` fills if any row passes
    norm: int


@intrinsic(prefer_literal=True)
def screen(typing: Any, blocks: Any, block: Any, probes: Any, first: Any, count: Any) -> Any:
    """Whether any row of `blocks[block]` is within the limit of one of `count` probes, from `first` on.

    Numba would not keep the totals in registers, so this is spelt out in LLVM's portable vectors.
    """
    vector, bits = ir.VectorType(ir.FloatType(), BLOCK), ir.IntType(BLOCK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kinds = dict(zip(Probes._fields, probes.types, strict=True)) | {"blocks": blocks}
        parts = dict(zip(kinds, [*cgutils.unpack_tuple(builder, arguments[2]), arguments[0]], strict=True))
        index, zeros = arguments[1].type, ir.VectorType(cgutils.int32_t, BLOCK)(None)
        rows = [builder.add(arguments[3], index(offset)) for offset in range(count.literal_value)]
        totals = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        width = builder.extract_value(context.make_array(blocks)(context, builder, arguments[0]).shape, 1)
        absolute = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector]), f"llvm.fabs.v{BLOCK}f32"
        )

        def at(name: str, *position: Any) -> Any:
            array = context.make_array(kinds[name])(context, builder, parts[name])
            return cgutils.get_item_pointer(context, builder, kinds[name], array, position)

        def lanes(name: str, *position: Any) -> Any:
            return builder.bitcast(at(name, *position, index(0)), vector.as_pointer())

        def repeated(name: str, *position: Any) -> Any:
            one = builder.insert_element(vector(None), builder.load(at(name, *position)), cgutils.int32_t(0))
            return builder.shuffle_vector(one, one, zeros)

        def add_column(norm: int, column: Any, plain: bool) -> None:
            remembered = builder.load(lanes("blocks", arguments[1], column), align=4)
            for row, total in zip(rows, totals, strict=True):
                away, so_far = builder.fsub(remembered, repeated("values", row, column)), builder.load(total)
                if norm != SQUARES or not plain:
                    away = builder.call(absolute, [away])
                if not plain:
                    cap, gap = repeated("caps", column), builder.fcmp_unordered("uno", away, away)
                    away = builder.select(builder.fcmp_ordered("<", away, cap), away, cap)
                    away = builder.select(gap, repeated("to_gaps", row, column), away)
                if norm == LARGEST:
                    builder.store(
                        builder.select(builder.fcmp_ordered(">", so_far, away), so_far, away), total
                    )
                else:
                    term = builder.fmul(away, away, flags=["contract"]) if norm == SQUARES else away
                    builder.store(builder.fadd(so_far, term, flags=["contract"]), total)

        for norm in (SUM, SQUARES, LARGEST):
            chosen = builder.icmp_signed("==", parts["norm"], parts["norm"].type(norm))
            with builder.if_then(chosen), cgutils.for_range(builder, width) as loop:
                is_plain = cgutils.is_true(builder, builder.load(at("plain", loop.index)))
                with builder.if_else(is_plain, likely=True) as branches:
                    for branch, plain in zip(branches, (True, False), strict=True):
                        with branch:
                            add_column(norm, loop.index, plain)

        passes = [
            builder.fcmp_ordered("<=", builder.load(total), repeated("limits", row))
            for row, total in zip(rows, totals, strict=True)
        ]
        either = passes[0]
        for each in passes[1:]:
            either = builder.or_(either, each)
        passed = cgutils.is_true(builder, builder.bitcast(either, bits))
        with builder.if_then(passed):
            for offset, (total, each) in enumerate(zip(totals, passes, strict=True)):
                builder.store(builder.load(total), lanes("totals", index(offset)), align=4)
                builder.store(builder.bitcast(each, bits), at("masks", index(offset)))
        return passed

    return numba.boolean(blocks, numba.intp, probes, numba.intp, count), generate

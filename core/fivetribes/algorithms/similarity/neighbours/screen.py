"""Rough float32 distances to a block of rows at once. They only rule out what cannot be near."""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 64  # rows; a power of two
SUM, SQUARES, LARGEST = range(3)  # how the screen adds differences up

# New rows that share a pass over a block. Their totals must fit in the registers.
TILE = 4 if "+avx512f" in (numba.config.CPU_FEATURES or binding.get_host_cpu_features().flatten()) else 1


class Probes(NamedTuple):
    """New rows as the screen takes them. Values, differences and totals are float32."""

    values: np.ndarray  # rows by columns
    to_gaps: np.ndarray  # the difference wherever either value is a gap
    caps: np.ndarray  # by column
    columns: np.ndarray  # their positions, starting with
    plain: int  # this many that hold numbers, with no gaps on either side
    limits: np.ndarray  # by row: a remembered row with a larger total cannot be a neighbour
    totals: np.ndarray  # TILE by BLOCK, which `screen` fills if any row passes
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
        index = arguments[1].type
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
            return _in_every_lane(builder, builder.load(at(name, *position)))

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
            with builder.if_then(chosen):
                for plain, start, stop in ((True, index(0), parts["plain"]), (False, parts["plain"], width)):
                    with cgutils.for_range(builder, stop, start=start) as loop:
                        add_column(norm, builder.load(at("columns", loop.index)), plain)

        passing = ir.VectorType(cgutils.bool_t, BLOCK)(None)
        for row, total in zip(rows, totals, strict=True):
            within = builder.fcmp_ordered("<=", builder.load(total), repeated("limits", row))
            passing = builder.or_(passing, within)
        passed = cgutils.is_true(builder, builder.bitcast(passing, bits))
        with builder.if_then(passed):
            for offset, total in enumerate(totals):
                builder.store(builder.load(total), lanes("totals", index(offset)), align=4)
        return passed

    return numba.boolean(blocks, numba.intp, probes, numba.intp, count), generate


@intrinsic
def next_key(typing: Any, totals: Any, least: Any) -> Any:
    """The smallest key of `least` or more, or else the smallest of all.

    A lane's key is the bits of its total, which sort as the total does, with the last few replaced by the lane.
    """
    word = cgutils.int32_t
    vector = ir.VectorType(word, BLOCK)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(totals)(context, builder, arguments[0]).data
        keys = builder.load(builder.bitcast(start, vector.as_pointer()), align=4)
        keys = builder.or_(builder.and_(keys, vector([-BLOCK] * BLOCK)), vector(list(range(BLOCK))))
        smallest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(word, [vector]), f"llvm.vector.reduce.umin.v{BLOCK}i32"
        )
        wrapped = builder.sub(keys, _in_every_lane(builder, arguments[1]))  # lower keys become the highest
        return builder.add(builder.call(smallest, [wrapped]), arguments[1])

    return numba.uint32(totals, numba.uint32), generate


def _in_every_lane(builder: Any, value: Any) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, BLOCK)(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, BLOCK)(None))

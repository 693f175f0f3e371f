"""Rough float32 distances to a block of rows at once. They only rule out what cannot be near."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from fivetribes.algorithms.similarity.neighbours.vectors import BLOCK, FLOATS, WORDS, Vectors
from fivetribes.contract.kernels import AVX512

SUM, SQUARES, LARGEST = range(3)  # how the screen adds differences up
GAPS, CODED = 1, 2  # a column's kind is the sum of those that apply; gaps may be on either side

# New rows that share a pass over a block. Their totals must fit in the registers.
TILE = 4 if AVX512 else 1
SIFTED, _LANES = (4, BLOCK) if AVX512 else (6, 16)  # `sift` takes more, and a block in parts if it must
_FUSED = ["contract"]


class Probes(NamedTuple):
    """New rows as the screen takes them. Values, differences and totals are float32."""

    values: np.ndarray  # rows by columns
    to_gaps: np.ndarray  # the difference wherever either value is a gap
    mismatch: np.float32  # and between two categories
    columns: np.ndarray  # their positions, kind after kind
    edges: np.ndarray  # where each kind begins among them, and where the last ends
    limits: np.ndarray  # by row: a remembered row with a larger total cannot be a neighbour
    squares: np.ndarray  # by row: a little under the sum of its squares
    totals: np.ndarray  # TILE by BLOCK, which `screen` fills if any row passes
    norm: int


@intrinsic(prefer_literal=True)
def screen(typing: Any, blocks: Any, block: Any, probes: Any, first: Any, count: Any) -> Any:
    """Whether any row of `blocks[block]` is within the limit of one of `count` probes, from `first` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = Vectors(context, builder, signature, arguments, "blocks block probes first count")
        rows = [builder.add(code["first"], cgutils.intp_t(offset)) for offset in range(count.literal_value)]
        totals = [cgutils.alloca_once_value(builder, FLOATS(None)) for _ in rows]

        def raised(norm: int, away: Any) -> Any:
            return builder.fmul(away, away, flags=_FUSED) if norm == SQUARES else away

        def term(norm: int, kind: int, row: Any, column: Any) -> Any:
            old, new = (
                code.load("blocks", code["block"], column),
                code.repeated(code.item("values", row, column)),
            )
            gap, to_gap = builder.fcmp_unordered("uno", old, new), code.item("to_gaps", row, column)
            if kind & CODED:
                unlike = code.repeated(raised(norm, code["mismatch"]))
                known = builder.select(builder.fcmp_ordered("!=", old, new), unlike, FLOATS(None))
                return (
                    builder.select(gap, code.repeated(raised(norm, to_gap)), known) if kind & GAPS else known
                )
            away = builder.fsub(old, new)
            away = away if norm == SQUARES else code.call(f"llvm.fabs.v{BLOCK}f32", FLOATS, away)
            return raised(norm, builder.select(gap, code.repeated(to_gap), away) if kind & GAPS else away)

        def add_columns(norm: int, kind: int) -> None:
            with cgutils.for_range(builder, code.item("edges", kind + 1), code.item("edges", kind)) as loop:
                column = code.item("columns", loop.index)
                for row, total in zip(rows, totals, strict=True):
                    more, so_far = term(norm, kind, row, column), builder.load(total)
                    largest = builder.select(builder.fcmp_ordered(">", so_far, more), so_far, more)
                    builder.store(
                        largest if norm == LARGEST else builder.fadd(so_far, more, flags=_FUSED), total
                    )

        for norm in (SUM, SQUARES, LARGEST):
            with builder.if_then(builder.icmp_signed("==", code["norm"], code["norm"].type(norm))):
                for kind in range(GAPS + CODED + 1):
                    add_columns(norm, kind)

        passed = cgutils.false_bit
        for row, total in zip(rows, totals, strict=True):
            within = builder.fcmp_ordered("<=", builder.load(total), code.repeated(code.item("limits", row)))
            passed = builder.or_(passed, code.any(within))
        with builder.if_then(passed):
            for offset, total in enumerate(totals):
                code.store(builder.load(total), "totals", offset)
        return passed

    return numba.boolean(blocks, numba.intp, probes, numba.intp, count), generate


@intrinsic
def sift(typing: Any, blocks: Any, halves: Any, block: Any, probes: Any, first: Any) -> Any:
    """A bit for each of SIFTED probes that might pass `screen`, where that adds squares of plain numbers.

    |a - b|² = |a|² + |b|² - 2 a·b takes half the work, but loses digits. So both sums of squares are
    understated by more than can be lost. `halves` holds half those of the remembered rows.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code, index = (
            Vectors(context, builder, signature, arguments, "blocks halves block probes first"),
            cgutils.intp_t,
        )
        rows, bits = [builder.add(code["first"], index(offset)) for offset in range(SIFTED)], index(0)
        for lane in range(0, BLOCK, _LANES):
            halves = code.part("halves", _LANES, code["block"], lane)
            totals = [cgutils.alloca_once_value(builder, halves) for _ in rows]
            with cgutils.for_range(builder, code.item("edges", 1)) as loop:
                old = code.part("blocks", _LANES, code["block"], loop.index, lane)
                for row, total in zip(rows, totals, strict=True):
                    new = code.repeated(code.item("values", row, loop.index), _LANES)
                    product = builder.fmul(old, new, flags=_FUSED)
                    builder.store(builder.fsub(builder.load(total), product, flags=_FUSED), total)
            for offset, (row, total) in enumerate(zip(rows, totals, strict=True)):
                room = builder.fsub(code.item("limits", row), code.item("squares", row))
                half = code.repeated(builder.fmul(room, room.type(0.5)), _LANES)
                passed = code.any(builder.fcmp_ordered("<=", builder.load(total), half))
                bits = builder.or_(bits, builder.select(passed, index(1 << offset), index(0)))
        return bits

    return numba.intp(blocks, halves, numba.intp, probes, numba.intp), generate


@intrinsic
def next_key(typing: Any, totals: Any, least: Any) -> Any:
    """The smallest key of `least` or more, or else the smallest of all.

    A lane's key is the bits of its total, which sort as the total does, ending in the lane's number.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = Vectors(context, builder, signature, arguments, "totals least")
        keys = builder.and_(builder.bitcast(code.load("totals"), WORDS), WORDS([-BLOCK] * BLOCK))
        keys = builder.or_(keys, WORDS(list(range(BLOCK))))
        wrapped = builder.sub(keys, code.repeated(code["least"]))  # lower keys become the highest
        smallest = code.call(f"llvm.vector.reduce.umin.v{BLOCK}i32", WORDS.element, wrapped)
        return builder.add(smallest, code["least"])

    return numba.uint32(totals, numba.uint32), generate

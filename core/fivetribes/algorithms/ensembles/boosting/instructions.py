"""Processor instructions that Numba has no words for, spelt in LLVM's portable ones."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

_PAIR = ir.VectorType(ir.IntType(64), 2)


@intrinsic
def add_row(typing: Any, histogram: Any, starts: Any, word: Any, pairs: Any, row: Any) -> Any:
    """For each byte `i` of `word`: `histogram[starts[i] + byte] += pairs[row]`, as one addition of two."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def as_pairs(position: int) -> Any:
            array = context.make_array(signature.args[position])(context, builder, arguments[position])
            return builder.bitcast(array.data, _PAIR.as_pointer())

        bins, word = as_pairs(0), arguments[2]
        pair = builder.load(builder.gep(as_pairs(3), [arguments[4]]), align=8)
        for byte in range(len(starts)):
            code = builder.and_(builder.lshr(word, word.type(8 * byte)), word.type(255))
            place = builder.gep(builder.gep(bins, [builder.extract_value(arguments[1], byte)]), [code])
            builder.store(builder.add(builder.load(place, align=8), pair), place, align=8)

    return numba.void(histogram, starts, numba.uint64, pairs, numba.int64), generate

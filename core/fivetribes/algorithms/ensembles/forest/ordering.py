"""Sorting a node's entries by rank, without comparisons whose outcome the processor has to guess."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from fivetribes.algorithms.trees.sorting import RANK_SHIFT
from fivetribes.contract.kernels import inlined, inner

_LANES = 16
_MOST_COMPARED = 96
_WIDEST_DIGIT = 11
TALLIES = 1 << _WIDEST_DIGIT


@intrinsic
def _count_below(typing: Any, array: Any, start: Any, limit: Any) -> Any:
    """How many of the 16 int32 values from `array[start]` are below the limit, in a few instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, first = ir.VectorType(ir.IntType(32), _LANES), ir.IntType(32)(0)
        data = context.make_array(array)(context, builder, arguments[0]).data
        values = builder.load(builder.bitcast(builder.gep(data, [arguments[1]]), lanes.as_pointer()), align=4)
        limits = builder.insert_element(lanes(None), arguments[2], first)
        limits = builder.shuffle_vector(limits, limits, lanes(None))
        below = builder.bitcast(builder.icmp_signed("<", values, limits), ir.IntType(_LANES))
        return builder.zext(builder.ctpop(below), ir.IntType(64))

    return numba.uint64(array, numba.int64, numba.int32), generate


@inlined
def sort_by_rank(keys: np.ndarray, out: np.ndarray, highest: int, tallies: np.ndarray) -> None:
    """Equal ranks keep their order. `keys` is used up."""
    size = len(keys)
    if size > _MOST_COMPARED:
        _sort_by_digits(keys, out, highest, tallies)
        return
    # An entry's place is the number of lower ranks, plus that of equal ones already placed.
    placed = tallies[_MOST_COMPARED + _LANES :]
    for index in range(size):
        tallies[index], placed[index] = keys[index] >> RANK_SHIFT, 0
    for index in range(_LANES):
        tallies[np.uint64(size + index)] = highest + 1
    for index in range(size):
        lower = _count_below(tallies, 0, tallies[index])
        start = _LANES
        while start < size:
            lower += _count_below(tallies, start, tallies[index])
            start += _LANES
        out[lower + np.uint64(placed[lower])] = keys[index]
        placed[lower] += 1


@inner
def _sort_by_digits(keys: np.ndarray, out: np.ndarray, highest: int, tallies: np.ndarray) -> None:
    """A radix sort, from the lowest digit. Longer lists can afford wider digits."""
    bits, widest = 1, 7
    while highest >> bits:
        bits += 1
    while widest < _WIDEST_DIGIT and len(keys) >> widest:
        widest += 1
    passes = -(-bits // widest)
    width = -(-bits // passes)
    source, target, mask = keys, out[: len(keys)], np.uint64((1 << width) - 1)
    for turn in range(passes):
        shift = np.uint64(RANK_SHIFT + turn * width)
        for digit in range(1 << width):
            tallies[digit] = 0
        for index in range(len(source)):
            tallies[np.uint64(source[index]) >> shift & mask] += 1
        before = 0
        for digit in range(1 << width):
            tallies[digit], before = before, before + tallies[digit]
        for index in range(len(source)):
            taken = np.uint64(source[index]) >> shift & mask
            target[np.uint32(tallies[taken])] = source[index]
            tallies[taken] += 1
        source, target = target, source
    for index in range(0 if passes % 2 else len(keys)):
        out[index] = keys[index]

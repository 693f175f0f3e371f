"""Back-propagation through a layer that follows another, by way of the winners of pooling alone.

After pooling and ReLU, about one sum in eight has any effect on the loss. For each of those, with delta δ:

    ∂loss/∂filter += δ × patch        ∂loss/∂patch += δ × filter
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from fivetribes.algorithms.neural.activations import ZERO
from fivetribes.algorithms.neural.convolutional.convolution import Convolution, lay
from fivetribes.algorithms.neural.products import LANES
from fivetribes.contract.kernels import AVX512, entry
from fivetribes.contract.primitives.atomics import address_of

# These two change the speed. A piece is a lane's worth of one pixel's channels.
PIECES_AT_ONCE = 9 if AVX512 else 3  # of a filter and of its slopes, which stay in registers
WINDOWS_AT_ONCE = 64  # their part of the frames stays in the nearest cache


@entry
def turn(layer: Convolution) -> None:
    """Before a block of pictures: lay each filter out as a patch is."""
    for unit in range(len(layer.turned)):
        for row, column in enumerate(layer.order):
            layer.turned[unit, np.uint64(column)] = layer.weights[np.uint64(row), unit]


@entry
def turn_back(layer: Convolution) -> None:
    """After the block: add what it found to the slopes."""
    for unit in range(len(layer.turned)):
        for row, column in enumerate(layer.order):
            layer.slopes[np.uint64(row), unit] += layer.turned_slopes[unit, np.uint64(column)]
    layer.turned_slopes[:] = ZERO


@entry
def pass_back(layer: Convolution, picture: int) -> None:
    """Add to `turned_slopes` and the biases' slopes, and work out the deltas of the layer before."""
    lanes, frame, delta_frame = layer.weights.shape[1], layer.frame[0], layer.delta_frame[0]
    winners, deltas, windows = layer.winners[picture], layer.deltas[picture], layer.winners.shape[1] // lanes
    corners, amounts = layer.won_corners, layer.won_deltas
    lay(layer, picture)
    delta_frame[:] = ZERO
    for first in range(0, windows, WINDOWS_AT_ONCE):
        for unit in range(len(layer.turned)):
            # List this filter's winners. A window without one is written over, which spares a branch.
            count, total = np.uint64(0), ZERO
            for window in range(first, min(first + WINDOWS_AT_ONCE, windows)):
                output = np.uint64(window * lanes + unit)
                member, delta = winners[output], deltas[output]
                corners[count] = layer.windows[np.uint64(max(member, 0) * windows + window)]
                amounts[count] = delta
                count += np.uint64(member >= 0)
                total += delta * np.float32(member >= 0)
            layer.slopes[-1, unit] += total
            for piece in range(0, len(layer.pieces), PIECES_AT_ONCE):
                own, slopes = layer.turned[unit, piece * LANES :], layer.turned_slopes[unit, piece * LANES :]
                _exchange(corners[:count], amounts, layer.pieces[piece:], own, slopes, frame, delta_frame)

    earlier, length = layer.earlier[picture], layer.earlier.shape[1] // len(layer.lines)
    for line, start in enumerate(layer.lines):
        source, target = delta_frame[start:], earlier[line * length :]
        for i in range(length):
            target[i] = source[i]


@intrinsic
def _exchange(
    typing: Any, corners: Any, deltas: Any, pieces: Any, weights: Any, slopes: Any, frame: Any, back: Any
) -> Any:
    """For each corner and its delta, and each of the first few pieces, in LLVM's portable vectors:

    slopes[piece] += delta × frame[corner + piece];  back[corner + piece] += delta × weights[piece]
    """
    vector = ir.VectorType(ir.FloatType(), LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        corners, deltas, pieces, weights, slopes, frame, back = zip(signature.args, arguments, strict=True)

        def at(array: tuple[Any, Any], index: Any) -> Any:
            return address_of(context, builder, *array, index)

        def lanes(place: Any) -> Any:
            return builder.bitcast(place, vector.as_pointer())

        def add_product(total: Any, a: Any, b: Any) -> None:
            product = builder.fmul(a, b, flags=["contract"])
            builder.store(builder.fadd(builder.load(total, align=4), product, flags=["contract"]), total, 4)

        starts = [cgutils.intp_t(piece * LANES) for piece in range(PIECES_AT_ONCE)]
        offsets = [builder.load(at(pieces, cgutils.intp_t(piece))) for piece in range(PIECES_AT_ONCE)]
        factors = [builder.load(lanes(at(weights, start)), align=4) for start in starts]
        totals = [lanes(at(slopes, start)) for start in starts]
        sums = [cgutils.alloca_once_value(builder, builder.load(total, align=4)) for total in totals]
        count = context.make_array(corners[0])(context, builder, corners[1]).nitems
        with cgutils.for_range(builder, count) as loop:
            corner, delta = (builder.load(at(array, loop.index)) for array in (corners, deltas))
            delta = builder.insert_element(vector(None), delta, cgutils.int32_t(0))
            delta = builder.shuffle_vector(delta, delta, ir.VectorType(cgutils.int32_t, LANES)(None))
            for offset, factor, total in zip(offsets, factors, sums, strict=True):
                value, slope = (lanes(builder.gep(at(array, corner), [offset])) for array in (frame, back))
                add_product(total, delta, builder.load(value, align=4))
                add_product(slope, delta, factor)
        for found, total in zip(sums, totals, strict=True):
            builder.store(builder.load(found), total, align=4)

    return numba.void(corners, deltas, pieces, weights, slopes, frame, back), generate

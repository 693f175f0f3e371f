"""One layer on one picture: convolution, then max pooling and ReLU, forwards and backwards.

A convolution is a dense layer that is applied to every patch of a picture. No patch is copied: the picture is
laid in a frame of zeros, and `multiply` finds each value by adding a patch's corner to an offset within it.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ZERO
from fivetribes.algorithms.neural.products import ADD, REPLACE, multiply
from fivetribes.contract.kernels import kernel

_NONE = np.int32(-1)  # no sum in the window was above zero


class Convolution(NamedTuple):
    """Maps are positions by channels, and like the weights their rows are padded to whole lanes."""

    weights: np.ndarray  # a row for each channel and pixel of a patch, then the biases; a column per filter
    slopes: np.ndarray  # ∂loss/∂weights
    flipped: np.ndarray  # the filters turned half round, leading from this layer back to the one before
    frame: np.ndarray  # a plane for each input channel, and a plane of ones for the biases
    delta_frame: np.ndarray  # a plane for each filter
    sums: np.ndarray  # in the order of `windows`; on the way back, their deltas
    outputs: np.ndarray  # the pooled maps; this and the next four have a row for each picture of a block
    deltas: np.ndarray  # ∂loss/∂outputs
    inputs: np.ndarray  # the outputs of the layer before, or the pictures
    earlier: np.ndarray  # ∂loss/∂inputs, which are the deltas of the layer before
    winners: np.ndarray  # which member of its window each output came from
    corners: np.ndarray  # where each position's patch starts in a plane
    windows: np.ndarray  # the corners of every pooling window's first member, then of the second, and so on
    offsets: np.ndarray  # from a corner to each value of its patch, plane after plane
    taps: int  # the pixels in a patch


@kernel
def _lay(flat: np.ndarray, corners: np.ndarray, middle: int, planes: np.ndarray) -> None:
    """Backwards, because a window that overhangs the edge repeats a position, and the first one counts."""
    maps = flat.reshape((len(corners), flat.size // len(corners)))
    for position in range(len(corners) - 1, -1, -1):
        values, place = maps[position], np.uint64(corners[position] + middle)
        for channel in range(len(planes)):
            planes[channel, place] = values[channel]


@kernel
def convolve(layer: Convolution, picture: int) -> None:
    """sums = patches × weights"""
    _lay(layer.inputs[picture], layer.corners, layer.offsets[layer.taps // 2], layer.frame[:-1])
    multiply((layer.frame.ravel(), layer.windows, layer.offsets), layer.weights, layer.sums, REPLACE)


@kernel
def convolve_back(layer: Convolution, picture: int) -> None:
    """∂loss/∂weights += patchesᵀ × deltas"""
    _lay(layer.inputs[picture], layer.corners, layer.offsets[layer.taps // 2], layer.frame[:-1])
    multiply((layer.frame.ravel(), layer.offsets, layer.windows), layer.sums, layer.slopes, ADD)


@kernel
def flip(layer: Convolution) -> None:
    taps, flipped, weights = layer.taps, layer.flipped, layer.weights
    for channel in range(len(layer.frame) - 1):
        for tap in range(taps):
            row = weights[channel * taps + taps - 1 - tap]
            for unit in range(len(layer.delta_frame)):
                flipped[np.uint64(unit * taps + tap), channel] = row[unit]


@kernel
def pass_back(layer: Convolution, picture: int) -> None:
    """∂loss/∂inputs is itself a convolution: of the deltas, with the filters that `flip` has turned."""
    earlier = layer.earlier[picture].reshape((len(layer.corners), layer.flipped.shape[1]))
    _lay(layer.sums.ravel(), layer.windows, layer.offsets[layer.taps // 2], layer.delta_frame)
    multiply((layer.delta_frame.ravel(), layer.corners, layer.offsets), layer.flipped, earlier, REPLACE)


@kernel
def pool(sums: np.ndarray, outputs: np.ndarray, winners: np.ndarray) -> None:
    """Each window's largest sum, or 0 if that is more, which is ReLU."""
    members = sums.reshape((sums.size // len(outputs), len(outputs)))
    for i in range(len(outputs)):
        outputs[i], winners[i] = ZERO, _NONE
    for member in range(len(members)):
        values = members[member]
        for i in range(len(outputs)):
            value, best, winner = values[i], outputs[i], winners[i]
            outputs[i] = best if value <= best else value
            winners[i] = winner if value <= best else np.int32(member)


@kernel
def pool_back(deltas: np.ndarray, winners: np.ndarray, sum_deltas: np.ndarray) -> None:
    """Only the sum that won had any effect on the loss."""
    members = sum_deltas.reshape((sum_deltas.size // len(winners), len(winners)))
    for member in range(len(members)):
        values = members[member]
        for i in range(len(winners)):
            delta = deltas[i]
            values[i] = delta if winners[i] == np.int32(member) else ZERO

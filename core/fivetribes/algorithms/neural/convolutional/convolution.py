"""One layer on one picture: convolution, then max pooling and ReLU, forwards and backwards.

A convolution is a dense layer that is applied to every patch of a picture. No patch is copied: the picture is
laid in a frame of zeros, and `multiply` finds each value by adding a patch's corner to an offset within it.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ZERO
from fivetribes.algorithms.neural.products import ADD, REPLACE, multiply
from fivetribes.contract.kernels import inner, kernel

_NONE = np.int32(-1)  # no sum in the window was above zero


class Convolution(NamedTuple):
    """Maps are positions by channels, and like the weights their rows are padded to whole lanes."""

    weights: np.ndarray  # a row for each channel and pixel of a patch, then the biases; a column per filter
    slopes: np.ndarray  # ∂loss/∂weights
    turned: np.ndarray  # the weights with a row for each filter, in the order of `pieces`
    turned_slopes: np.ndarray
    frame: np.ndarray  # a picture with its border, pixel by pixel; then as many ones, for the biases
    delta_frame: np.ndarray  # ∂loss/∂frame
    sums: np.ndarray  # in the order of `windows`; on the way back, their deltas
    outputs: np.ndarray  # the pooled maps; this and the next four have a row for each picture of a block
    deltas: np.ndarray  # ∂loss/∂outputs
    inputs: np.ndarray  # the outputs of the layer before, or the pictures
    earlier: np.ndarray  # ∂loss/∂inputs, which are the deltas of the layer before
    winners: np.ndarray  # which member of its window each output came from
    won_deltas: np.ndarray  # room to list some winners
    won_corners: np.ndarray
    lines: np.ndarray  # where each line of the picture starts in the frame
    windows: np.ndarray  # the corners of every pooling window's first member, then of the second, and so on
    offsets: np.ndarray  # from a corner to the value that each row of the weights multiplies
    pieces: np.ndarray  # from a corner to each lane's worth of its patch
    order: np.ndarray  # the column of `turned` for each row of the weights


@inner
def lay(layer: Convolution, picture: int) -> None:
    """Put the picture in the frame."""
    length = layer.inputs.shape[1] // len(layer.lines)
    for line, start in enumerate(layer.lines):
        source, target = layer.inputs[picture, line * length :], layer.frame[0, start:]
        for i in range(length):
            target[i] = source[i]


@kernel
def convolve(layer: Convolution, picture: int) -> None:
    """sums = patches × weights"""
    lay(layer, picture)
    multiply((layer.frame[0], layer.windows, layer.offsets), layer.weights, layer.sums, REPLACE)


@kernel
def convolve_back(layer: Convolution, picture: int) -> None:
    """∂loss/∂weights += patchesᵀ × deltas. The first layer needs no more; `winners.py` has the others."""
    lay(layer, picture)
    multiply((layer.frame[0], layer.offsets, layer.windows), layer.sums, layer.slopes, ADD)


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

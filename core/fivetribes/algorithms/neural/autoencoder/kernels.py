"""Back-propagation through an encoder and a decoder, many batches to a call."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import RELU, ZERO, activate, multiply_by_slope
from fivetribes.algorithms.neural.layers import (
    INPUTS,
    UNITS,
    Gradient,
    Layers,
    backward,
    forward,
    values_of,
    weights_into,
)
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.algorithms.neural.products import REPLACE, multiply, whole_lanes
from fivetribes.contract.kernels import kernel


class Network(NamedTuple):
    """Two stacks of layers, whose weights lie end to end in one array so that one optimiser moves all."""

    encoder: Layers
    decoder: Layers
    encoder_gradient: Gradient
    decoder_gradient: Gradient
    weights: np.ndarray
    gradient: np.ndarray
    turned: np.ndarray  # room for the decoder's first weights, transposed
    # While a part of the stack is pre-trained, its code or its outputs may be a hidden layer of the whole.
    hidden_code: bool
    hidden_outputs: bool


class Wanted(NamedTuple):
    """What the outputs should be. All float32."""

    rows: np.ndarray
    weights: np.ndarray
    # Where many rows share a column's least or greatest value, outputs are cut off there.
    floors: np.ndarray
    ceilings: np.ndarray
    losses: np.ndarray  # each row's, when it last went through


@kernel(fastmath={"reassoc", "contract"})
def _squared_error(
    outputs: np.ndarray, wanted: Wanted, rows: np.ndarray, limit: float, deltas: np.ndarray
) -> float:
    """A row's loss is L = Σ (output - input)². Above `limit` it grows only as limit × (1 + ln(L / limit)).

    So a few unusual rows cannot make the network learn them. The deltas are half the slope of that.
    """
    total, inputs, floors, ceilings = 0.0, wanted.rows, wanted.floors, wanted.ceilings
    for place, row in enumerate(rows):
        loss = ZERO
        for i in range(len(floors)):
            miss, target = outputs[place, i] - inputs[row, i], inputs[row, i]
            cut_off = ((miss < ZERO) & (target <= floors[i])) | ((miss > ZERO) & (target >= ceilings[i]))
            miss = ZERO if cut_off else miss
            deltas[place, i] = miss
            loss += miss * miss
        pull = np.float32(wanted.weights[row] * (limit / loss if loss > limit else 1.0))
        for i in range(len(floors)):
            deltas[place, i] *= pull
        wanted.losses[row] = loss
        total += wanted.weights[row] * loss
    return total


@kernel
def _forward(network: Network, count: int) -> np.ndarray:
    encoder, decoder = network.encoder, network.decoder
    sums, codes = forward(encoder, count), values_of(decoder.plan, INPUTS, decoder.values, count)
    for row in range(count):
        for unit in range(codes.shape[1]):
            codes[row, unit] = sums[row, unit]
    if network.hidden_code:
        activate(codes.reshape(codes.size), encoder.activation)
    return forward(decoder, count)


@kernel
def _backward(network: Network, count: int) -> None:
    encoder, decoder, turned = network.encoder, network.decoder, network.turned
    backward(decoder, network.decoder_gradient, count)

    # The code's deltas = (the next layer's deltas × weightsᵀ) × the slope of the code's activation, if any
    size, first = decoder.plan[0, UNITS], INPUTS + 1
    weights, lanes = weights_into(decoder.plan, first, decoder.weights), whole_lanes(size)
    for unit in range(size):
        for later in range(len(turned)):
            turned[later, unit] = weights[unit, later]
    later_deltas = values_of(decoder.plan, first, network.decoder_gradient.deltas, count)
    deltas = values_of(encoder.plan, len(encoder.plan) - 1, network.encoder_gradient.deltas, count)
    multiply(later_deltas[:, : len(turned)], turned[:, :lanes], deltas[:, :lanes], REPLACE)
    if network.hidden_code:
        codes = values_of(decoder.plan, INPUTS, decoder.values, count)
        multiply_by_slope(deltas.reshape(deltas.size), codes.reshape(codes.size), encoder.activation)

    backward(encoder, network.encoder_gradient, count)


@kernel
def sweep(
    network: Network,
    optimiser: Optimiser,
    wanted: Wanted,
    limit: float,
    batch_size: int,
    rate: float,
    shown: np.ndarray,
    rows: np.ndarray,
    first: int,
) -> float:
    """Learn to rebuild the rows from `first` on out of `shown`, their copies with any noise.

    Returns their summed squared error. At a `rate` of 0, it is only measured.
    """
    encoder, decoder, loss = network.encoder, network.decoder, 0.0
    bent = network.hidden_outputs and decoder.activation != RELU  # ReLU is a floor at 0, which `wanted` has
    start, stop = first, first + len(shown)
    while start < stop:
        done = start % batch_size
        batch_stop = min(start - done + batch_size, len(rows))
        count = min(encoder.block, min(stop, batch_stop) - start)
        inputs = values_of(encoder.plan, INPUTS, encoder.values, count)
        for place in range(count):
            for i in range(shown.shape[1]):
                inputs[place, i] = shown[np.uint64(start - first + place), i]

        outputs = _forward(network, count)
        if bent:
            activate(outputs.reshape(outputs.size), decoder.activation)
        deltas = values_of(decoder.plan, len(decoder.plan) - 1, network.decoder_gradient.deltas, count)
        loss += _squared_error(outputs, wanted, rows[start : start + count], limit, deltas)

        start += count
        if rate > 0:
            if bent:
                multiply_by_slope(
                    deltas.reshape(deltas.size), outputs.reshape(outputs.size), decoder.activation
                )
            _backward(network, count)
            if start == batch_stop:
                update(optimiser, network.weights, network.gradient, done + count, rate)
    return loss

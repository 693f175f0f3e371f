"""A stack of dense layers: the forward pass, and the backward pass that gives the gradient.

Layer 0 is the inputs. Every layer has one more unit than it was asked for, which is always 1, so that the
biases are just the last row of a weight matrix. Rows are padded to whole lanes; padding weights stay zero.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import (
    ACTIVATIONS,
    GAINS,
    ONE,
    RELU,
    activate,
    multiply_by_slope,
)
from fivetribes.algorithms.neural.products import ADD, LANES, REPLACE, multiply, whole_lanes
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.alignment import aligned

_MOST_BLOCK_VALUES = 2_000_000
UNITS, WIDTH, FIRST_VALUE, FIRST_WEIGHT = range(4)
INPUTS: Any = np.int64(0)  # for a plain 0, Numba would compile another copy of each kernel given it


class Layers(NamedTuple):
    """Flat arrays, so that one compiled kernel serves any depth and one loop updates every weight."""

    plan: np.ndarray  # for each layer: its UNITS, padded WIDTH, FIRST_VALUE and FIRST_WEIGHT leading into it
    activation: int
    block: int  # the most rows that go through at once
    weights: np.ndarray
    values: np.ndarray  # each unit's output for each row of the block


class Gradient(NamedTuple):
    """What the backward pass writes."""

    weights: np.ndarray  # ∂loss/∂weight, laid out as the weights are, summed over rows
    deltas: np.ndarray  # ∂loss/∂sum, laid out as the values are
    transposed: np.ndarray  # room for one weight matrix


def empty_layers(sizes: Sequence[int], activation: str, most_rows: int) -> Layers:
    units = np.array(sizes, np.int64)
    widths = (units // LANES + 1) * LANES
    block = max(1, min(most_rows, _MOST_BLOCK_VALUES // int(widths.sum())))
    values, weights = block * widths, np.append(0, (units[:-1] + 1) * widths[1:])
    plan = np.column_stack([units, widths, values.cumsum() - values, weights.cumsum() - weights])
    return Layers(
        plan,
        ACTIVATIONS[activation],
        block,
        aligned(np.float32, int(weights.sum())),
        aligned(np.float32, int(values.sum())),
    )


def empty_gradient(layers: Layers) -> Gradient:
    largest = (layers.plan[2:, UNITS] * layers.plan[1:-1, WIDTH]).max(initial=0)
    return Gradient(
        *(aligned(np.float32, size) for size in (len(layers.weights), len(layers.values), largest))
    )


def matrices(layers: Layers, flat: np.ndarray) -> list[np.ndarray]:
    """Views, without padding, of anything laid out as the weights are: (inputs + 1) by units, per layer."""
    plan = layers.plan
    return [weights_into(plan, layer, flat)[:, : plan[layer, UNITS]] for layer in range(1, len(plan))]


def randomise(layers: Layers, rng: np.random.Generator) -> None:
    """Glorot and Bengio's (2010) starting weights, which keep signals about the same size at any depth."""
    every = matrices(layers, layers.weights)
    for matrix in every:
        # A sigmoid flattens the sums that enter it, and ReLU halves what leaves it; outputs start modest.
        plain = matrix is every[-1] or (matrix is every[0] and layers.activation == RELU)
        gain = 1 if plain else GAINS[layers.activation]
        matrix[:] = rng.random(matrix.shape, np.float32) - 0.5
        matrix *= 2 * gain * math.sqrt(6 / sum(matrix.shape))


@kernel
def weights_into(plan: np.ndarray, layer: int, flat: np.ndarray) -> np.ndarray:
    first, rows, width = plan[layer, FIRST_WEIGHT], plan[layer - 1, UNITS] + 1, plan[layer, WIDTH]
    return flat[first : first + rows * width].reshape((rows, width))


@kernel
def values_of(plan: np.ndarray, layer: int, flat: np.ndarray, rows: int) -> np.ndarray:
    first, width = plan[layer, FIRST_VALUE], plan[layer, WIDTH]
    return flat[first : first + rows * width].reshape((rows, width))


@kernel
def forward(layers: Layers, rows: int) -> np.ndarray:
    """From the values of layer 0 to the last layer's weighted sums, which are returned."""
    plan = layers.plan
    inputs = values_of(plan, INPUTS, layers.values, rows)
    for layer in range(1, len(plan)):
        fan_in, lanes = plan[layer - 1, UNITS], whole_lanes(plan[layer, UNITS])
        weights, sums = weights_into(plan, layer, layers.weights), values_of(plan, layer, layers.values, rows)
        for row in range(rows):
            inputs[row, fan_in] = ONE
        multiply(inputs[:, : fan_in + 1], weights[:, :lanes], sums[:, :lanes], REPLACE)
        if layer < len(plan) - 1:
            activate(sums.reshape(sums.size), layers.activation)
        inputs = sums
    return inputs


@kernel
def backward(layers: Layers, gradient: Gradient, rows: int) -> None:
    """From the last layer's deltas back to the first, adding to the gradient of every weight."""
    plan = layers.plan
    for layer in range(len(plan) - 1, 0, -1):
        fan_in, units = plan[layer - 1, UNITS], plan[layer, UNITS]
        inputs = values_of(plan, layer - 1, layers.values, rows)
        deltas = values_of(plan, layer, gradient.deltas, rows)

        # ∂loss/∂weights = inputsᵀ deltas
        slopes, lanes = weights_into(plan, layer, gradient.weights), whole_lanes(units)
        multiply(inputs[:, : fan_in + 1].T, deltas[:, :lanes], slopes[:, :lanes], ADD)

        # earlier deltas = (deltas weightsᵀ) × slope of the activation
        if layer > 1:
            earlier, lanes = values_of(plan, layer - 1, gradient.deltas, rows), whole_lanes(fan_in)
            transposed = gradient.transposed[: units * earlier.shape[1]].reshape((units, earlier.shape[1]))
            _transpose(weights_into(plan, layer, layers.weights), transposed, fan_in)
            multiply(deltas[:, :units], transposed[:, :lanes], earlier[:, :lanes], REPLACE)
            multiply_by_slope(earlier.reshape(earlier.size), inputs.reshape(inputs.size), layers.activation)


@kernel
def _transpose(weights: np.ndarray, transposed: np.ndarray, fan_in: int) -> None:
    """Without the biases, and with zeros as padding. A cache line at a time."""
    whole = fan_in // LANES * LANES
    for first in range(0, whole, LANES):
        for unit in range(len(transposed)):
            for lane in range(LANES):
                source = np.uint64(first + lane)  # unsigned, which spares a test for negative indices
                transposed[unit, source] = weights[source, unit]
    for unit in range(len(transposed)):
        for rest in range(whole, whole_lanes(fan_in)):
            transposed[unit, rest] = weights[rest, unit] if rest < fan_in else 0

"""Pictures through the whole network and their errors back again."""

import numpy as np

from fivetribes.algorithms.neural import layers
from fivetribes.algorithms.neural.convolutional.convolution import (
    convolve,
    convolve_back,
    pool,
    pool_back,
)
from fivetribes.algorithms.neural.convolutional.jitter import Jitter, warp
from fivetribes.algorithms.neural.convolutional.stack import Network, layer_of
from fivetribes.algorithms.neural.convolutional.winners import pass_back, turn, turn_back
from fivetribes.algorithms.neural.examples import Examples, fetch
from fivetribes.algorithms.neural.layers import INPUTS, UNITS, values_of, weights_into
from fivetribes.algorithms.neural.losses import cross_entropy
from fivetribes.algorithms.neural.products import REPLACE, multiply, whole_lanes
from fivetribes.contract.kernels import kernel


@kernel
def forward(network: Network, count: int) -> np.ndarray:
    """From the first layer's inputs to the last layer's weighted sums, which are returned."""
    stack, dense = network.stack, network.dense
    for depth in range(len(stack.spans)):
        layer = layer_of(stack, depth)
        for picture in range(count):
            convolve(layer, picture)
            pool(layer.sums, layer.outputs[picture], layer.winners[picture])

    # The last maps, without their padding, are the inputs of the dense layers.
    flat, filters = values_of(dense.plan, INPUTS, dense.values, count), len(layer.turned)
    for picture in range(count):
        maps = layer.outputs[picture].reshape((-1, layer.sums.shape[1]))
        for position in range(len(maps)):
            values = flat[picture, position * filters :]
            for unit in range(filters):
                values[unit] = maps[position, unit]
    return layers.forward(dense, count)


@kernel
def backward(network: Network, count: int) -> None:
    """From the last layer's deltas back to the first, adding to the gradient of every weight."""
    layers.backward(network.dense, network.gradient, count)
    _into_last_maps(network, count)
    for depth in range(len(network.stack.spans) - 1, 0, -1):
        layer = layer_of(network.stack, depth)
        turn(layer)
        for picture in range(count):
            pass_back(layer, picture)
        turn_back(layer)
    layer = layer_of(network.stack, INPUTS)
    for picture in range(count):
        pool_back(layer.deltas[picture], layer.winners[picture], layer.sums)
        convolve_back(layer, picture)


@kernel
def _into_last_maps(network: Network, count: int) -> None:
    """Their deltas, worked out as weights × deltasᵀ, which spares transposing the largest matrix."""
    plan, last = network.dense.plan, layer_of(network.stack, len(network.stack.spans) - 1)
    first, filters = INPUTS + 1, len(last.turned)
    inputs, units = plan[INPUTS, UNITS], plan[first, UNITS]
    deltas = values_of(plan, first, network.gradient.deltas, count)
    turned = np.zeros((units, whole_lanes(count)), np.float32)
    for picture in range(count):
        for unit in range(units):
            turned[unit, picture] = deltas[picture, unit]
    found = np.empty((inputs, whole_lanes(count)), np.float32)
    weights = weights_into(plan, first, network.dense.weights)
    multiply(weights[:inputs, :units], turned[:, : found.shape[1]], found[:, : found.shape[1]], REPLACE)
    maps, lanes = last.deltas, last.sums.shape[1]
    for position in range(inputs // filters):
        for picture in range(count):
            for unit in range(filters):
                source = np.uint64(position * filters + unit)
                maps[picture, np.uint64(position * lanes + unit)] = found[source, picture]


@kernel
def there_and_back(
    network: Network, examples: Examples, jitter: Jitter, rows: np.ndarray, learn: bool
) -> float:
    """The rows' summed loss. To `learn` is also to jitter them and add to the gradient."""
    plan, block, loss = network.dense.plan, network.dense.block, 0.0
    targets, weights = np.empty(block, np.float32), np.empty(block, np.float32)
    pictures = layer_of(network.stack, INPUTS).inputs
    for start in range(0, len(rows), block):
        count = min(block, len(rows) - start)
        fetch(examples, rows[start : start + count], pictures, targets, weights)
        for place in range(count if learn else 0):
            warp(jitter, rows[start + place], examples.inputs, pictures[place])
        sums = forward(network, count)
        deltas = values_of(plan, len(plan) - 1, network.gradient.deltas, count)
        loss += cross_entropy(sums, examples.classes, targets, weights, deltas)
        if learn:
            backward(network, count)
    return loss

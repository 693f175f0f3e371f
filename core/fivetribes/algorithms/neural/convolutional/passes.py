"""Pictures through the whole network and their errors back again, many batches to a call."""

import numpy as np

from fivetribes.algorithms.neural import layers
from fivetribes.algorithms.neural.convolutional.convolution import (
    convolve,
    convolve_back,
    flip,
    pass_back,
    pool,
    pool_back,
)
from fivetribes.algorithms.neural.convolutional.jitter import Jitter, warp
from fivetribes.algorithms.neural.convolutional.stack import Network, layer_of
from fivetribes.algorithms.neural.examples import Examples, fetch
from fivetribes.algorithms.neural.layers import INPUTS, UNITS, values_of, weights_into
from fivetribes.algorithms.neural.losses import cross_entropy
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.algorithms.neural.products import REPLACE, multiply, whole_lanes
from fivetribes.contract.kernels import kernel

WARM_UP = 50  # updates over which the rate rises. Large first steps can switch units off for good.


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
    flat, filters = values_of(dense.plan, INPUTS, dense.values, count), len(layer.delta_frame)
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
    for depth in range(len(network.stack.spans) - 1, -1, -1):
        layer = layer_of(network.stack, depth)
        if depth:
            flip(layer)
        for picture in range(count):
            pool_back(layer.deltas[picture], layer.winners[picture], layer.sums)
            convolve_back(layer, picture)
            if depth:
                pass_back(layer, picture)


@kernel
def _into_last_maps(network: Network, count: int) -> None:
    """Their deltas, worked out as weights × deltasᵀ, which spares transposing the largest matrix."""
    plan, last = network.dense.plan, layer_of(network.stack, len(network.stack.spans) - 1)
    first, filters = INPUTS + 1, len(last.delta_frame)
    inputs, units = plan[INPUTS, UNITS], plan[first, UNITS]
    deltas = values_of(plan, first, network.gradient.deltas, count)
    turned = np.zeros((units, whole_lanes(count)), np.float32)
    for picture in range(count):
        for unit in range(units):
            turned[unit, picture] = deltas[picture, unit]
    found = np.empty((inputs, whole_lanes(count)), np.float32)
    weights = weights_into(plan, first, network.dense.weights)
    multiply(weights[:inputs, :units], turned[:, : found.shape[1]], found[:, : found.shape[1]], REPLACE)
    for position in range(inputs // filters):
        own = found[position * filters :]
        for picture in range(count):
            maps = last.deltas[picture, position * last.sums.shape[1] :]
            for unit in range(filters):
                maps[unit] = own[unit, picture]


@kernel
def sweep(
    network: Network,
    optimiser: Optimiser,
    examples: Examples,
    jitter: Jitter,
    batch_size: int,
    rate: float,
    rows: np.ndarray,
    start: int,
    stop: int,
) -> float:
    """As `backpropagation.sweep`. Pictures are jittered only when they are learnt from."""
    plan, block, loss = network.dense.plan, network.dense.block, 0.0
    targets, weights = np.empty(block, np.float32), np.empty(block, np.float32)
    pictures = layer_of(network.stack, INPUTS).inputs
    while start < stop:
        batch_start = start - start % batch_size
        batch_stop = min(batch_start + batch_size, len(rows))
        count = min(block, min(stop, batch_stop) - start)

        fetch(examples, rows[start : start + count], pictures, targets, weights)
        for place in range(count if rate > 0 else 0):
            warp(jitter, rows[start + place], examples.inputs, pictures[place])
        sums = forward(network, count)
        deltas = values_of(plan, len(plan) - 1, network.gradient.deltas, count)
        loss += cross_entropy(sums, examples.classes, targets, weights, deltas)

        start += count
        if rate > 0:
            backward(network, count)
            if start == batch_stop:
                step = rate * min(1.0, (optimiser.steps[0] + 1) / WARM_UP)
                update(optimiser, network.weights, network.slopes, batch_stop - batch_start, step)
    return loss

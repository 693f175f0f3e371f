"""Mini-batch gradient descent on a stack of dense layers, many batches to a call."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples, fetch
from fivetribes.algorithms.neural.layers import INPUTS, Gradient, Layers, backward, forward, values_of
from fivetribes.algorithms.neural.losses import cross_entropy, squared_error
from fivetribes.algorithms.neural.optimisers import Optimiser, update
from fivetribes.contract.kernels import kernel


@kernel
def sweep(
    layers: Layers,
    gradient: Gradient,
    optimiser: Optimiser,
    examples: Examples,
    batch_size: int,
    rate: float,
    rows: np.ndarray,
    start: int,
    stop: int,
) -> float:
    """Learn from `rows[start:stop]` and return their summed loss. At a `rate` of 0, only measure it.

    A batch goes through in blocks that fit the cache, and one call may leave it for the next to finish.
    """
    plan, loss = layers.plan, 0.0
    targets, weights = np.empty(layers.block, np.float32), np.empty(layers.block, np.float32)
    while start < stop:
        batch_start = start - start % batch_size
        batch_stop = min(batch_start + batch_size, len(rows))
        count = min(layers.block, min(stop, batch_stop) - start)

        inputs = values_of(plan, INPUTS, layers.values, count)
        fetch(examples, rows[start : start + count], inputs, targets, weights)
        sums = forward(layers, count)
        deltas = values_of(plan, len(plan) - 1, gradient.deltas, count)
        if examples.classes:
            loss += cross_entropy(sums, examples.classes, targets, weights, deltas)
        else:
            loss += squared_error(sums, targets, weights, deltas)

        start += count
        if rate > 0:
            backward(layers, gradient, count)
            if start == batch_stop:
                update(optimiser, layers.weights, gradient.weights, batch_stop - batch_start, rate)
    return loss

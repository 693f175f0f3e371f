"""Rosenblatt's rule, one row at a time."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples
from fivetribes.contract.kernels import kernel


@kernel(fastmath={"reassoc", "contract"})
def present(
    weights: np.ndarray, examples: Examples, rate: float, rows: np.ndarray, start: int, stop: int
) -> float:
    """Show it `rows[start:stop]`, correcting each mistake at `rate`. Returns the weight of the mistakes.

    `weights` has a row for each class, with the bias last. A tie counts as a mistake while learning, or
    weights of zero would never move; at a `rate` of 0 it goes to the first class, as in predicting.
    """
    inputs, bias, mistakes = examples.inputs, weights.shape[1] - 1, 0.0
    for row in rows[start:stop]:
        right = int(examples.targets[row])
        right_sum, rival, rival_sum = 0.0, 0, -np.inf
        for code in range(len(weights)):
            total = weights[code, bias]
            for i in range(inputs.shape[1]):
                total += weights[code, i] * inputs[row, i]
            if code == right:
                right_sum = total
            elif total > rival_sum:
                rival, rival_sum = code, total
        if rival_sum < right_sum or (rival_sum == right_sum and rate == 0 and right < rival):
            continue
        mistakes += examples.weights[row]
        if rate > 0:
            step = rate * examples.weights[row]
            for i in range(inputs.shape[1]):
                weights[right, i] += step * inputs[row, i]
                weights[rival, i] -= step * inputs[row, i]
            weights[right, bias] += step
            weights[rival, bias] -= step
    return mistakes

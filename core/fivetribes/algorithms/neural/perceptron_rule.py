"""Rosenblatt's rule, one row at a time. `weights` has a row for each unit, with the bias last."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples, fetch
from fivetribes.contract.kernels import kernel

_BLOCK = 128


@kernel(fastmath={"reassoc", "contract"})
def present(
    weights: np.ndarray, examples: Examples, rate: float, rows: np.ndarray, start: int, stop: int
) -> float:
    """Show it `rows[start:stop]`, correcting each mistake at `rate`. Returns the weight of the mistakes."""
    block = min(_BLOCK, stop - start)
    inputs = np.empty((block, examples.inputs.shape[1]), np.float32)
    targets, row_weights = np.empty(block, np.float32), np.empty(block, np.float32)
    mistakes = 0.0
    for first in range(start, stop, block):
        count = min(block, stop - first)
        fetch(examples, rows[first : first + count], inputs, targets, row_weights)
        for row in range(count):
            right, given = int(targets[row]), _answer(weights, inputs, row)
            mistakes += row_weights[row] * (given != right)
            if rate > 0 and given != right:
                step = rate * row_weights[row]
                if len(weights) == 1:
                    _add(weights, 0, step * (right - given), inputs, row)
                else:
                    _add(weights, right, step, inputs, row)
                    _add(weights, given, -step, inputs, row)
    return mistakes


@kernel(inline="always")
def _answer(weights: np.ndarray, inputs: np.ndarray, row: int) -> int:
    """The class whose unit has the largest sum. A lone unit stands for class 1, against a sum of 0."""
    lone = len(weights) == 1
    answer, largest = 0, 0.0 if lone else -np.inf
    for unit in range(len(weights)):
        total = weights[unit, inputs.shape[1]]
        for i in range(inputs.shape[1]):
            total += weights[unit, i] * inputs[row, i]
        if total > largest:
            answer, largest = unit + lone, total
    return answer


@kernel(inline="always")
def _add(weights: np.ndarray, unit: int, step: float, inputs: np.ndarray, row: int) -> None:
    for i in range(inputs.shape[1]):
        weights[unit, i] += step * inputs[row, i]
    weights[unit, inputs.shape[1]] += step

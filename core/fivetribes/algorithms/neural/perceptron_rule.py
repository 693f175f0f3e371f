"""Rosenblatt's rule, one row at a time. `weights` has a row for each unit, with the bias last."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples
from fivetribes.contract.kernels import kernel


@kernel(fastmath={"reassoc", "contract"})
def present(
    weights: np.ndarray, examples: Examples, rate: float, rows: np.ndarray, start: int, stop: int
) -> float:
    """Show it `rows[start:stop]`, correcting each mistake at `rate`. Returns the weight of the mistakes."""
    inputs, mistakes = examples.inputs, 0.0
    for row in rows[start:stop]:
        right, given = int(examples.targets[row]), _answer(weights, inputs, row)
        if given == right:
            continue
        mistakes += examples.weights[row]
        step = rate * examples.weights[row]
        if rate > 0 and len(weights) == 1:
            _add(weights, np.int64(0), step * (right - given), inputs, row)
        elif rate > 0:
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

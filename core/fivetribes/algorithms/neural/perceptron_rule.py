"""Rosenblatt's rule, one row at a time. `weights` has a row for each unit, with the bias last."""

import numpy as np

from fivetribes.algorithms.neural.examples import Examples, expect
from fivetribes.contract.kernels import kernel

_AHEAD = 16  # rows that go through while one comes from memory


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def present(
    weights: np.ndarray, examples: Examples, rate: float, rows: np.ndarray, start: int, stop: int
) -> float:
    """Show it `rows[start:stop]`, correcting each mistake at `rate`. Returns the weight of the mistakes."""
    mistakes = 0.0
    for place in range(start, stop):
        expect(examples, rows[min(place + _AHEAD, stop - 1)])
        row = rows[place]
        inputs = examples.inputs[row]
        right, given = int(examples.targets[row]), _answer(weights, inputs)
        mistakes += examples.weights[row] * (given != right)
        if rate > 0 and given != right:
            step = rate * examples.weights[row]
            if len(weights) == 1:
                _add(weights[0], step * (right - given), inputs)
            else:
                _add(weights[right], step, inputs)
                _add(weights[given], -step, inputs)
    return mistakes


@kernel(inline="always")
def _answer(weights: np.ndarray, inputs: np.ndarray) -> int:
    """The class whose unit has the largest sum. A lone unit stands for class 1, against a sum of 0."""
    lone = len(weights) == 1
    answer, largest = 0, 0.0 if lone else -np.inf
    for unit in range(len(weights)):
        total = weights[unit, len(inputs)]
        for i in range(len(inputs)):
            total += weights[unit, i] * inputs[i]
        if total > largest:
            answer, largest = unit + lone, total
    return answer


@kernel(inline="always")
def _add(weights: np.ndarray, step: float, inputs: np.ndarray) -> None:
    for i in range(len(inputs)):
        weights[i] += step * inputs[i]
    weights[len(inputs)] += step

"""What a unit does to its weighted sum, and the slope of that."""

import math

import numpy as np

from fivetribes.contract.kernels import kernel

RELU, TANH, SIGMOID = range(3)
ACTIVATIONS = {"relu": RELU, "tanh": TANH, "sigmoid": SIGMOID}
GAINS = {RELU: math.sqrt(2), TANH: 1.0, SIGMOID: 4.0}  # how much each shrinks a small signal

# One Python float in a formula would turn it all to float64 and halve its speed.
ZERO, ONE, TWO = np.float32(0), np.float32(1), np.float32(2)
_LN2, _PER_LN2 = np.float32(math.log(2)), np.float32(1 / math.log(2))
_TAYLOR = tuple(np.float32(1 / math.factorial(power)) for power in range(6, -1, -1))
_FURTHEST = np.float32(30)  # exp(-30) is lost beside 1, yet far from the tiny numbers that are slow


@kernel(fastmath={"contract"})
def exp(x: np.float32) -> np.float32:
    """exp(x) = 2ⁿ exp(x - n ln 2), with x kept within ±30. Unlike the C library's, it can be vectorised."""
    x = x if x > -_FURTHEST else -_FURTHEST
    x = x if x < _FURTHEST else _FURTHEST
    n = np.rint(x * _PER_LN2)
    rest, series = x - n * _LN2, ZERO
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    return series * np.int32((np.int32(n) + 127) << 23).view(np.float32)


@kernel
def activate(values: np.ndarray, activation: int) -> None:
    """Turn weighted sums into outputs, in place."""
    if activation == RELU:
        for i in range(len(values)):
            values[i] = ZERO if values[i] < ZERO else values[i]
    else:
        # tanh(x) = 2 sigmoid(2x) - 1
        stretch, drop = (TWO, ONE) if activation == TANH else (ONE, ZERO)
        for i in range(len(values)):
            values[i] = stretch / (ONE + exp(-stretch * values[i])) - drop


@kernel
def multiply_by_slope(deltas: np.ndarray, outputs: np.ndarray, activation: int) -> None:
    """The chain rule through the activation, whose slope follows from its output."""
    if activation == RELU:
        for i in range(len(deltas)):
            deltas[i] *= ONE if outputs[i] > ZERO else ZERO
    else:
        lowest = -ONE if activation == TANH else ZERO
        for i in range(len(deltas)):
            deltas[i] *= (outputs[i] - lowest) * (ONE - outputs[i])

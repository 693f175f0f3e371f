"""Rules that turn a gradient into a change of weights. They see flat arrays, whatever the network's shape."""

import math
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.neural.activations import ONE, ZERO
from fivetribes.contract.kernels import kernel
from fivetribes.contract.primitives.alignment import aligned

BETA_1, BETA_2, _EPSILON = np.float32(0.9), np.float32(0.999), np.float32(1e-8)
# What belongs to an idle unit decays for ever, and processors are very slow on numbers near 1e-38.
_NEGLIGIBLE = np.float32(1e-15)


class Optimiser(NamedTuple):
    adam: bool  # otherwise gradient descent with momentum
    momentum: float
    penalties: np.ndarray  # the L2 strength for each weight
    velocity: np.ndarray
    squares: np.ndarray  # Adam's running mean of the squared gradient
    steps: np.ndarray  # one number: the updates so far


def optimiser_for(solver: str, momentum: float, penalties: np.ndarray) -> Optimiser:
    velocity, squares = aligned(np.float32, len(penalties)), aligned(np.float32, len(penalties))
    return Optimiser(solver == "adam", momentum, penalties, velocity, squares, np.zeros(1))


@kernel
def _unless_negligible(value: np.float32) -> np.float32:
    return ZERO if abs(value) < _NEGLIGIBLE else value


@kernel(fastmath={"contract"})
def update(optimiser: Optimiser, weights: np.ndarray, gradient: np.ndarray, rows: int, rate: float) -> None:
    """Step downhill by a gradient that was summed over `rows`, and clear it for the next batch.

    With g = (gradient + penalty × w) / rows:
    momentum (Polyak, 1964)      v ← μ v + g;  w ← w - rate v
    Adam (Kingma and Ba, 2015)   v ← β₁ v + (1 - β₁) g;  s ← β₂ s + (1 - β₂) g²;  w ← w - rate v̂ / √ŝ
    """
    penalties, velocity, squares = optimiser.penalties, optimiser.velocity, optimiser.squares
    optimiser.steps[0] += 1
    per_row = np.float32(1 / rows)
    if optimiser.adam:
        steps = optimiser.steps[0]
        step = np.float32(rate * math.sqrt(1 - BETA_2**steps) / (1 - BETA_1**steps))
        for i in range(len(weights)):
            slope = _unless_negligible((gradient[i] + penalties[i] * weights[i]) * per_row)
            v = _unless_negligible(BETA_1 * velocity[i] + (ONE - BETA_1) * slope)
            s = BETA_2 * squares[i] + (ONE - BETA_2) * slope * slope + _NEGLIGIBLE * _NEGLIGIBLE
            weights[i] = _unless_negligible(weights[i] - step * v / (np.sqrt(s) + _EPSILON))
            velocity[i], squares[i], gradient[i] = v, s, ZERO
    else:
        step, momentum = np.float32(rate), np.float32(optimiser.momentum)
        for i in range(len(weights)):
            slope = (gradient[i] + penalties[i] * weights[i]) * per_row
            v = _unless_negligible(momentum * velocity[i] + slope)
            weights[i] = _unless_negligible(weights[i] - step * v)
            velocity[i], gradient[i] = v, ZERO

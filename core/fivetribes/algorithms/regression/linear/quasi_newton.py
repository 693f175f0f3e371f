"""L-BFGS (Liu and Nocedal, 1989), for many coefficients, and its form for the lasso (Andrew and Gao, 2007).

SciPy's keeps the loop to itself, so it could be neither watched nor stopped.
"""

from collections import deque
from dataclasses import replace

import numpy as np

from fivetribes.algorithms.regression.linear.likelihood import Likelihood, Point
from fivetribes.algorithms.regression.linear.newton import Outcome
from fivetribes.algorithms.regression.linear.pacing import Work
from fivetribes.contract.pauses import Pauses

_MEMORY = 10
_MOST_HALVINGS = 30


def quasi_newton(
    likelihood: Likelihood,
    moments: tuple[np.ndarray, np.ndarray],
    most_steps: int,
    tolerance: float,
    lasso: np.ndarray | None = None,
) -> Work[tuple[Point, Outcome]]:
    """Yields each Point. With three or more classes, each has an equation. `lasso` is by term."""
    (means, deviations), total, start = moments, likelihood.rows.weight, likelihood.null_weights()
    if len(start) > 1:
        start = np.vstack([np.zeros(len(means)), start])
    # It moves among standardised terms, where all directions are about equally curved.
    scales = np.sqrt(deviations**2 + (0 if likelihood.ridge is None else 10 * likelihood.ridge / total))
    shifts = np.append(0, means[1:])
    pulls = np.zeros(len(means)) if lasso is None else lasso / scales / total

    def measuring(position: np.ndarray) -> Pauses[tuple[Point, np.ndarray]]:
        weights = position / scales
        weights[:, 0] -= weights @ shifts
        point = yield from likelihood.at(weights, curved=False)
        gradient = (point.gradient - point.gradient[:, :1] * shifts) / scales / total
        return replace(point, loss=point.loss + total * (np.abs(position) @ pulls).sum()), gradient

    position, memory = start * scales, deque[tuple[np.ndarray, np.ndarray, float]](maxlen=_MEMORY)
    point, gradient = yield from measuring(position)
    for _ in range(most_steps):
        yield point
        if point.separates and likelihood.ridge is None and lasso is None:
            return point, "separated"
        slope, free = gradient, np.True_
        if lasso is not None:  # at zero, a weight stays unless the loss pulls harder than the penalty
            slope = gradient + np.where(
                position == 0, -gradient.clip(-pulls, pulls), pulls * np.sign(position)
            )
            free = (position != 0) | (slope != 0)
        if np.abs(slope).max() < tolerance:
            return point, "settled"
        step = _direction(slope, memory) * free
        for _ in range(_MOST_HALVINGS):
            tried = position - step
            if lasso is not None:  # a weight stops at zero before it changes sign
                tried[(tried * np.where(position == 0, -slope, position) < 0) & (pulls > 0)] = 0
            reached, there = yield from measuring(tried)
            if reached.loss < point.loss + 1e-4 * total * min(0, np.vdot(slope, tried - position)):
                break
            step /= 2
        else:
            return point, "levelled"
        moved, turned = tried - position, (there - gradient) * free
        if (curvature := np.vdot(moved, turned)) > 0:
            memory.append((moved, turned, curvature))
        position, point, gradient = tried, reached, there
    return point, "unsettled"


def _direction(slope: np.ndarray, memory: deque[tuple[np.ndarray, np.ndarray, float]]) -> np.ndarray:
    """The slope times the inverse Hessian that the latest steps suggest."""
    step, shares = slope.copy(), []
    for moved, turned, curvature in reversed(memory):
        shares.append(np.vdot(moved, step) / curvature)
        step -= shares[-1] * turned
    step *= memory[-1][2] / np.vdot(memory[-1][1], memory[-1][1]) if memory else 2
    for (moved, turned, curvature), share in zip(memory, reversed(shares), strict=True):
        step += (share - np.vdot(turned, step) / curvature) * moved
    return step

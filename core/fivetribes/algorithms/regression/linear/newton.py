"""Newton's method, which for logistic regression is iteratively reweighted least squares."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from fivetribes.algorithms.regression.linear.likelihood import Likelihood, Point
from fivetribes.algorithms.regression.linear.pacing import Work, patiently

# "levelled": the loss has stopped falling but the weights have not settled, as when some head for infinity.
Outcome = Literal["settled", "levelled", "separated", "unsettled"]

_MOST_HALVINGS = 30
_UTMOST = 4  # times a step's gain: all the steps give about 1, or 2 on the way to infinity


def negligible(likelihood: Likelihood) -> float:
    """A fall in the loss that rounding could soon hide."""
    return likelihood.rows.weight * (1e-14 + 1e-12 / len(likelihood.rows))


def newton(
    likelihood: Likelihood,
    start: np.ndarray,
    most_steps: int,
    tolerance: float = 1e-6,
    enough: float = 0.0,
    within: np.ndarray | None = None,
    to_beat: float = np.inf,
) -> Work[tuple[Point, Outcome]]:
    """Yields each Point. It ends when a step is shorter than `tolerance`, or would gain less than `enough`.

    `within` holds, as columns, the only directions that it may move in. It gives up early if the deviance
    clearly cannot fall to `to_beat`.
    """
    point, gain = (yield from likelihood.at(start)), np.inf
    if within is None and not 2 * point.loss <= 1.000001 * likelihood.null_deviance:
        point = yield from likelihood.at(likelihood.null_weights())
    for _ in range(most_steps):
        yield point
        if point.separates and likelihood.ridge is None:
            return point, "separated"
        step = yield from patiently(start.size, partial(_step, point, within))
        earlier, gain = gain, np.vdot(step, point.gradient)
        if np.linalg.norm(step) < tolerance or 0 <= gain < enough:
            deviance = point.deviance - gain * (likelihood.ridge is None)
            return replace(point, weights=point.weights - step, deviance=deviance), "settled"
        # After a long step the gains may grow again, as they do on the way to separating the classes.
        closing_in = 0 < gain < earlier / 2 < np.inf and np.abs(step).max() < 1
        if closing_in and point.deviance - _UTMOST * gain > to_beat:
            return replace(point, deviance=point.deviance - gain), "unsettled"
        if earlier / 10 < gain < negligible(likelihood) or gain <= 0:  # near a real minimum it would plunge
            return point, "levelled"
        step *= min(1, (30 + 2 * np.abs(point.weights).max()) / np.abs(step).max())
        for _ in range(_MOST_HALVINGS):
            tried = yield from likelihood.at(point.weights - step)
            if tried.loss <= point.loss * (1 + 1e-13):
                break
            step /= 2
        else:
            return point, "levelled"
        point = tried
    return point, "unsettled"


def _step(point: Point, within: np.ndarray | None) -> np.ndarray:
    assert point.hessian is not None
    hessian, gradient = point.hessian.copy(), point.gradient.ravel()
    if within is not None:
        hessian, gradient = within.T @ hessian @ within, gradient @ within
    diagonal = hessian.diagonal()
    np.fill_diagonal(hessian, diagonal * (1 + 1e-14) + 1e-24 * diagonal.max(initial=0))  # never singular
    step = np.linalg.solve(hessian, gradient)
    return (step if within is None else within @ step).reshape(point.weights.shape)

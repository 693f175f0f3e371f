"""Probabilities from decision values: Platt's sigmoid, fitted to rows that were held out."""

import numpy as np

from fivetribes.algorithms.similarity.svm.dual import Solver
from fivetribes.contract.pauses import Pauses

Sigmoid = tuple[float, float, float]  # the slope of the log odds above and below the boundary, and an offset
UNCALIBRATED = (2.0, 2.0, 0.0)  # for a model that is still learning

_FOLDS = 5
_ENOUGH = 500  # held-out rows of each class
_ROUGH_TOL = 0.05  # beside a margin of 1, this is lost in the noise of the sample
_LEAST_SLOPE = 1e-3  # so that probabilities never run against the decision values
_SOME_EVIDENCE, _CLEAR_EVIDENCE = 3.0, 5.0  # in log-likelihood; chance gives these once in 70 and 600 times
_WORTHWHILE = 0.02  # of the log loss
_SUREST = 500.0  # log odds


def calibrating(
    solver: Solver, evidence: np.ndarray, rivals: int, most_iterations: int, rng: np.random.Generator
) -> Pauses[Sigmoid]:
    """`evidence` weighs the rows, and is 0 where a class is only a guess.

    Small tables get five folds. Large ones get a single small fold, which is a fraction of a fit.
    """
    signs = solver.dual.targets
    sides = [rng.permutation(np.flatnonzero((signs == sign) & (evidence > 0))) for sign in (1, -1)]
    counts = [max(len(side), 1) for side in sides]
    strides = [max(_FOLDS, count // _ENOUGH) for count in counts]
    # A class's only row cannot be held out, since nothing would be left of the class.
    spare = [
        side if np.count_nonzero(signs == sign) > 1 else side[:0]
        for side, sign in zip(sides, (1, -1), strict=True)
    ]
    folds: list[np.ndarray] = []
    values = []
    for fold in range(_FOLDS):
        if len(held := np.concatenate([side[fold::n] for side, n in zip(spare, strides, strict=True)])):
            folds.append(held)
            values.append((yield from solver.holding_out(held, _ROUGH_TOL, most_iterations)))
        if (fold + 1) * min(counts) >= _FOLDS * _ENOUGH / 2:
            break
    if not folds:
        return UNCALIBRATED
    held = np.concatenate(folds)
    positive, weights = signs[held] > 0, evidence[held]
    for side, inside in zip(sides, (positive, ~positive), strict=True):  # back to the classes' real shares
        weights[inside] *= evidence[side].sum() / (weights[inside].sum() or 1)
    # Few rows leave a doubt of 1 / (rows + 2), which a class shares out among its rivals.
    doubts = 1 / (np.array(counts) + 2) / rivals
    aims = np.where(positive, 1 - doubts[0], doubts[1])
    return sigmoid_for(np.concatenate(values), aims, weights * (len(held) / weights.sum()))


def sigmoid_for(values: np.ndarray, aims: np.ndarray, weights: np.ndarray) -> Sigmoid:
    """The simplest that fits. Only an offset can disagree with the class, so it needs most evidence."""
    (slope,), loss = _logistic(values[None], aims, weights, np.zeros(1))
    found = (max(slope, _LEAST_SLOPE), max(slope, _LEAST_SLOPE), 0.0)
    if loss < _CLEAR_EVIDENCE:
        return found
    slopes, least = _logistic(
        np.stack([values.clip(0), values.clip(None, 0)]), aims, weights, np.full(2, slope)
    )
    if least < loss - _SOME_EVIDENCE and slopes.min() > _LEAST_SLOPE:
        found, loss = (slopes[0], slopes[1], 0.0), least
    (slope, offset), least = _logistic(
        np.stack([values, values * 0 + 1]), aims, weights, np.array([slope, 0])
    )
    if least > loss - max(_CLEAR_EVIDENCE, _WORTHWHILE * loss):
        return found
    if slope < _LEAST_SLOPE:  # the values say nothing, which leaves the classes' shares
        share = np.average(aims, weights=weights)
        slope, offset = _LEAST_SLOPE, np.log(share / (1 - share))
    return slope, slope, offset


def _logistic(
    terms: np.ndarray, aims: np.ndarray, weights: np.ndarray, found: np.ndarray
) -> tuple[np.ndarray, float]:
    """Newton's method, halving any step that does not lower the log loss."""
    best, least, step = found, np.inf, np.zeros(len(found))
    for _ in range(100):
        odds = (found[:, None] * terms).sum(axis=0)
        softened = np.logaddexp(0, odds)
        loss = float((weights * (softened - aims * odds)).sum())
        if abs(loss - least) < 1e-6 * loss:
            break
        if loss < least:
            best, least, chances = found, loss, np.exp(odds - softened)
            curvature = np.einsum("ai,bi->ab", terms * (weights * chances * (1 - chances)), terms)
            curvature += 1e-9 * (1 + curvature.trace()) * np.eye(len(found))
            step = np.linalg.solve(curvature, (terms * (weights * (aims - chances))).sum(axis=1))
        else:
            step /= 2
        found = best + step
    return best, least


def coupled(odds: np.ndarray, duels: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Each class's probability is 1 / (1 + Σ odds against it in its duels), after Price et al. (1995)."""
    against = np.exp((odds[:, duels] * -sides).clip(-_SUREST, _SUREST))
    chances = 1 / (1 + against.sum(axis=2))
    return chances / chances.sum(axis=1, keepdims=True)


def agreeing(chances: np.ndarray, winners: np.ndarray) -> np.ndarray:
    """Where other classes are likelier than the winner of the vote, it shares with them, and just leads."""
    rows = np.flatnonzero(chances.argmax(axis=1) != winners)
    part, own = chances[rows], (np.arange(len(rows)), winners[rows])
    level = (-np.sort(-part) * (-np.sort(-part) > part[own][:, None])).cumsum(axis=1)
    level = ((level + part[own][:, None]) / np.arange(2, part.shape[1] + 2)).max(axis=1)
    level = np.maximum(level, part[own])
    part = np.minimum(part, level[:, None])
    part[own] = level * (1 + 1e-9)
    chances[rows] = part / part.sum(axis=1, keepdims=True)
    return chances

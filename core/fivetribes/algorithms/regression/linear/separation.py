"""Separation (Albert and Anderson, 1984): directions in which the likelihood rises for ever.

Along them the rows that they move end with probabilities of 0 or 1, so the loss has no curvature left. The
other directions keep their maximum-likelihood estimates and their tests.
"""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.regression.linear.blocks import Block
from fivetribes.algorithms.regression.linear.design import Design
from fivetribes.algorithms.regression.linear.inference import lengths
from fivetribes.algorithms.regression.linear.likelihood import Likelihood, Point
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.contract.pauses import Pauses

_INVOLVED = 1e-4  # of a coefficient's direction lying among the endless ones
_ROWS_SAMPLED = 1000


@dataclass(frozen=True, eq=False)
class Curvature:
    errors: np.ndarray  # as the weights, in the columns' units; NaN where the estimate would be infinite
    endless: np.ndarray  # directions over `weights.ravel()`, as columns


def curvature_at(point: Point, design: Design, inverse: np.ndarray, flat: float) -> Curvature:
    """`inverse` is R⁻¹, which makes the terms orthonormal. Curvature is then an average of p (1 - p)."""
    assert point.hessian is not None
    shape = point.weights.shape
    whitening = np.kron(np.eye(shape[0]), inverse)
    values, vectors = np.linalg.eigh(whitening.T @ point.hessian @ whitening)
    directions, endless = (whitening @ vectors).T, values < flat
    in_units = design.in_units(directions.reshape(-1, *shape))
    errors = lengths(in_units[~endless] / np.sqrt(values[~endless])[:, None, None])
    errors[lengths(in_units[endless]) > _INVOLVED * lengths(in_units)] = np.nan
    return Curvature(errors, directions[endless].T)


def lone_separators(likelihood: Likelihood) -> Pauses[np.ndarray]:
    """The terms that never rise above their least value in some class, such as a word that it lacks."""
    rows, classes = likelihood.rows, np.arange(len(likelihood.totals))[:, None]
    least = np.full(len(rows.layout.dense), np.inf)
    for block in rows.blocks():
        least = np.minimum(least, block.numbers.min(axis=1))
        yield

    def by_class(block: Block) -> tuple[np.ndarray]:
        raised = Block(block.layout, block.part, block.numbers - least[:, None], block.slots)
        return (raised.sums((rows.y[block.part] == classes).astype(np.float64)),)

    (totals,) = yield from rows.summing(by_class, 3 * len(classes) - 2, 4 * len(classes) * len(least))
    return np.flatnonzero((totals[:, 1:] == 0).any(axis=0)) + 1


def slight_ridge(rows: Rows, deviations: np.ndarray) -> np.ndarray:
    """scikit-learn's usual penalty on standardised terms, and a lighter one where there are few.

    Counts and 0/1 terms are not blown up for being rare.
    """
    design = rows.design
    sample = rows.columns[:, :_ROWS_SAMPLED]
    counts = (sample == np.rint(sample)).all(axis=1)[design.source]
    units = np.maximum(deviations, counts / design.units())
    return np.append(0, units[1:] ** 2) * min(1, (len(design) - 1) ** 2 / 1000)

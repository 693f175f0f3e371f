"""Residuals, leverage and Cook's distance of the rows that a least-squares model was fitted to."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from fivetribes.algorithms.regression.linear.blocks import by_column
from fivetribes.algorithms.regression.linear.factoring import factoring
from fivetribes.algorithms.regression.linear.inference import lengths
from fivetribes.algorithms.regression.linear.models import LeastSquaresModel
from fivetribes.algorithms.regression.linear.pacing import quietly
from fivetribes.algorithms.regression.linear.rows import Rows
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset

_CELLS_PER_PAUSE = 2_000_000


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """By complete row. NaN stands for a row that the fit is bound to pass through."""

    rows: np.ndarray  # positions in the table
    fitted: np.ndarray
    residuals: np.ndarray
    standardised: np.ndarray
    quantiles: np.ndarray  # what the normal distribution would put at that rank
    leverage: np.ndarray | None  # these two only for plain least squares
    cooks: np.ndarray | None


def diagnosing(model: LeastSquaresModel, data: Dataset) -> Pauses[Diagnostics]:
    complete, sparse = np.ones(len(data), bool), set(model.omissions.sparse)
    for source, feature in enumerate(data.features if model.omissions.rows else ()):
        if feature.name not in sparse:
            complete &= ~np.isnan(data.X[:, source])
            yield
    if not complete.all():
        data = yield from quietly(data.taking(np.flatnonzero(complete)))
    fitted, size = np.empty(len(data)), max(1, _CELLS_PER_PAUSE // data.X.shape[1])
    for first in range(0, len(data), size):
        fitted[first : first + size] = model.predict(data.X[first : first + size])
        yield
    residuals, weights = data.y - fitted, np.ones(len(data)) if data.weights is None else data.weights
    weighted, leverage, cooks = residuals * np.sqrt(weights), None, None
    with np.errstate(all="ignore"):
        standardised = weighted / lengths(weighted) * np.sqrt(len(data))
    if model.penalty == "none" and model.ending == "fitted" and _holds_every_level(model, data):
        leverage = yield from _leverage(Rows(model.design, by_column(data.X), data.y, weights))
        room, terms = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan), len(model.design)
        standardised *= np.sqrt(max(0, 1 - terms / len(data)) / room)
        cooks = standardised**2 * leverage / (terms * room)
    rows = np.flatnonzero(complete) if data.rows is None else data.rows
    return Diagnostics(rows, fitted, residuals, standardised, _quantiles(standardised), leverage, cooks)


def _holds_every_level(model: LeastSquaresModel, data: Dataset) -> bool:
    """The kernels rely on it, and a project's rows and its model may both come from anyone."""
    design = model.design
    for source in np.unique(design.source[1:]):
        if np.isnan(column := data.X[:, source]).any():
            return False
        levels = design.levels[design.first_code[source] : design.first_code[source + 1]]
        if len(levels) and (levels[column.astype(np.int64)] == -1).any():
            return False
    return len(data) > 0


def _leverage(rows: Rows) -> Pauses[np.ndarray]:
    """The diagonal of the hat matrix: the squared length of each row of Q = Z R⁻¹."""
    factor = yield from factoring(rows)
    rows, inverse = rows.only(factor.kept), (yield from factor.inverting()).T.copy()
    leverage = np.empty(len(rows))
    for block in rows.blocks(len(inverse), 2 * len(inverse) * len(rows.layout.dense)):
        leverage[block.part] = np.square(block.scores(inverse)).sum(axis=0)
        yield
    return leverage * rows.weights


def _quantiles(values: np.ndarray) -> np.ndarray:
    count, quantiles = np.count_nonzero(~np.isnan(values)), np.full(len(values), np.nan)
    offset = 3 / 8 if count <= 10 else 1 / 2  # Blom's, for small samples
    ranks = np.arange(1, count + 1)
    quantiles[np.argsort(values)[:count]] = special.ndtri((ranks - offset) / (count + 1 - 2 * offset))
    return quantiles

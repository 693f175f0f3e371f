"""How well rows are rebuilt from their codes, beside PCA and the column means, and which are unusual."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from fivetribes.contract.blas import one_blas_thread
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.sampling import sample
from fivetribes.data.preparation.representing import decoded, encoded, slices
from fivetribes.evaluation.scores import Scores

LIMIT = "unusual_above"  # the key of the error past which a row is unusual
DEVIATIONS = 3
_ROUNDING = 1e-4  # a share of the rows' spread that is no error at all
_EXACT = 1e-12  # what rounding leaves of a row that PCA rebuilds in full
_MOST_EXACT = 800  # columns; beyond it PCA's axes are found by iteration
_SPARE_AXES, _ITERATIONS = 20, 8
_CELLS_PER_BLOCK = 100_000


@dataclass(frozen=True, eq=False)
class Rivals:
    """The two plain ways to rebuild a row, learnt from the same rows as the model."""

    means: np.ndarray
    axes: np.ndarray  # columns by principal components


@dataclass(frozen=True, eq=False)
class Errors:
    """The root mean square over each row's cells."""

    own: np.ndarray
    pca: np.ndarray
    baseline: np.ndarray
    weights: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Errors"]) -> "Errors":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])))

    def scores(self) -> Scores:
        own, pca, naive = (
            root_mean_square(each, self.weights) for each in (self.own, self.pca, self.baseline)
        )
        scores = {"rmse": float(own), "pca_rmse": float(pca), "baseline_rmse": float(naive)}
        return scores | {LIMIT: unusual_above(self.own, float(naive))}


def root_mean_square(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Along the last axis."""
    units = np.abs(values).max(axis=-1, keepdims=True)  # so that squares of huge numbers stay finite
    units[units == 0] = 1
    return units[..., 0] * np.sqrt(np.average(np.square(values / units), axis=-1, weights=weights))


def unusual_above(errors: np.ndarray, spread: float) -> float:
    """Three standard deviations above the median, on a scale where errors are nearly normal.

    The cube root of a sum of squares is (Wilson and Hilferty, 1931). The deviation is read from a quantile,
    so that the unusual rows cannot hide by widening it.
    """
    middle, upper = np.quantile(errors ** (2 / 3), [0.5, NormalDist().cdf(1)])
    limit = (middle + DEVIATIONS * (upper - middle)) ** 1.5
    return float(max(limit, _ROUNDING * spread) * (1 + _ROUNDING))


def rivals_of(data: Dataset, code_size: int) -> Pauses[Rivals]:
    """A very large table's axes come from a sample of its rows."""
    means = np.average(data.X, axis=0, weights=data.weights)
    yield
    rows = sample(len(data), len(means))
    centred = data.X[rows] - means
    centred /= np.abs(centred).max() or 1
    if data.weights is not None:
        centred *= np.sqrt(data.weights[rows] / data.weights.max())[:, None]
    yield
    with one_blas_thread():
        return Rivals(means, (yield from _principal_axes(centred, code_size)))


def _principal_axes(centred: np.ndarray, count: int) -> Pauses[np.ndarray]:
    width = centred.shape[1]
    if count >= width:
        return np.eye(width)
    basis = np.eye(width) if width <= _MOST_EXACT else (yield from _leading_space(centred, count))
    products = np.zeros((basis.shape[1],) * 2)
    for block in _blocks(centred):
        inside = block if width <= _MOST_EXACT else block @ basis
        products += inside.T @ inside
        yield
    return basis @ np.linalg.eigh(products)[1][:, ::-1][:, :count]


def _leading_space(centred: np.ndarray, count: int) -> Pauses[np.ndarray]:
    """Orthogonal iteration, with some axes to spare so that the wanted ones settle quickly."""
    width = centred.shape[1]
    basis = np.random.default_rng(0).normal(size=(width, min(width, len(centred), count + _SPARE_AXES)))
    for _ in range(_ITERATIONS):
        moved = np.zeros_like(basis)
        for block in _blocks(centred):
            moved += block.T @ (block @ basis)
            yield
        basis = np.linalg.qr(moved)[0]
    return basis


def _blocks(X: np.ndarray) -> list[np.ndarray]:
    return np.array_split(X, min(len(X), X.size // _CELLS_PER_BLOCK + 1))


def misses(model: Representation, X: np.ndarray) -> np.ndarray:
    """Each cell less its rebuilt value."""
    return X - decoded(model, encoded(model, X))


def row_errors(model: Representation, X: np.ndarray) -> Pauses[np.ndarray]:
    errors = np.empty(len(X))
    for rows in slices(model, len(X)):
        errors[rows] = root_mean_square(misses(model, X[rows]))
        yield
    return errors


def measuring(
    model: Representation, rivals: Rivals, X: np.ndarray, weights: np.ndarray | None
) -> Pauses[Errors]:
    pca, baseline = np.empty((2, len(X)))
    lossless = rivals.axes.shape[1] == X.shape[1]
    for rows in slices(model, len(X)):
        centred = X[rows] - rivals.means
        baseline[rows] = root_mean_square(centred)
        with one_blas_thread():
            pca[rows] = 0 if lossless else root_mean_square(centred - centred @ rivals.axes @ rivals.axes.T)
        yield
    pca[pca < _EXACT * baseline] = 0
    own = yield from row_errors(model, X)
    return Errors(own, pca, baseline, np.ones(len(X)) if weights is None else weights)

"""A flat slice through the inputs, on which a model's answers can be drawn."""

from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.neural.models import DenseModel
from fivetribes.data.dataset import Dataset

_MOST_ROWS, _MOST_CELLS = 800, 1_000_000
_PRODUCTS_PER_DRAWING = 400_000_000
_COST_OF_A_VALUE = 150  # in products: of making an input, or of turning an output into a colour
_CANDIDATES = 20
_APPEAL_OF_TWO_VALUES = 0.3  # such an input makes a poor axis
_MARGIN = 0.07


def sample_of(data: Dataset) -> Dataset:
    """As many rows as can be told apart on a plot, the same ones every time."""
    count = min(_MOST_ROWS, max(20, _MOST_CELLS // max(1, len(data.features))))
    if len(data) <= count:
        return data
    rows = np.sort(np.random.default_rng(0).choice(len(data), count, replace=False))
    return Dataset(data.X[rows], data.y[rows], data.features, data.target)


def affordable_points(model: DenseModel) -> int:
    """How many points this model can answer for in a few milliseconds."""
    sizes = model.sizes
    return _PRODUCTS_PER_DRAWING // (model.weight_count + _COST_OF_A_VALUE * (sizes[0] + sizes[-1]))


def telling_inputs(data: Dataset) -> list[int]:
    """The inputs, by the share of their variance that lies between the classes.

    The second place goes to the one that adds most to the first, so that two near copies are not paired.
    """
    centred = data.X - data.X.mean(axis=0)
    appeal = np.where(_two_valued(data.X), _APPEAL_OF_TWO_VALUES, 1)
    ranked = np.argsort(-appeal * _separation(centred, data.y), kind="stable").tolist()
    if len(ranked) <= 2:
        return sorted(ranked)
    first, others = centred[:, ranked[0]], centred[:, ranked[1:_CANDIDATES]]
    rest = others - np.outer(first, first @ others) / (first @ first or 1)
    gains = _separation(rest, data.y) * (rest.var(axis=0) > 1e-9 * others.var(axis=0))
    gains *= appeal[ranked[1:_CANDIDATES]]
    ranked.insert(1, ranked.pop(1 + int(gains.argmax())))
    return ranked


def _separation(centred: np.ndarray, y: np.ndarray) -> np.ndarray:
    members = y == np.unique(y)[:, None]
    between = (np.square(members @ centred) / members.sum(axis=1, keepdims=True)).sum(axis=0)
    total = np.square(centred).sum(axis=0)
    return np.divide(between, total, out=np.full_like(total, -1), where=total > 0)


@dataclass(frozen=True, eq=False)
class Plane:
    """Two inputs vary freely, and the others follow them along their least-squares trend.

    Were the others held at their means, the regions would be those of rows unlike the ones drawn on top.
    """

    points: np.ndarray  # each row's place
    low: np.ndarray
    high: np.ndarray
    origin: np.ndarray  # all the inputs at (0, 0)
    directions: np.ndarray  # how they change across and up

    @classmethod
    def through(cls, X: np.ndarray, across: int, up: int) -> "Plane":
        points = X[:, [across, up]]
        middle, means = points.mean(axis=0), X.mean(axis=0)
        directions = np.linalg.pinv(points - middle) @ (X - means)
        directions[:, up] = 0, 1
        directions[:, across] = 1, 0
        if across == up:  # the height then means nothing, and only spreads the rows out
            directions = np.array([directions.sum(axis=0), np.zeros(X.shape[1])])
            points[:, 1] = np.random.default_rng(0).random(len(X))
        origin = means - middle @ directions
        reach = np.ptp(points, axis=0)
        shown = points + _jitter(points) * reach
        margin = _MARGIN * np.where(reach > 0, reach, 1)
        return cls(shown, shown.min(axis=0) - margin, shown.max(axis=0) + margin, origin, directions)

    def grid(self, columns: int, rows: int) -> np.ndarray:
        """The inputs at the centre of each cell, row by row from the bottom."""
        across = self.low[0] + (np.arange(columns) + 0.5) / columns * (self.high[0] - self.low[0])
        up = self.low[1] + (np.arange(rows) + 0.5) / rows * (self.high[1] - self.low[1])
        cells = up[:, None, None] * self.directions[1] + (across[:, None] * self.directions[0] + self.origin)
        return cells.reshape(rows * columns, -1)


def _jitter(points: np.ndarray) -> np.ndarray:
    """Rows would hide each other along an input that has only two values."""
    crowded = len(np.unique(points, axis=0)) < len(points)
    return np.random.default_rng(1).uniform(-0.12, 0.12, points.shape) * _two_valued(points) * crowded


def _two_valued(X: np.ndarray) -> np.ndarray:
    return ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)

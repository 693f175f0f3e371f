"""Each column cut into intervals, and the rows in each interval as a set of bits."""

import math
from collections.abc import Sequence

import numpy as np

from fivetribes.algorithms.clustering.clique.covers import as_bits
from fivetribes.algorithms.clustering.clique.scores import one_hump
from fivetribes.contract.memory import require_memory
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr

_LARGEST_WHOLE = 2**50


class Grid(Record):
    """The dense intervals, in order. Each holds its column's values from `lows` up to but not `highs`."""

    features: tuple[Feature, ...]
    whole: np.ndarray  # by column: whether it holds codes or whole numbers, which lie midway between edges
    greatest: np.ndarray  # by column: the value that its last interval just includes
    columns: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    shares: np.ndarray  # of the rows, that each would hold by chance

    def touches_next(self) -> np.ndarray:
        """Whether each interval borders on the next. Categories have no order, so they never do."""
        ordered = np.array([feature.categories is None for feature in self.features])[self.columns]
        meets = (self.columns[:-1] == self.columns[1:]) & (self.highs[:-1] == self.lows[1:])
        return np.append(meets, False) & ordered

    def marking(self, X: np.ndarray, wanted: np.ndarray) -> Pauses[np.ndarray]:
        """For each interval the rows that lie in it, or none where it is not `wanted`."""
        words = -(-len(X) // 64)
        job = tr("A grid of {count:,} dense intervals", count=len(self.lows))
        require_memory(8 * words * len(wanted), job, tr("Use fewer intervals or a higher threshold."))
        bits = np.zeros((len(self.lows), words), np.int64)
        for at in wanted.tolist():
            bits[at] = as_bits(_between(X[:, self.columns[at]], self.lows[at], self.highs[at]))
            yield
        return bits

    def verify(self) -> None:
        sound = are_lists(np.float64, self.lows, self.highs, self.shares) and are_lists(
            np.int64, self.columns
        )
        sound = sound and len(self.columns) == len(self.lows) and within(self.columns, 0, len(self.features))
        width = len(self.features)
        sound = sound and is_array(self.whole, np.bool_, width) and is_array(self.greatest, np.float64, width)
        require(
            sound and finite(self.lows, self.greatest) and (self.lows < self.highs).all(),
            "its grid is garbled",
        )
        for column, feature in enumerate(self.features):
            if feature.categories is not None:
                codes = self.lows[self.columns == column] + 0.5
                require(within(codes, 0, len(feature.categories)), "it names a category that does not exist")


def cutting(data: Dataset, weights: np.ndarray, intervals: int, floor: float) -> Pauses[Grid]:
    """Keeps the intervals that hold more than `floor` rows. A column with one value has none."""
    parts: list[Sequence[np.ndarray]] = [[np.empty(0, np.int64), *np.empty((3, 0))]]
    whole, greatest = np.ones(len(data.features), bool), np.zeros(len(data.features))
    for column, feature in enumerate(data.features):
        values = data.X[:, column]
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if not low < high:
            continue
        greatest[column] = high
        if feature.categories is None:
            whole[column] = (
                max(-low, high) < _LARGEST_WHOLE and not (np.abs(values - values.round()) > 0).any()
            )
            edges = _whole_edges(low, high, intervals) if whole[column] else _even_edges(low, high, intervals)
            counts = np.empty(len(edges) - 1)
            for at in range(len(counts)):
                inside = _between(values, edges[at], edges[at + 1])
                counts[at] = np.count_nonzero(inside) if data.weights is None else inside @ weights
                yield
            chance = one_hump(counts)
        else:
            known = ~np.isnan(values)
            chance = counts = np.bincount(values[known].astype(np.int64), weights[known]).astype(np.float64)
            edges = np.arange(len(counts) + 1) - 0.5
            yield
        chance, dense = chance.clip(counts.mean()), np.flatnonzero(counts > floor)
        parts.append([np.full(len(dense), column), edges[dense], edges[dense + 1], chance[dense]])
    columns, lows, highs, chances = map(np.concatenate, zip(*parts, strict=True))
    shares = chances / weights.sum()
    return Grid(
        features=data.features,
        whole=whole,
        greatest=greatest,
        columns=columns,
        lows=lows,
        highs=highs,
        shares=shares,
    )


def _between(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return (low <= values) & (values < high)


def _even_edges(low: float, high: float, intervals: int) -> np.ndarray:
    along = np.arange(intervals) / intervals
    edges = (low + along * (high / 2 - low / 2) + along * (high / 2 - low / 2)).tolist()  # cannot overflow
    # A value such as 0.3 must not miss the edge 0.1 + 0.2 by a rounding error.
    rounded = [min(edge, float(f"{edge:.14g}")) if edge > low else low for edge in edges]
    return np.unique([*np.clip(rounded, low, high), math.nextafter(high, math.inf)])


def _whole_edges(low: float, high: float, intervals: int) -> np.ndarray:
    """Each interval gets equally many whole numbers, or some would be dense or empty for no good reason."""
    width = math.ceil((high - low + 1) / intervals)
    return np.append(np.arange(low, high + 1, width), high + 1) - 0.5

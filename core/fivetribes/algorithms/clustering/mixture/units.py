"""The standard units in which a mixture is fitted, and how narrow a cluster may be in them."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.kmeans.rows import Rows
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.lanes import LANES
from fivetribes.contract.soundness import are_lists, finite, require
from fivetribes.data.preparation.derived import blocks
from fivetribes.errors import InputError
from fivetribes.translation import tr

_MOST_LEVELS = 20  # a column with more different values counts as continuous
_ROWS_GLANCED_AT = 500
_ROUNDING = 1e-13
_WILD = 10  # a deviation of more than this many interquartile ranges is the work of outliers


class Units(Record):
    middles: np.ndarray  # for each prepared input
    spreads: np.ndarray  # 0 for one that never varied, which is left out

    @property
    def used(self) -> np.ndarray:
        return np.flatnonzero(self.spreads)

    def standardising(self, X: np.ndarray, weights: np.ndarray | None = None) -> Pauses[Rows]:
        """The rows in these units, with their columns padded to whole lanes."""
        used = self.used
        columns = np.zeros((len(used), -(-len(X) // LANES) * LANES))
        for some in blocks(np.arange(len(used)), len(X)):
            inputs, block = used[some], columns[some[0] : some[-1] + 1, : len(X)]
            with np.errstate(over="ignore"):  # the kernel takes such a row as merely very far away
                np.subtract(X.T[inputs], self.middles[inputs, None], out=block)
                block /= self.spreads[inputs, None]
            yield
        return Rows(columns.T, weights, len(X))

    def restored(self, points: np.ndarray) -> np.ndarray:
        """Points in standard units, as prepared rows."""
        whole = np.zeros((*points.shape[:-1], len(self.spreads)))
        whole[..., self.used] = points
        return whole * self.spreads + self.middles

    def verify(self) -> None:
        sound = are_lists(np.float64, self.middles, self.spreads) and finite(self.middles, self.spreads)
        require(sound and self.spreads.any() and self.spreads.min() >= 0, "its units are garbled")


class Widths(NamedTuple):
    """Variances for each column that is used, in standard units."""

    usual: np.ndarray  # the column's own, without wild outliers
    least: np.ndarray  # what is hidden by rounding to its few values, or by filling its gaps; often 0


def measuring(X: np.ndarray, weights: np.ndarray, scale: bool) -> Pauses[tuple[Units, Widths]]:
    """Without `scale` all columns share one unit, so they keep their proportions."""
    figures = []
    for column in X.T:
        figures.append(_figures(column, weights))
        yield
    middles, deviations, usual, steps, is_indicator = np.array(figures).T
    if not (used := deviations > 0).any():
        raise InputError(tr("Every row is the same, so there is no spread to describe. Add rows or inputs."))
    # As elsewhere, 0/1 columns stay as they are. A rare value would otherwise lie very far away.
    spreads = np.where(is_indicator, 1.0, deviations) if scale else np.full(len(used), deviations.max())
    usual, steps = usual[used] / spreads[used], steps[used] / spreads[used]
    return Units(middles=middles, spreads=spreads * used), Widths(np.maximum(usual**2, 1e-250), steps**2 / 12)


def _figures(column: np.ndarray, weights: np.ndarray) -> tuple[float, float, float, float, bool]:
    """Its mean, deviation, deviation without wild outliers, and step, and whether it holds only 0 and 1."""
    low, high = column.min(), column.max()
    if low == high:
        return low, 0, 0, 0, False
    size, mass = max(-low, high), weights.sum()  # in this unit no square overflows
    gaps = column / size
    mean = gaps @ weights / mass
    gaps -= mean
    squares = np.square(gaps, out=gaps)
    deviation = np.sqrt(squares @ weights / mass) * size

    glance = np.sort(column[:: max(1, len(column) // _ROWS_GLANCED_AT)])
    middle_half = glance[3 * len(glance) // 4] / size - glance[len(glance) // 4] / size
    usual = min(deviation / size, _WILD * middle_half or np.inf) * size
    levels = np.unique(column) if np.count_nonzero(glance[1:] != glance[:-1]) < _MOST_LEVELS else column
    is_indicator = len(levels) == 2 and (low, high) == (0, 1)
    is_coarse = is_indicator or len(levels) <= min(_MOST_LEVELS, mass / 2)
    # Gaps were filled with the mean. That heap stands for a stretch of the column that holds as many rows.
    heap = weights[squares < _ROUNDING**2].sum() / mass
    step = _step(levels / size) * size if is_coarse else heap * np.sqrt(2 * np.pi) * usual
    return mean * size, deviation, usual, step, is_indicator


def _step(levels: np.ndarray) -> float:
    """The usual one between neighbours. The least would be set by a gap that was filled with the mean."""
    steps = np.sort(np.diff(np.sort(levels)))
    return float(steps[len(steps) // 2])

"""One or two directions through the prepared rows, and where rows and other points lie along them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.exploring.cloud import Cloud, Dimension
from fivetribes.data.exploring.sampling import sample
from fivetribes.data.preparation.derived import blocks
from fivetribes.data.table import Table
from fivetribes.running.cluster_map.directions import Direction
from fivetribes.running.surface.scales import Scale, offsets
from fivetribes.translation import tr
from fivetribes.words import percent

_ROWS_COMPARED = 300
_SCATTER = 0.06  # of a component's length, where rows of categories would hide each other


@dataclass(frozen=True, eq=False)
class Plane:
    """A place is a pair, across and up, in the units on the axes. With one column, up means nothing."""

    data: Dataset  # the run's prepared rows
    directions: tuple[Direction, ...]
    units: tuple[float, ...]  # a power of ten, where the numbers are huge or tiny
    cloud: Cloud

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(direction.feature.name for direction in self.directions)

    @property
    def columns(self) -> tuple[int | None, ...]:
        """The prepared column on each axis. None for a component, or a category with several 0/1 columns."""
        return tuple(int(each.columns[0]) if len(each.columns) == 1 else None for each in self.directions)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these prepared rows are drawn, which is a little apart for rows of equal values."""
        assert self.data.rows is not None
        in_table = self.data.rows[rows]
        return np.column_stack([self.cloud.across.places[in_table], self.cloud.up.places[in_table]])

    def project(self, points: np.ndarray) -> np.ndarray:
        """The places of any points, given as rows by the prepared columns."""
        places = np.zeros((len(points), 2))
        for side, (direction, unit) in enumerate(zip(self.directions, self.units, strict=True)):
            places[:, side] = direction.of(points) / unit
        return places

    def project_covariance(self, covariance: np.ndarray) -> np.ndarray:
        """The 2 by 2 shadow of a matrix over the prepared columns, or of a diagonal given as a vector."""
        basis = np.zeros((2, len(covariance)))
        for side, (direction, unit) in enumerate(zip(self.directions, self.units, strict=True)):
            basis[side, direction.columns] = direction.weights / unit
        return (basis * covariance if covariance.ndim == 1 else basis @ covariance) @ basis.T


def laying(table: Table, data: Dataset, directions: Sequence[Direction]) -> Pauses[Plane]:
    assert data.rows is not None
    everywhere = np.arange(len(table))
    dimensions, units = [], []
    for side, direction in enumerate(directions):
        values = np.full(len(table), np.nan)
        for rows in blocks(range(len(data)), len(direction.columns)):
            values[data.rows[rows.start : rows.stop]] = direction.of(data.X[rows.start : rows.stop])
            yield
        dimension, unit = _dimension(direction, values, offsets(everywhere, side))
        dimensions.append(dimension)
        units.append(unit)
    if len(dimensions) == 1:
        dimensions.append(Dimension(tr("rows, spread out"), "category", 0.8 * offsets(everywhere, 1), ("",)))
    return Plane(data, tuple(directions), tuple(units), Cloud(table, *dimensions))


def _dimension(direction: Direction, values: np.ndarray, apart: np.ndarray) -> tuple[Dimension, float]:
    feature = direction.feature
    if feature.categories is not None:
        return Dimension(feature.name, "category", values + 0.6 * apart, feature.categories), 1.0
    whole = np.rint(values)
    if np.nanmax(np.abs(values - whole)) < 1e-9 and np.nanmax(np.abs(whole)):  # as before it was scaled
        values = whole
    scale = Scale.of(feature, values)
    if direction.share is not None:
        some = values[sample(len(values), 1, _ROWS_COMPARED)] / scale.unit
        hidden = len(np.unique((some / (scale.high - scale.low)).round(6))) < 0.7 * len(some)
        scatter = _SCATTER * (scale.high - scale.low) * hidden
        title = f"{scale.title} ({percent(round(direction.share, 9))})"
        return Dimension(title, "number", scale.places(values) + scatter * apart), scale.unit
    kind = "whole" if scale.whole and scale.scatter else "number"
    return Dimension(scale.title, kind, scale.places(values) + scale.scatter * apart), scale.unit  # type: ignore[arg-type]

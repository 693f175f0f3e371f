"""Rows as points on a plane: placing them, finding them and counting them into an image."""

from copy import copy
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from fivetribes.data.exploring.groups import Grouping, commonest, grouping, positions_among
from fivetribes.data.exploring.sampling import numbers_of
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

_JITTER = 0.3  # either way; values are 1 apart
_WIDEST_JITTERED = 20  # whole numbers in a range this narrow hide each other as categories do
_MARGIN = 0.04


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Dimension:
    title: str
    kind: Literal["number", "whole", "date", "category"]
    places: np.ndarray  # for every row; NaN for gaps
    names: tuple[str, ...] = ()  # of the categories at 0, 1, 2…

    @property
    def jittered(self) -> bool:
        return self.kind in ("whole", "category")


def _are_few_whole_numbers(values: np.ndarray) -> bool:
    low, high = np.nanmin(values), np.nanmax(values)
    has_room = abs(high) < 1e12  # for the jitter, among a float's digits
    return bool(high - low <= _WIDEST_JITTERED and has_room and not (values > np.floor(values)).any())


def dimension_of(column: Column, seed: int) -> Dimension:
    """Give each axis its own seed, or the jitter would fall along diagonals."""
    places = numbers_of(column)
    gaps = np.isnan(places)
    if gaps.all():
        raise InputError(tr("“{name}” has no values. Choose another column.", name=column.name))
    if column.kind == "date":
        return Dimension(column.name, "date", places)
    names: tuple[str, ...] = ()
    if column.is_coded:
        codes = np.sort(commonest(column, len(column.categories))[0])
        places = np.where(gaps, np.nan, positions_among(codes, column, 0))
        names = tuple(column.categories[code] for code in codes.tolist())
    elif not _are_few_whole_numbers(places):
        return Dimension(column.name, "number", places)
    jitter = np.interp(len(places), (10, 300), (_JITTER / 4, _JITTER))  # a few rows need little room
    places += np.random.default_rng(seed).uniform(-jitter, jitter, len(places))
    return Dimension(column.name, "category" if names else "whole", places, names)


class Cloud:
    """The rows that have both values, shuffled so that no class is always drawn on top."""

    def __init__(self, table: Table, across: Dimension, up: Dimension) -> None:
        self.table, self.across, self.up = table, across, up
        self.rows = np.flatnonzero(~np.isnan(across.places) & ~np.isnan(up.places))
        if not len(self.rows):
            raise InputError(
                tr(
                    "No row has both “{across}” and “{up}”. Choose another column.",
                    across=across.title,
                    up=up.title,
                )
            )
        np.random.default_rng(0).shuffle(self.rows)
        self.grouping: Grouping = grouping(table, shaded=True)
        self.x, self.y = across.places[self.rows], up.places[self.rows]
        self.groups = self.grouping.of_row[self.rows]
        self.bounds = Box(*_extent(self.x, across.jittered), *_extent(self.y, up.jittered))

    def regrouped(self, groups: Grouping) -> "Cloud":
        """The same points, coloured by something other than the target."""
        cloud = copy(self)
        cloud.grouping, cloud.groups = groups, groups.of_row[self.rows]
        return cloud

    def points_in(self, box: Box) -> np.ndarray:
        x, y = self.x, self.y
        return np.flatnonzero((x >= box.left) & (x <= box.right) & (y >= box.bottom) & (y <= box.top))

    def nearest(self, x: float, y: float, x_reach: float, y_reach: float) -> int | None:
        """The closest point within an ellipse."""
        near = self.points_in(Box(x - x_reach, x + x_reach, y - y_reach, y + y_reach))
        distances = ((self.x[near] - x) / x_reach) ** 2 + ((self.y[near] - y) / y_reach) ** 2
        return int(near[distances.argmin()]) if len(near) and distances.min() <= 1 else None

    def points_of(self, rows: np.ndarray) -> np.ndarray:
        """For each point, whether it is one of these rows."""
        marked = np.zeros(len(self.table), bool)
        marked[rows] = True
        return marked[self.rows]

    def density(self, points: np.ndarray, box: Box, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
        """For points in `box` and a (height, width) grid on it: how many each cell has, and the group of one.

        A random point's group, rather than a blend, keeps the key's colours and shows a mix as a speckle.
        """
        across = ((self.x[points] - box.left) * (width / (box.right - box.left))).astype(np.int64)
        up = ((self.y[points] - box.bottom) * (height / (box.top - box.bottom))).astype(np.int64)
        cells = np.minimum(up, height - 1) * width + np.minimum(across, width - 1)
        groups = np.zeros(width * height, np.uint8)
        groups[cells] = self.groups[points]
        counts = np.bincount(cells, minlength=width * height)
        return counts.reshape(height, width), groups.reshape(height, width)


def _extent(places: np.ndarray, jittered: bool) -> tuple[float, float]:
    low, high = float(places.min()), float(places.max())
    if jittered:
        return round(low) - 0.5, round(high) + 0.5
    margin = max((high - low) * _MARGIN, abs(high) * 1e-12) if low < high else max(1, abs(high) * 1e-6)
    return low - margin, high + margin

"""The map, turned to a subspace, with its dense cells under the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.clustering.clique.labelling import Place
from fivetribes.algorithms.clustering.clique.model import SubspaceClusters
from fivetribes.contract.clustering import NOISE
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.clusters import ClusterMap, Sheet
from fivetribes_plugins.clustering.clique.choice import chosen, columns_of, subspace_over

_MOST_CELLS, _MOST_COLOURS = 4000, 100


class GridMap(ClusterMap):
    def suggested(self, model: Any) -> Sequence[int]:
        return columns_of(model, chosen(model, self.selection)) if model.levels else ()

    def decorate(self, sheet: Sheet, found: Any) -> None:
        model: SubspaceClusters = sheet.model
        shown = [column for column in sheet.plane.columns if column is not None]
        if not model.levels or len(shown) < len(sheet.plane.columns):
            self.marks.note = tr("Choose two columns to see their dense cells.") * bool(model.levels)
            return
        subspace: Place | None = chosen(model, self.selection)
        own = set(self.suggested(model))
        if not (own >= set(shown) or own <= set(shown)):  # the user has turned to other columns
            subspace = subspace_over(model, tuple(sorted(set(shown))))
        if subspace is None:
            self.marks.note = tr("No dense cell was found over these columns.")
            return
        self._draw_cells(sheet, subspace)

    def _draw_cells(self, sheet: Sheet, subspace: Place) -> None:
        model, level = sheet.model, sheet.model.levels[subspace[0]]
        own, columns = level.units_in(subspace[1]), columns_of(model, subspace)
        self.marks.note = tr(
            "{cells} over {columns}.",
            cells=counted(len(own), "dense cell"),
            columns=counted(len(columns), "column"),
        )
        if len(own) > _MOST_CELLS:
            self.marks.note += tr(" They are too many to draw.")
            return
        seen = [place for place, column in enumerate(columns) if column in sheet.plane.columns]
        labels = model.labels_at(subspace[0])[level.clusters[own]]
        labels[labels >= _MOST_COLOURS] = NOISE
        cells = np.unique(np.column_stack([labels, level.units[own][:, seen]]), axis=0)
        lows, highs = self._corners(sheet, cells[:, 1:])
        for side in range(2):
            self._draw_edges(sheet, side)
        for label in np.unique(cells[:, 0]).tolist():
            self.marks.cells(lows[cells[:, 0] == label], highs[cells[:, 0] == label], label)
        if self.plot.is_dense:  # so many rows hide what is under them
            (left, bottom), (right, top), gap = lows.T, highs.T, np.full(len(lows), np.nan)
            outlines = np.array(
                [[left, right, right, left, left, gap], [bottom, bottom, top, top, bottom, gap]]
            )
            self.marks.line(outlines.T.reshape(-1, 2), width=1, over=True)

    def _corners(self, sheet: Sheet, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A cell runs right across an axis that is not one of its columns."""
        grid, (left, right, bottom, top) = sheet.model.grid, sheet.plane.cloud.bounds
        lows, highs = np.tile([left, bottom], (len(cells), 1)), np.tile([right, top], (len(cells), 1))
        for intervals in cells.T:
            for side, column in enumerate(sheet.plane.columns):
                if column == grid.columns[intervals[0]]:
                    lows[:, side] = _along(sheet, side, grid.lows[intervals])
                    highs[:, side] = _along(sheet, side, grid.highs[intervals])
        return lows, highs

    def _draw_edges(self, sheet: Sheet, side: int) -> None:
        if side < len(sheet.plane.columns):
            grid, ends = sheet.model.grid, np.reshape(sheet.plane.cloud.bounds, (2, 2))[1 - side]
            own = grid.columns == sheet.plane.columns[side]
            edges = _along(sheet, side, np.union1d(grid.lows[own], grid.highs[own]))
            points = np.column_stack([edges.repeat(3), np.tile([*ends, np.nan], len(edges))])
            self.marks.line(points[:, ::-1] if side else points, theme.current().border, width=1)


def _along(sheet: Sheet, side: int, values: np.ndarray) -> np.ndarray:
    direction = sheet.plane.directions[side]
    return (values * direction.weights[0] + direction.offset) / sheet.plane.units[side]

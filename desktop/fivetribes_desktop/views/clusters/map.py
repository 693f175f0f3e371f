"""The rows, coloured by cluster as it learns, over two columns or two principal components.

To draw on top of it, subclass `ClusterMap` and list the subclass, which then takes its place:

    class CentresMap(ClusterMap):
        def decorate(self, sheet, found):
            self.marks.centres(sheet.plane.project(sheet.model.centres))

`sheet.plane` turns prepared rows, points and covariances into places on the map (`places`, `project`,
`project_covariance`), and says which prepared `columns` are shown. `self.marks` draws `centres`, `ellipse`,
`cells`, `rings`, `line`, `links` and any pyqtgraph item (`add`), and holds a `note` for the caption.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.contract.clustering import NOISE
from fivetribes.data.exploring.cloud import Cloud
from fivetribes.evaluation.clusters.profile import cluster_name
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop.explore.cloud_plot import MOST_DOTS, CloudPlot
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.clusters.colours import COLOURS, cluster_colour
from fivetribes_desktop.views.clusters.margin import Margin
from fivetribes_desktop.views.clusters.marks import ClusterMarks
from fivetribes_desktop.views.clusters.sheet import Sheet, mapping
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.surface.controls import Chosen, Controls

_FEW_CLUSTERS, _FEW_ENTRIES = 4, 6  # of more, the key has room only for the clusters' numbers


class _Plot(CloudPlot):
    def __init__(self, low: bool) -> None:
        """A low one has no room for an upright title, and has both under it."""
        super().__init__()
        self._low = low
        self.sheet: Sheet | None = None
        for item in (self.image, self.dots):
            item.setZValue(2)  # between the marks that go under the rows and over them
        self.box.sigResized.connect(self._fit_titles)

    def _fit_titles(self) -> None:
        if (cloud := self.cloud) is not None:
            elide, ending = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
            across, up = cloud.across.title, cloud.up.title
            if self._low and up:
                across, up = f"{up} ↑  {across} →", ""
            self.label_axes(
                elide(across, ending, round(self.box.width())), elide(up, ending, round(self.box.height()))
            )
            self.y_axis.showLabel(bool(up))

    def show_cloud(self, cloud: Cloud, selected: np.ndarray | None) -> None:
        super().show_cloud(cloud, selected)
        self._fit_titles()

    def lines_about(self, cloud: Cloud, row: int) -> list[str]:
        title, *cells = super().lines_about(cloud, row)
        if self.sheet is not None and self.sheet.model is not None:
            title += f" · {cluster_name(self.sheet.labels[row])}"
        return [title, *cells]


class ClusterMap(Following):
    small = False  # for the lower cards: no controls, and it follows the large map's columns

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot, self.caption, self.controls = Key(), _Plot(self.small), Caption(), Controls()
        self.marks, self.margin = ClusterMarks(self.plot.box), Margin(self.controls)
        self.set_content(content := QWidget())
        row = QHBoxLayout(content)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(stacked(self.key.above(self.plot), self.caption), 1)
        row.addWidget(self.margin)
        only_in_pictures(self.caption)
        self.controls.hold.hide()
        self.controls.chosen.connect(selection.set_columns)
        self.margin.setVisible(not self.small)
        self._decorated_for: Any = None

    # For subclasses.

    @staticmethod
    def study(sheet: Sheet) -> Any:
        """Work out what `decorate` needs, off the GUI thread. A generator can be stopped midway."""

    def decorate(self, sheet: Sheet, found: Any) -> None:
        """Draw with `self.marks`, which start empty. Called for each model and each new `selection.value`."""

    def suggested(self, model: Any) -> Sequence[int]:
        """The prepared columns to show until the user chooses."""
        return ()

    def show_columns(self, columns: Sequence[int]) -> None:
        """Turn the run's maps to these prepared columns, as if the user had chosen them."""
        if self.sheet is not None:
            directions = [each for each in self.sheet.directions.values() if each.share is None]
            names = [each.feature.name for at in columns for each in directions if at in each.columns]
            self.selection.set_columns(Chosen(tuple(dict.fromkeys(names))[:2], follow=True))

    @property
    def sheet(self) -> Sheet | None:
        """The one on show."""
        return self.plot.sheet

    def redecorate(self) -> None:
        self._decorated_for = self.selection.value
        self.marks.clear()
        if (sheet := self.sheet) is not None:
            if sheet.model is not None:
                self.decorate(sheet, sheet.found)
            self._describe(sheet)

    # Following the run.

    def obstacle(self, frame: Frame) -> str:
        if frame.run.prepared is None:
            return super().obstacle(frame) or tr("The rows that it learnt from are not here.")
        return (
            "" if frame.learning else super().obstacle(frame)
        )  # until there are clusters, the rows are grey

    def choices(self) -> tuple[Sequence[str], Sequence[int]]:
        chosen, model = self.selection.columns, self.frame.model
        return chosen.names if chosen else (), () if model is None else tuple(self.suggested(model))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(mapping, frame.run, frame.model, self.sheet, *self.choices(), self.study)

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if self.selection.value is not self._decorated_for:
            self.redecorate()

    def present(self, sheet: Sheet) -> str:
        earlier, self.plot.sheet = self.sheet, sheet
        if earlier is None:
            names = {name: shortened(name, 80) for name in sheet.directions}
            self.controls.across.offer(names)
            self.controls.up.offer({None: tr("Nothing")} | names)
        if earlier is not None and earlier.plane is sheet.plane:
            self.plot.recolour(sheet.cloud, None)
        else:
            self.controls.show_chosen(Chosen(sheet.plane.names, follow=True))
            self.plot.show_cloud(sheet.cloud, None)
            self.marks.dot = round(np.interp(len(sheet.cloud.rows), (200, MOST_DOTS), (8, 5)))
        self.redecorate()
        return ""

    def _describe(self, sheet: Sheet) -> None:
        clusters = np.flatnonzero(sheet.sizes[1:]).tolist()
        others = [("dot", cluster_colour(NOISE), tr("noise"))] * bool(sheet.sizes[0]) + self.marks.entries
        few = len(clusters) <= min(_FEW_CLUSTERS, _FEW_ENTRIES - len(others)) and not self.small
        rows: list[Entry] = [
            ("dot", cluster_colour(at), cluster_name(at) if few else str(at + 1)) for at in clusters[:COLOURS]
        ]
        self.key.show_entries(rows + others if len(clusters) <= _FEW_CLUSTERS else others + rows)
        drawn, hidden = len(sheet.cloud.rows), len(sheet.run.prepared) - len(sheet.cloud.rows)
        self.caption.write(
            sentences(
                self.marks.note,
                _about_columns(sheet),
                tr(
                    "Colours repeat after {colours} of the {count:,} clusters.",
                    colours=COLOURS,
                    count=len(clusters),
                )
                * (len(clusters) > COLOURS),
                tr("All {count:,} rows are drawn, stronger where they crowd.", count=drawn)
                * self.plot.is_dense,
                tr("Not shown: {rows} with a missing value.", rows=counted(hidden, "row")) * (hidden > 0),
            ),
            self.marks.hint,
        )
        self.margin.write(self.caption.sentence)


def _about_columns(sheet: Sheet) -> str:
    columns, shown = sum(each.share is None for each in sheet.directions.values()), sheet.plane.directions
    if all(each.share is not None for each in shown):
        kept = percent(round(sum(each.share or 0 for each in shown), 9))
        return tr("The map keeps {kept} of the variance of {columns:,} columns.", kept=kept, columns=columns)
    return tr(
        "Clusters that overlap here may differ in the rest of the {columns:,} columns.", columns=columns
    ) * (columns > len(shown))


class SmallClusterMap(ClusterMap):
    small = True

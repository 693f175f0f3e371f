"""Each row's silhouette as a thin bar, cluster by cluster."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QMouseEvent

from fivetribes.evaluation.clusters.profile import cluster_name
from fivetribes.evaluation.clusters.silhouettes import Silhouettes
from fivetribes.running.clusters import silhouettes_of
from fivetribes.storage.sheets import Sheet, number_column
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.views.axes import Room, Tick, TickedPlot
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.clusters.colours import COLOURS, cluster_colour
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import guide_pen

_GAPS = 0.08  # of the width, between the clusters


class SilhouettePlot(TickedPlot):
    """The rows stand side by side, from the best placed of each cluster to the worst."""

    def __init__(self) -> None:
        super().__init__()
        self.bands: dict[int, tuple[float, np.ndarray]] = {}  # where each cluster starts, and its values
        self.mean = pg.InfiniteLine(angle=0, pen=guide_pen(theme.current().text))
        self.mean.setZValue(1)
        self.addItem(self.mean)
        self._shapes: list[pg.PlotCurveItem] = []

    def show_silhouettes(self, found: Silhouettes, titled: bool) -> None:
        order = np.lexsort((-found.values, found.labels))
        clusters, firsts = np.unique(found.labels[order], return_index=True)
        gap = _GAPS * len(found) / len(clusters)
        starts = firsts + gap * (np.arange(len(clusters)) + 0.5)
        self.bands = dict(
            zip(
                clusters.tolist(),
                zip(starts, np.split(found.values[order], firsts[1:]), strict=True),
                strict=True,
            )
        )
        outlines: dict[int, list[np.ndarray]] = {}  # one shape for each colour, however many clusters
        for cluster, (start, values) in self.bands.items():
            steps = (start + np.arange(len(values) + 1)).repeat(2), np.pad(values.repeat(2), 1)
            outlines.setdefault(cluster % COLOURS, []).append(np.array(steps))
        for shape in self._shapes:
            self.box.removeItem(shape)
        self._shapes = [
            pg.PlotCurveItem(*np.hstack(parts), pen=None, brush=cluster_colour(cluster), fillLevel=0)
            for cluster, parts in outlines.items()
        ]
        for shape in self._shapes:
            self.box.addItem(shape)
        self.mean.setValue(found.mean)
        lowest = min(-0.05, found.values.min() - 0.05)
        self.box.setRange(xRange=(0, len(found) * (1 + _GAPS)), yRange=(lowest, 1.05), padding=0)
        self.set_axes(tr("cluster") * titled, tr("silhouette") * titled, self._numbers, None)

    def _numbers(self, room: Room) -> list[Tick]:
        ticks, reached = [], -np.inf
        for cluster, (start, values) in self.bands.items():
            middle, half = start + len(values) / 2, room.needed(str(cluster + 1)) / room.per_unit / 2
            if middle - half >= reached:
                ticks.append((middle, str(cluster + 1)))
                reached = middle + half
        return ticks

    def lines_at(self, place: float) -> list[str]:
        for cluster, (start, values) in self.bands.items():
            if start <= place <= start + len(values):
                astray = tr(
                    "{share} of its rows are nearer to another cluster", share=percent((values < 0).mean())
                )
                return [
                    cluster_name(cluster),
                    tr("mean silhouette {mean:z.2f}", mean=values.mean()),
                    astray,
                ]
        return []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        show_tip(self, event, self.lines_at(self.value_at(event.position()).x()))


class SilhouettesView(Following):
    small = False

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot, self.caption = Key(), SilhouettePlot(), Caption()
        self.set_content(stacked(self.key, self.plot, self.caption))
        if self.small:
            only_in_pictures(self.caption)
        self._found: Silhouettes

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(silhouettes_of, frame.run, frame.model)

    def present(self, found: Silhouettes) -> str:
        if not found:
            return tr("A silhouette needs two clusters or more.")
        self._found = found
        self.plot.show_silhouettes(found, not self.small)
        sample = tr("of {sampled_rows}", sampled_rows=counted(len(found), "sampled row")) * found.sampled
        self.key.show_entries(
            [
                ("dashed line", QColor(theme.current().text), tr("mean {mean:z.2f}", mean=found.mean)),
                ("", QColor(), sample),
            ]
        )
        self.caption.write(
            tr("A bar for each row: near 1 it is deep in its cluster, and below 0 nearer to another.")
        )
        return ""

    def exported_table(self) -> SheetJob:
        found, rows = self._found, self.frame.run.dataset.rows
        assert rows is not None
        columns = {
            tr("Row"): rows[found.rows] + 1,
            tr("Cluster"): found.labels + 1,
            tr("Silhouette"): found.values,
        }
        return partial(Sheet, [number_column(*each) for each in columns.items()], len(found))


class SmallSilhouettesView(SilhouettesView):
    small = True

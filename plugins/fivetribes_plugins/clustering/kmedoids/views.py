"""The medoids on the map and as rows of the table, and how near they bring the others."""

from typing import Any

import numpy as np

from fivetribes.translation import marked, tr
from fivetribes.words import joined
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.clusters import ClusterMap, Sheet, cluster_name
from fivetribes_desktop.views.curves import CurvesView
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_SWAPS_DRAWN = 30
_MOST_NAMED = 10


class MedoidMap(ClusterMap):
    def decorate(self, sheet: Sheet, found: Any) -> None:
        places, swaps = sheet.plane.places, sheet.model.swaps[-_SWAPS_DRAWN:]
        if len(swaps):
            links = np.stack(
                [places(swaps[:, 0]), places(swaps[:, 1]), np.full((len(swaps), 2), np.nan)], axis=1
            )
            self.marks.line(links.reshape(-1, 2), dashed=True, name=tr("swap"), width=1.4, over=True)
            self.marks.rings(places(swaps[:, 0]), theme.current().muted)
        self.marks.centres(places(sheet.model.positions), tr("medoid"))
        if len(rows := sheet.model.rows + 1) <= _MOST_NAMED:
            self.marks.note = tr("The medoids, in turn: row {rows}.", rows=joined(map(str, rows.tolist())))


class MedoidRows(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("The row that stands for each cluster"))
        self.set_content(self.table)

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say(tr("There are no medoids yet."))
        self.say("")
        source = frame.run.source
        rows, sizes = frame.run.dataset.rows[model.positions], np.zeros(len(source), np.int64)  # type: ignore[index]
        names = {row: cluster_name(cluster) for cluster, row in enumerate(rows.tolist())}
        sizes[rows] = model.sizes
        own = [TableColumn(tr("Cluster"), names.__getitem__), figures(tr("Size"), sizes, "{:,}".format)]
        self.table.show_records([*own, *source_columns(source)], rows)


class DistanceCurve(CurvesView):
    y_label = marked("distance")

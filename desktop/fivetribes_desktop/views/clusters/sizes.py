"""The clusters as a list: their sizes, and in the large card what sets each apart."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QResizeEvent

from fivetribes.evaluation.clusters.profile import Profile, cluster_name, listed_clusters
from fivetribes.running.clusters import profile_of
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.clusters.colours import cluster_colour
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures


def _columns(clusters: np.ndarray, sizes: np.ndarray) -> list[TableColumn]:
    return [
        TableColumn(tr("Cluster"), lambda at: cluster_name(clusters[at]), partial(np.arange, len(clusters))),
        figures(tr("Rows"), sizes, "{:,}".format),
    ]


class SizesView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("The rows in each cluster"))
        self.table.setAlternatingRowColors(False)
        self.table.horizontalHeader().hide()
        self.table.setItemDelegateForColumn(3, BarCells(self.table, lambda at: [self._bar(at)]))
        self._clusters = self._sizes = np.empty(0, np.int64)
        self.set_content(self.table)

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(listed_clusters, frame.model)

    def present(self, found: tuple[np.ndarray, np.ndarray]) -> str:
        self._clusters, self._sizes = found
        columns = [
            *_columns(*found),
            figures(tr("Share"), self._sizes / len(self.frame.model.labels), percent),
        ]
        bars = TableColumn("", lambda at: "", stretch=True)
        self.table.show_records([*columns, bars], np.arange(len(self._sizes)), exported=columns)
        return ""

    def _bar(self, at: int) -> Any:
        return self._sizes[at] / self._sizes.max(), cluster_colour(self._clusters[at])


class _Wrapping(ArrayTable):
    """Its rows are as tall as the longest of the first few needs."""

    _MEASURED = 12

    def fit_columns(self) -> None:
        super().fit_columns()
        self.setWordWrap(True)
        needed = map(self.sizeHintForRow, range(min(self.model().rowCount(), self._MEASURED)))
        self.verticalHeader().setDefaultSectionSize(max(needed, default=0) + 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()


class WordsView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = _Wrapping(), Caption()
        self.table.setAccessibleName(tr("What sets each cluster apart"))
        self.set_content(stacked(self.table, self.caption))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(profile_of, frame.run, frame.model)

    def present(self, profile: Profile) -> str:
        words = TableColumn(tr("What sets it apart"), profile.description, stretch=True)
        self.table.show_records(
            [*_columns(profile.clusters, profile.sizes), words], np.arange(len(profile.sizes))
        )
        left_out = tr("{clusters} left out.", clusters=counted(profile.left_out, "more cluster")) * (
            profile.left_out > 0
        )
        self.caption.write(
            sentences(tr("In brackets: the cluster's mean or share, against that of all rows."), left_out)
        )
        return ""

"""The subspaces as a list to pick from, and the clusters as boxes in the columns' own units."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex

from fivetribes.algorithms.clustering.clique.description import described
from fivetribes.algorithms.clustering.clique.labelling import Place
from fivetribes.algorithms.clustering.clique.model import Found, SubspaceClusters
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr
from fivetribes.words import counted, joined, listed
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.clusters import cluster_name
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.clustering.clique.choice import choose, chosen, lack, picked

_MOST_CLUSTERS = 300


class SubspacesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = WrappingTable(1)
        self.table.setAccessibleName(tr("The subspaces, best first"))
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self.set_content(self.table)
        self._model: Any = None
        self._ranked: list[Place] = []

    def draw(self, frame: Frame) -> None:
        self.say(lack(frame))
        if self.message:
            return
        if (model := frame.model) is not self._model:
            self._model, self._ranked = model, (ranked := model.subspaces)
            scores = np.array([model.levels[depth].scores[at] for depth, at in ranked])
            columns = [
                TableColumn(tr("Rank"), lambda at: f"{at + 1:,}", partial(np.arange, len(ranked))),
                TableColumn(tr("Columns"), lambda at: joined(model.names(ranked[at])), stretch=True),
                figures(
                    tr("Score"),
                    scores,
                    "{:z,.0f}".format,
                    tr("Above 0, its clusters hold more rows than by chance."),
                ),
            ]
            self.table.show_records(columns, np.arange(len(ranked)))
        if (row := self.table.row_of(self._ranked.index(chosen(model, self.selection)))) is not None:
            self.table.selectRow(row)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            subspace = self._ranked[self.table.record_at(index.row())]
            if subspace != chosen(self._model, self.selection):
                choose(self._model, subspace, self.selection)


def _describing(
    model: SubspaceClusters, subspace: Place | None
) -> Pauses[tuple[list[tuple[Found, list[str]]], str]]:
    clusters = model.labelling_clusters() if subspace is None else model.clusters_in(subspace)
    found = []
    for cluster in clusters[:_MOST_CLUSTERS]:
        found.append((cluster, described(model.grid, cluster.units)))
        yield
    if subspace is None:
        which = tr("The clusters that label the rows.")
    else:
        which = tr("The clusters over {names}.", names=listed(model.names(subspace)))
    left_out = tr("{ones} left out.", ones=counted(len(clusters) - len(found), "smaller one")) * (
        len(found) < len(clusters)
    )
    return found, sentences(which, tr("A row lies in one if it is in any of its boxes."), left_out)


class BoxesView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = WrappingTable(2), Caption()
        self.table.setAccessibleName(tr("Each cluster as boxes"))
        self.set_content(stacked(self.table, self.caption))

    def obstacle(self, frame: Frame) -> str:
        return lack(frame)

    def choices(self) -> Place | None:
        return picked(self.frame.model, self.selection)

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(_describing, frame.model, self.choices())

    def present(self, result: tuple[list[tuple[Found, list[str]]], str]) -> str:
        lines = []
        for cluster, (first, *others) in result[0]:
            name = tr("No label") if cluster.label == NOISE else cluster_name(cluster.label)
            lines += [
                (name, f"{cluster.rows:,.0f}", first),
                *(("", "", tr("or {box}", box=box)) for box in others),
            ]
        columns = [
            TableColumn(tr("Cluster"), lambda at: lines[at][0]),
            TableColumn(
                tr("Rows"), lambda at: lines[at][1], numeric=True, help=tr("All that lie in its boxes.")
            ),
            TableColumn(tr("Boxes"), lambda at: lines[at][2], stretch=True),
        ]
        self.table.show_records(columns, np.arange(len(lines)))
        self.caption.write(result[1])
        return ""

"""Apriori's work at each level: the candidates that it joined, pruned, counted and kept."""

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_plugins.itemsets.shortlist import why_no_itemsets

_FIGURES = {
    tr_in("itemsets", "Candidates"): tr("Made by joining two frequent itemsets of the level above"),
    tr_in("candidates", "Pruned"): tr(
        "Dropped without counting, because one of their subsets is not frequent"
    ),
    tr("Too rare"): tr("Counted in the data, and below the least support"),
    tr("Frequent"): tr("Counted in the data, and at or above the least support"),
}


class LevelsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.figures = np.empty((0, len(_FIGURES)), dtype=np.int64)
        self._colours = (theme.class_colour(1), QColor(theme.current().line), theme.class_colour(0))
        self.table, key = ArrayTable(), Key()
        self.table.setItemDelegateForColumn(len(_FIGURES) + 1, BarCells(self.table, self._bar))
        key.show_colours(
            list(
                zip(
                    (tr("pruned without counting"), tr("too rare"), tr("frequent")),
                    self._colours,
                    strict=True,
                )
            )
        )
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.table)
        layout.addWidget(key)
        self.set_content(content)

    def draw(self, frame: Frame) -> None:
        if frame.model is None or not len(frame.model.levels):
            self.say(why_no_itemsets(frame))
            return
        self.say("")
        candidates, pruned, frequent = frame.model.levels.T
        figures = np.column_stack([candidates, pruned, candidates - pruned - frequent, frequent])
        if np.array_equal(figures, self.figures):
            return
        self.figures = figures

        def column(position: int, title: str) -> TableColumn:
            counts = figures[:, position]
            return TableColumn(
                title, lambda row: f"{counts[row]:,}", numeric=True, help=_FIGURES[title], values=counts.take
            )

        columns = [
            TableColumn(
                tr_in("of Apriori", "Level"),
                lambda row: str(row + 1),
                numeric=True,
                help=tr("The items in each itemset"),
            ),
            *(column(position, title) for position, title in enumerate(_FIGURES)),
            TableColumn(tr("What became of the candidates"), lambda row: "", stretch=True),
        ]
        self.table.show_records(columns, np.arange(len(figures)), columns[:-1])

    def _bar(self, row: int) -> Shares:
        return list(zip(self.figures[row, 1:] / self.figures[row, 0], self._colours, strict=True))

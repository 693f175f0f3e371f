"""A list of states with a bar for each one's probability."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fivetribes.algorithms.bayes.tokens import largest
from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_WIDEST_NAME = 150


class ChanceTable(ArrayTable):
    """Its records are the states' codes, the likeliest first."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title, self._lengths = title, np.empty(0)
        self.setAccessibleName(title)
        self.setAlternatingRowColors(False)
        self.horizontalHeader().hide()
        bars = BarCells(self, lambda state: [(self._lengths[state], theme.class_colour(state))])
        self.setItemDelegateForColumn(2, bars)

    def show_chances(self, names: Sequence[str], chances: np.ndarray) -> None:
        self._lengths = chances / chances.max()
        columns = [
            TableColumn(tr("State"), names.__getitem__),
            replace(figures("", chances, lambda chance: percent(round(chance, 6))), keys=None),
        ]
        exported = [columns[0], replace(columns[1], title=self._title)]
        bars = TableColumn("", lambda state: "", stretch=True)
        self.show_records([*columns, bars], largest(chances, len(chances)), exported)
        self.setColumnWidth(0, min(self.columnWidth(0), _WIDEST_NAME))

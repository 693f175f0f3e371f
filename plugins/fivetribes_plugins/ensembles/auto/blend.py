"""Each member's say in the answer."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable

_BAR_WIDTH = 52


class BlendView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = WrappingTable()
        self.table.setAlternatingRowColors(False)
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.setAccessibleName(tr("Weight of each member"))
        self.table.setItemDelegateForColumn(1, BarCells(self.table, self._bar))
        self.set_content(self.table)
        self.shares = np.empty(0)

    def _bar(self, place: int) -> list[tuple[float, QColor]]:
        return [(float(self.shares[place] / self.shares.max()), QColor(theme.current().accent))]

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say(
                tr("Waiting for the first candidate…") if frame.learning else tr("There is no model.")
            )
        self.say("")
        self.shares = model.shares
        name = TableColumn(tr("Member"), model.member_names.__getitem__, stretch=True)
        weight = figures(tr("Weight"), self.shares, percent)
        records = np.arange(len(self.shares))
        self.table.show_records([name, TableColumn("", lambda _: ""), weight], records, [name, weight])
        self.table.setColumnWidth(1, _BAR_WIDTH)

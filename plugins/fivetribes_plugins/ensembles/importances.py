"""Bars for any model with `importances`: one share for each prepared input."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable

_BAR_WIDTH = 100

_HELP = tr(
    "This input's share of all that the trees' splits gained on the training rows. "
    "It favours inputs with many different values."
)


class ImportancesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = WrappingTable()
        self.table.setAlternatingRowColors(False)
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.horizontalHeader().hide()
        self.table.setAccessibleName(tr("Share of each input"))
        self.table.setItemDelegateForColumn(1, BarCells(self.table, self._bar))
        self.setToolTip(_HELP)
        self.set_content(self.table)
        self.shares = self._lengths = np.empty(0)

    def _bar(self, position: int) -> list[tuple[float, QColor]]:
        return [(float(self._lengths[position]), QColor(theme.current().accent))]

    def draw(self, frame: Frame) -> None:
        data = frame.run.prepared
        shares = None if frame.model is None else frame.model.importances
        if shares is None or not shares.any() or not isinstance(data, Dataset):
            self.say(tr("Waiting for the first split…") if frame.learning else tr("No tree uses any input."))
            return
        self.say("")
        if np.array_equal(shares, self.shares):
            return
        self.shares, self._lengths = shares, shares / shares.max()
        names = TableColumn(tr("Input"), lambda position: data.features[position].name, stretch=True)
        bars, share = TableColumn("", lambda _: ""), figures(tr("Share"), shares, percent, _HELP)
        scrolled = self.table.verticalScrollBar().value()
        self.table.show_records([names, bars, share], np.argsort(-shares, kind="stable"), [names, share])
        self.table.setColumnWidth(1, _BAR_WIDTH)
        self.table.verticalScrollBar().setValue(scrolled)

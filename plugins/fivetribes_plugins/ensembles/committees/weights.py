"""AdaBoost's row weights."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.committees.boosted import Boosted
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.source_table import row_numbers, table_column
from fivetribes_desktop.views.surface import Sheet, SurfaceView
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.ensembles.committees.errors import no_members

_SMALLEST_DOT, _LARGEST_DOT = 4, 30
_MOST_LISTED = 100
_HELP = tr("The row's weight, averaged over the rounds, as a multiple of the weight that it began with.")


def _is_for(model: Boosted, data: object) -> bool:
    """A model cannot check this as it is loaded."""
    return isinstance(data, Dataset) and len(data) == len(model.row_weights)


class WeightsView(SurfaceView):
    """The area of a row's dot is its weight."""

    @staticmethod
    def study(sheet: Sheet) -> None:
        return None

    def decorate(self, sheet: Sheet, found: None) -> None:
        if _is_for(sheet.model, sheet.run.prepared) and len(sheet.plane.shown):
            widths = self.marks.dot * np.sqrt(sheet.model.row_weights[sheet.plane.shown])
            self.plot.rows.setSize(widths.clip(_SMALLEST_DOT, _LARGEST_DOT).round())  # few sizes draw quickly
            self.marks.note = tr(
                "Larger dots weigh more after round {count:,}.", count=len(sheet.model.members)
            )


class HardestView(View):
    """The rows that have weighed most. They lie near a boundary, or are mistakes in the data."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAlternatingRowColors(False)
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.setAccessibleName(tr("Hardest rows"))
        self.table.setItemDelegateForColumn(2, BarCells(self.table, self._bar))
        self.set_content(self.table)
        self._shown: Boosted | None = None
        self._weights, self._heaviest = np.empty(0), 1.0

    def _bar(self, row: int) -> list[tuple[float, QColor]]:
        return [(float(self._weights[row] / self._heaviest), QColor(theme.current().accent))]

    def draw(self, frame: Frame) -> None:
        model, data, source = frame.model, frame.run.prepared, frame.run.source
        if model is None:
            return self.say(no_members(frame))
        if not (_is_for(model, data) and data.rows is not None and isinstance(source, Table)):
            return self.say(tr("The rows that it learnt from are not here."))
        self.say("")
        if model is self._shown:
            return
        self._shown, means, count = model, model.mean_weights, min(_MOST_LISTED, len(data))
        hardest = np.sort(np.argpartition(-means, count - 1)[:count])
        hardest = hardest[np.argsort(-means[hardest], kind="stable")]
        self._weights, self._heaviest = np.zeros(len(source)), means.max() or 1.0
        self._weights[data.rows] = means
        target = next(column for column in source.columns if column.name == frame.run.target)
        number, answer = row_numbers(tr("Row"), len(source)), replace(table_column(target), stretch=True)
        bars = TableColumn("", lambda _: "", stretch=True)
        weight = figures(tr("Weight"), self._weights, "×{:,.1f}".format, _HELP)
        scrolled = self.table.verticalScrollBar().value()
        self.table.show_records([number, answer, bars, weight], data.rows[hardest], [number, answer, weight])
        self.table.verticalScrollBar().setValue(scrolled)

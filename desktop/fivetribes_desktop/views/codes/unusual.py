"""The rows that are rebuilt worst, and the columns most to blame."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex

from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.data.pixels import without_pixels
from fivetribes.data.table import Table
from fivetribes.running.codes import Rebuilt, rebuilding_own_rows
from fivetribes.running.run import Run
from fivetribes.translation import marked, tr
from fivetribes.words import short_number
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.codes.base import CodeView, PickedRow
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.scores.rows import through
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_ERROR_HELP = tr("The typical difference between the row's cells and their rebuilt values.")
_UNUSUAL_HELP = tr("Whether the error is more than three standard deviations above the usual one.")
_BLAME_HELP = tr("The columns with the largest shares of the row's squared error.")


def error_columns(found: Rebuilt, blame: Callable[[int], str]) -> list[TableColumn]:
    return [
        figures(tr("Error"), found.errors, partial(short_number, digits=3), _ERROR_HELP),
        TableColumn(
            tr("Unusual"),
            lambda at: tr("yes") if found.unusual[at] else tr("no"),
            lambda: ~found.unusual,
            help=_UNUSUAL_HELP,
        ),
        TableColumn(tr("Most to blame"), blame, help=_BLAME_HELP),
    ]


class Ranking(NamedTuple):
    found: Rebuilt
    order: np.ndarray


def ranking(run: Run, model: Representation) -> Pauses[Ranking]:
    found = yield from rebuilding_own_rows(run, model)
    return Ranking(found, found.ranking())


class UnusualRows(CodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setAccessibleName(tr("Rows by reconstruction error"))
        self.set_content(stacked(self.table, self.caption))
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self.table.activated.connect(lambda: selection.view_wanted.emit(marked("Reconstructions")))

    def job(self, frame: Frame) -> Callable[[], Any]:
        return partial(ranking, frame.run, frame.model)

    def present(self, ranked: Ranking) -> str:
        run, found = self.frame.run, ranked.found
        assert isinstance(run.source, Table)
        number, *own = (
            through(column, run.prepared.rows) for column in source_columns(without_pixels(run.source))
        )
        self.table.show_records([number, *error_columns(found, found.blame), *own], ranked.order)
        self.caption.write(found.sentence(), tr("Double-click a row to see it rebuilt."))
        return ""

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.selection.set(
                PickedRow(int(self.frame.run.prepared.rows[self.table.record_at(index.row())]))
            )

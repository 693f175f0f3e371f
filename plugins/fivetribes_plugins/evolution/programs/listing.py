"""The front as a table. A click on a row uses that formula."""

import numpy as np
from PySide6.QtCore import QModelIndex

from fivetribes.algorithms.evolution.programs.model import Formulas
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.evolution.programs.choosing import FormulasView


class ListingView(FormulasView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, caption = ArrayTable(), Caption()
        self.table.clicked.connect(self._clicked)
        self.table.activated.connect(self._clicked)
        caption.write(
            tr("The best formula of each size, with its error on training rows."), tr("Click one to use it.")
        )
        self.set_content(stacked(self.table, caption))

    def show_model(self, model: Formulas) -> None:
        front, marks = (
            model.front,
            {model.suggested: tr_in("formula", "suggested")} | {model.chosen: tr("in use")},
        )
        errors = np.array([each.error for each in front])
        columns = [
            figures(tr("Size"), np.array([each.size for each in front]), str),
            TableColumn(
                model.error_title,
                lambda at: model.error_text(front[at]),
                lambda: errors,
                True,
                values=errors.take,
            ),
            TableColumn(tr("Choice"), lambda at: marks.get(at, "")),
            TableColumn(tr("Formula"), lambda at: model.written(front[at]), stretch=True),
        ]
        self.table.show_records(columns, np.arange(len(front)))
        self.table.selectRow(self.table.row_of(model.chosen) or 0)

    def _clicked(self, index: QModelIndex) -> None:
        self.choose(self.table.record_at(index.row()))

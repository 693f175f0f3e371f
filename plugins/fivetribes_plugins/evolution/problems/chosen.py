"""The columns that were chosen, and how far the population agrees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtGui import QAction

from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_plugins.evolution.problems.picks import PicksView


class ChosenView(PicksView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self._problem: Any = None
        self.use = QAction(tr("Use these columns"), self, enabled=False)
        self.use.setToolTip(
            tr("Go back to the table, with the other inputs ignored. Scores on the same rows then flatter.")
        )
        self.use.triggered.connect(self._use)

    def tools(self) -> Sequence[QAction]:
        return [self.use]

    def _use(self) -> None:
        self.selection.table_wanted.emit(self._problem.table_with(self._model.best))

    def _listing(self, problem: Any, model: Any) -> tuple[str, list[TableColumn], np.ndarray]:
        self._problem, chosen, names = problem, model.best, problem.names()
        self.use.setEnabled(bool(chosen.any()))
        shares, members = np.full(len(chosen), np.nan), getattr(model, "members", chosen[None])
        shares[: members.shape[1]] = members.mean(axis=0)
        self._lengths = np.nan_to_num(shares)
        columns = [
            TableColumn(tr("Column"), names.__getitem__, lambda: np.arange(len(names))),
            TableColumn(
                tr("Chosen"), lambda column: tr("yes") if chosen[column] else tr("no"), lambda: ~chosen
            ),
            figures(
                tr("Members that use it"), shares, lambda share: "" if np.isnan(share) else f"{share:.0%}"
            ),
        ]
        sentence = tr(
            "The best set has {chosen:,} of {columns}.",
            chosen=chosen.sum(),
            columns=counted(len(chosen), "column"),
        )
        return sentence, columns, np.lexsort((-self._lengths, ~chosen))

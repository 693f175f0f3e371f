"""The transition matrix as a heat map."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.shaded import ShadedTable, tinted
from fivetribes_desktop.views.table import figures
from fivetribes_plugins.bayes.markov.states import States, StatesView, rounded

_FAINT = 0.005


class MatrixView(StatesView):
    most = 100

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = _HeatMap(), Caption()
        self.table.setAccessibleName(tr("Transition matrix"))
        self.set_content(stacked(self.table, self.caption))

    def present(self, states: States) -> str:
        self.table.moves = states.moves
        columns = [
            figures(name, chances, rounded, tr("To {name}", name=name))
            for name, chances in zip(states.names, states.moves.T, strict=True)
        ]
        self.table.show_cells(tr("From \\ to"), states.names, columns, ["100%"])
        self.caption.write(
            states.left_out + tr("The chance of moving from the state at the side to the one on top.")
        )
        return ""


class _HeatMap(ShadedTable):
    moves = np.empty((0, 0))

    def shade(self, row: int, column: int) -> QColor | None:
        chance = self.moves[row, column]
        return tinted(theme.current().accent, chance**0.7) if chance >= _FAINT else None

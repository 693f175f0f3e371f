"""The table of coefficients, with what it predicts above and how well it fits below."""

import numpy as np
from PySide6.QtCore import Qt

from fivetribes.algorithms.regression.linear import wording
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.regression.linear.base import ModelView

_NAMES_MEASURED = 100
_FIGURE_WIDTH = 90  # pixels


class CoefficientsView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.heading, self.table, self.goodness = Caption(), ArrayTable(), label(wrap=True)
        self.table.setAccessibleName("Coefficients")
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.set_content(stacked(self.heading, self.table, self.goodness))

    def present(self, frame: Frame) -> None:
        model, found = frame.model, frame.model.table()
        self.say("" if len(found) else "Every row is of one class, so there is nothing to estimate.")
        self.heading.write(wording.heading(model))
        self.goodness.setText(wording.goodness(model))
        numbers = [figures(*figure) for figure in wording.figures_of(found)]
        longest = max(map(found.name, range(min(len(found), _NAMES_MEASURED))), key=len, default="")
        # Where the names would be squeezed, the table scrolls sideways instead.
        roomy = self.fontMetrics().horizontalAdvance(longest) + _FIGURE_WIDTH * len(numbers) < self.width()
        columns = [TableColumn("Term", found.name, lambda: np.arange(len(found)), stretch=roomy), *numbers]
        self.table.show_records(columns, np.arange(len(found)))

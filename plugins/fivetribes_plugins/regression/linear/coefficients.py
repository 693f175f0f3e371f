"""The table of coefficients, with what it predicts above and how well it fits below."""

import numpy as np

from fivetribes.algorithms.regression.linear import wording
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.regression.linear.base import ModelView


class CoefficientsView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.heading, self.table, self.goodness = Caption(), ArrayTable(), label(wrap=True)
        self.table.setAccessibleName("Coefficients")
        self.set_content(stacked(self.heading, self.table, self.goodness))

    def present(self, frame: Frame) -> None:
        model, found = frame.model, frame.model.table()
        self.say("" if len(found) else "Every row is of one class, so there is nothing to estimate.")
        self.heading.write(wording.heading(model))
        self.goodness.setText(wording.goodness(model))
        names = TableColumn("Term", found.name, lambda: np.arange(len(found)), stretch=True)
        columns = [names, *(figures(*figure) for figure in wording.figures_of(found))]
        self.table.show_records(columns, np.arange(len(found)))

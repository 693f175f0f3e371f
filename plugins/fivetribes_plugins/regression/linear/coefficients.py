"""The table of coefficients, with what it predicts above and how well it fits below."""

import numpy as np
from PySide6.QtCore import Qt

from fivetribes.algorithms.regression.linear import wording
from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.regression.linear.base import ModelView

_NAMES_MEASURED = 100
_MARGINS, _ENOUGH_FOR_NAMES = 30, 250  # pixels
_TERM_HELP = tr("A term such as colour=red is compared with the value of that column which has no row here.")


class CoefficientsView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.heading, self.table, self.goodness = Caption(), WrappingTable(), label(wrap=True)
        self.table.setAccessibleName(tr("Coefficients"))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.set_content(stacked(self.heading, self.table, self.goodness))

    def present(self, frame: Frame) -> None:
        model, found = frame.model, frame.model.table()
        self.say("" if len(found) else tr("Every row is of one class, so there is nothing to estimate."))
        self.heading.write(wording.heading(model))
        self.goodness.setText(wording.goodness(model))
        numbers = [figures(*figure) for figure in wording.figures_of(found)]
        sample = range(min(len(found), _NAMES_MEASURED))
        longest = max(map(found.name, sample), key=len, default="")
        wanted = min(self.fontMetrics().horizontalAdvance(longest), _ENOUGH_FOR_NAMES)
        shown = numbers
        for spare in (("t", "z"), (tr("Std. error"),)):  # these give way to names: the interval says as much
            taken = sum(self.table.width_for(column, sample) for column in shown)
            if taken + wanted + _MARGINS > self.width():
                shown = [column for column in shown if column.title not in spare]
        records = np.arange(len(found))
        terms = TableColumn(tr("Term"), found.name, lambda: records, stretch=True, help=_TERM_HELP)
        self.table.show_records([terms, *shown], records, [terms, *numbers])

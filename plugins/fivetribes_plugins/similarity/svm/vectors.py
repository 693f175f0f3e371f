"""The rows that hold the machine up, as the file has them."""

import numpy as np

from fivetribes.contract.model import Model
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.table import ArrayTable, TableColumn

_OF_CLASSES, _OF_NUMBERS = (
    (tr("on the margin"), tr("past the margin")),
    (tr("on the tube's edge"), tr("outside the tube")),
)


class VectorsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setAccessibleName(tr("Support vectors"))
        self._shown: Model | None = None
        self.set_content(stacked(self.table, self.caption))

    def draw(self, frame: Frame) -> None:
        machine, run = frame.model, frame.run
        if machine is None or not len(machine.support):
            return self.say(
                tr("Waiting for the first step…") if frame.learning else tr("It has no support vectors.")
            )
        rows = getattr(run.prepared, "rows", None)
        if rows is None or machine.support.max() >= len(rows) or not isinstance(run.source, Table):
            return self.say(tr("The rows that it learnt from are not here."))
        self.say("")
        if machine is self._shown:
            return
        self._shown, names = machine, _OF_CLASSES if run.classes else _OF_NUMBERS
        bounded, listed = np.zeros((2, len(run.source)), np.int8)
        bounded[rows[machine.support]], listed[rows[machine.support]] = machine.bounded, 1
        number, *others = source_columns(run.source)
        lies = TableColumn(tr("Lies"), lambda row: names[bounded[row]], lambda: bounded)
        self.table.show_records([number, lies, *others], np.flatnonzero(listed))
        count = tr(
            "The answer rests on {count:,} of {rows}.",
            count=len(machine.support),
            rows=counted(len(rows), "row"),
        )
        self.caption.write(count, tr("Click a heading to sort."))

"""A row for each step: what was read, the answer beside the truth, and the state that gave it."""

from itertools import pairwise

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.algorithms.neural.recurrent.models import SymbolReader
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.controls import in_a_row, number_box
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures
from fivetribes_plugins.neural.recurrent.base import PassageView, colour_key
from fivetribes_plugins.neural.recurrent.passage import MOST_STEPS, Choice, Passage, coloured

_STATE_COLUMN = 4


class _Strips(QStyledItemDelegate):
    def __init__(self, table: ArrayTable) -> None:
        super().__init__(table)
        self._table, self.pixels = table, np.zeros((0, 0, 4), np.uint8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        row = self.pixels[self._table.record_at(index.row())]
        area = option.rect.adjusted(3, 1, -3, -1)
        edges = np.linspace(area.left(), area.right(), len(row) + 1).round().astype(int).tolist()
        for (left, right), colour in zip(pairwise(edges), row.tolist(), strict=True):
            painter.fillRect(left, area.top(), right - left, area.height(), QColor(*colour))


class StepsView(PassageView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.number, self.typed = number_box(tr("Sequence"), 1, 1, 1, self._turn), QLineEdit()
        self.typed.setPlaceholderText(tr("Or type a sequence, with spaces between its symbols"))
        self.typed.setAccessibleName(tr("A sequence to read"))
        self.typed.setClearButtonEnabled(True)
        self.typed.textChanged.connect(self._choose)
        self.table, self.key = ArrayTable(), Key()
        self.table.setAccessibleName(tr("Steps"))
        self._strips = _Strips(self.table)
        self.table.setItemDelegateForColumn(_STATE_COLUMN, self._strips)
        self._controls = in_a_row(tr("Sequence"), self.number, self.typed)
        self.set_content(stacked(self._controls, self.table, self.key))

    def draw(self, frame: Frame) -> None:
        symbols, data = isinstance(frame.model, SymbolReader), frame.run.prepared
        self._controls.setVisible(symbols)
        if symbols and data is not None:
            self.number.setMaximum(len(data))
        super().draw(frame)

    def present(self, passage: Passage | None) -> str:
        if passage is None:
            self.table.show_records([], np.arange(0))
            self.key.show_entries([("", QColor(), tr("Run it again to see its data."))])
            return ""
        steps, entries = len(passage.states), colour_key()
        columns = [figures(tr_in("of a sequence", "Step"), passage.first + np.arange(steps), "{:,}".format)]
        if isinstance(passage.read, np.ndarray):
            named = {
                tr("Value"): passage.read,
                tr("Forecast"): passage.answers,
                tr("Next value"): passage.truth,
            }
            columns += [figures(title, values, _number) for title, values in named.items()]
        else:
            columns += _symbol_columns(passage, self.frame.model.forecasts)
            if judged := sum(map(bool, passage.truth)):
                right = sum(said == true for said, true in zip(passage.answers, passage.truth, strict=True))
                entries.append(
                    ("", QColor(), tr("{right} of {judged} right here", right=right, judged=judged))
                )
            if steps == MOST_STEPS:
                entries.append(("", QColor(), tr("first {most_steps} steps", most_steps=MOST_STEPS)))
        self._strips.pixels = coloured(passage.states)
        units = [
            figures(tr("Unit {unit}", unit=n), unit, _number)
            for n, unit in enumerate(passage.states.T, start=1)
        ]
        strip = TableColumn(tr("Hidden state"), lambda _: "", stretch=True)
        self.table.show_records([*columns, strip], np.arange(steps), columns + units)
        self.key.show_entries(entries)
        return ""

    def _turn(self) -> None:
        self.typed.clear()
        self._choose()

    def _choose(self) -> None:
        self.selection.set(Choice(self.number.value() - 1, self.typed.text()))


def _number(value: float) -> str:
    return "" if np.isnan(value) else short_number(value, 5)


def _symbol_columns(passage: Passage, forecasts: bool) -> list[TableColumn]:
    def truth(step: int) -> str:
        true = passage.truth[step]
        return true and f"{'✓' if true == passage.answers[step] else '✗'} {true}"

    return [
        TableColumn(tr("Symbol"), passage.read.__getitem__),
        TableColumn(tr("Forecast") if forecasts else tr("Tag"), passage.answers.__getitem__),
        TableColumn(tr("Next symbol") if forecasts else tr("True tag"), truth),
    ]

"""The rules in the order in which they are tried, with the rows that each decides."""

from functools import cache

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.rules.ripper.model import RuleList
from fivetribes.algorithms.rules.ripper.wording import conditions_text, rows_text
from fivetribes.translation import tr, tr_in
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.rules.ripper.picking import picked, waiting

_BARS_COLUMN, _BARS_WIDTH, _WIDEST_CLASS = 4, 110, 120
_MOST_CLASSES_IN_BAR = 5


class ListView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.key, self.caption = WrappingTable(), Key(), Caption()
        self.table.setItemDelegateForColumn(_BARS_COLUMN, BarCells(self.table, self._shares))
        self.table.selectionModel().selectionChanged.connect(self._pick)
        self.set_content(stacked(self.key, self.table, self.caption))
        self._model: RuleList
        self._shown: np.ndarray | None = None
        self._widest = 1.0

    def draw(self, frame: Frame) -> None:
        self.say(waiting(frame))
        if (model := frame.model) is None:
            return
        if model.counts is not self._shown:  # they stay the same while a rule grows
            self._model, self._shown, self._widest = model, model.counts, model.covered.max() or 1.0
            columns, scrolled = _columns(model), self.table.verticalScrollBar().value()
            self.table.show_records(columns, np.arange(len(model.counts)), columns[:_BARS_COLUMN])
            self.table.setColumnWidth(_BARS_COLUMN, _BARS_WIDTH)
            self.table.setColumnWidth(1, min(self.table.columnWidth(1), _WIDEST_CLASS))
            self.table.verticalScrollBar().setValue(scrolled)
            self.key.show_colours([(name, theme.class_colour(at)) for at, name in enumerate(model.classes)])
            self.caption.write(
                tr("The first rule that fits a row decides it."), tr("Click one to see its rows.")
            )
        if (rule := picked(self.selection, model)) is None:
            self.table.clearSelection()
        elif rule != self._marked():
            self.table.selectRow(self.table.row_of(rule) or 0)

    def _marked(self) -> int | None:
        return next(
            (self.table.record_at(at.row()) for at in self.table.selectionModel().selectedRows()), None
        )

    def _pick(self) -> None:
        if self._marked() != self.selection.value:
            self.selection.set(self._marked())

    def _shares(self, rule: int) -> Shares:
        shares = self._model.counts[rule] / self._widest
        largest = np.argsort(-shares, kind="stable")[:_MOST_CLASSES_IN_BAR].tolist()
        rest = np.delete(shares, largest).sum()
        return [
            *((shares[at], theme.class_colour(at)) for at in largest),
            (rest, QColor(theme.current().line)),
        ]


def _columns(model: RuleList) -> list[TableColumn]:
    covered, outcomes, count = model.covered, model.outcomes, len(model.rules)
    right = 1 - model.errors / np.where(covered > 0, covered, np.nan)

    @cache
    def condition(rule: int) -> str:
        if rule == count:
            return tr("any other row") if count else tr("any row")
        return f"{rule + 1}.  {conditions_text(model.features, model.conditions(rule))}"

    return [
        TableColumn(tr("If"), condition, lambda: np.arange(count + 1), stretch=True),
        TableColumn(tr("Then"), lambda rule: model.classes[outcomes[rule]], lambda: outcomes),
        figures(
            tr("Rows"), covered, rows_text, tr("The training rows that fit this rule and no earlier one")
        ),
        figures(
            tr_in("correct", "Right"), right, _share_text, tr("How often the rule is right on those rows")
        ),
        TableColumn(
            tr("Coverage"), lambda rule: "", help=tr("Those rows, in the colours of their true classes")
        ),
    ]


def _share_text(share: float) -> str:
    return "–" if np.isnan(share) else percent(share)

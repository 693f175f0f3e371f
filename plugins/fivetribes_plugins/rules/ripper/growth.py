"""One rule, condition by condition: as it grew, and where pruning cut it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.algorithms.rules.ripper.conditions import GROWING, PRUNING
from fivetribes.algorithms.rules.ripper.model import Draft, RuleList
from fivetribes.algorithms.rules.ripper.wording import conditions_text, rows_text
from fivetribes.words import quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures
from fivetribes_plugins.rules.ripper.picking import picked, waiting

_ORIGINS = "New rule", "Replacement", "Revision"
_EXPORTED = "Growing, right", "Growing, wrong", "Pruning, right", "Pruning, wrong"
_HELP = "Of the {} rows that pass this condition and those above it, how many are of the rule's class"


class _StruckOut(QStyledItemDelegate):
    kept = 0

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.row() >= self.kept:
            option.font.setStrikeOut(index.column() == 0)
            option.palette.setColor(QPalette.ColorRole.Text, QColor(theme.current().muted))


class GrowthView(View):
    """Of the rule picked, or else the one at hand, or else the first."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self._cells = _StruckOut(self.table)
        self.table.setItemDelegate(self._cells)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # the threshold is at the end
        self.table.setSelectionMode(ArrayTable.SelectionMode.NoSelection)
        self.set_content(stacked(self.caption, self.table))
        self._shown: tuple[RuleList | None, int | None] = None, None

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say(waiting(frame))
        rule = picked(self.selection, model)
        if rule is None and model.draft is not None and frame.learning:
            self._show(model, None, model.draft)
        elif (rule or 0) < len(model.rules):
            self._show(model, rule or 0, model.making_of(rule or 0))
        elif len(model.rules):
            self.say("The default is not grown. It takes the rows that no rule covers.")
        else:
            self.say("Waiting for the first condition…" if frame.learning else "No rule was kept.")

    def _show(self, model: RuleList, rule: int | None, draft: Draft) -> None:
        self.say("")
        if model is self._shown[0] and rule == self._shown[1]:
            return
        self._shown, self._cells.kept = (model, rule), draft.kept
        steps, outcome, growing = draft.steps, quoted(model.classes[draft.outcome]), draft.state == "growing"
        name = _ORIGINS[draft.origin] if rule is None else f"Rule {rule + 1}"
        fate = "growing…" if growing else f"kept {draft.kept} of {len(steps)}"
        self.caption.write(f"{name} for {outcome}: {fate}")

        def condition(at: int) -> str:
            return conditions_text(model.features, steps[[at]])

        def in_export(records: np.ndarray) -> list[str]:
            return [condition(at) + " (pruned)" * (at >= draft.kept) for at in records.tolist()]

        def tally(at: int, part: slice) -> str:
            p, n = steps[at, part] * model.unit
            return "" if growing and part is PRUNING else f"{rows_text(p)} of {rows_text(p + n)}"

        columns = [
            TableColumn("Condition", condition, stretch=True, texts=in_export),
            TableColumn("Growing", lambda at: tally(at, GROWING), numeric=True, help=_HELP.format("growing")),
            TableColumn("Pruning", lambda at: tally(at, PRUNING), numeric=True, help=_HELP.format("pruning")),
        ]
        weights = steps[:, GROWING.start :].T * model.unit
        exported = [figures(title, each, rows_text) for title, each in zip(_EXPORTED, weights, strict=True)]
        self.table.show_records(columns, np.arange(len(steps)), [columns[0], *exported])
        if growing:
            self.table.scrollToBottom()

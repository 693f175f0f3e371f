"""One rule, condition by condition: as it grew, and where pruning cut it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.algorithms.rules.ripper.conditions import GROWING, PRUNING
from fivetribes.algorithms.rules.ripper.model import Draft, RuleList
from fivetribes.algorithms.rules.ripper.wording import conditions_text, rows_text
from fivetribes.translation import tr, tr_in
from fivetribes.words import quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures
from fivetribes_plugins.rules.ripper.picking import picked, waiting

_ORIGINS = tr("New rule"), tr("Replacement"), tr("Revision")
_EXPORTED = tr("Growing, right"), tr("Growing, wrong"), tr("Pruning, right"), tr("Pruning, wrong")
_GROWING_HELP = tr(
    "Of the growing rows that pass this condition and those above it, how many are of the rule's class"
)
_PRUNING_HELP = tr(
    "Of the pruning rows that pass this condition and those above it, how many are of the rule's class"
)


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
            self.say(tr("The default is not grown. It takes the rows that no rule covers."))
        else:
            self.say(tr("Waiting for the first condition…") if frame.learning else tr("No rule was kept."))

    def _show(self, model: RuleList, rule: int | None, draft: Draft) -> None:
        self.say("")
        if model is self._shown[0] and rule == self._shown[1]:
            return
        self._shown, self._cells.kept = (model, rule), draft.kept
        steps, outcome, growing = draft.steps, quoted(model.classes[draft.outcome]), draft.state == "growing"
        name = _ORIGINS[draft.origin] if rule is None else tr("Rule {rule}", rule=rule + 1)
        fate = tr("growing…") if growing else tr("kept {kept} of {count}", kept=draft.kept, count=len(steps))
        self.caption.write(tr("{name} for {outcome}: {fate}", name=name, outcome=outcome, fate=fate))

        def condition(at: int) -> str:
            return conditions_text(model.features, steps[[at]])

        def in_export(records: np.ndarray) -> list[str]:
            return [condition(at) + tr(" (pruned)") * (at >= draft.kept) for at in records.tolist()]

        def tally(at: int, part: slice) -> str:
            p, n = steps[at, part] * model.unit
            if growing and part is PRUNING:
                return ""
            return tr("{right} of {covered}", right=rows_text(p), covered=rows_text(p + n))

        columns = [
            TableColumn(tr("Condition"), condition, stretch=True, texts=in_export),
            TableColumn(
                tr_in("rows", "Growing"), lambda at: tally(at, GROWING), numeric=True, help=_GROWING_HELP
            ),
            TableColumn(
                tr_in("rows", "Pruning"), lambda at: tally(at, PRUNING), numeric=True, help=_PRUNING_HELP
            ),
        ]
        weights = steps[:, GROWING.start :].T * model.unit
        exported = [figures(title, each, rows_text) for title, each in zip(_EXPORTED, weights, strict=True)]
        self.table.show_records(columns, np.arange(len(steps)), [columns[0], *exported])
        if growing:
            self.table.scrollToBottom()

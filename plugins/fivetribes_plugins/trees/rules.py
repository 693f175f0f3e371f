"""The tree as if-then rules, one for each leaf."""

from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt

from fivetribes.algorithms.trees import wording
from fivetribes.algorithms.trees.model import Tree
from fivetribes.words import counted, percent, short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_plugins.trees.parts import Caption, stacked
from fivetribes_plugins.trees.selection import WAITING, node_on, route_to, rows_text

_ROWS_COLUMN = 2
_CONDITIONS_PER_LINE = 3
_MOST_LINES = 3
_RULES_KEPT = 500


class RulesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setWordWrap(True)
        self.table.sort_by(_ROWS_COLUMN, Qt.SortOrder.DescendingOrder)
        self.table.selectionModel().selectionChanged.connect(self._rule_picked)
        self.table.model().modelReset.connect(self._mark_selected)
        self.set_content(stacked(self.table, self.caption))
        self._tree: Tree | None = None

    def draw(self, frame: Frame) -> None:
        tree = frame.model
        self.say(WAITING if tree is None else "")
        if tree is not None and tree is not self._tree:
            self._tree = tree
            leaves = np.flatnonzero(tree.branches == 0)
            conditions = min(int(tree.depth[-1]), len(tree.features))
            lines = min(max(-(-conditions // _CONDITIONS_PER_LINE), 1), _MOST_LINES)
            self.table.verticalHeader().setDefaultSectionSize(
                lines * self.table.fontMetrics().lineSpacing() + 8
            )
            self.table.show_records(_columns(tree), leaves)
            self.caption.write(
                f"{counted(len(leaves), 'rule')} for {tree.target.name}, measured on the training rows. "
                "Select one to select its leaf."
            )
        self._mark_selected()

    def _marked(self) -> int | None:
        rows = self.table.selectionModel().selectedRows()
        return self.table.record_at(rows[0].row()) if rows else None

    def _rule_picked(self) -> None:
        leaf, tree = self._marked(), self._tree
        if tree is not None and leaf is not None and leaf != node_on(tree, self.selection.value):
            self.selection.set(route_to(tree, leaf))

    def _mark_selected(self) -> None:
        if self._tree is None or (node := node_on(self._tree, self.selection.value)) == self._marked():
            return
        if self._tree.branches[node]:
            self.table.clearSelection()
        else:
            in_order = self.table.model().records  # type: ignore[attr-defined]
            self.table.selectRow(int(np.argmax(in_order == node)))


def _columns(tree: Tree) -> list[TableColumn]:
    rule = lru_cache(_RULES_KEPT)(partial(wording.rule, tree))

    def errors() -> np.ndarray:
        return tree.error / np.where(tree.weight > 0, tree.weight, np.nan)

    def quality(leaf: int) -> str:
        if not rule(leaf).weight:
            return "–"
        error = rule(leaf).error
        return percent(1 - error) if tree.classes else f"±{short_number(error, 3)}"

    if tree.classes:
        help = "How often the rule is right on the training rows that it covers"
        last = TableColumn("Right", quality, lambda: -errors(), numeric=True, help=help)
    else:
        help = "Root mean squared error on the training rows that the rule covers"
        last = TableColumn("Typical error", quality, errors, numeric=True, help=help)
    return [
        TableColumn("If", lambda leaf: " and ".join(rule(leaf).conditions) or "any row", stretch=True),
        TableColumn("Then", partial(wording.outcome_text, tree), lambda: tree.prediction, not tree.classes),
        TableColumn(
            "Rows",
            lambda leaf: rows_text(tree.weight[leaf]),
            lambda: tree.weight,
            numeric=True,
            help="The training rows that the rule covers",
        ),
        last,
    ]

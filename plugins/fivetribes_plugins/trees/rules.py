"""The tree as if-then rules, one for each leaf."""

from functools import lru_cache, partial
from math import inf

import numpy as np
from PySide6.QtCore import Qt

from fivetribes.algorithms.trees import wording
from fivetribes.algorithms.trees.model import Tree
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, percent, short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.trees.selection import WAITING, node_on, route_to, rows_text

_ROWS_COLUMN = 2
_RULES_KEPT = 500


class RulesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = WrappingTable(), Caption()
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
            self.table.show_records(_columns(tree), leaves)
            self.caption.write(
                tr(
                    "{rules} for {name}, measured on the training rows.",
                    rules=counted(len(leaves), "rule"),
                    name=tree.target.name,
                ),
                tr("Select one to select its leaf."),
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
            self.table.selectRow(self.table.row_of(node) or 0)


def _if_text(rule: wording.Rule) -> str:
    return wording.all_conditions(rule.conditions) or tr("any row")


def _columns(tree: Tree) -> list[TableColumn]:
    rule = lru_cache(_RULES_KEPT)(partial(wording.rule, tree))

    def errors(nodes: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        return tree.error[nodes] / np.where(tree.weight[nodes] > 0, tree.weight[nodes], np.nan)

    def in_full(leaves: np.ndarray) -> list[str]:
        return [_if_text(wording.rule(tree, leaf, most_named=inf)) for leaf in leaves.tolist()]

    def quality(leaf: int) -> str:
        if not rule(leaf).weight:
            return "–"
        error = rule(leaf).error
        return percent(1 - error) if tree.classes else f"±{short_number(error, 3)}"

    if tree.classes:
        help = tr("How often the rule is right on the training rows that it covers")
        last = TableColumn(
            tr_in("correct", "Right"),
            quality,
            lambda: -errors(),
            True,
            help=help,
            values=lambda at: 1 - errors(at),
        )
    else:
        help = tr("Root mean squared error on the training rows that the rule covers")
        last = TableColumn(
            tr("Typical error"), quality, errors, True, help=help, values=lambda at: errors(at) ** 0.5
        )
    return [
        TableColumn(tr("If"), lambda leaf: _if_text(rule(leaf)), stretch=True, texts=in_full),
        TableColumn(
            tr("Then"),
            partial(wording.outcome_text, tree),
            lambda: tree.prediction,
            not tree.classes,
            values=None if tree.classes else tree.prediction.__getitem__,
        ),
        figures(tr("Rows"), tree.weight, rows_text, tr("The training rows that the rule covers")),
        last,
    ]

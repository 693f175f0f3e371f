"""The selected node's rows, as the file has them."""

from collections.abc import Callable

import numpy as np

from fivetribes.data.table import Column
from fivetribes.words import counted, percent
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_plugins.trees.node_view import NodeView, Subject
from fivetribes_plugins.trees.selection import conditions_text

_MOST_COLUMNS = 100


class RowsView(NodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.set_content(stacked(self.table, self.caption))

    @staticmethod
    def study(subject: Subject) -> tuple[np.ndarray, np.ndarray | None]:
        """The rows' positions in the file, and the share of every row there unless all are whole."""
        rows, shares = subject.rows()
        records = rows if subject.data.rows is None else subject.data.rows[rows]
        if (shares == 1).all():
            return records, None
        return records, np.bincount(records, shares, len(subject.source))

    def present(self, subject: Subject, found: tuple[np.ndarray, np.ndarray | None]) -> None:
        records, shares = found
        size, shown = len(subject.source), _columns_shown(subject)
        columns = [TableColumn("Row", lambda row: f"{row + 1:,}", lambda: np.arange(size), numeric=True)]
        columns += [
            TableColumn(column.name, column.cell, _keys(column), not column.is_coded) for column in shown
        ]
        if shares is not None:
            help = "A row with a gap in a tested column is shared among the branches"
            columns.insert(
                1, TableColumn("Share", lambda row: percent(shares[row]), lambda: shares, True, help=help)
            )
        self.table.show_records(columns, records)
        rows, conditions = counted(len(records), "row"), conditions_text(subject.tree, subject.node)
        sentence = (
            f"{rows} where {conditions}." if conditions else f"{rows} at the root. Click a node for its rows."
        )
        if shares is not None:
            sentence += f" {np.count_nonzero(shares[records] < 1):,} of them count only in part."
        if len(shown) < len(subject.source.columns):
            sentence += f" Showing {len(shown)} of {len(subject.source.columns):,} columns."
        self.caption.write(sentence)


def _keys(column: Column) -> Callable[[], np.ndarray]:
    return lambda: column.values


def _columns_shown(subject: Subject) -> list[Column]:
    """The target, then the rest in the file's order. A very wide table keeps those tested on the way."""
    tree, table = subject.tree, subject.source
    tests = [node for node in tree.path(subject.node) if tree.branches[node]]
    tested = [table[tree.features[column].name] for column in tree.nodes["column"][tests]]
    wanted = dict.fromkeys([table.target, *tested[::-1], *table.columns[:_MOST_COLUMNS]])
    kept = set(list(wanted)[1:_MOST_COLUMNS])
    return [table.target, *(column for column in table.columns if column in kept)]

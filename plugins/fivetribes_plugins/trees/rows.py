"""The selected node's rows, as the file has them."""

import numpy as np

from fivetribes.data.table import Column
from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.source_table import row_numbers, table_column
from fivetribes_desktop.views.table import ArrayTable, figures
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
        table, shown = subject.source, _columns_shown(subject)
        leading = [row_numbers(tr("Row"), len(table))]
        if shares is not None:
            help = tr("A row with a gap in a tested column is shared among the branches")
            leading.append(figures(tr("Share"), shares, percent, help))
        every = dict.fromkeys([table.target, *table.columns])
        self.table.show_records(
            [*leading, *map(table_column, shown)], records, [*leading, *map(table_column, every)]
        )
        rows, conditions = counted(len(records), "row"), conditions_text(subject.tree, subject.node)
        said = [
            tr(
                "{rows} where {conditions}." if conditions else "{rows} at the root.",
                rows=rows,
                conditions=conditions,
            )
        ]
        if shares is not None:
            said.append(
                tr("{count:,} of them count only in part.", count=np.count_nonzero(shares[records] < 1))
            )
        if len(shown) < len(table.columns):
            said.append(
                tr("Showing {shown} of {total:,} columns.", shown=len(shown), total=len(table.columns))
            )
        self.caption.write(sentences(*said), "" if conditions else tr("Click a node for its rows."))


def _columns_shown(subject: Subject) -> list[Column]:
    """The target, then the rest in the file's order. A very wide table keeps those tested on the way."""
    tree, table = subject.tree, subject.source
    tests = [node for node in tree.path(subject.node) if tree.branches[node]]
    named = (table.find(tree.features[column].name) for column in tree.nodes["column"][tests])
    tested = list(filter(None, named))  # a word's count or a date's part is no column of the table
    wanted = dict.fromkeys([table.target, *tested[::-1], *table.columns[:_MOST_COLUMNS]])
    kept = set(list(wanted)[1:_MOST_COLUMNS])
    return [table.target, *(column for column in table.columns if column in kept)]

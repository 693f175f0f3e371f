"""What is written under the tree's tips."""

import numpy as np

from fivetribes.algorithms.clustering.hierarchical.tree import MergeTree
from fivetribes.data.table import Table
from fivetribes.running.clusters import known_class
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.explore.tips import row_lines
from fivetribes_desktop.text import shortened

_MOST_NAMED = 4  # rows of one tip
_LONGEST = 60  # characters


class Names:
    """Rows go by the first label column, or else by their known class, or else by their number."""

    def __init__(self, run: Run, tree: MergeTree) -> None:
        assert isinstance(run.source, Table) and run.dataset.rows is not None
        self.table, leaves = run.source, len(tree.weights)
        self.column = next((c for c in self.table.columns if c.role == "label"), None) or known_class(run)
        self._rows, self._leaf_of_row = run.dataset.rows, tree.leaf_of_row
        self._before = np.append(0, np.cumsum(np.bincount(tree.leaf_of_row)))
        self._example = np.empty(leaves, np.int64)
        self._example[tree.leaf_of_row[::-1]] = self._rows[::-1]

    def size(self, first: int, end: int) -> int:
        return int(self._before[end] - self._before[first])

    def label(self, first: int, end: int, folded: bool) -> str:
        """Among folded branches, only a name of its own is worth a leaf's taking more room."""
        size = self.size(first, end)
        if end - first > 1 or (folded and not (self.column and self.column.role == "label")):
            return f"({size:,})"
        return self._name(int(self._example[first])) + f" +{size - 1:,}" * (size > 1)

    def described(self, first: int, end: int) -> list[str]:
        size = self.size(first, end)
        if size == 1:
            return row_lines(self.table, int(self._example[first]), ())
        rows = self._rows[(first <= self._leaf_of_row) & (self._leaf_of_row < end)][:_MOST_NAMED]
        heading = counted(size, "row") if end - first > 1 else counted(size, "identical row")
        return [heading, *map(self._name, rows.tolist()), *["…"] * (size > _MOST_NAMED)]

    def _name(self, row: int) -> str:
        return shortened((self.column and self.column.cell(row)) or tr("row {row:,}", row=row + 1), _LONGEST)

"""The itemsets as a table with bars, filling as they are found."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.itemsets.model import Patterns
from fivetribes.algorithms.itemsets.wording import share
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_plugins.itemsets.listing import Column, Listing
from fivetribes_plugins.itemsets.shortlist import why_no_itemsets

_BAR_COLUMN = 4


def _counts(model: Patterns, rows: np.ndarray) -> np.ndarray:
    return model.itemsets.count[rows]


class ItemsetListing(Listing):
    best_by = 3
    columns = (
        Column(tr("Itemset"), lambda model, row: ", ".join(model.itemsets[row].items), stretch=True),
        Column(
            tr_in("how many", "Items"),
            lambda model, row: str(model.itemsets.size[row]),
            lambda model, rows: model.itemsets.size[rows],
        ),
        Column(tr_in("how many", "Baskets"), lambda model, row: f"{model.itemsets.count[row]:,}", _counts),
        Column(
            tr("Support"),
            lambda model, row: share(model.itemsets.count[row] / model.itemsets.baskets),
            lambda model, rows: _counts(model, rows) / model.itemsets.baskets,
            tr("The share of baskets that hold all these items"),
        ),
        Column("", lambda model, row: "", _counts, tr("Support, against that of the commonest item")),
    )

    def __init__(self) -> None:
        super().__init__()
        self.table.setItemDelegateForColumn(_BAR_COLUMN, BarCells(self.table, self._bar))

    def total(self, model: Patterns) -> int:
        return len(model.itemsets)

    def counted(self, model: Patterns, count: int) -> str:
        return model.outcome.counted(count)

    @staticmethod
    def passes(model: Patterns, terms: list[np.ndarray], others: Hashable, rows: np.ndarray) -> np.ndarray:
        for marked in terms:
            rows = rows[model.itemsets.count_marked(rows, marked) > 0]
        return rows

    def show_rows(self, model: Patterns, rows: np.ndarray) -> None:
        super().show_rows(model, rows)
        self.table.setColumnWidth(_BAR_COLUMN, 150)

    def _bar(self, row: int) -> Shares:
        assert self.model is not None
        return [
            (self.model.itemsets.count[row] / self.model.outcome.top_count, QColor(theme.current().accent))
        ]


class ItemsetsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.listing = ItemsetListing()
        self.set_content(self.listing)

    def draw(self, frame: Frame) -> None:
        self.say(why_no_itemsets(frame))
        if not self.message:
            self.listing.show_model(frame.model)

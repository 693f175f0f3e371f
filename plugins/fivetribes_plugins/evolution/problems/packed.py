"""What is in the knapsack, and what was left out."""

from typing import Any

import numpy as np

from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_plugins.evolution.problems.picks import PicksView


class PackedView(PicksView):
    def _listing(self, knapsack: Any, model: Any) -> tuple[str, list[TableColumn], np.ndarray]:
        weights, values, _ = knapsack.load
        packed = model.best
        self._lengths = values / (values.max() or 1)
        worth = np.divide(values, weights, out=np.full(len(values), np.inf), where=weights > 1e-200)
        columns = [
            TableColumn(tr_in("knapsack", "Item"), knapsack.name_of),
            TableColumn(tr("Packed"), lambda item: tr("yes") if packed[item] else tr("no"), lambda: ~packed),
            figures(tr_in("knapsack", "Weight"), weights, _spelt),
            figures(
                tr("Value for weight"), worth, lambda each: short_number(each, 3) if each < np.inf else "–"
            ),
            figures(tr_in("knapsack", "Value"), values, _spelt),
        ]
        return tr("Packed {totals}.", totals=knapsack.totals(packed)), columns, np.lexsort((-worth, ~packed))


def _spelt(amount: float) -> str:
    return short_number(amount, 7)

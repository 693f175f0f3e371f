"""Every marginal in a list, and the selected variable's own table."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex

from fivetribes.data.network import Network
from fivetribes.translation import tr
from fivetribes.words import chance, listed, quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.bayes.network.base import EvidenceView

_VARIABLE, _BARS = 0, 3
_ROOM_FOR_PARENTS = 32  # characters


class MarginalsView(EvidenceView):
    def __init__(self, selection: Selection) -> None:
        self.table = ArrayTable()
        super().__init__(selection, self.table)
        self._model: object = None
        self._owners = self._states = self._shares = np.empty(0, np.int64)
        self.table.setAccessibleName(tr("Marginals"))
        self.table.setItemDelegateForColumn(_BARS, BarCells(self.table, self._bar))
        self.table.clicked.connect(self._clicked)

    def show_model(self, frame: Frame) -> None:
        if (model := frame.model) is self._model:
            return
        if model.marginals is None:
            return self.say(tr("There are no probabilities yet."))
        network, self._model, self._shares = model.shown_network, model, model.marginals
        self._owners = owners = np.repeat(np.arange(len(network)), network.widths)
        self._states = states = np.arange(len(owners)) - network.state_starts[owners]
        seen = model.evidence[owners] == states
        columns = [
            TableColumn(
                tr("Variable"), lambda at: network.names[owners[at]], lambda: np.array(network.names)[owners]
            ),
            TableColumn(tr("State"), lambda at: network.states[owners[at]][states[at]]),
            figures(tr("Probability"), model.marginals, chance),
            TableColumn("", lambda at: "", stretch=True),
            *([] if model.exact is None else [figures(tr("Exact"), model.exact, chance)]),
            TableColumn(tr("Observed"), lambda at: "✓" * bool(seen[at]), lambda: ~seen, centred=True),
        ]
        place = self.table.verticalScrollBar().value()
        self.table.show_records(columns, np.arange(len(owners)), columns[:_BARS] + columns[_BARS + 1 :])
        self.table.verticalScrollBar().setValue(place)

    def _bar(self, record: int) -> Shares:
        return [(self._shares[record], theme.class_colour(self._states[record]))]

    def _clicked(self, index: QModelIndex) -> None:
        record = self.table.record_at(index.row())
        self.selection.set(int(self._owners[record]))
        if index.column() != _VARIABLE:
            self.toggle(int(self._owners[record]), int(self._states[record]))


class TableView(View):
    """Until one is selected, it shows the variable with the most parents."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption, self.table = Caption(), ArrayTable()
        self.table.setAccessibleName(tr("Table of probabilities"))
        self.set_content(stacked(self.caption, self.table))
        self._drawn: tuple[object, int] = (None, -1)

    def draw(self, frame: Frame) -> None:
        self.say(tr("There is no network yet.") if frame.model is None else "")
        if frame.model is None:
            return
        network, variable = frame.model.shown_network, self.selection.value
        if variable is None:
            variable = int(np.argmax(list(map(len, network.parents))))
        if self._drawn[0] is network.probabilities and self._drawn[1] == variable:
            return
        self._drawn, table = (network.probabilities, variable), network.table(variable)
        parents = [network.names[parent] for parent in network.parents[variable]]
        name = quoted(network.names[variable])
        self.caption.write(
            tr("{name}, given {parents}", name=name, parents=listed(parents))
            if parents
            else tr("{name}, which has no parents", name=name)
        )
        conditions = [
            TableColumn(name, partial(_given, network, variable, at)) for at, name in enumerate(parents)
        ]
        chances = [
            figures(f"P({state})", each, "{:.4g}".format)
            for state, each in zip(network.states[variable], table.T, strict=True)
        ]
        # The card is narrow, and long names would push every probability out of sight.
        wide = sum(len(name) + 4 for name in parents) > _ROOM_FOR_PARENTS
        columns = chances + conditions if wide else conditions + chances
        self.table.show_records(columns, np.arange(len(table)))


def _given(network: Network, variable: int, parent: int, row: int) -> str:
    return network.given(variable, row)[parent]

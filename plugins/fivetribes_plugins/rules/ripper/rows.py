"""The rows that the picked rule decides, as the file has them."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import merged
from fivetribes.algorithms.rules.ripper.model import RuleList
from fivetribes.algorithms.rules.ripper.wording import conditions_text
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.source_table import row_numbers, table_column
from fivetribes_desktop.views.table import ArrayTable
from fivetribes_desktop.workers.background import Background
from fivetribes_plugins.rules.ripper.picking import picked, waiting

_MOST_COLUMNS = 100
_CELLS_PER_PAUSE = 500_000


class _Found(NamedTuple):
    model: RuleList
    rule: int
    records: np.ndarray  # positions in the file


def _finding(model: RuleList, rule: int, data: Dataset) -> Pauses[_Found]:
    parts, size = [], max(1, _CELLS_PER_PAUSE // max(1, len(data.features)))
    for first in range(0, len(data), size):
        parts.append(first + np.flatnonzero(model.deciding(data.X[first : first + size]) == rule))
        yield
    rows = np.concatenate(parts)
    return _Found(model, rule, rows if data.rows is None else data.rows[rows])


class RowsView(View):
    """With no rule picked, those that are left."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.set_content(stacked(self.table, self.caption))
        self._background = Background(self)
        self._background.done.connect(self._show)
        self._frame: Frame
        self._counts: np.ndarray | None = None
        self._rule = -1

    @property
    def busy(self) -> bool:
        return self._background.busy

    def draw(self, frame: Frame) -> None:
        self._frame, model, data = frame, frame.model, frame.run.prepared
        here = isinstance(data, Dataset) and len(data) and isinstance(frame.run.source, Table)
        self.say(waiting(frame) or ("" if here else tr("The rows that it learnt from are not here.")))
        if self.message:
            return
        rule = len(model.rules) if (chosen := picked(self.selection, model)) is None else chosen
        if not self.busy and (rule != self._rule or model.counts is not self._counts):
            self._rule, self._counts = rule, model.counts
            self._background.run(partial(_finding, model, rule, data))

    def _show(self, found: _Found) -> None:
        (model, rule, records), table = found, self._frame.run.source
        assert isinstance(table, Table)
        steps = model.conditions(rule) if rule < len(model.rules) else model.steps[:0]
        tested = (table.find(model.features[column].name) for column, _, _ in merged(steps))
        every = dict.fromkeys(filter(None, [table.target, *tested, *table.columns]))
        columns = [row_numbers(tr("Row"), len(table)), *map(table_column, every)]
        self.table.show_records(columns[:_MOST_COLUMNS], records, columns)
        rows = counted(len(records), "row")
        if len(steps):
            self.caption.write(
                tr(
                    "Rule {rule} decides {rows}: {conditions}.",
                    rule=rule + 1,
                    rows=rows,
                    conditions=conditions_text(model.features, steps),
                )
            )
        else:
            self.caption.write(
                tr("{rows} that no rule covers.", rows=rows), tr("Pick a rule under Rules for its rows.")
            )
        self.draw(self._frame)

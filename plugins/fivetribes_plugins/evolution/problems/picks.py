"""A list of things of which the best solution picks some."""

from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn


class PicksView(View):
    """Each has a bar of its last figure, which is coloured if it is picked."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption, self.table = Caption(), ArrayTable()
        self._bars = BarCells(self.table, self._bar)
        self._model: Any = None
        self._lengths = np.empty(0)
        self.set_content(stacked(self.caption, self.table))

    def draw(self, frame: Frame) -> None:
        self.say(tr("Nothing has been scored yet.") if frame.model is None else "")
        if frame.model is None or frame.model is self._model:
            return
        self._model, scrolled = frame.model, self.table.verticalScrollBar().value()
        sentence, columns, order = self._listing(getattr(frame.run.source, "definition", None), frame.model)
        self.caption.write(sentence)
        self.table.setItemDelegateForColumn(len(columns), self._bars)
        self.table.show_records([*columns, TableColumn("", lambda _: "", stretch=True)], order, columns)
        self.table.verticalScrollBar().setValue(scrolled)

    def _listing(self, problem: Any, model: Any) -> tuple[str, list[TableColumn], np.ndarray]:
        """The caption, the columns and the order of the rows. It also sets `_lengths`."""
        raise NotImplementedError

    def _bar(self, record: int) -> Shares:
        colours = theme.current()
        return [(self._lengths[record], QColor(colours.accent if self._model.best[record] else colours.line))]

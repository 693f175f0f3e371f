"""A plot above a table, or a sentence while there is nothing to draw."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from fivetribes.evaluation.tuning.trials import Trial
from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.window.parts import Card
from fivetribes_desktop.window.splitter import Splitter
from fivetribes_desktop.window.view_card import titled_card


class Board(QStackedWidget):
    def __init__(self, table_name: str) -> None:
        super().__init__()
        self.hint = label(style="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture: QWidget | None = None
        self._table_name = table_name
        empty = Card()
        empty.box.addWidget(self.hint)
        self.addWidget(empty)

    @cached_property
    def _cards(self) -> tuple[Card, Card]:
        """Built when first needed, like the table, so that the page opens quickly."""
        above = titled_card(
            tr("Plot"),
            lambda: (
                (self.picture, tr("{table_name} plot", table_name=self._table_name)) if self.picture else None
            ),
        )
        below = titled_card(tr("Table"), lambda: (self.table, self._table_name))
        both = Splitter("tune", 0.63)
        both.addWidget(above)
        both.addWidget(below)
        self.addWidget(both)
        return above, below

    @cached_property
    def table(self) -> ArrayTable:
        self._cards[1].box.addWidget(table := ArrayTable(), 1)
        table.setAccessibleName(self._table_name)
        return table

    def say(self, hint: str) -> None:
        self.hint.setText(hint)
        self.setCurrentIndex(0)

    def set_picture(self, picture: QWidget | None) -> None:
        if self.picture is not None:
            self.picture.hide()
            self.picture.deleteLater()
        self.picture = picture
        if picture is not None:
            self._cards[0].box.addWidget(picture, 1)

    def show_table(
        self, columns: Sequence[TableColumn], trials: Sequence[Trial], order: Sequence[Trial]
    ) -> None:
        """`order` lists those to show."""
        positions = {trial: position for position, trial in enumerate(trials)}
        self.table.show_records(columns, np.array([positions[trial] for trial in order], np.int64))
        self.setCurrentIndex(1)

"""A plot above a table, or a sentence while there is nothing to draw."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from fivetribes.evaluation.tuning.trials import Trial
from fivetribes_desktop.text import label
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.window.parts import GAP, Card


class Board(QStackedWidget):
    def __init__(self, table_name: str) -> None:
        super().__init__()
        self.hint = label(style="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture: QWidget | None = None
        self.table = ArrayTable()
        self.table.setAccessibleName(table_name)
        empty, self._above, below = Card(), Card(), Card()
        empty.box.addWidget(self.hint)
        below.box.addWidget(self.table)
        cards = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        cards.addWidget(self._above)
        cards.addWidget(below)
        cards.setSizes([1700, 1000])
        self.addWidget(empty)
        self.addWidget(cards)

    def say(self, hint: str) -> None:
        self.hint.setText(hint)
        self.setCurrentIndex(0)

    def set_picture(self, picture: QWidget | None) -> None:
        if self.picture is not None:
            self.picture.hide()
            self.picture.deleteLater()
        self.picture = picture
        if picture is not None:
            self._above.box.addWidget(picture)

    def show_table(
        self, columns: Sequence[TableColumn], trials: Sequence[Trial], order: Sequence[Trial]
    ) -> None:
        """`order` lists those to show."""
        positions = {trial: position for position, trial in enumerate(trials)}
        self.table.show_records(columns, np.array([positions[trial] for trial in order], np.int64))
        self.setCurrentIndex(1)

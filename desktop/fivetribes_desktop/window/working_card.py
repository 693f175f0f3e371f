"""Shows a step's working: a sentence and formulas, beside a small table."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from fivetribes.contract.working import Working
from fivetribes.running.stepping import Account
from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.window.parts import Card, Line, scrolling, show_text, stack
from fivetribes_resources import ICONS

_LINES_HIGH = 6  # of the table, below its headings
_WIDEST_COLUMN = 230


class WorkingCard(Card):
    """Its height is fixed, so that the views keep still from step to step."""

    def __init__(self) -> None:
        super().__init__(horizontal=True)
        self.setAccessibleName(tr("The working"))
        self.working: Working | None = None
        self._account: Account | None = None
        self.sentence, self.formulas = label(wrap=True), label(style="formula", wrap=True)
        words = QWidget()
        stack(words, self.sentence, self.formulas, gap=4).addStretch()
        for text in (self.sentence, self.formulas):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setMinimumWidth(1)
        area = scrolling(words)
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # long working can be scrolled by keyboard
        area.setAccessibleName(tr("This step in words"))
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("This step's numbers"))
        self.table.horizontalHeader().setSortIndicatorShown(False)
        self.table.verticalHeader().setDefaultSectionSize(line := self.fontMetrics().height() + 3)
        self._body, self._gist = QWidget(), Line()
        stack(self._body, area, self.table, horizontal=True, gap=12).setStretch(0, 1)
        self._body.setFixedHeight((_LINES_HIGH + 1) * line + 2)
        self.fold = QToolButton()
        self.fold.setCheckable(True)
        self.fold.toggled.connect(self._fold)
        self.box.setContentsMargins(12, 6, 4, 6)
        self.box.setSpacing(2)
        self.box.addWidget(self._body, 1)
        self.box.addWidget(self._gist, 1)
        self.box.addWidget(self.fold, 0, Qt.AlignmentFlag.AlignTop)
        self.setMinimumHeight(1)  # or the window would grow before the small cards have given way
        self._fold(False)
        self.hide()

    def _fold(self, folded: bool) -> None:
        """Down to its sentence, which leaves the room to the views."""
        self._body.setVisible(not folded)
        self._gist.setVisible(folded)
        self.fold.setText(tr("Show all the working") if folded else tr("Fold the working, to see more views"))
        self.fold.setToolTip(self.fold.text())
        self.fold.setIcon(QIcon(str(ICONS / ("chevron-up.svg" if folded else "chevron.svg"))))

    def show_step(self, account: Account | None) -> None:
        self.setVisible(account is not None)
        if account is None or account is self._account:
            return
        self._account = account
        self.working = working = account.working or Working(account.place, account.figures)
        for words in (self.sentence, self._gist):
            words.setText(working.sentence)
        show_text(self.formulas, "\n".join(working.formulas))
        cells = working.cells()
        columns = [
            TableColumn(
                title,
                [row[at] for row in cells].__getitem__,
                numeric=not all(isinstance(row[at], str) for row in working.rows),
            )
            for at, title in enumerate(working.columns)
        ]
        self.table.setVisible(bool(cells))
        self.table.show_records(columns, np.arange(len(cells)))
        if working.marked is not None:
            self.table.selectRow(working.marked)
        measure = self.table.fontMetrics().horizontalAdvance
        for at, title in enumerate(working.columns):  # tighter than usual, to leave room for the formulas
            widest = max(map(measure, [title, *(row[at] for row in cells)]))
            self.table.setColumnWidth(at, min(widest + 18, _WIDEST_COLUMN))
        wanted = self.table.horizontalHeader().length() + self.table.verticalScrollBar().sizeHint().width()
        self.table.setFixedWidth(min(wanted, max(200, self.window().width() // 3)))

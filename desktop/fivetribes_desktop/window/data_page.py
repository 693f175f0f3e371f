"""The page where data is looked at and put right."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from fivetribes.contract.challenge import KINDS
from fivetribes.data.facts import Facts
from fivetribes.data.filtering import Filter
from fivetribes.data.table import Kind, Role, Table
from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.views.source_table import relation_columns
from fivetribes_desktop.views.table import ArrayTable
from fivetribes_desktop.window.column_list import ColumnList
from fivetribes_desktop.window.data_card import facts_of
from fivetribes_desktop.window.data_tabs import DataTabs
from fivetribes_desktop.window.document import Document
from fivetribes_desktop.window.filter_bar import FilterBar
from fivetribes_desktop.window.opener import Attempt
from fivetribes_desktop.window.page import Page
from fivetribes_desktop.window.parts import ActionButton, Card, Line, scrolling, stack
from fivetribes_desktop.window.workspace import Workspace

_MOST_NOTE_LINES = 6


class DataPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        commands, opener = workspace.commands, workspace.opener
        self._opener = opener
        self.document: Document | None = None
        self._name, self.facts = Line(style="title"), label(style="muted", wrap=True)
        self.notes = label(style="warning", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.columns, self.filters, self.tabs = ColumnList(), FilterBar(), DataTabs()
        self._notes_area, self._notes_card = scrolling(self.notes), Card()
        self._notes_card.box.addWidget(self._notes_area)
        about = Card()
        about.box.addWidget(self._name)
        about.box.addWidget(self.facts)
        buttons = map(ActionButton, (commands.reading, commands.undo, commands.redo))
        about.box.addLayout(stack(None, *buttons, horizontal=True, gap=6))
        self.relations, self._relations_card = ArrayTable(), Card()
        self._relations_card.box.addWidget(self.relations)
        left = QWidget()
        left.setFixedWidth(max(312, 38 * self.fontMetrics().horizontalAdvance("0")))
        column = stack(left, about, self.columns, self._relations_card)
        column.setStretch(1, 1)
        column.setStretch(2, 1)
        column.addStretch(0)
        right = stack(None, self._notes_card, self.filters, self.tabs)
        right.setStretch(2, 1)
        stack(self, left, horizontal=True).addLayout(right, 1)
        self.columns.kind_chosen.connect(self._change_kind)
        self.columns.role_chosen.connect(self._change_role)
        self.filters.chosen.connect(self._filter)
        self.tabs.picked.connect(self._pick)
        opener.refused.connect(self.columns.show_selected)
        opener.cancel_button.clicked.connect(self.columns.show_selected)

    def restyle(self) -> None:
        self.tabs.restyle()

    def enter(self) -> None:
        if (document := self.workspace.history.current) is self.document:
            return
        self.document, source = document, document.source
        self._name.setText(source.name)
        self.facts.setText(
            facts_of(source)
            + ("\n" + tr("filtered from {rows:,}", rows=len(document.whole)) if document.filters else "")
        )
        notes = document.whole.notes
        if source.kind in KINDS:
            notes = (
                tr(
                    "Plotting and filtering need a table. Edit this {kind} on the Model page.",
                    kind=tr(source.kind),
                ),
                *notes,
            )
        self.notes.setText("\n".join(notes))
        self._notes_card.setVisible(bool(notes))
        needed = self.notes.heightForWidth(max(400, self.window().width() - 380))
        self._notes_area.setFixedHeight(min(needed, _MOST_NOTE_LINES * self.fontMetrics().lineSpacing()) + 4)
        self.columns.setVisible(isinstance(source, Table))
        self.filters.setVisible(isinstance(source, Table))
        if isinstance(source, Table):
            self.columns.show_table(source)
            self.filters.show_filters(source, document.filters)
        self._relations_card.setVisible(isinstance(source, Facts))
        if isinstance(source, Facts):
            self.relations.show_records(relation_columns(source), np.arange(len(source.relations)))
        self.tabs.show_source(source)

    def _change_kind(self, names: list[str], kind: Kind) -> None:
        assert self.document is not None
        options, job = (
            self.document.options_for_kind(names, kind),
            partial(self.document.with_columns_reread, names),
        )
        self._opener.read(tr("Changing the kind"), Attempt(self.document.origin, options, job))

    def _change_role(self, names: list[str], role: Role) -> None:
        assert self.document is not None
        self._opener.give(self.document.with_role(names, role))

    def _filter(self, filters: tuple[Filter, ...]) -> None:
        assert self.document is not None
        self._opener.work(tr("Filtering"), partial(self.document.with_filters, filters))

    def _pick(self, rows: np.ndarray, keep: bool) -> None:
        assert self.document is not None
        self._opener.work(tr("Filtering"), partial(self.document.with_picked, rows, keep))

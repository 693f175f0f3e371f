"""Builds conditions on rows, and shows those in force."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QPushButton

from fivetribes.data.filtering import GAP_TESTS, Condition, Filter, tests_for
from fivetribes.data.table import Table
from fivetribes.translation import tr, tr_in
from fivetribes.words import joined
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import as_caption, as_html, label
from fivetribes_desktop.window.parts import Card, stack

_WORDED_TESTS = {
    "contains": tr_in("filter", "contains"),
    **dict(zip(GAP_TESTS, (tr_in("filter", "is missing"), tr_in("filter", "is not missing")), strict=True)),
}
_TEST_LABELS = _WORDED_TESTS | {
    "=": tr_in("filter", "is"),
    "!=": tr_in("filter", "is not"),
    "<=": tr("is at most"),
    ">=": tr("is at least"),
    "<": tr("is below"),
    ">": tr("is above"),
}
_EXAMPLES = {"number": tr("a number"), "date": "2024-03-31"}
_MOST_SUGGESTIONS = 2000
_CHIPS_ACROSS = 4
_WIDEST_CHIP = 180


def _said(each: Filter) -> str:
    if isinstance(each, Condition):
        each = replace(each, test=_WORDED_TESTS.get(each.test, each.test))
    return str(each)


class FilterBar(Card):
    chosen = Signal(object)  # every filter that should now be in force

    def __init__(self) -> None:
        super().__init__()
        self._table = Table(())
        self._filters: tuple[Filter, ...] = ()
        self.chips: list[QPushButton] = []
        self.column, self.test, self.value = Choice(), Choice(), QLineEdit()
        for control, name in (
            (self.column, tr("Column")),
            (self.test, tr_in("filter", "Test")),
            (self.value, tr_in("cell", "Value")),
        ):
            control.setAccessibleName(name)
        self._suggestions = QStringListModel(self)
        completer = QCompleter(self._suggestions, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.value.setCompleter(completer)
        self.add_button = QPushButton(tr_in("rows", "Filter"))
        caption = label(tr("Keep rows where"), "muted")
        row = stack(None, caption, self.column, self.test, self.value, self.add_button, horizontal=True)
        for position, stretch in enumerate((0, 4, 3, 4, 0)):
            row.setStretch(position, stretch)
        self._chip_grid = QGridLayout()
        self._chip_grid.setColumnStretch(_CHIPS_ACROSS, 1)
        self.box.addLayout(row)
        self.box.addLayout(self._chip_grid)
        self.column.changed.connect(self._column_changed)
        self.test.changed.connect(self._enable)
        self.value.textChanged.connect(self._enable)
        self.value.returnPressed.connect(self.add_button.click)
        self.add_button.clicked.connect(self._add)

    def show_filters(self, table: Table, filters: tuple[Filter, ...]) -> None:
        if filters != self._filters or table.name != self._table.name:
            self.value.clear()
        self._table, self._filters = table, filters
        self.column.offer({column.name: column.name for column in table.columns}, self.column.value())
        self._column_changed()
        while self.chips:
            self.chips[-1].hide()
            self.chips.pop().deleteLater()
        for position, each in enumerate(filters):
            text = self.fontMetrics().elidedText(_said(each), Qt.TextElideMode.ElideMiddle, _WIDEST_CHIP)
            chip = QPushButton(as_caption(f"{text}  ×"))
            chip.setProperty("look", "chip")
            chip.setToolTip(as_html(tr("Remove the filter: {filter}", filter=_said(each))))
            chip.clicked.connect(partial(self._remove, position))
            self._chip_grid.addWidget(chip, *divmod(position, _CHIPS_ACROSS))
            self.chips.append(chip)

    def _column_changed(self) -> None:
        column = self._table[self.column.value()]
        self.test.offer({test: _TEST_LABELS[test] for test in tests_for(column)}, self.test.value())
        self._suggestions.setStringList(list(column.categories[:_MOST_SUGGESTIONS]))
        self.value.setPlaceholderText(_EXAMPLES.get(column.kind) or joined(column.categories[:3]))
        self._enable()

    def _enable(self) -> None:
        self.value.setEnabled(self.test.value() not in GAP_TESTS)
        self.add_button.setEnabled(not self.value.isEnabled() or bool(self.value.text().strip()))

    def _add(self) -> None:
        value = self.value.text().strip() if self.value.isEnabled() else ""
        self.chosen.emit((*self._filters, Condition(self.column.value(), self.test.value(), value)))

    def _remove(self, position: int, _checked: bool = False) -> None:
        self.chosen.emit(self._filters[:position] + self._filters[position + 1 :])

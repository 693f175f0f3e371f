"""Choosing the columns that make a table sequences."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from fivetribes.data.calendars import holds_periods
from fivetribes.data.ordering import parts_of, threads_of
from fivetribes.data.series_columns import series_columns
from fivetribes.data.table import ROW_ORDER, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.window.parts import stack

_WORDS = {
    "id": (
        tr("Sequences by"),
        tr("Rows that share a value here, such as a session or a city, are one sequence."),
    ),
    "order": (tr("In order of"), tr("The dates or numbers that put the rows of a sequence in order.")),
    "symbol": (tr("Symbols"), tr("The column that is read in order. The column to predict holds its tags.")),
}


class SequenceColumns(QWidget):
    """Shows what was guessed until the user chooses."""

    chosen = Signal(object)  # an Ordering

    def __init__(self) -> None:
        super().__init__()
        self._table: Table
        self.choices = {part: Choice() for part in _WORDS}
        self._rows = {part: Row(title, self.choices[part], help) for part, (title, help) in _WORDS.items()}
        pair = stack(None, horizontal=True)
        for part in ("id", "order"):
            pair.addWidget(self._rows[part], 1, Qt.AlignmentFlag.AlignTop)
        stack(self, self._rows["symbol"]).insertLayout(0, pair)
        for part, choice in self.choices.items():
            choice.changed.connect(partial(self._choose, part))

    def show_table(self, table: Table, tagged: bool, series: bool = False) -> None:
        """A numeric `series` has only its order to choose."""
        self._table, (id, order), symbol = table, threads_of(table), None
        with suppress(InputError):
            symbol = parts_of(table, tagged).symbol.name
        names = {column.name: column.name for column in table.columns}
        times = {c.name: c.name for c in table.columns if not c.is_coded or (series and holds_periods(c))}
        if series and order is None:
            with suppress(InputError):
                order = next(iter(series_columns(table).timing), None)
        self.choices["id"].offer({"": tr("One sequence"), **names}, id and id.name)
        self.choices["order"].offer({ROW_ORDER: tr("The rows"), **times}, order and order.name)
        self.choices["symbol"].offer(names if symbol else {None: tr("Choose a column"), **names}, symbol)
        self._rows["symbol"].setVisible(tagged and not series)
        self._rows["id"].setVisible(not series)
        # A file of sentences leaves nothing to choose, unless it has more columns than words and tags.
        self.setVisible(not table.ordering.as_read or len(table.columns) > 3 or symbol is None)

    def _choose(self, part: str) -> None:
        """The others are kept as they are shown, unless they named the same column."""
        value, shown = self.choices[part].value(), {name: each.value() for name, each in self.choices.items()}
        shown["symbol"] = self._table.ordering.symbol
        kept = {name: None if each == value else each for name, each in shown.items()}
        self.chosen.emit(replace(self._table.ordering, **kept | {part: value}))

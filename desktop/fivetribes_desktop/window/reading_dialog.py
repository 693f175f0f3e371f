"""A preview of a file's first rows, with the options that say how to read it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QPushButton, QWidget

from fivetribes.contract.fields import hints_of
from fivetribes.data.readers import Ambiguous, Preview, ReadOptions, preview
from fivetribes.data.readers.options import PICTURE_OPTIONS
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice, Entry, ListEntry, NumberEntry
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import as_caption, label
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.window.document import Origin
from fivetribes_desktop.window.parts import GAP, Card, show_text, stack
from fivetribes_desktop.workers.background import Background

_OPTIONS_ACROSS = 4
_MOST_COLUMNS = 200
_MOST_ANSWERS = 4  # more are left to the option's own list


class ReadingDialog(QDialog):
    chosen = Signal(object)  # the ReadOptions

    def __init__(
        self, parent: QWidget, origin: Origin, options: ReadOptions | None, question: Ambiguous | None
    ) -> None:
        super().__init__(parent)
        self._origin, self._given = origin, options or ReadOptions()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(
            tr("How to read {name}", name=Path(origin).name if isinstance(origin, str) else origin.name)
        )
        self.resize(860, 580)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("The data"))
        self.problem = label(style="error", wrap=True)
        self.answers: dict[Any, QPushButton] = {}
        self.rows: dict[str, Row] = {}
        self._asked = question.option if question else None
        self._previewer = Background(self)
        self._previewer.done.connect(self._show_preview)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.open_button = buttons.addButton(tr("Open"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.open_button.setProperty("look", "" if question else "primary")
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)
        rows_card = Card()
        rows_card.box.addWidget(self.table)
        column = stack(self, *([self._question_card(question)] if question else []), self._options_card())
        column.addWidget(rows_card, 1)
        column.addWidget(self.problem)
        column.addWidget(buttons)
        column.setContentsMargins(GAP, GAP, GAP, GAP)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._previewer.busy

    def _question_card(self, question: Ambiguous) -> Card:
        card, row = Card(), stack(None, horizontal=True)
        card.box.addWidget(label(question.question, "title", wrap=True))
        card.box.addLayout(row)
        for value, text in question.choices.items() if len(question.choices) <= _MOST_ANSWERS else ():
            self.answers[value] = button = QPushButton(as_caption(text))
            button.setProperty("look", "primary")
            button.setAutoDefault(False)
            button.clicked.connect(partial(self._answer, {question.option: value}))
            row.addWidget(button)
        row.addStretch()
        return card

    def _options_card(self) -> Card:
        card, grid = Card(), QGridLayout()
        card.box.addLayout(grid)
        pictures = isinstance(self._origin, str) and Path(self._origin).is_dir()
        typed: dict[str, Callable[[], Entry]] = {
            "header_row": partial(NumberEntry, True, tr("Automatic")),
            "missing": partial(ListEntry, tr("Automatic")),
            "picture_size": partial(Entry, tr("Automatic")),
        }
        for name, field in ReadOptions.model_fields.items():
            if hints_of(field)["advanced"] or (name in PICTURE_OPTIONS) != pictures:
                continue
            given = getattr(self._given, name)
            editor: Choice | Entry = (
                typed[name]() if name in typed else Choice({given: str(given), None: tr("Automatic")})
            )
            editor.set_value(given)
            editor.changed.connect(self._refresh)
            self.rows[name] = Row(field.title or name, editor, field.description or "")
            grid.addWidget(
                self.rows[name], *divmod(len(self.rows) - 1, _OPTIONS_ACROSS), Qt.AlignmentFlag.AlignTop
            )
        for across in range(_OPTIONS_ACROSS):
            grid.setColumnStretch(across, 1)
        return card

    def _options(self) -> ReadOptions:
        return self._given.changed(**{name: row.editor.value() for name, row in self.rows.items()})

    def _refresh(self) -> None:
        try:
            self._previewer.run(partial(preview, self._origin, self._options()))
            self.open_button.setEnabled(True)
        except InputError as error:
            self._previewer.cancel()
            self.open_button.setEnabled(False)
            show_text(self.problem, str(error))

    def _show_preview(self, found: Preview) -> None:
        problem = found.problem
        if isinstance(problem, Ambiguous):
            show_text(self.problem, "" if problem.option == self._asked else problem.question)
        else:
            show_text(self.problem, str(problem or ""))
        for name, row in self.rows.items():
            labels = hints_of(ReadOptions.model_fields[name])["labels"] or {
                sheet: sheet for sheet in found.sheets
            }
            _show_settled(row, getattr(found.options, name), labels)
        if "sheet" in self.rows:
            self.rows["sheet"].setEnabled(bool(found.sheets))
        header = found.options.header_row

        def cell(position: int, row: int) -> str:
            return found.rows[row][position] if position < len(found.rows[row]) else ""

        width = min(max(map(len, found.rows), default=0), _MOST_COLUMNS)
        numbers = TableColumn(
            tr("Row"),
            lambda row: tr("header  {row}", row=row + 1) if row + 1 == header else str(row + 1),
            numeric=True,
        )
        columns = [TableColumn(str(position + 1), partial(cell, position)) for position in range(width)]
        self.table.show_records([numbers, *columns], np.arange(len(found.rows)))

    def _answer(self, answer: dict[str, Any], _checked: bool = False) -> None:
        with suppress(InputError):  # already on show
            self.chosen.emit(self._options().changed(**answer))
            self.accept()

    def _accept(self) -> None:
        self._answer({})


def _show_settled(row: Row, settled: Any, labels: dict[Any, str]) -> None:
    """Say what "Automatic" came to."""
    editor = row.editor
    if isinstance(editor, Choice):
        given = editor.value()
        known = given is None and settled is not None
        choices = {
            None: tr("Auto: {value}", value=labels.get(settled, settled)) if known else tr("Automatic"),
            **labels,
        }
        editor.offer({**choices, given: choices.get(given, str(given))}, given)
    elif isinstance(editor, Entry) and not editor.text():
        spelt = ", ".join(settled) if isinstance(settled, tuple) else settled
        editor.setPlaceholderText(
            tr("Automatic") if spelt in (None, "") else tr("Auto: {value}", value=spelt)
        )

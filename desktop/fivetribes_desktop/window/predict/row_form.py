"""A form with a field for each input. Of thousands, only some are built at a time."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from fivetribes.running.typical import TypicalRow
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop.forms.editors import Choice, Entry
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import label, shortened
from fivetribes_desktop.window.parts import Card, Line, scrolling, stack

_PAGE = 24  # fields
_ACROSS = 3
_MOST_CHOICES = 500  # more are typed
_UNKNOWN = tr("not known")


class RowForm(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.typed: dict[str, str] = {}  # the cells that the user has changed
        self.fields: dict[str, Choice | Entry] = {}  # those on show
        self._typical: TypicalRow | None = None
        self._first = 0
        self.search = QLineEdit(placeholderText=tr("Find an input"), clearButtonEnabled=True)
        self.search.setAcceptDrops(False)
        self.search.setAccessibleName(tr("Find an input"))
        self.reset, self.earlier, self.later = map(
            QPushButton, (tr("Back to typical"), tr_in("page", "Previous"), tr_in("page", "Next"))
        )
        self._area, self._count, self._pager = scrolling(QWidget()), Line(style="muted"), QWidget()
        advice = Line(tr("Typical values to start from. Leave empty what you do not know."), "muted")
        top = stack(None, label(tr("Inputs"), "title"), advice, self.reset, horizontal=True)
        top.setStretch(1, 1)
        stack(self._pager, self.search, self._count, self.earlier, self.later, horizontal=True).setStretch(
            1, 1
        )
        self.box.addLayout(top)
        self.box.addWidget(self._pager)
        self.box.addWidget(self._area, 1)
        self.search.textChanged.connect(lambda: self._show_from(0))
        self.earlier.clicked.connect(lambda: self._show_from(self._first - _PAGE))
        self.later.clicked.connect(lambda: self._show_from(self._first + _PAGE))
        self.reset.clicked.connect(self._reset)

    def show_row(self, typical: TypicalRow | None) -> None:
        """What was typed stays for a run on the same data, so that two models can be asked alike."""
        if typical is not None:
            if self._typical is None or typical.run.source is not self._typical.run.source:
                self.typed, self._first = {}, 0
                self.search.clear()
            self._typical = typical
            self._show_from(self._first)
        self._area.setEnabled(typical is not None)
        self._pager.setVisible(typical is not None and len(typical.table.columns) > _PAGE)

    def _reset(self) -> None:
        self.typed = {}
        self._show_from(self._first)
        self.changed.emit()

    def _show_from(self, first: int) -> None:
        if (typical := self._typical) is None:
            return
        wanted = self.search.text().strip().casefold()
        names = [column.name for column in typical.table.columns if wanted in column.name.casefold()]
        self._first, shown = first, names[first : first + _PAGE]
        self.fields = {name: self._field(typical, name) for name in shown}
        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setHorizontalSpacing(12)
        for place, (name, field) in enumerate(self.fields.items()):
            limits = typical.limits(name)
            row = Row(shortened(name, 32) + (f" ({limits})" if limits else ""), field, name)
            grid.addWidget(row, *divmod(place, _ACROSS))
        for column in range(_ACROSS):
            grid.setColumnStretch(column, 1)
        grid.setRowStretch(_PAGE, 1)
        self._area.setWidget(content)
        span = tr(
            "{first:,} to {last:,} of {inputs}",
            first=first + 1,
            last=first + len(shown),
            inputs=counted(len(names), "input"),
        )
        self._count.setText(span if shown else tr("No input has that in its name."))
        self.earlier.setEnabled(first > 0)
        self.later.setEnabled(first + _PAGE < len(names))

    def _field(self, typical: TypicalRow, name: str) -> Choice | Entry:
        text, choices = self.typed.get(name, typical.text(name)), typical.choices(name)
        field: Choice | Entry
        if 0 < len(choices) <= _MOST_CHOICES:
            field = Choice({"": f"({_UNKNOWN})"} | {choice: shortened(choice, 80) for choice in choices})
        else:
            field = Entry(_UNKNOWN)
            field.setAcceptDrops(False)  # a dropped file is to be predicted
        field.set_value(text)
        field.changed.connect(partial(self._edited, name))
        return field

    def _edited(self, name: str) -> None:
        self.typed[name] = self.fields[name].value() or ""
        self.changed.emit()

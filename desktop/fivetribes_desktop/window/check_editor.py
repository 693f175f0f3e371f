"""Choosing how a score on unseen rows is measured."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from fivetribes.data.facts import Facts
from fivetribes.data.table import ROW_ORDER, Column, Table
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check
from fivetribes.evaluation.searcher import usual_check
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import GeneratedPanel, Row
from fivetribes_desktop.window.parts import stack
from fivetribes_desktop.window.second_file import SecondFile

WAYS = {
    "folds": tr("Cross-validation"),
    "group": tr("Folds grouped by a column"),
    "time": tr("Folds in time order"),
    "leave-one-out": tr("Leave one out"),
    "hold-out": tr("Hold-out"),
    "file": tr("A separate test file"),
    "none": tr("Training rows only"),
}
_ONCE = {"group": tr("Hold-out of whole groups"), "time": tr("Hold-out of the latest rows")}
_LATER = {
    "hold-out": tr("The latest values"),
    "folds": tr("Rolling origin"),
    "file": tr("A file of later values"),
}
_NUMBERS = {
    "folds": ("folds", "repeats"),
    "group": ("folds", "repeats"),
    "time": ("folds",),
    "hold-out": ("held_out", "repeats"),
}


class _Numbers(GeneratedPanel):
    """Side by side, since no way has more than two."""

    wanted: tuple[str, ...] = ()

    def __init__(self) -> None:
        super().__init__(Check)
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setDirection(QBoxLayout.Direction.LeftToRight)
        for index, row in enumerate(self.rows.values()):
            layout.setStretch(index, 1)
            layout.setAlignment(row, Qt.AlignmentFlag.AlignTop)

    def applies(self, name: str) -> bool:
        return name in self.wanted


class CheckEditor(QWidget):
    """Until the user chooses, it follows the size of the data."""

    changed = Signal()

    def __init__(self, folds: int = 10, without: tuple[str, ...] = (), at_any_size: bool = False) -> None:
        """`without` names the `WAYS` not to offer. `at_any_size` starts on folds even for large data."""
        super().__init__()
        self._folds = self._suggested_folds = folds
        self._table: Table | None = None
        self._was_chosen = at_any_size
        self._followed: Any = None  # the data, groups and times that `follow` was last given
        self._once = self._later = False
        self._ways = {way: text for way, text in WAYS.items() if way not in without}
        self.way = Choice(self._ways)
        self.column = Choice()
        self.file = SecondFile(tr("Choose a test file…"))
        self.numbers = _Numbers()
        self.numbers.set_values({"folds": folds})
        self._column_rows = Row(tr("Column"), self.column)
        way_row = Row(tr("Check with"), self.way, tr("How the score on unseen rows is measured."))
        stack(self, way_row, self._column_rows, self.file, self.numbers)
        self.way.changed.connect(self._way_changed)
        self.way.activated.connect(self._chosen)
        for part in (self.column, self.file, self.numbers):
            part.changed.connect(self.changed)
        self._way_changed()

    def use_data(self, table: Table) -> None:
        earlier, self._table = self._table, table
        other_file = earlier is not None and earlier.name != table.name
        if other_file:
            self.file.set_table(None)
        self.file.read_like(table)
        usual = self._usual(table)
        if self._once and not self._was_chosen:
            self.numbers.set_values({"held_out": usual.held_out})
        if not self._was_chosen or (other_file and self.way.value() == "file"):
            self.way.set_value(usual.method)
        with suppress(InputError):
            if usual.method == "folds" and self.numbers.rows["folds"].editor.value() == self._suggested_folds:
                self._suggested_folds = usual.folds
                self.numbers.set_values({"folds": usual.folds})
        self._way_changed()

    def _usual(self, table: Table) -> Check:
        if self._later:
            return Check(method="hold-out")
        return usual_check(table.labelled) if self._once else Check.default_on(table, self._folds)

    def hold_out_once(self, once: bool) -> None:
        """For an algorithm with a time budget, which folds would multiply."""
        if once == self._once or (once and self._later) or (table := self._table) is None:
            return
        way, before, self._once = self.way.value(), self._usual(table), once
        if way == before.method and not self._was_chosen:
            way = self._usual(table).method
            self.numbers.set_values({"held_out": self._usual(table).held_out})
        self.way.offer(_LATER if self._later else self._ways | (_ONCE if once else {}), way)
        self._way_changed()

    def keep_to_later_values(self, later: bool) -> None:
        """For a numeric series, which is never shuffled and never left unchecked."""
        if later != self._later and self._table is not None:
            self._later = later
            self.way.offer(_LATER if later else self._ways, self._usual(self._table).method)
            self._way_changed()

    def _numbers_for(self, way: str) -> tuple[str, ...]:
        if self._later:
            return _NUMBERS.get(way, ())[:1]
        return ("held_out",) if self._once and way in _ONCE else _NUMBERS.get(way, ())

    def follow(self, table: Table, other: Check | None) -> None:
        """Groups or times that the Model page keeps to matter just as much elsewhere."""
        group, time = (other.group, other.time) if other else (None, None)
        if self._followed != (table, group, time):
            self._followed = table, group, time
            self.use_data(table)
            if group or time:
                self.set_value(Check(folds=self._folds, group=group, time=time))

    def value(self) -> tuple[Check | None, Table | None]:
        """A run's `check` and `test`, or an InputError."""
        way = self.way.value()
        if way == "file" and self.file.table is None:
            raise InputError(
                tr("The test file is being read.") if self.file.busy else tr("Choose a test file.")
            )
        if way in ("file", "none"):
            return None, self.file.table if way == "file" else None
        if way in ("group", "time") and self.column.value() is None:
            raise InputError(tr("Choose the column whose rows stay together."))
        own: dict[str, Any] = {way: self.column.value()} if way in ("group", "time") else {"method": way}
        if self._once and way in _ONCE:
            own["method"] = "hold-out"
        return Check.configured(own | self.numbers.values()), None

    def set_value(self, check: Check | None, test: Table | Facts | None = None) -> None:
        way = "none" if check is None else "group" if check.group else "time" if check.time else check.method
        with suppress(ValueError):  # a way or a column that is not on offer here
            self.way.set_value(way if test is None else "file")
            if test is not None:
                self.file.set_table(test)
            elif check is not None:
                self.numbers.set_values({name: getattr(check, name) for name in self._numbers_for(way)})
                self.column.set_value(check.group or check.time)

    def _chosen(self) -> None:
        self._was_chosen = True

    def _way_changed(self) -> None:
        way = self.way.value()
        columns = [c for c in self._table.columns if c.role != "target"] if self._table is not None else []
        if way == "group":
            self.column.offer(
                {None: tr("Choose a column")} | {c.name: c.name for c in columns}, self.column.value()
            )
        elif way == "time":
            times = {
                column.name: column.name for column in sorted(columns, key=_undated) if not column.is_coded
            }
            dated = any(column.kind == "date" for column in columns)
            rows = {ROW_ORDER: tr("The order of the rows")}
            self.column.offer(times | rows if dated else rows | times, self.column.value())
        if way in ("group", "time"):
            field = Check.model_fields[way]
            self._column_rows.retitle(field.title or "", field.description or "")
        self._column_rows.setVisible(way in ("group", "time"))
        self.file.setVisible(way == "file")
        self.numbers.wanted = self._numbers_for(way)
        self.numbers.show_advanced(False)
        self.numbers.setVisible(bool(self.numbers.wanted))
        self.changed.emit()


def _undated(column: Column) -> bool:
    return column.kind != "date"

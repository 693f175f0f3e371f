"""Choosing other facts to test learnt clauses on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fivetribes.data.facts import Facts
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.window.parts import stack
from fivetribes_desktop.window.second_file import SecondFile


class FactsCheck(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._facts: Facts | None = None
        self.way = Choice({"none": tr("Training facts only"), "file": tr("A separate test file")})
        self.file = SecondFile(tr("Choose a test file…"))
        stack(
            self,
            Row(tr("Check with"), self.way, tr("Other facts and examples, such as a second family.")),
            self.file,
        )
        self.file.hide()
        self.way.changed.connect(self._way_changed)
        self.file.changed.connect(self.changed)

    def use_data(self, facts: Facts) -> None:
        earlier, self._facts = self._facts, facts
        if earlier is not None and earlier.name != facts.name:
            self.set_value(None)
        self.file.read_like(facts)

    def value(self) -> Facts | None:
        """A run's `test`, or an InputError."""
        if self.way.value() == "none" or self._facts is None:
            return None
        if self.file.table is None:
            raise InputError(
                tr("The test file is being read.") if self.file.busy else tr("Choose a test file.")
            )
        return self.file.table.aimed_like(self._facts)  # one from a project is not read again

    def set_value(self, test: Table | Facts | None) -> None:
        self.file.set_table(test)
        self.way.set_value("none" if test is None else "file")
        self._way_changed()

    def _way_changed(self) -> None:
        self.file.setVisible(self.way.value() == "file")
        self.changed.emit()

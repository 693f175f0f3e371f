"""Choosing one of the rows that a model learnt from."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QSpinBox, QWidget

from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import quoted
from fivetribes_desktop.text import label
from fivetribes_desktop.views.parts import Caption


class RowChooser(QWidget):
    """It shows a row's number in the table, with its class and the model's answer."""

    picked = Signal(int)  # a position in the data on show

    def __init__(self) -> None:
        super().__init__()
        self.number, self.outcome = QSpinBox(), Caption()
        self.number.setAccessibleName(tr("Row"))
        self.number.setKeyboardTracking(False)
        self.number.valueChanged.connect(self._pick)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(label(tr("Row")))
        line.addWidget(self.number)
        line.addWidget(self.outcome, 1)
        self._data: Dataset | None = None
        self._row = 0

    def show_row(self, data: Dataset, row: int, answer: int, chance: str) -> None:
        assert data.rows is not None
        if self._data is not data:
            with QSignalBlocker(self.number):
                self.number.setRange(int(data.rows.min()) + 1, int(data.rows.max()) + 1)
                self.number.setValue(int(data.rows[row]) + 1)
            self._data, self._row = data, row
        truth, said = (quoted(data.classes[code]) for code in (data.y[row], answer))
        self.outcome.write(
            tr("is {truth}. The model says {said}: {chance}.", truth=truth, said=said, chance=chance)
        )

    def _pick(self, number: int) -> None:
        """A row that was not learnt from gives way to the next one in that direction."""
        if self._data is not None and (rows := self._data.rows) is not None:
            rising = number - 1 > rows[self._row]
            self._row = int(rows.searchsorted(number - 1) if rising else rows.searchsorted(number) - 1)
            with QSignalBlocker(self.number):
                self.number.setValue(int(rows[self._row]) + 1)
            self.picked.emit(self._row)

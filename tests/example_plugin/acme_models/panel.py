"""A panel of its own, with a slider in place of a typed number."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QSlider, QSpinBox

from fivetribes_desktop.forms.panel import Panel


class LassoPanel(Panel):
    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.penalty = QSlider(Qt.Orientation.Horizontal, maximum=100, accessibleName="Penalty")
        self.positive = QCheckBox("Positive weights only")
        self.sweeps = QSpinBox(minimum=1, maximum=1000)
        self.penalty_label = QLabel()
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self.penalty_label)
        form.addRow(self.penalty)
        form.addRow(self.positive)
        form.addRow("Sweeps", self.sweeps)
        for signal in self.penalty.valueChanged, self.positive.toggled, self.sweeps.valueChanged:
            signal.connect(self._edited)
        self.set_values(dict(algorithm()))

    def values(self):
        return {
            "penalty": self.penalty.value(),
            "positive": self.positive.isChecked(),
            "sweeps": self.sweeps.value(),
        }

    def set_values(self, values):
        self.penalty.setValue(values["penalty"])
        self.positive.setChecked(values["positive"])
        self.sweeps.setValue(values["sweeps"])

    def _edited(self):
        self.penalty_label.setText(f"Penalty: {self.penalty.value()}%")
        self.changed.emit()

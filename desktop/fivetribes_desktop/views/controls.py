"""The line of controls above a view."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy, QSpinBox, QWidget

from fivetribes_desktop.text import label


def number_box(name: str, least: int, most: int, value: int, changed: Callable[[], None]) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, value=value)
    box.setKeyboardTracking(False)
    box.setAccessibleName(name)
    box.setFixedWidth(76)
    box.valueChanged.connect(changed)
    return box


def in_a_row(*parts: str | QWidget) -> QWidget:
    """Texts become labels, and a box to type in takes the spare width."""
    row = QWidget()
    row.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 2)
    for part in parts:
        layout.addWidget(label(part, "muted") if isinstance(part, str) else part, isinstance(part, QLineEdit))
    return row

"""Operates Qt's controls by keyboard, as a user could."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

from fivetribes.words import quoted
from fivetribes_desktop.forms.nested import InnerEditor

Move = Callable[[QWidget], None]

_MOST_CHOICES = 12
_TEXTS = ("3", "0.3", "1", "0.01", "30", "word")  # one of them suits most parameters
_Key = Qt.Key


def operable(panel: QWidget) -> dict[int, QWidget]:
    """The controls that a user could change now, by their place among the panel's widgets.

    The panel of an algorithm inside is left to that algorithm's own check.
    """
    inside = {
        each for editor in panel.findChildren(InnerEditor) for each in editor.inset.findChildren(QWidget)
    }
    own = [widget for widget in panel.findChildren(QWidget) if widget not in inside]
    return {
        place: widget
        for place, widget in enumerate(own)
        if widget.isVisibleTo(panel) and widget.isEnabled() and moves_for(widget)
    }


def moves_for(control: QWidget) -> list[Move]:
    """Ways to change it. Plain buttons have none, since they may open dialogs."""
    if isinstance(control.parent(), QAbstractSpinBox | QComboBox) or control.property("readOnly"):
        return []
    if isinstance(control, QComboBox | QTabBar):
        others = [index for index in range(control.count()) if index != control.currentIndex()]
        back, on = (
            (_Key.Key_Left, _Key.Key_Right) if isinstance(control, QTabBar) else (_Key.Key_Up, _Key.Key_Down)
        )
        steps = [index - control.currentIndex() for index in others[:_MOST_CHOICES]]
        return [partial(_press, [on if step > 0 else back] * abs(step)) for step in steps]
    if isinstance(control, QAbstractSlider | QAbstractSpinBox) and not isinstance(control, QScrollBar):
        return [
            partial(_press, [key]) for key in (_Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown)
        ]
    if isinstance(control, QLineEdit):
        return [partial(_type, text) for text in (*_near(control.text()), *_TEXTS) if text != control.text()]
    if isinstance(control, QAbstractButton) and control.isCheckable():
        exclusive = control.group().exclusive() if control.group() else control.autoExclusive()
        return [] if exclusive and control.isChecked() else [partial(_press, [_Key.Key_Space])]
    return []


def has_choices(control: QWidget) -> bool:
    """Whether each of its moves is worth trying, even after one has worked."""
    return isinstance(control, QComboBox | QTabBar) and not isinstance(control.parent(), InnerEditor)


def name_of(control: QWidget) -> str:
    labels = [label.text() for label in control.window().findChildren(QLabel) if label.buddy() is control]
    caption = control.text() if isinstance(control, QAbstractButton) else ""
    name = control.accessibleName() or caption or next(iter(labels), "") or control.objectName()
    return quoted(name) if name else f"a {type(control).__name__}"


def _near(text: str) -> list[str]:
    with suppress(ValueError):
        return [str(int(text) + 1), str(int(text) - 1)]
    with suppress(ValueError):
        return [str(float(text) * 0.9), str(float(text) * 1.1)]
    return []


def _press(keys: list[Qt.Key], control: QWidget) -> None:
    for key in keys:
        QTest.keyClick(control, key)


def _type(text: str, control: QWidget) -> None:
    assert isinstance(control, QLineEdit)
    control.selectAll()
    QTest.keyClicks(control, text)
    QTest.keyClick(control, _Key.Key_Return)

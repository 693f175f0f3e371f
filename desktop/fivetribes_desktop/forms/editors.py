"""One control for each type of parameter."""

import json
import re
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QPaintEvent, QRegularExpressionValidator, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from fivetribes.contract.fields import are_settings, hints_of, lists_settings, spelt, type_of
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import exact_number, typed_value
from fivetribes_desktop.text import as_caption

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo


class Choice(QComboBox):
    """A drop-down list that fits a narrow card, and that scrolling past does not change."""

    changed = Signal()

    def __init__(self, choices: dict[Any, str] | None = None) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.offer(choices or {})
        self.currentIndexChanged.connect(self.changed)

    def offer(self, choices: dict[Any, str], chosen: Any = None) -> None:
        """Replace the choices, without reporting a change."""
        self._values = list(choices)
        self.blockSignals(True)
        self.clear()
        self.addItems(list(choices.values()))
        if chosen in choices:
            self.set_value(chosen)
        self.blockSignals(False)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in the middle of a letter."""
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        room -= 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Switch(QCheckBox):
    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__(as_caption(title))
        self.toggled.connect(self.changed)

    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: bool) -> None:
        self.setChecked(value)


class Entry(QLineEdit):
    """Text as typed. `value` raises an InputError while the text does not make sense."""

    changed = Signal()

    def __init__(self, if_none: str | None = None) -> None:
        super().__init__()
        self._optional = if_none is not None
        self.setPlaceholderText(if_none or "")
        self.textChanged.connect(self.changed)

    def value(self) -> Any:
        return None if self._optional and not self.text().strip() else self._parse(self.text())

    def set_value(self, value: Any) -> None:
        self.setText("" if value is None else self._spell(value))

    def _parse(self, text: str) -> Any:
        return text

    def _spell(self, value: Any) -> str:
        return str(value)


class NumberEntry(Entry):
    def __init__(self, whole: bool, if_none: str | None = None) -> None:
        super().__init__(if_none)
        self._whole = whole
        # Marks that do not belong are let in and then explained: dropping the comma of 0,5 would give 5.
        self.setValidator(QRegularExpressionValidator(QRegularExpression(r"[-+0-9.,，。eE% ]*"), self))

    def _parse(self, text: str) -> Any:
        text = text.replace(" ", "").replace("，", ",").replace("。", ".")
        grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text)
        try:
            if self._whole:
                return int(text.replace(",", "") if grouped else text)
            if not grouped:
                text = text.replace(",", ".")
                return float(text[:-1] + "e-2" if text.endswith("%") else text)
        except ValueError:
            pass
        raise InputError(
            tr("Enter a whole number.") if self._whole else tr("Enter a number, such as 0.25 or 1000.")
        )

    def _spell(self, value: Any) -> str:
        return str(value) if self._whole else exact_number(value)


class ListEntry(Entry):
    """Several values with commas between them. The parameter's own type converts each."""

    def _parse(self, text: str) -> Any:
        return tuple(part.strip() for part in re.split(r"[,，;]", text) if part.strip())

    def _spell(self, value: Any) -> str:
        return ", ".join(map(str, value))


class JsonEntry(Entry):
    """For every other type: JSON where it parses, otherwise text, as `--set` reads it."""

    def _parse(self, text: str) -> Any:
        return typed_value(text)

    def _spell(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=_as_json)


def _as_json(value: Any) -> Any:
    """Parameters held inside others are written as an object."""
    return dict(value) if hasattr(value, "model_dump") else str(value)


class Loading(InputError):
    """There is no value yet, and nothing is wrong. The editor emits `changed` once there is one."""


class Nesting(QWidget):
    """An editor that holds other algorithms' panels. It shows what is wrong with them itself."""

    changed = Signal()
    task = ""
    advanced = False

    def __init__(self) -> None:
        super().__init__()
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(5)

    def value(self) -> Any:
        raise NotImplementedError

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def use_task(self, task: str) -> None:
        raise NotImplementedError

    def show_advanced(self, shown: bool) -> None:
        raise NotImplementedError


Editor = Choice | Switch | Entry | Nesting


def editor_for(title: str, field: "FieldInfo") -> Editor:
    hints = hints_of(field)
    kind, optional = type_of(field)
    if_none = spelt(field, None) if optional else None
    if get_origin(kind) is Literal:
        labels = hints.get("labels", {})
        choices = {choice: labels.get(choice, tr(str(choice).capitalize())) for choice in get_args(kind)}
        return Choice(choices if if_none is None else {None: if_none, **choices})
    if kind is bool:
        return Switch(title) if if_none is None else Choice({None: if_none, True: tr("Yes"), False: tr("No")})
    if kind in (int, float):
        return NumberEntry(kind is int, if_none)
    if are_settings(kind) or lists_settings(field):
        from fivetribes_desktop.forms import nested  # which builds on the panels, and is slow to import

        if kind is nested.Coder:
            return nested.CoderEditor(if_none)
        if nested.Inner in (kind, *get_args(kind)):
            return nested.InnerEditor(if_none) if kind is nested.Inner else nested.InnerListEditor(if_none)
    if get_origin(kind) in (tuple, list):
        return ListEntry(if_none)
    return Entry(if_none) if kind is str else JsonEntry(if_none)

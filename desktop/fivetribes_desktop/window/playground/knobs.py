"""An algorithm's main parameters as sliders and choices, made from their declarations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, get_origin

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.fields import hints_of, spelt, title_of, type_of, values_of
from fivetribes.errors import InputError
from fivetribes.playground.ladders import ladder
from fivetribes.translation import tr
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.forms.editors import Choice, editor_for
from fivetribes_desktop.forms.slider import Slider
from fivetribes_desktop.text import as_html
from fivetribes_desktop.window.parts import Line, stack
from fivetribes_desktop.window.playground.picture_card import direction


class _Slider(Slider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change it


class Stepper(QWidget):
    """A slider over some values, with the chosen one beside it."""

    changed = Signal()

    def __init__(self, steps: Sequence[Any], spell: Callable[[Any], str]) -> None:
        super().__init__()
        self.steps, self._spell = steps, spell
        self.slider, self._reading = _Slider(), Line()
        self.slider.setRange(0, len(steps) - 1)
        self.slider.setPageStep(max(1, len(steps) // 8))
        self.slider.setMinimumWidth(30)
        self.slider.valueChanged.connect(self._moved)
        self._reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        widest = max(self.fontMetrics().horizontalAdvance(spell(step)) for step in steps)
        self._reading.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._reading.setFixedWidth(min(max(widest + 2, 36), 72))
        stack(self, self.slider, self._reading, horizontal=True, gap=4).setStretch(0, 1)
        self.setFocusProxy(self.slider)

    def value(self) -> Any:
        return self.steps[self.slider.value()]

    def set_value(self, value: Any) -> None:
        """Without reporting a change. A number between two steps is shown as it is."""
        steps = self.steps
        nearest = value if value in steps else min(steps, key=lambda step: abs(step - value))
        self.slider.blockSignals(True)
        self.slider.setValue(steps.index(nearest))
        self.slider.blockSignals(False)
        self._read_out(value)

    def _read_out(self, value: Any) -> None:
        self._reading.setText(text := self._spell(value))
        print_as(self, text)

    def _moved(self) -> None:
        self._read_out(self.value())
        self.changed.emit()


def labelled(title: str, editor: QWidget, help: str = "", shares: tuple[int, int] = (5, 6)) -> QWidget:
    row, control = QWidget(), editor.focusProxy() or editor
    box = stack(row, Line(title, "muted"), editor, horizontal=True, gap=4)
    for position, share in enumerate(shares):
        box.setStretch(position, share)
    row.setFixedHeight(row_height(row))
    row.setToolTip(as_html(f"{title}\n{help}".strip()))
    control.setAccessibleName(title)
    control.setAccessibleDescription(help)
    return row


def row_height(widget: QWidget) -> int:
    return max(21, widget.fontMetrics().height() + 4)


class Knobs(QWidget):
    changed = Signal()

    def __init__(self, algorithm: Algorithm) -> None:
        super().__init__()
        self._given, self._fields = algorithm, type(algorithm).model_fields
        self.editors: dict[str, Choice | Stepper] = {}
        self._rows: dict[str, QWidget] = {}
        column = stack(self, gap=1)
        for name, field in self._fields.items():
            if not hints_of(field).get("advanced") and (editor := self._editor_for(name)):
                editor.set_value(getattr(algorithm, name))
                editor.changed.connect(self._edited)
                self.editors[name] = editor
                self._rows[name] = labelled(title_of(name, field), editor, field.description or "")
                column.addWidget(self._rows[name])
        if not self.editors:
            column.addWidget(Line(tr("It has no settings to slide."), "muted"))
        column.addStretch()
        self._arrange()

    def algorithm(self) -> Algorithm:
        """It may raise an InputError, for values that do not go together."""
        return self._given.with_values(self.values())

    def values(self) -> dict[str, Any]:
        return {name: self.editors[name].value() for name in self._applying()}

    def set_narrow(self, narrow: bool) -> None:
        """Each title then stands above its slider."""
        for row in self._rows.values():
            box = row.layout()
            assert isinstance(box, QBoxLayout)
            box.setDirection(direction(down=narrow))
            box.setSpacing(0 if narrow else 4)
            row.setFixedHeight(row_height(row) * (1 + narrow))

    def _editor_for(self, name: str) -> Choice | Stepper | None:
        field, chosen = self._fields[name], getattr(self._given, name)
        kind, optional = type_of(field)
        if kind is bool or get_origin(kind) is Literal:
            plain = kind is bool and not optional  # a tick box would be lost from pictures
            choice: Any = Choice({True: tr("Yes"), False: tr("No")}) if plain else editor_for("", field)
            choice.setProperty("look", "slim")
            return choice
        steps = ladder(field, chosen, self._given.quick_settings.get(name, chosen))
        steps = [step for step in steps if step == chosen or self._allows(name, step)]
        return Stepper(steps, partial(spelt, field)) if len(steps) > 2 else None

    def _allows(self, name: str, value: Any) -> bool:
        """Some limits are hidden in a union or a validator."""
        try:
            self._given.with_values({name: value})
        except InputError:
            return False
        return True

    def _applying(self) -> list[str]:
        values = values_of(self._given) | {name: editor.value() for name, editor in self.editors.items()}
        needs = {name: hints_of(self._fields[name]).get("shown_when", {}) for name in self.editors}
        return [name for name in needs if all(values[other] in ok for other, ok in needs[name].items())]

    def _arrange(self) -> None:
        applying = self._applying()
        for name, row in self._rows.items():
            row.setVisible(name in applying)

    def _edited(self) -> None:
        self._arrange()
        self.changed.emit()

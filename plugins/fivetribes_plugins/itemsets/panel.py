"""The generated form, with a confidence that can be a number, automatic or off."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import NumberEntry, Switch
from fivetribes_desktop.forms.panel import GeneratedPanel, Row

if TYPE_CHECKING:
    from pydantic import BaseModel


class ConfidenceEntry(NumberEntry):
    """Left empty it is automatic, like the support above it. Its switch turns rules off."""

    def __init__(self) -> None:
        super().__init__(whole=False, if_none=tr("Automatic"))
        self.wanted = Switch(tr("Make rules"))
        self.wanted.setChecked(True)
        self.wanted.toggled.connect(self.setEnabled)
        self.wanted.changed.connect(self.changed)

    def value(self) -> Any:
        if not self.wanted.isChecked():
            return None
        typed = super().value()
        return "auto" if typed is None else typed

    def set_value(self, value: Any) -> None:
        super().set_value(None if value == "auto" else value)
        self.wanted.setChecked(value is not None)


class MinerPanel(GeneratedPanel):
    def __init__(self, algorithm: "type[BaseModel]") -> None:
        super().__init__(algorithm)
        generated, self.confidence = self.rows["min_confidence"], ConfidenceEntry()
        row = Row(generated.title, self.confidence, generated.editor.accessibleDescription())
        form, inside = self.layout(), row.layout()
        assert isinstance(form, QVBoxLayout) and isinstance(inside, QVBoxLayout)
        inside.addWidget(self.confidence.wanted, alignment=Qt.AlignmentFlag.AlignLeft)
        form.replaceWidget(generated, row)
        generated.hide()
        generated.deleteLater()
        self.rows["min_confidence"] = row
        self.confidence.changed.connect(self._edited)

"""The forms of problems that can take a table."""

from typing import TYPE_CHECKING, Any

from fivetribes.contract.fields import spelt
from fivetribes.translation import tr
from fivetribes.words import exact_number
from fivetribes_desktop.forms.editors import Editor, ListEntry
from fivetribes_desktop.forms.panel import GeneratedPanel
from fivetribes_plugins.evolution.given import GivenChoice

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

_LONGEST_TEXT = 10_000_000  # Qt's own limit would cut a long list short


class _Items(ListEntry):
    """A list that was given comes back as it was until it is edited, even if its names hold commas."""

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.setMaxLength(_LONGEST_TEXT)
        self.setPlaceholderText(hint)
        self._given: tuple[str, tuple[Any, ...]] = "", ()

    def value(self) -> Any:
        return self._given[1] if self.text() == self._given[0] else super().value()

    def set_value(self, value: Any) -> None:
        text = ", ".join(each if isinstance(each, str) else exact_number(each) for each in value)
        self._given = text, tuple(value)
        self.setText(text)
        self.setCursorPosition(0)


class KnapsackPanel(GeneratedPanel):
    def editor_for(self, name: str, field: "FieldInfo") -> Editor:
        hints = {
            "weights": tr("Invented, or type 2, 3, 4"),
            "values": tr("Invented"),
            "items": tr("Numbered"),
        }
        return _Items(hints[name]) if name in hints else super().editor_for(name, field)


class ColumnsPanel(GeneratedPanel):
    def editor_for(self, name: str, field: "FieldInfo") -> Editor:
        return GivenChoice(spelt(field, None)) if name == "table" else super().editor_for(name, field)

    def show_advanced(self, shown: bool) -> None:
        """The learner's advanced settings would bury the rest."""

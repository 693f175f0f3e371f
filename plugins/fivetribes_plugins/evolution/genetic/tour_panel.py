"""The travelling salesman's form. Cities from a file are named there, not listed."""

from typing import TYPE_CHECKING

from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Editor
from fivetribes_desktop.forms.panel import GeneratedPanel
from fivetribes_plugins.evolution.given import GivenChoice

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo


class TourPanel(GeneratedPanel):
    def editor_for(self, name: str, field: "FieldInfo") -> Editor:
        return GivenChoice(tr("Invented")) if name == "cities" else super().editor_for(name, field)

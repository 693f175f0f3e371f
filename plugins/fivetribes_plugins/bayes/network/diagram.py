"""The network, with each variable's marginals as bars that can be clicked."""

from collections.abc import Sequence

from PySide6.QtGui import QAction

from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.network import NetworkDiagram
from fivetribes_plugins.bayes.network.base import EvidenceView


class NetworkView(EvidenceView):
    """The selection's value is a variable's position, or None."""

    hint = tr("Click a box, then a state to set or clear it.")

    def __init__(self, selection: Selection) -> None:
        self.diagram = NetworkDiagram()
        super().__init__(selection, self.diagram)
        self.diagram.picked.connect(self._picked)
        self.diagram.state_picked.connect(self.toggle)
        self.taller = QAction(
            tr("Taller"), self, checkable=True, toolTip=tr("Use the room of the two cards below")
        )
        self.taller.toggled.connect(selection.room_wanted)

    @property
    def busy(self) -> bool:
        return self.diagram.busy

    def tools(self) -> Sequence[QAction]:
        return [*super().tools(), self.taller, *self.diagram.tools]

    def show_model(self, frame: Frame) -> None:
        model = frame.model
        changing = frame.learning and model.method is None
        self.diagram.show_network(model.shown_network, model.marginals, model.evidence, changing)
        self.diagram.select(-1 if self.selection.value is None else self.selection.value)

    def _picked(self, variable: int) -> None:
        self.selection.set(None if variable < 0 else variable)

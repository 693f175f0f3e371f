"""Choosing a surface's columns."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.translation import tr
from fivetribes_desktop.explore.column_choice import ColumnChoice
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.forms.editors import Switch
from fivetribes_desktop.text import label, shortened

_HOLD_HELP = tr(
    "Ticked, the other columns keep their median or commonest value, which shows what the chosen ones do "
    "alone.\nUnticked, those that go with the chosen ones move with them, as they do in real rows."
)


@dataclass(frozen=True)
class Chosen:
    names: tuple[str, ...]  # one column or two
    follow: bool


class Controls(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        print_as(self, "")
        self.across, self.up, self.hold = ColumnChoice(), ColumnChoice(), Switch(tr("Hold the others still"))
        self.hold.setToolTip(_HOLD_HELP)
        self._shown = Chosen((), False)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for title, choice in ((tr("Across"), self.across), (tr("Up"), self.up)):
            choice.setAccessibleName(title)
            choice.setMinimumContentsLength(6)
            choice.setMaximumWidth(190)
            choice.changed.connect(self._choose)
            row.addWidget(label(title, "muted"))
            row.addWidget(choice, 10)
        self.hold.clicked.connect(self._choose)
        row.addStretch(1)
        row.addWidget(self.hold)

    def offer(self, names: list[str]) -> None:
        choices = {name: shortened(name, 80) for name in names}
        self.across.offer(choices)
        self.up.offer({None: tr("The prediction")} | choices)

    def show_chosen(self, chosen: Chosen) -> None:
        self._shown = chosen
        for choice, name in zip((self.across, self.up), (*chosen.names, None), strict=False):
            choice.blockSignals(True)
            choice.set_value(name)
            choice.blockSignals(False)
        self.hold.setChecked(not chosen.follow)

    def _choose(self) -> None:
        names: tuple[str | None, ...] = (self.across.value(), self.up.value())
        if names[0] == names[1]:  # choosing the other axis's column swaps the two
            names = self._shown.names[::-1]
        self.chosen.emit(Chosen(tuple(name for name in names if name is not None), not self.hold.isChecked()))

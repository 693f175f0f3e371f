"""The remedy that stands under a note about inputs that give the answer away."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from fivetribes.translation import tr
from fivetribes_desktop.window.parts import Card


class IgnoreButton(QPushButton):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.names: list[str] = []
        card.box.addWidget(self, 0, Qt.AlignmentFlag.AlignLeft)
        self.offer(())

    def offer(self, names: Sequence[str]) -> None:
        self.names = [*names]
        one, several = tr("Ignore that column and run again"), tr("Ignore those columns and run again")
        self.setText(one if len(names) == 1 else several)
        self.setVisible(bool(names))

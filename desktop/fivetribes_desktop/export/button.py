"""The Export button in a card's header. A right click anywhere in the card gives the same menu."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from fivetribes.translation import tr
from fivetribes_resources import ICONS

# The widget on show and its title; None while there is nothing to export.
Subject = tuple[QWidget, str] | None


class ExportButton(QToolButton):
    def __init__(self, card: QWidget, subject: Callable[[], Subject], worded: bool = True) -> None:
        super().__init__(card)
        self.subject, self._card = subject, card
        self.setText(tr("Export"))
        self.setIcon(QIcon(str(ICONS / "export.svg")))
        self.setIconSize(QSize(18, 14))  # the spare width parts it from the word
        self.setToolTip(tr("Export: save or copy this"))
        self.set_worded(worded)
        self.clicked.connect(self._offer_below)
        card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        card.customContextMenuRequested.connect(self._offer_in_card)

    def set_worded(self, worded: bool) -> None:
        """Without its word, it fits a tight header."""
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(styles.ToolButtonTextBesideIcon if worded else styles.ToolButtonIconOnly)

    def _offer_below(self) -> None:
        self._offer(self.mapToGlobal(self.rect().bottomLeft()))

    def _offer_in_card(self, position: QPoint) -> None:
        self._offer(self._card.mapToGlobal(position))

    def _offer(self, position: QPoint) -> None:
        from fivetribes_desktop.export.menu import ExportMenu

        ExportMenu(self, self.subject).popup(position)

"""Small pieces that the window's cards share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from fivetribes.translation import tr
from fivetribes_desktop.text import as_html, button_text, label

GAP = 8
_NOTICE_MILLISECONDS = 5000


class Card(QFrame):
    def __init__(self, look: str = "card", horizontal: bool = False) -> None:
        super().__init__()
        self.setProperty("look", look)
        self.box: QBoxLayout = QHBoxLayout(self) if horizontal else QVBoxLayout(self)
        self.box.setContentsMargins(12, 9, 12, 9)
        self.box.setSpacing(6)


class Line(QLabel):
    """One line of plain text that is cut short with an ellipsis, and then shown whole as a tooltip."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(as_html(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Notice(Line):
    """Says for a moment that something was done."""

    def __init__(self) -> None:
        super().__init__(style="muted")
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._timer = QTimer(self, singleShot=True, interval=_NOTICE_MILLISECONDS)
        self._timer.timeout.connect(self.clear)

    def say(self, text: str) -> None:
        self.setText(text)
        self._timer.start()


class Banner(Card):
    """Says what went wrong, in place, until it is dismissed."""

    def __init__(self) -> None:
        super().__init__("banner", horizontal=True)
        self.message = label(style="error", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.box.addWidget(self.message, 1)
        self.remedy = QPushButton()
        self.box.addWidget(self.remedy)
        self.dismiss = QToolButton()
        self.dismiss.setText(tr("Dismiss"))
        self.dismiss.clicked.connect(self.hide)
        self.box.addWidget(self.dismiss)
        self.hide()

    def say(self, message: str, remedy: str = "") -> None:
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
        self.message.setText(message)
        self.setVisible(bool(message))


def stack(parent: QWidget | None, *widgets: QWidget, horizontal: bool = False, gap: int = GAP) -> QBoxLayout:
    """A layout with no margins."""
    layout = QHBoxLayout() if horizontal else QVBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    if parent is not None:
        parent.setLayout(layout)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def action(parent: QObject, text: str, slot: Callable[..., Any] | None = None, *keys: Any) -> QAction:
    made = QAction(text, parent)
    made.setShortcuts([QKeySequence(key) for key in keys])
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{button_text(made)} ({shortcut})" if keys else button_text(made))
    if slot is not None:
        made.triggered.connect(slot)
    return made


class ActionButton(QPushButton):
    """A button that follows a menu action."""

    def __init__(self, source: QAction, look: str = "") -> None:
        super().__init__()
        self._source = source
        self.setProperty("look", look)
        self.clicked.connect(source.trigger)
        source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(button_text(self._source))
        self.setToolTip(self._source.toolTip())
        if self.hasFocus() and not self._source.isEnabled() and (card := self.parentWidget()):
            card.setFocus()  # Qt would pass it to Open, for a second press of Space to hit
        self.setEnabled(self._source.isEnabled())


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide it while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def discard(widget: QWidget) -> None:
    """It leaves a stack by itself. Once taken out with `removeWidget`, PySide may never let go of it."""
    widget.hide()
    widget.deleteLater()

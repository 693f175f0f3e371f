"""The slider that the whole window uses."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider


class Slider(QSlider):
    """A press anywhere along it brings the handle there, to be dragged on, as in a video player."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The style does this for the middle button, and for the left only moves by a page.
        if event.button() == Qt.MouseButton.LeftButton:
            middle = Qt.MouseButton.MiddleButton
            place = event.position(), event.globalPosition()
            event = QMouseEvent(event.type(), *place, middle, middle, event.modifiers())
        super().mousePressEvent(event)

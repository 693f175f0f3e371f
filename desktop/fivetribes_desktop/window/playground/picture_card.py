"""A card whose controls lie below its picture, or beside it where that makes the picture larger."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from fivetribes_desktop.window.parts import GAP, Card, stack

_WIDE = 1.5  # times its height
_DIGITS_ACROSS = 20  # the width of controls at the side
UNLIMITED = 2**24 - 1  # Qt's largest size


def direction(down: bool) -> QBoxLayout.Direction:
    return QBoxLayout.Direction.TopToBottom if down else QBoxLayout.Direction.LeftToRight


class PictureCard(Card):
    def lay_out(self, header: QBoxLayout, canvas: QWidget, caption: QWidget, controls: QWidget) -> None:
        self._controls, self._body = controls, stack(None)
        self._body.addLayout(stack(None, canvas, caption, gap=3), 1)
        self._body.addWidget(controls)
        self.box.setContentsMargins(10, 4, 10, 6)
        self.box.setSpacing(3)
        self.box.addLayout(header)
        self.box.addLayout(self._body, 1)

    @property
    def is_wide(self) -> bool:
        return self.width() > _WIDE * self.height()

    def arrange(self) -> None:
        wide, side = self.is_wide, _DIGITS_ACROSS * self.fontMetrics().horizontalAdvance("0")
        self._body.setDirection(direction(down=not wide))
        self._body.setSpacing(GAP if wide else 3)
        self._controls.setMinimumWidth(side if wide else 0)
        self._controls.setMaximumWidth(side if wide else UNLIMITED)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

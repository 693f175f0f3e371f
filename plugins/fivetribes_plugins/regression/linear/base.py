"""What the linear models' views share."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent

from fivetribes.translation import tr
from fivetribes_desktop.views.axes import Ticker, category_ticks
from fivetribes_desktop.views.base import Frame, View

_SMALL_HEIGHT = 230
WIDEST_NAME = 165  # pixels


class ModelView(View):
    """Draws each model once, and again when there is another amount of room."""

    frame: Frame | None = None
    _drawn: Any = None

    @property
    def small(self) -> bool:
        return self.height() < _SMALL_HEIGHT

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        if frame.model is None:
            self._drawn = None
            self.say(
                tr("Waiting for the first estimates…") if frame.learning else tr("This run has no model.")
            )
        elif frame.model is not self._drawn:
            self._drawn = frame.model
            self.present(frame)

    def present(self, frame: Frame) -> None:
        raise NotImplementedError

    def name_ticks(self, names: list[str]) -> Ticker:
        """A long name loses its middle, since its end tells it from its neighbours."""
        elided = self.fontMetrics().elidedText
        return partial(
            category_ticks, [elided(name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME) for name in names]
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.frame is not None and self.frame.model is not None:
            self.present(self.frame)


def faded(colour: QColor | str, alpha: int) -> QColor:
    paler = QColor(colour)
    paler.setAlpha(alpha)
    return paler

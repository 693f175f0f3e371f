"""A one-line key to a view's colours."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram.lettering import Lettering

_HEIGHT = 18
_DOT = 14
_GAP = 12
_LONGEST_NAME = 150
_MOST_IN_TOOLTIP = 40


class ColourKey(QWidget):
    """Names that do not fit on the line are counted there, and listed in the tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[tuple[str, QColor]] = ()
        self.setFixedHeight(_HEIGHT)

    def set_entries(self, entries: Sequence[tuple[str, QColor]]) -> None:
        self.entries = entries
        self.setToolTip(
            "<br>".join(
                f'<nobr><span style="color: {colour.name()}">●</span> {html.escape(name)}</nobr>'
                for name, colour in entries[:_MOST_IN_TOOLTIP]
            )
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lettering, muted = Lettering(self.font(), 11), theme.current().muted
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            left = 4.0
            for position, (name, colour) in enumerate(self.entries):
                more = f"and {len(self.entries) - position:,} more"
                width = min(lettering.width(name), _LONGEST_NAME)
                kept_free = 0 if position == len(self.entries) - 1 else _GAP + lettering.width(more)
                if left + _DOT + width + kept_free > self.width():
                    lettering.write(painter, QRectF(left, 0, lettering.width(more), _HEIGHT), more, muted)
                    break
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                painter.drawEllipse(QPointF(left + 4, _HEIGHT / 2), 4, 4)
                lettering.write(painter, QRectF(left + _DOT, 0, width, _HEIGHT), name, muted)
                left += _DOT + width + _GAP

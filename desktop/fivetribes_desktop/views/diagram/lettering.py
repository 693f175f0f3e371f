"""Plain text painted on one line, cut short where it does not fit."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

SMALLEST_TEXT = 10  # in pixels; words are cut short rather than shrunk further
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


class Lettering:
    """A font and its measurements."""

    def __init__(self, base: QFont, size: float, bold: bool = False) -> None:
        self.font = QFont(base)
        self.font.setPixelSize(max(round(size), SMALLEST_TEXT))
        self.font.setBold(bold)
        self._metrics = QFontMetricsF(self.font)
        self.width = self._metrics.horizontalAdvance

    def write(self, painter: QPainter, area: QRectF, text: str, colour: str, align: int = CENTRE) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        fitted = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() + 0.5)
        painter.drawText(area, align | Qt.TextFlag.TextDontClip, fitted)

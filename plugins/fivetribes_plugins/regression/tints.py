"""See-through colours for dots and bands."""

from PySide6.QtGui import QColor


def tinted(colour: QColor | str, alpha: int) -> QColor:
    tint = QColor(colour)
    tint.setAlpha(alpha)
    return tint

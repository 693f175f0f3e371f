"""Recorded parts of a picture, and how a widget has a say in its own."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPicture
from PySide6.QtWidgets import QWidget

from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.theme import LIGHT

MOST_ROWS = 100  # of a table or a list of bars
_PRINTED = "printed"
_GAP = 4


class Piece(NamedTuple):
    layers: Sequence[tuple[QRect, QPicture]]  # each recording, and its place
    size: QSize


def print_as(widget: QWidget, text: str) -> None:
    """Pictures get this text in place of the widget. With none, they leave the widget out."""
    widget.setProperty(_PRINTED, text)


def only_in_pictures(widget: QWidget) -> None:
    """For a caption or a key that a small card has no room for."""
    widget.setFixedHeight(0)


def printed_as(widget: QWidget) -> str | None:
    return widget.property(_PRINTED)


def recorded(paint: Callable[[QPainter], QSize], font: QFont) -> Piece:
    """`paint` starts at the origin and returns the size that it took."""
    recording = QPicture()
    with QPainter(recording) as painter:
        painter.setFont(font)
        size = paint(painter)
    return Piece([(QRect(QPoint(), size), recording)], size)


def joined(placed: Sequence[tuple[QPoint, Piece]]) -> Piece:
    whole = QRect(0, 0, 1, 1)
    for corner, piece in placed:
        whole |= QRect(corner, piece.size)
    layers = [(area.translated(corner), drawn) for corner, piece in placed for area, drawn in piece.layers]
    return Piece(layers, whole.size())


def write_wrapped(painter: QPainter, area: QRect, text: str, colour: str | QColor, flags: int = 0) -> int:
    """Plain text from the top of `area`, on as many lines as it needs. Returns their height."""
    flags |= Qt.TextFlag.TextWordWrap
    height = painter.fontMetrics().boundingRect(area, flags, text).height()
    painter.setPen(QColor(colour))
    painter.drawText(QRect(area.topLeft(), QSize(area.width(), height)), flags, text)
    return height


def footnoted(painter: QPainter, size: QSize, note: str) -> QSize:
    """Say under what has been painted, if there is a note, what was left out. Returns the size of both."""
    if not note:
        return size
    area = QRect(
        0, size.height() + _GAP, max(size.width(), painter.fontMetrics().horizontalAdvance(note) + 2), 0
    )
    return QSize(area.width(), area.top() + write_wrapped(painter, area, note, LIGHT.muted))


def first_of(total: int, noun: str, most: int = MOST_ROWS) -> str:
    return tr("The first {most} of {things}.", most=most, things=counted(total, noun)) * (total > most)

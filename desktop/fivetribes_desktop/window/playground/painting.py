"""Paints the sheet. Six plots of pyqtgraph's would not all follow a drag in time."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from fivetribes.playground.points import CORNER
from fivetribes_desktop import theme
from fivetribes_desktop.window.playground.scenes import Scene

_CORNER_RADIUS = 5
_NOTE_MARGIN = 10


def scale_of(area: QRectF) -> np.ndarray:
    """Pixels to a unit, across and up."""
    return np.array([area.width(), area.height()]) / 2 / CORNER


def pixels(places: np.ndarray, area: QRectF) -> np.ndarray:
    return places * (1, -1) * scale_of(area) + area.center().toTuple()


def paint_grid(painter: QPainter, area: QRectF) -> None:
    painter.setPen(QColor(theme.current().border))
    painter.setOpacity(0.6)
    for x in np.linspace(area.left(), area.right(), int(2 * CORNER[0]) + 1)[1:-1].round() + 0.5:
        painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
    for y in np.linspace(area.top(), area.bottom(), int(2 * CORNER[1]) + 1)[1:-1].round() + 0.5:
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
    painter.setOpacity(1)


def paint_regions(painter: QPainter, area: QRectF, regions: np.ndarray) -> None:
    height, width, _ = regions.shape
    image = QImage(regions.data, width, height, QImage.Format.Format_RGBA8888)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area, image.convertedTo(QImage.Format.Format_ARGB32_Premultiplied))


def paint_curve(painter: QPainter, area: QRectF, scene: Scene) -> None:
    if scene.curve is not None:
        painter.setPen(QPen(theme.class_colour(5), 2.2, c=Qt.PenCapStyle.RoundCap))
        line = QPolygonF([QPointF(*place) for place in pixels(scene.curve, area).tolist()])
        painter.drawPolyline(line)


def paint_dots(
    painter: QPainter,
    centres: np.ndarray,
    codes: np.ndarray,
    colour_of: Callable[[int], QColor],
    radius: float,
    ratio: float | None,
) -> None:
    """Given the screen's pixel `ratio`, they are stamped from a bitmap, which is several times quicker."""
    colours = {code: colour_of(code).name() for code in np.unique(codes).tolist()}
    outline = theme.current().card
    if ratio is None:
        for centre, code in zip(centres.tolist(), codes.tolist(), strict=True):
            _dot(painter, QPointF(*centre), colours[code], outline, radius)
        return
    stamps = {code: _stamp(colour, outline, radius, ratio) for code, colour in colours.items()}
    corners = (centres - radius - 1).round().astype(np.int64).tolist()
    for (x, y), code in zip(corners, codes.tolist(), strict=True):
        painter.drawImage(x, y, stamps[code])


def paint_note(painter: QPainter, area: QRectF, text: str, colour: str) -> None:
    """Along the top, where it hides the fewest points."""
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    room = area.adjusted(2 * _NOTE_MARGIN, _NOTE_MARGIN, -2 * _NOTE_MARGIN, -_NOTE_MARGIN)
    words = painter.boundingRect(room, flags, text).intersected(room)
    backing = QColor(theme.current().card)
    backing.setAlpha(225)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(words.adjusted(-8, -5, 8, 5), _CORNER_RADIUS, _CORNER_RADIUS)
    painter.setPen(QColor(colour))
    painter.drawText(room, flags, text)


def _dot(painter: QPainter, centre: QPointF, colour: str, outline: str, radius: float) -> None:
    painter.setPen(QPen(QColor(outline), 0.7))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


@lru_cache(256)
def _stamp(colour: str, outline: str, radius: float, ratio: float) -> QImage:
    side = int(np.ceil((2 * radius + 2) * ratio))
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _dot(painter, QPointF(radius + 1, radius + 1), colour, outline, radius)
    return image

"""Little pictures for the playground's buttons."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from fivetribes.playground.patterns import pattern_points
from fivetribes_desktop import theme
from fivetribes_desktop.window.playground.painting import pixels

THUMBNAIL = QSize(55, 33)
_SHARPNESS = 3


def _blank(size: QSize) -> QPixmap:
    picture = QPixmap(size * _SHARPNESS)
    picture.setDevicePixelRatio(_SHARPNESS)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def _spot(painter: QPainter, centre: QPointF, radius: float, colour: str | QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


def dot(colour: str | QColor, width: int) -> QPixmap:
    with QPainter(picture := _blank(QSize(16, 16))) as painter:
        _spot(painter, QPointF(8, 8), width / 2, colour)
    return picture


def thumbnail(pattern: str) -> QPixmap:
    points = pattern_points(pattern, 150, 0.1)
    centres = pixels(points.places, QRectF(QPointF(), THUMBNAIL)).tolist()
    with QPainter(picture := _blank(THUMBNAIL)) as painter:
        for centre, code in zip(centres, points.classes.tolist(), strict=True):
            _spot(painter, QPointF(*centre), 1.1, theme.class_colour(code))
    return picture

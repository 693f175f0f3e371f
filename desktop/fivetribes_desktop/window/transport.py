"""The icons of the timeline's buttons, drawn in the theme's colour since fonts differ in these shapes."""

from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from fivetribes_desktop import theme

_SIDE, _ZOOM = 16, 4


def _bar(left: float, right: float) -> list[tuple[float, float]]:
    return [(left, 3), (right, 3), (right, 13), (left, 13)]


_SHAPES: dict[str, list[list[tuple[float, float]]]] = {
    "back": [_bar(3, 5), [(13, 3), (13, 13), (5, 8)]],
    "play": [[(4, 2), (4, 14), (14, 8)]],
    "pause": [_bar(4, 7), _bar(9, 12)],
    "forward": [[(3, 3), (3, 13), (11, 8)], _bar(11, 13)],
}


def transport_icon(shape: str) -> QIcon:
    return _drawn(shape, theme.current().text)


@cache
def _drawn(shape: str, colour: str) -> QIcon:
    picture = QPixmap(_SIDE * _ZOOM, _SIDE * _ZOOM)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.scale(_ZOOM, _ZOOM)
        for corners in _SHAPES[shape]:
            painter.drawPolygon([QPointF(*corner) for corner in corners])
    return QIcon(picture)

"""Plays a recording onto an image, an SVG or a PDF, so that all three look alike and suit a white page."""

import re
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPicture,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from fivetribes_desktop.export.pieces import Piece
from fivetribes_desktop.theme import DARK, LIGHT, screen_density

_TO_LIGHT = {dark: getattr(LIGHT, role) for role, dark in vars(DARK).items() if role != "name"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_Dirty = QPaintEngine.DirtyFlag


def play(piece: Piece, device: QPaintDevice) -> None:
    """The device must have the recordings' dots per inch. Any thread may do this."""
    with QPainter(device) as out:
        paper = _Paper(piece.layers[0][1], out)
        with QPainter(paper) as painter:
            for area, recording in piece.layers:
                painter.save()
                painter.setClipRect(area)
                painter.translate(area.topLeft())
                recording.play(painter)
                painter.restore()


def _light(brush: QBrush) -> QBrush:
    colour = brush.color()
    if brush.style() != Qt.BrushStyle.SolidPattern or colour.name() not in _TO_LIGHT:
        return brush
    light = QColor(_TO_LIGHT[colour.name()])
    light.setAlpha(colour.alpha())
    return QBrush(light)


class _Paper(QPaintDevice):
    def __init__(self, recording: QPicture, out: QPainter) -> None:
        super().__init__()
        self._recording, self._engine = recording, _Relay(out)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._recording.metric(metric)


class _Relay(QPaintEngine):
    """Passes each shape on, in the light theme's colours.

    Plots draw in the data's units with pens measured in screen pixels. Word processors cannot read that,
    so such shapes are turned into the page's units here.
    """

    def __init__(self, out: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._out = out
        self._pen, self._brush, self._transform = QPen(), QBrush(), QTransform()

    def begin(self, device: QPaintDevice) -> bool:
        self._out.setRenderHint(QPainter.RenderHint.Antialiasing)
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        changed, out = state.state(), self._out
        if _Dirty.DirtyTransform in changed:
            self._transform = state.transform()
        if _Dirty.DirtyPen in changed:
            self._pen = state.pen()
            self._pen.setBrush(_light(self._pen.brush()))
        if _Dirty.DirtyBrush in changed:
            self._brush = _light(state.brush())
        if _Dirty.DirtyOpacity in changed:
            out.setOpacity(state.opacity())
        if _Dirty.DirtyHints in changed:
            smooth = QPainter.RenderHint.SmoothPixmapTransform
            out.setRenderHint(smooth, smooth in state.renderHints())
        if changed & (_Dirty.DirtyClipPath | _Dirty.DirtyClipRegion | _Dirty.DirtyClipEnabled):
            self._use(QTransform())
            if self.painter().hasClipping():
                out.setClipPath(self.painter().transform().map(self.painter().clipPath()))
            else:
                out.setClipping(False)

    def _use(self, transform: QTransform) -> None:
        if transform != self._out.transform():  # in an SVG, each change begins a group
            self._out.setTransform(transform)

    def _shape(self, path: QPainterPath, brush: QBrush) -> None:
        pen, transform = QPen(self._pen), self._transform
        if (pen.isCosmetic() or pen.style() == Qt.PenStyle.NoPen) and brush.gradient() is None:
            width = pen.widthF() or 1
            pen.setWidthF(width / screen_density() if width > 1 else width)  # as `wide_pen` was asked
            pen.setCosmetic(False)
            path, transform = transform.map(path), QTransform()
        self._use(transform)
        self._out.setPen(pen)
        self._out.setBrush(brush)
        self._out.drawPath(path)

    def drawPath(self, path: QPainterPath) -> None:
        self._shape(path, self._brush)

    def drawPolygon(self, points: Any, mode: QPaintEngine.PolygonDrawMode) -> None:
        path, is_open = QPainterPath(), mode == QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if not is_open:
            path.closeSubpath()
        self._shape(path, QBrush() if is_open else self._brush)

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        self._use(self._transform)
        self._out.setPen(self._pen.color())
        font = item.font()
        font.setPixelSize(QFontInfo(font).pixelSize())  # as it was measured, or it would overrun its place
        self._out.setFont(font)
        self._out.drawText(at, _NOT_IN_XML.sub("\ufffd", item.text()))

    def drawImage(self, area: Any, image: QImage, part: Any, flags: Any = None) -> None:
        self._use(self._transform)
        self._out.drawImage(QRectF(area), image.copy(QRectF(part).toRect()))

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, QPixmap(pixmap).toImage(), part)

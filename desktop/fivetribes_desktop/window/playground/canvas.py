"""The sheet of points, with what a model makes of it. Any canvas can be painted on."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from fivetribes.contract.clustering import NOISE
from fivetribes.playground.points import CLASSES, CORNER
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.clusters.colours import cluster_colour
from fivetribes_desktop.window.playground import painting
from fivetribes_desktop.window.playground.easel import RADII, Easel
from fivetribes_desktop.window.playground.scenes import Scene

KEYS_HELP = marked("Arrow keys aim, Space uses the tool, Delete erases, and 1 to 6 choose a class.")
_Key = Qt.Key
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, 1), _Key.Key_Down: (0, -1)}
_STRIDE, _SHORT_STRIDE = 0.25, 0.05
_FADED = 0.25
_MOST_STRETCH = 1.4


class Canvas(QWidget):
    def __init__(self, easel: Easel) -> None:
        super().__init__()
        self._easel = easel
        self.scene: Scene | None = None
        self.faded, self.note, self._is_fault = False, "", False
        self._aim, self._aiming = np.zeros(2), False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # the right button erases
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(100, 60)
        self.setAccessibleDescription(tr(KEYS_HELP))
        easel.changed.connect(self.update)
        easel.tool_changed.connect(self.update)

    def present(self, scene: Scene | None, faded: bool = False, note: str = "", fault: bool = False) -> None:
        if (scene, faded, note) != (self.scene, self.faded, self.note):
            self.scene, self.faded, self.note, self._is_fault = scene, faded, note, fault
            self.setToolTip(as_html(note) if fault else "")
            self.update()

    @property
    def area(self) -> QRectF:
        """The whole canvas, unless that would stretch the sheet out of shape."""
        scales = painting.scale_of(QRectF(self.rect()))
        width, height = (2 * CORNER * scales.clip(max=_MOST_STRETCH * scales.min())).round().tolist()
        return QRectF((self.width() - width) // 2, (self.height() - height) // 2, int(width), int(height))

    def position_of(self, place: np.ndarray) -> QPointF:
        return QPointF(*painting.pixels(place, self.area))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, self.devicePixelRatioF())
            self._paint_aim(painter)

    def paint_whole(self, painter: QPainter) -> QSize:
        painter.translate(-self.area.topLeft())
        self._paint(painter, None)
        return self.area.size().toSize()

    def _paint(self, painter: QPainter, ratio: float | None) -> None:
        area, scene, sketch, colours = self.area, self.scene, self._easel.sketch, theme.current()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(area)
        if scene is None or scene.regions is None:
            painting.paint_grid(painter, area)
        else:
            painter.setOpacity(_FADED if self.faded else 1)
            painting.paint_regions(painter, area, scene.regions)
            painter.setOpacity(1)
        points, colour_of = (
            sketch.points,
            cluster_colour if sketch.task == "clustering" else theme.class_colour,
        )
        if scene is not None and scene.clusters is not None and not self.faded:
            points, codes = scene.points, scene.clusters
        elif sketch.task == "classification":
            codes = points.classes
        else:
            codes = np.full(len(points), NOISE if sketch.task == "clustering" else 0)
        radius = round(2 * min(5.5, 1.5 + area.width() / (160 if len(points) <= 300 else 220))) / 2
        painting.paint_dots(painter, painting.pixels(points.places, area), codes, colour_of, radius, ratio)
        if scene is not None:
            painter.setOpacity(_FADED if self.faded else 1)
            painting.paint_curve(painter, area, scene)
            painter.setOpacity(1)
        if self.note:
            painting.paint_note(painter, area, self.note, colours.danger if self._is_fault else colours.muted)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QColor(colours.accent if ratio and self.hasFocus() else colours.border))
        painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))

    def _paint_aim(self, painter: QPainter) -> None:
        if not self._aiming:
            return
        easel, aim = self._easel, self._aim
        points, radius = easel.sketch.points, RADII[easel.tool]
        paints = easel.tool in ("brush", "point") and easel.sketch.task == "classification"
        painter.setPen(QPen(theme.class_colour(easel.code) if paints else QColor(theme.current().text), 1.5))
        if easel.tool == "move" and (near := points.nearest(aim, radius)) is not None:
            aim, radius = points.places[near if easel.held is None else easel.held], radius / 2
        painter.drawEllipse(self.position_of(aim), *(radius * painting.scale_of(self.area)).tolist())

    def _aim_at(self, place: np.ndarray) -> None:
        self._aim, self._aiming = place.clip(-CORNER, CORNER), True
        self.update()

    def _follow(self, event: QMouseEvent) -> None:
        away = event.position() - self.area.center()
        self._aim_at(np.array([away.x(), -away.y()]) / painting.scale_of(self.area))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        if self.area.contains(event.position()):
            self._easel.press(self._aim, "erase" if event.button() == Qt.MouseButton.RightButton else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        if event.buttons() != Qt.MouseButton.NoButton:
            self._easel.drag(self._aim)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._easel.release()

    def leaveEvent(self, event: QEvent) -> None:
        self._aiming = False
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._aim_at(self._aim)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._easel.release()
        self.leaveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        easel, key = self._easel, _Key(event.key())
        if key in _ARROWS:
            short = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._aim_at(self._aim + np.array(_ARROWS[key]) * (_SHORT_STRIDE if short else _STRIDE))
            easel.drag(self._aim)
        elif key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Escape) and easel.held is not None:
            easel.release()
        elif key in (_Key.Key_Space, _Key.Key_Return, _Key.Key_Delete, _Key.Key_Backspace):
            easel.press(self._aim, "erase" if key in (_Key.Key_Delete, _Key.Key_Backspace) else None)
            if easel.held is None:
                easel.release()
        elif 0 <= (code := event.key() - _Key.Key_1) < len(CLASSES):
            easel.take(code=code)
        else:
            super().keyPressEvent(event)

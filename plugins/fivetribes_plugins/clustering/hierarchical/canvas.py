"""The dendrogram as a widget, with a line to drag and tips to open."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from fivetribes.algorithms.clustering.hierarchical.model import Hierarchy
from fivetribes.translation import tr
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_plugins.clustering.hierarchical.drawing import Drawing
from fivetribes_plugins.clustering.hierarchical.names import Names

_MERGES_BY_KEY = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_PageUp: 10, Qt.Key.Key_PageDown: -10}


class TreeCanvas(QWidget):
    dragged = Signal(float)  # to this height
    nudged = Signal(int)  # by this many merges
    opened = Signal(object)  # a stretch of leaves, or None for the whole tree
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 110)
        self.setAccessibleName(tr("Dendrogram. The up and down keys move the cut"))
        self.line: float | None = None  # the cut's height, once it can be moved
        self._held: float | None = None  # where the pointer has it
        self._shown: tuple[Hierarchy, Names, tuple[int, int]] | None = None
        self._drawn: tuple[object, Drawing] | None = None

    def show_tree(self, model: Hierarchy, names: Names, stretch: tuple[int, int], line: float | None) -> None:
        if self._shown is None or self._shown[0] is not model or self._shown[2] != stretch:
            self._drawn = None
        self._shown, self.line = (model, names, stretch), line
        self.update()

    @property
    def drawing(self) -> Drawing:
        assert self._shown is not None
        if self._drawn is None or self._drawn[0] != self.size():
            self._drawn = self.size(), Drawing(*self._shown, self.size(), self.font())
        return self._drawn[1]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is not None:
            with QPainter(self) as painter:
                self.drawing.paint(painter, self.line if self._held is None else self._held, self.hasFocus())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._shown is not None:
            self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._shown is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if (tip := self.drawing.tip_at(event.position())) is None:
            self._drag(event)
        elif tip[1] - tip[0] > 1:
            self.opened.emit(tip)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._drag(event)
        elif self._shown is not None:
            tip, shapes = self.drawing.tip_at(event.position()), Qt.CursorShape
            opens, drags = tip and tip[1] - tip[0] > 1, tip is None and self.line is not None
            self.setCursor(
                shapes.PointingHandCursor if opens else shapes.SizeVerCursor if drags else shapes.ArrowCursor
            )
            show_tip(self, event, self._shown[1].described(*tip) if tip else ())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.line is not None and (merges := _MERGES_BY_KEY.get(Qt.Key(event.key()))):
            self.nudged.emit(merges)
        elif event.key() == Qt.Key.Key_Backspace:
            self.opened.emit(None)
        else:
            event.ignore()

    def _drag(self, event: QMouseEvent) -> None:
        if self.line is not None:
            self._held = self.drawing.height_at(event.position().y())
            self.dragged.emit(self._held)
            self.update()

"""A square to draw on, with the mouse or the keyboard."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from fivetribes.translation import tr
from fivetribes_desktop import theme

Strokes = list[list[QPointF]]  # on a pad whose side is 1

_PEN, _KEY_STEP, _LEAST_SIDE = 0.06, 1 / 16, 120
_START = QPointF(0.375, 0.25)  # of the keyboard's pen
_Key = Qt.Key
_MOVES: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
    _Key.Key_Home: (-1, -1),  # as on a number pad
    _Key.Key_PageUp: (1, -1),
    _Key.Key_End: (-1, 1),
    _Key.Key_PageDown: (1, 1),
}
KEYS = tr(
    "Arrow keys move the pen, and Home, End, Page Up and Page Down move it at a slant. "
    "Space lowers or lifts it. Backspace takes back a stroke, and Delete clears the pad."
)


def paint_strokes(
    painter: QPainter, strokes: Strokes, onto: QTransform, colour: QColor, width: float
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
    for stroke in strokes:
        line = onto.map(QPolygonF(stroke))
        painter.drawPoint(onto.map(stroke[0]))
        painter.drawPolyline(line)


class Pad(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.strokes: Strokes = []
        self._pen, self._down, self._by_keys = _START, False, True
        self.setAccessibleName(tr("Drawing pad"))
        self.setAccessibleDescription(KEYS)
        self.setToolTip(f"<p>{KEYS}</p>")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(_LEAST_SIDE, _LEAST_SIDE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def square(self) -> QRectF:
        side = min(self.width(), self.height()) - 2
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def clear(self) -> None:
        self._pen = _START
        self._keep([])

    def undo(self) -> None:
        self._keep(self.strokes[:-1])

    def _keep(self, strokes: Strokes) -> None:
        self.strokes, self._down = strokes, False
        self.update()
        self.changed.emit()

    def _move(self, to: QPointF) -> None:
        self._pen = QPointF(min(max(to.x(), 0), 1), min(max(to.y(), 0), 1))
        self.update()
        if self._down:
            self.strokes[-1].append(self._pen)
            self.changed.emit()

    def _lower(self, at: QPointF) -> None:
        self._down = True
        self.strokes.append([])
        self._move(at)

    def _under(self, event: QMouseEvent) -> QPointF:
        return (event.position() - self.square.topLeft()) / self.square.width()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.square.contains(event.position()):
            self._by_keys = False
            self._lower(self._under(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._by_keys:
            self._move(self._under(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._down = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _MOVES:
            self._move(self._pen + QPointF(*_MOVES[key]) * _KEY_STEP)
        elif key == _Key.Key_Space and not self._down:
            self._lower(self._pen)
        elif key == _Key.Key_Space:
            self._down = False
        elif key == _Key.Key_Backspace:
            self.undo()
        elif key == _Key.Key_Delete:
            self.clear()
        else:
            return event.ignore()
        self._by_keys = True
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, square = theme.current(), self.square
        onto = QTransform().translate(square.left(), square.top()).scale(square.width(), square.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent if self.hasFocus() else colours.line), 1.5))
            painter.setBrush(QColor(colours.window))
            painter.drawRoundedRect(square, 6, 6)
            painter.setClipRect(square)
            if not self.strokes:
                painter.setPen(QColor(colours.muted))
                painter.drawText(square, Qt.AlignmentFlag.AlignCenter, tr("Draw here"))
            paint_strokes(painter, self.strokes, onto, QColor(colours.text), _PEN * square.width())
            if self.hasFocus() and self._by_keys:
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.setBrush(QColor(colours.accent) if self._down else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(onto.map(self._pen), 6, 6)

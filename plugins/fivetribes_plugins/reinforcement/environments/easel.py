"""A map that is painted with the mouse or the keyboard."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from fivetribes.algorithms.reinforcement.environments.board import FLOOR, START, WALL
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_plugins.reinforcement.environments.heat import round_pen
from fivetribes_plugins.reinforcement.environments.squares import Squares, paint_square

_KEYS = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1)}


class Easel(Squares):
    painted = Signal()  # at the end of a stroke

    def __init__(self) -> None:
        super().__init__()
        self.brush = WALL
        self._stroke = ""  # what the held button lays down
        self._last = QPointF()
        self._cursor: tuple[int, int] | None = None  # the keyboard's
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr_in("board", "Map"))
        self.setToolTip(
            tr("Drag to paint, and paint again or right-click to clear. Or use the arrow keys and Space.")
        )

    def show_squares(self, squares: np.ndarray) -> None:
        if squares.shape != self.squares.shape:
            self._cursor = None
        self.squares = squares
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            areas = self.areas()
            for area, kind in zip(areas, self.squares.ravel().tolist(), strict=True):
                paint_square(painter, area, kind)
            if self._cursor is not None and self.hasFocus():
                painter.setPen(round_pen(theme.current().accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(areas[np.ravel_multi_index(self._cursor, self.squares.shape)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (square := self.square_at(event.position())) is not None:
            self._stroke = (
                FLOOR if event.button() == Qt.MouseButton.RightButton else self._stroke_from(square)
            )
            self._last, self._cursor = event.position(), None
            self._lay(square, self._stroke)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A quick hand skips squares, so the way between is filled in."""
        if not self._stroke:
            return
        way = event.position() - self._last
        for share in np.linspace(0, 1, 2 + int(2 * way.manhattanLength() / self.side)).tolist():
            if (square := self.square_at(self._last + way * share)) is not None:
                self._lay(square, self._stroke)
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._stroke = ""
            self.painted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, column = self._cursor or (0, 0)
        if event.key() == Qt.Key.Key_Space:
            square = row * self.squares.shape[1] + column
            self._lay(square, self._stroke_from(square))
            self.painted.emit()
        elif move := _KEYS.get(Qt.Key(event.key())):
            row, column = np.add((row, column), move).clip(0, np.subtract(self.squares.shape, 1)).tolist()
        else:
            return super().keyPressEvent(event)
        self._cursor = row, column
        self.update()

    def _stroke_from(self, square: int) -> str:
        return FLOOR if self.squares.flat[square] == self.brush != START else self.brush

    def _lay(self, square: int, kind: str) -> None:
        """There is always one start: it can be moved, but not painted over."""
        if self.squares.flat[square] == START:
            return
        if kind == START:
            self.squares[self.squares == START] = FLOOR
        self.squares.flat[square] = kind
        self.update()


def resized(squares: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """It grows and shrinks at the bottom and the right. A start that would be lost moves in."""
    fresh = np.full((rows, columns), FLOOR)
    fresh[: len(squares), : squares.shape[1]] = squares[:rows, :columns]
    for row, column in np.argwhere(squares == START):
        fresh[min(row, rows - 1), min(column, columns - 1)] = START
    return fresh

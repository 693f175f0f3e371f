"""The points and the tool in hand, which every canvas shares."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from fivetribes.playground.points import Points
from fivetribes.playground.sketch import Sketch, Sketchbook

RADII = {"brush": 0.5, "point": 0.12, "move": 0.35, "erase": 0.5}  # by tool, in the sheet's units
_POINTS_PER_DAB = 3
_BETWEEN_DABS = 0.25


class Easel(QObject):
    changed = Signal()  # the sketch
    tool_changed = Signal()  # or the class

    def __init__(self, parent: QObject, painting: str = "") -> None:
        super().__init__(parent)
        self.book = Sketchbook(Sketch.of_painting(painting))
        self.tool, self.code = "brush", 0
        self.held: int | None = None  # the point that is being moved
        self._gesture: object = None
        self._last = np.zeros(2)
        self._rng = np.random.default_rng(0)

    @property
    def sketch(self) -> Sketch:
        return self.book.current

    def put(self, sketch: Sketch, gesture: object = None) -> None:
        if gesture is None or gesture is not self._gesture:
            self.release()
        self.book.add(sketch, gesture)
        self.changed.emit()

    def undo(self) -> None:
        self.release()
        self.book.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.release()
        self.book.redo()
        self.changed.emit()

    def clear(self) -> None:
        self.put(self.sketch.with_points(Points()))

    def take(self, tool: str | None = None, code: int | None = None) -> None:
        """Choosing a class means painting with it."""
        self.release()
        if code is not None:
            self.code, tool = code, self.tool if self.tool == "point" else "brush"
        self.tool = tool or self.tool
        self.tool_changed.emit()

    def press(self, place: np.ndarray, tool: str | None = None) -> None:
        self._gesture, self._using, self._last = object(), tool or self.tool, place
        if self._using == "move":
            self.held = self.sketch.points.nearest(place, RADII["move"])
        else:
            self._edit(self._applied(self.sketch.points, place))

    def drag(self, place: np.ndarray) -> None:
        points = self.sketch.points
        if self.held is not None:
            self._edit(points.moved(self.held, place))
        elif self._gesture is not None and self._using in ("brush", "erase"):
            dabs = int(np.hypot(*(place - self._last)) / _BETWEEN_DABS)  # a swift stroke leaves no gaps
            for dab in np.linspace(self._last, place, dabs + 1)[1:]:
                points, self._last = self._applied(points, dab), dab
            self._edit(points)

    def release(self) -> None:
        self._gesture = self.held = None

    def _applied(self, points: Points, place: np.ndarray) -> Points:
        if self._using == "erase":
            return points.erased(place, RADII["erase"])
        if self._using == "point":
            return points.added(place[None], self.code)
        return points.added(self._rng.normal(place, RADII["brush"] / 2, (_POINTS_PER_DAB, 2)), self.code)

    def _edit(self, points: Points) -> None:
        if points is not self.sketch.points:
            self.put(self.sketch.with_points(points), self._gesture)

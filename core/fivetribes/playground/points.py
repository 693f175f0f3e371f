"""Points on a small fixed sheet. Each edit gives new ones, so threads and Undo can share them."""

from dataclasses import dataclass, field

import numpy as np

from fivetribes.data.table import Column, Table
from fivetribes.translation import tr

CORNER = np.array([5.0, 3.0])  # the sheet reaches this far each way from its middle
CLASSES = ("A", "B", "C", "D", "E", "F")
MOST_POINTS = 2000
_FEWEST_POINTS = 3


@dataclass(frozen=True, eq=False)
class Points:
    places: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    classes: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # positions in CLASSES

    def __len__(self) -> int:
        return len(self.places)

    def added(self, places: np.ndarray, classes: np.ndarray | int) -> "Points":
        """As many of them as there is room for."""
        places = np.concatenate([self.places, _on_sheet(places)])
        classes = np.concatenate([self.classes, np.broadcast_to(classes, len(places) - len(self))])
        return self if len(self) == MOST_POINTS else Points(places[:MOST_POINTS], classes[:MOST_POINTS])

    def moved(self, point: int, place: np.ndarray) -> "Points":
        places = self.places.copy()
        places[point] = _on_sheet(place)
        return Points(places, self.classes)

    def erased(self, place: np.ndarray, radius: float) -> "Points":
        kept = self._distances(place) > radius
        return self if kept.all() else Points(self.places[kept], self.classes[kept])

    def nearest(self, place: np.ndarray, radius: float) -> int | None:
        distances = self._distances(place)
        return int(distances.argmin()) if (distances <= radius).any() else None

    def _distances(self, place: np.ndarray) -> np.ndarray:
        return np.hypot(*(self.places - place).T)

    def obstacle(self, task: str) -> str:
        """Why nothing can be learnt from them yet, and what to do about it."""
        if not len(self):
            return tr("Paint some points here, or pick a pattern.")
        if task == "classification" and len(np.unique(self.classes)) < 2:
            return tr("There is only one class. Pick another colour and paint some points with it.")
        if len(self) < _FEWEST_POINTS:
            return tr("Add a few more points: learning needs at least three.")
        if task == "regression" and not np.ptp(self.places[:, 0]):
            return tr("The points lie on one upright line. Add some to the left or the right.")
        return ""

    def table(self, task: str) -> Table:
        """A curve predicts the height `y` from `x`, and clustering is not told the classes."""
        x, y = np.ascontiguousarray(self.places.T)
        columns = [
            Column("x", "number", x),
            Column("y", "number", y, role="target" if task == "regression" else "input"),
        ]
        if task == "classification":
            present, codes = np.unique(self.classes, return_inverse=True)
            names = tuple(CLASSES[code] for code in present)
            columns.append(Column("class", "category", codes.astype(np.int32), names, "target"))
        return Table(tuple(columns), tr("Playground points"))

    def csv(self, task: str) -> str:
        columns = self.table(task).columns
        order = np.argsort(self.classes, kind="stable")  # so that a reader meets the classes in their order
        rows = [[column.name for column in columns], *([c.cell(row) for c in columns] for row in order)]
        return "".join(",".join(row) + "\n" for row in rows)


def _on_sheet(places: np.ndarray) -> np.ndarray:
    return np.clip(places, -CORNER, CORNER).round(3)

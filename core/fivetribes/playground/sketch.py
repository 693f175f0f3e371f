"""What is on the playground's sheet, and what was on it before."""

import json
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fivetribes.playground.patterns import PATTERNS, pattern_points
from fivetribes.playground.points import CLASSES, Points

TASKS = ("classification", "regression", "clustering")
_FIRST_PATTERNS = {"classification": "moons", "regression": "curve", "clustering": "blobs"}
_MOST_UNDONE = 200


@dataclass(frozen=True)
class Sketch:
    task: str = TASKS[0]
    pattern: str | None = None  # the one that the points began as
    count: int = 200
    noise: float = 0.25
    seed: int = 0
    points: Points = field(default_factory=Points)
    edited: bool = False

    def dealt(self, **changes: Any) -> "Sketch":
        """With the pattern's own points again. A pattern that does not suit the task changes it."""
        new = replace(self, **changes)
        pattern = new.pattern or _FIRST_PATTERNS[new.task]
        points, task = pattern_points(pattern, new.count, new.noise, new.seed), new.task
        if PATTERNS[pattern].is_curve != (task == "regression"):
            task = "regression" if PATTERNS[pattern].is_curve else "classification"
        return replace(new, task=task, pattern=pattern, points=points, edited=False)

    def for_task(self, task: str) -> "Sketch":
        """Points that were painted are always kept, and a pattern if it suits."""
        if self.edited or (self.pattern and PATTERNS[self.pattern].is_curve == (task == "regression")):
            return replace(self, task=task)
        return self.dealt(task=task, pattern=None)

    def with_points(self, points: Points) -> "Sketch":
        return replace(self, points=points, pattern=self.pattern if len(points) else None, edited=True)

    def painting(self) -> str:
        """As text to keep until the next start. Empty for a pattern, which can be dealt again."""
        if not (self.edited and len(self.points)):
            return ""
        return json.dumps([self.task, self.points.places.tolist(), self.points.classes.tolist()])

    @classmethod
    def of_painting(cls, text: str) -> "Sketch | None":
        try:
            task, places, classes = json.loads(text)
            points = Points().added(np.array(places, float), np.array(classes, np.int64) % len(CLASSES))
        except (ValueError, TypeError):
            return None
        return cls(task, points=points, edited=True) if task in TASKS else None


class Sketchbook:
    def __init__(self, first: Sketch | None = None) -> None:
        self.current = first or Sketch().dealt()
        self.past: deque[Sketch] = deque(maxlen=_MOST_UNDONE)
        self.future: list[Sketch] = []
        self._gesture: object = None

    def add(self, sketch: Sketch, gesture: object = None) -> None:
        """Changes in a row with the same `gesture` are undone together."""
        if gesture is None or gesture != self._gesture:
            self.past.append(self.current)
        self.current, self.future, self._gesture = sketch, [], gesture

    def undo(self) -> None:
        self.future.append(self.current)
        self.current, self._gesture = self.past.pop(), None

    def redo(self) -> None:
        self.past.append(self.current)
        self.current, self._gesture = self.future.pop(), None

"""What is left once a window has closed."""

import gc
import threading
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import psutil
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

_OWN_TO_A_WINDOW = {"MainWindow", "Workspace", "Worker", "Loaded", "Run", "Document"}
_MOST_MEGABYTES, _MOST_OBJECTS = 20, 10_000  # of growth in 1,000 actions, for code that is first used late


@dataclass(frozen=True)
class Remains:
    megabytes: int
    objects: int
    held: Counter  # by name

    @classmethod
    def now(cls):
        gc.unfreeze()
        for _ in range(3):  # a deleted widget lets go of Python objects, and they of other widgets
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
        kinds, process = Counter(map(type, gc.get_objects())), psutil.Process()
        gc.freeze()
        held = Counter({kind.__name__: count for kind, count in kinds.items() if _is_a_windows(kind)})
        held.update(f"widget {type(widget).__name__}" for widget in QApplication.topLevelWidgets())
        held.update(f"thread {thread.name}" for thread in threading.enumerate() if not thread.daemon)
        held.update(f"process {child.pid}" for child in process.children(recursive=True))
        return cls(process.memory_info().rss >> 20, kinds.total(), held)

    def __str__(self):
        return f"{self.megabytes} MB, {self.objects:,} objects"

    def check_against(self, earlier):
        assert not (left := self.held - earlier.held), f"a closed window left behind {dict(left)}"


def _is_a_windows(kind):
    return kind.__name__ in _OWN_TO_A_WINDOW and kind.__module__.startswith("fivetribes")


def check_growth(checkpoints):
    """From action counts to `Remains`. The first 3,000 load code, and the median forgives one late load."""
    warm = [(count, remains) for count, remains in checkpoints.items() if count >= 3000]
    for name, most in (("megabytes", _MOST_MEGABYTES), ("objects", _MOST_OBJECTS)):
        steps = [
            1000 * (getattr(after, name) - getattr(before, name)) / (end - start)
            for (start, before), (end, after) in pairwise(warm)
        ]
        assert len(steps) < 3 or median(steps) <= most, (
            f"{median(steps):,.0f} {name} more every 1,000 actions"
        )

"""A clock that stands still while kernels load or compile, so that a first run does not look slow."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class WorkClock:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holds, self._held_at, self._skipped = 0, 0.0, 0.0

    def __call__(self) -> float:
        with self._lock:
            return (self._held_at if self._holds else time.perf_counter()) - self._skipped

    def hold(self) -> None:
        """Holds may nest, and overlap between threads."""
        with self._lock:
            self._held_at = self._held_at if self._holds else time.perf_counter()
            self._holds += 1

    def release(self) -> None:
        with self._lock:
            self._holds -= 1
            self._skipped += 0 if self._holds else time.perf_counter() - self._held_at

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self.release()


work_clock = WorkClock()

"""Short jobs off the GUI thread, such as reading a file or working out what a view shows."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, ClassVar

from PySide6.QtCore import QObject, QTimer, Signal

_POLL_MILLISECONDS = 10
_TURN_SECONDS = 0.015  # after which the GUI thread leaves a job's other calls to the next poll
_this_thread = threading.local()


@dataclass(eq=False)
class _Job:
    """Plain Python, so that the thread never touches a Qt object."""

    function: Callable[[], Any]
    cancelled: bool = False
    progress: Any = None
    result: Any = None
    error: Exception | None = None
    calls: deque[Callable[[], object]] = field(default_factory=deque)  # for the GUI thread to make
    thread: threading.Thread = field(init=False)

    def __post_init__(self) -> None:
        self.thread = threading.Thread(target=self._work, name="fivetribes-background")

    def _work(self) -> None:
        _this_thread.job = self
        try:
            self.result = self.function()
            if isinstance(self.result, Generator):
                with closing(self.result) as steps:
                    while not self.cancelled:
                        self.progress = next(steps)
        except StopIteration as end:
            self.result = end.value
        except Exception as error:
            self.error = error
        Background.seconds_spent += time.thread_time()


def on_gui_thread(calls: Iterable[Callable[[], object]]) -> None:
    """Have them made there, a few at a time, and wait for that unless the job is cancelled."""
    job: _Job | None = getattr(_this_thread, "job", None)
    if job is None:  # this is the GUI thread
        for call in calls:
            call()
        return
    job.calls.extend(list(calls))
    while job.calls and not job.cancelled:
        time.sleep(0.002)


class Background(QObject):
    """Runs one function at a time; a new request replaces any that has not finished.

    A function that returns a generator is stepped, so it reports progress and can be cancelled midway.
    It must not touch widgets. Signals arrive on the GUI thread. An error with no one connected to `failed`
    is raised there.
    """

    done = Signal(object)
    failed = Signal(object)
    progressed = Signal(object)

    seconds_spent: ClassVar[float] = 0.0  # of a core, by all the jobs that have ended
    _live: ClassVar[set[_Job]] = set()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: _Job | None = None
        self._next: Callable[[], Any] | None = None
        self._due = 0.0
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._next is not None or (self._job is not None and not self._job.cancelled)

    def run(self, function: Callable[[], Any], after: float = 0) -> None:
        """`after` seconds lets the window paint first, where the work would fight it for the GIL."""
        self.cancel()
        self._next, self._due = function, time.perf_counter() + after
        self._poll()

    def cancel(self) -> None:
        self._next = None
        if self._job is not None:
            self._job.cancelled = True

    @classmethod
    def finish_all(cls) -> None:
        """Cancel every job and wait for its thread."""
        for job in cls._live:
            job.cancelled = True
        while cls._live:
            cls._live.pop().thread.join()

    def _poll(self) -> None:
        ended = self._job
        if ended is not None and ended.thread.is_alive():
            deadline = time.perf_counter() + _TURN_SECONDS
            while ended.calls and not ended.cancelled and time.perf_counter() < deadline:
                try:
                    ended.calls[0]()
                finally:
                    ended.calls.popleft()
            if ended.progress is not None and not ended.cancelled:
                self.progressed.emit(ended.progress)
            return
        self._job = None
        self._timer.stop()
        self._live.difference_update([job for job in self._live if not job.thread.is_alive()])
        if self._next is not None:
            self._timer.start()
            if time.perf_counter() >= self._due:
                self._job, self._next = _Job(self._next), None
                self._job.thread.start()
                self._live.add(self._job)
        if ended is None or ended.cancelled:
            return
        if ended.error is None:
            self.done.emit(ended.result)
        elif self.receivers("2failed(PyObject)"):
            self.failed.emit(ended.error)
        else:
            raise ended.error

"""Runs the window's event loop, and keeps its longest stall."""

import time


class Watch:
    def __init__(self, clock=time.perf_counter, milliseconds=2):
        """On a busy machine, `time.thread_time` as the clock gives the stalls that are the window's own."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        self._clock, self._loop = clock, QEventLoop()
        self._timer = QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._longest = 0.0

    def _tick(self):
        self._longest = max(self._longest, self._clock() - self._last)
        if self._done():
            self._loop.quit()
        self._last = self._clock()

    def __call__(self, begin, done):
        """Seconds from `begin()` until `done()`."""
        self._done, started, self._last = done, time.perf_counter(), self._clock()
        begin()
        self._timer.start()
        self._loop.exec()
        self._timer.stop()
        return time.perf_counter() - started

    def until(self, done):
        return self(lambda: None, done)

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def stall(self):
        """The longest since this was last asked, in milliseconds."""
        longest, self._longest = self._longest, 0.0
        return 1000 * longest

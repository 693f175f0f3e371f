"""Keeps one panel's fit in step with the points and the settings, however fast they change."""

import time
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from fivetribes.running.compiling import Compiler
from fivetribes_desktop.views.surface.detail import Detail
from fivetribes_desktop.window.playground.fitting import FINE_CELLS, Fit
from fivetribes_desktop.workers.background import Background

_POLL_MILLISECONDS = 8
_QUICK = 0.03  # seconds of work
_HEAD_START = 0.08  # that the quick learners get over the others
_AT_REST = 0.07  # with no newer gesture for this long, a drag has paused
_GRACE = 0.25  # for which an outdated result may stand as it is, or each gesture would make it blink


class Refitter(QObject):
    """For one algorithm. During a drag, a fit may reach its first picture, or none would ever be seen."""

    polled = Signal()

    def __init__(self, parent: QObject, compiler: Compiler) -> None:
        super().__init__(parent)
        self.wanted: Fit | None = None
        self.shown: Fit | None = None  # the latest with a picture
        self.scored: Fit | None = None
        self.failed: Fit | None = None
        self.faded = False
        self._started: Fit | None = None
        self._quick = True
        self._compiler, self._detail = compiler, Detail(FINE_CELLS)
        self._background = Background(self)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    @property
    def compiling(self) -> bool:
        return self._started is not None and self._started.compiling

    def ask(self, fit: Fit) -> None:
        if self.wanted is not None:
            self.wanted.outdated = fit.asked
        self.wanted = fit
        if not self.busy:
            self._timer.start()
        self._poll()

    def clear(self) -> None:
        self._background.cancel()
        self._timer.stop()
        self.wanted = self.shown = self.scored = self.failed = self._started = None
        self.faded = False

    def _poll(self) -> None:
        wanted, started, now = self.wanted, self._started, time.perf_counter()
        assert wanted is not None
        ended = not self._background.busy  # read first: the rest is then final
        if started is not None:
            self._take_news(started)
        if started is wanted:
            if ended:
                self._timer.stop()
        elif ended or self.shown is started or now - wanted.asked > _AT_REST:
            self._started = wanted
            job = partial(wanted.steps, self._compiler, self._detail)
            self._background.run(job, 0 if self._quick else _HEAD_START)
        if self.shown is wanted or _is_stale(self.shown, now):
            self.faded = self.shown is not wanted
        if _is_stale(self.scored, now):
            self.scored = None
        if _is_stale(self.failed, now):
            self.failed = None
        self.polled.emit()

    def _take_news(self, fit: Fit) -> None:
        if fit.scene is not None:
            self.shown, self.failed = fit, None
            self._quick = fit.seconds is not None and fit.seconds < _QUICK
        if fit.problem:  # a model that only could not be scored is still worth seeing
            self.shown, self.scored, self.failed = fit if fit.seconds else None, None, fit
        elif fit.score:
            self.scored = fit


def _is_stale(fit: Fit | None, now: float) -> bool:
    return fit is not None and fit.outdated is not None and now - fit.outdated > _GRACE

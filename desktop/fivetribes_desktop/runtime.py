"""Interpreter settings that keep a threaded Qt program alive and smooth."""

import builtins
import ctypes
import gc
import os
import sys
import time
from typing import ClassVar

from PySide6.QtCore import QObject, QTimer

_COLLECT_MILLISECONDS = 500
_YOUNG_COLLECTIONS_PER_FULL = 20
_IDLE_SECONDS = 0.05  # of work by the whole process between two collections
_M_ARENA_MAX = -8


def use_plain_imports() -> None:
    """PySide reads the source of each new module for `from __feature__`, which slows imports by a third."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _share_heaps() -> None:
    """glibc gives passing threads up to eight heaps for each core, and each keeps what was freed in it."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, max(2, len(os.sched_getaffinity(0)) // 2))


class Collector(QObject):
    """Collects garbage on the GUI thread only: destroying a widget on a worker would crash."""

    thaw_wanted: ClassVar[bool] = False  # set it when something large has gone, since it may have been frozen

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        _share_heaps()
        sys.setswitchinterval(0.0002)  # the GUI thread gets the GIL back from Python workers sooner
        self._rounds, self._spent = 0, 0.0
        self._modules = 0
        self._timer = QTimer(self, interval=_COLLECT_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        spent, self._spent = time.process_time() - self._spent, time.process_time()
        if Collector.thaw_wanted and spent < _IDLE_SECONDS:  # a pause that nobody is there to feel
            Collector.thaw_wanted = False
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        if len(sys.modules) > self._modules + 20:
            # What large imports make lives for ever; leaving it out keeps every collection short.
            self._modules = len(sys.modules)
            gc.freeze()
        self._rounds += 1
        gc.collect(1 if self._rounds % _YOUNG_COLLECTIONS_PER_FULL else 2)

"""Imports modules that define Qt classes, which only the GUI thread may do.

Under Python 3.11 PySide lists its classes in a table that the event loop reads without the GIL, so a class
that another thread defines can crash the window.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from inspect import getmembers
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets

from fivetribes_desktop.workers.background import on_gui_thread


def import_widgets(load: Callable[[Any], object], *names: Any) -> None:
    """For a background job, which should first import whatever slow code they need that has no Qt."""
    on_gui_thread(partial(_try, load, name) for name in names)


def import_plots(load: Callable[[Any], object], *names: Any) -> None:
    """The same, for those that need pyqtgraph."""
    if "pyqtgraph" not in sys.modules:
        # It would have PySide make all these classes at once, which doubles the pause.
        import_widgets(getmembers, QtCore, QtGui, QtWidgets)
        import_widgets(import_module, "pyqtgraph")
    import_widgets(load, *names)


def _try(load: Callable[[Any], object], name: Any) -> None:
    with suppress(BaseException):  # whatever needs it tries again, and reports it
        load(name)

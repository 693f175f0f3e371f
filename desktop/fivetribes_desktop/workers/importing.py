"""Imports modules that define Qt classes, which only the GUI thread may do.

Under Python 3.11 PySide lists its classes in a table that the event loop reads without the GIL, so a class
that another thread defines can crash the window.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from PySide6 import QtCore, QtGui, QtWidgets

from fivetribes_desktop.workers.background import on_gui_thread

_PLOTS_NEED = ("cProfile", "multiprocessing.connection", "pstats", "pydoc", "xml.etree.ElementTree")
_PLOTS_NEED_OF_QT = [f"PySide6.Qt{name}" for name in ("Svg", "OpenGL", "OpenGLWidgets", "Test")]


def import_widgets(load: Callable[[Any], object], *names: Any) -> None:
    """For a background job, which should first import whatever slow code they need that has no Qt."""
    on_gui_thread(partial(_try, load, name) for name in names)


def import_plots(load: Callable[[Any], object], *names: Any) -> None:
    """The same, for those that need pyqtgraph."""
    if "pyqtgraph" not in sys.modules:
        # It cannot be imported in parts, so all else that it would load in the same pause comes first.
        for name in _PLOTS_NEED:
            import_module(name)
        for module in (QtCore, QtGui, QtWidgets):  # PySide makes each class when it is first named
            import_widgets(partial(getattr, module), *dir(module))
        import_widgets(import_module, *_PLOTS_NEED_OF_QT, "pyqtgraph")
    import_widgets(load, *names)


def _try(load: Callable[[Any], object], name: Any) -> None:
    with suppress(BaseException):  # whatever needs it tries again, and reports it
        load(name)

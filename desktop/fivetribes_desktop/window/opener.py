"""Reads a file off the GUI thread, with progress and Cancel."""

import logging
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from fivetribes.errors import InputError
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.window.parts import Line, stack
from fivetribes_desktop.workers.background import Background

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Progress, Steps


def import_pages() -> None:
    """The slow imports, kept away from the first paint and from the GUI thread."""
    import_module("fivetribes_desktop.window.model_page")
    import_module("fivetribes.data.readers")


def _reading(path: str) -> "Steps[Any]":
    import_pages()
    from fivetribes.data.readers import reading

    return reading(path)


class Opener(QWidget):
    opened = Signal(str, object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._path = ""
        self._label = Line(style="muted")
        self._label.setMinimumWidth(180)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self.cancel_button = QPushButton("Cancel")
        self.cancel_button.clicked.connect(self.cancel)
        stack(self, self._label, self._bar, self.cancel_button, horizontal=True)
        self._background = Background(self)
        self._background.done.connect(self._done)
        self._background.failed.connect(self._failed)
        self._background.progressed.connect(self._progressed)
        self.hide()

    @property
    def busy(self) -> bool:
        return self._background.busy

    def open(self, path: str) -> None:
        self._path = path
        self._label.setText(f"Reading {Path(path).name}")
        self._bar.setRange(0, 0)
        self.show()
        self._background.run(partial(_reading, path))

    def cancel(self) -> None:
        self._background.cancel()
        self.hide()

    def _progressed(self, progress: "Progress") -> None:
        self._bar.setRange(0, 1000 if progress.total else 0)
        self._bar.setValue(1000 * progress.step // (progress.total or progress.step + 1))

    def _done(self, source: object) -> None:
        self.hide()
        self.opened.emit(self._path, source)

    def _failed(self, error: Exception) -> None:
        self.hide()
        if isinstance(error, InputError):
            self.refused.emit(str(error))
        else:
            logging.getLogger(__name__).error("Reading failed", exc_info=error)
            self.refused.emit(describe_fault(f"Reading {Path(self._path).name}", error))

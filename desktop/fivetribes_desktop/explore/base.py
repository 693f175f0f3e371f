"""What the Data page's plots share: a row of controls, work off the GUI thread, and a note underneath."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import print_as
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.text import label
from fivetribes_desktop.workers.background import Background

_PATIENCE_MILLISECONDS = 200  # quicker work replaces the old picture with no message in between


class Explorer(QWidget):
    """A plot of a whole table. Subclasses say what to work out in `job`, and show the result in `draw`."""

    rows_selected = Signal(object)  # row positions, or None to clear
    wants = Signal(str, object)  # another explorer's title, and the column names for its `focus`

    def __init__(self) -> None:
        super().__init__()
        self.table: Table | None = None
        self.selected: np.ndarray | None = None
        self.note = label(style="muted", wrap=True)
        self._stale = False  # there is work to do when next on show
        self.drawn = False  # the picture is of this table
        self._content = QWidget()
        self._message = label(style="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._controls = QHBoxLayout()
        self._controls.addStretch()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addLayout(self._controls)
        self._layout.addWidget(self._message, 1)
        self._layout.addWidget(self.note)
        self._work = Background(self)
        self._work.done.connect(self._finished)
        self._work.failed.connect(self._failed)
        self._slow = QTimer(self, interval=_PATIENCE_MILLISECONDS, singleShot=True)
        self._slow.timeout.connect(self._say_working)

    def show_table(self, table: Table, selected: np.ndarray | None) -> None:
        """Show this table with these row positions selected. The same table is not worked out again."""
        if table is not self.table:
            self.table, self.selected = table, selected
            self.table_changed(table)
            self.refresh()
        elif selected is not self.selected:
            self.selected = selected
            if self.drawn:
                self.selection_changed()

    def focus(self, columns: list[str]) -> None:
        """Turn to these columns, before or after `show_table`. Plots of all columns ignore it."""

    @property
    def busy(self) -> bool:
        return self._work.busy

    @property
    def message(self) -> str:
        return self._message.text()

    def table_changed(self, table: Table) -> None:
        """Bring the controls up to date."""

    def selection_changed(self) -> None:
        """Bring the picture up to date, if it shows the selection."""

    def job(self, table: Table) -> Callable[[], Any]:
        """Read the controls and return the work for `Background`. An InputError from it is shown in place."""
        raise NotImplementedError

    def draw(self, result: Any) -> None:
        raise NotImplementedError

    def select(self, rows: np.ndarray, adding: bool) -> None:
        """The user picked these rows, in place of the selection or on top of it."""
        if self.table is None or not self.drawn:  # rows of an old picture would be the wrong ones
            return
        marked = np.zeros(len(self.table), bool)
        marked[rows] = True
        if adding and self.selected is not None:
            marked[self.selected] = True
        self.selected = np.flatnonzero(marked) if marked.any() else None
        self.selection_changed()
        self.rows_selected.emit(self.selected)

    def write_note(self, *remarks: str, hint: str) -> None:
        """The hint says what to click, so pictures leave it out."""
        self.note.setText(sentences(*remarks, hint))
        print_as(self.note, sentences(*remarks))

    def add_control(self, title: str, control: QWidget, stretch: int = 0, printed: bool = False) -> None:
        """Pictures leave it out unless it is `printed`, since an axis usually says the same."""
        caption = label(title, "muted")
        for widget in () if printed else (caption, control):
            print_as(widget, "")
        caption.setBuddy(control)
        control.setAccessibleName(title)
        self._controls.insertWidget(self._controls.count() - 1, caption)
        self._controls.insertWidget(self._controls.count() - 1, control, stretch)
        self._controls.insertSpacing(self._controls.count() - 1, 10)

    def set_content(self, *parts: QWidget, main: QWidget) -> None:
        """Stack the picture's parts from top to bottom. The main one takes the spare height."""
        layout = QVBoxLayout(self._content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for part in parts:
            layout.addWidget(part, part is main)
        self._layout.insertWidget(1, self._content, 1)
        self.say(tr("Open a table to see it here."))

    def say(self, message: str) -> None:
        """Show a sentence in place of the picture; an empty one brings the picture back."""
        self._message.setText(message)
        self._message.setVisible(bool(message))
        self._content.setVisible(not message)
        self.note.setVisible(not message)

    def refresh(self) -> None:
        """Work the picture out again: now if it is on show, otherwise when it next is."""
        self._stale, self.drawn = not self.isVisible(), False
        if self.table is None or self._stale:
            return
        if self.message:
            self._say_working()
        self._slow.start()
        self._work.run(self.job(self.table))

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._say_working()
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._work.busy:
            self._stale = True
            self._work.cancel()

    def _say_working(self) -> None:
        self.say(tr("Working it out…"))

    def _finished(self, result: Any) -> None:
        self._slow.stop()
        self.drawn = True
        self.say("")
        self.draw(result)

    def _failed(self, error: Exception) -> None:
        self._slow.stop()
        if isinstance(error, InputError):
            self.say(str(error))
        else:
            logging.getLogger(__name__).error("A plot could not be drawn", exc_info=error)
            self.say(describe_fault(tr("This plot"), error))

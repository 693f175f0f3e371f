"""What a view is, and what it is given to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QVBoxLayout, QWidget

from fivetribes_desktop.text import label

if TYPE_CHECKING:
    from fivetribes.running.history import Step
    from fivetribes.running.run import Run


@dataclass(frozen=True)
class Frame:
    """A run at one moment."""

    run: "Run"  # `run.prepared` is the data that the algorithm was given
    model: Any  # the model so far; None until there is one
    history: Sequence["Step"]  # the steps that had metrics, thinned evenly on very long runs
    learning: bool  # False once the model will not change again
    ended: bool = False  # True once no more scores will come either
    replayed: bool = False  # an earlier step of a run that has ended; `run` then has no model or scores
    paused: bool = False  # someone is studying this step, live or on the timeline
    hurried: bool = False  # it is learning flat out, and any work on a view slows it


class Selection(QObject):
    """What the user picked, shared by one run's views. Those on show are redrawn when it changes."""

    changed = Signal()
    view_wanted = Signal(str)  # emit a view's title to bring it to the front
    algorithm_wanted = Signal(str, object)  # emit an id and an `Algorithm` to put them in the form
    table_wanted = Signal(object)  # emit a Table to work on it, with the roles that it has
    table_made = Signal(object)  # emit a Table of new values to open it
    room_wanted = Signal(bool)  # emit True to give the main card all the height, and False to share it again
    adjustment_wanted = Signal(object)
    refused = Signal(str)  # why the last `adjust` came to nothing; the run on show is the one from before
    value: Any = None
    columns: Any = None  # those that the run's surfaces are drawn over, once the user has chosen

    def set(self, value: Any) -> None:
        self.value = value
        self.changed.emit()

    def adjust(self, **values: Any) -> None:
        """Ask for the run on show with these parameters changed. The views stay, and get its frames."""
        self.adjustment_wanted.emit(values)

    def set_columns(self, columns: Any) -> None:
        self.columns = columns
        self.changed.emit()


class View(QWidget):
    """Build the content in `__init__` and pass it to `set_content`; update it in `draw`.

    `draw` runs on the GUI thread, up to 30 times a second and only while the view is on show. It may be
    given any frame first, or the same one again, and should take well under 100 ms.
    """

    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self.selection = selection
        self._content: QWidget | None = None
        self._message = label(style="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._message)
        self._message.hide()

    @classmethod
    def suits(cls, run: "Run") -> bool:
        """Whether a run is given it unasked, as one of its task's common views."""
        return True

    def set_content(self, content: QWidget) -> None:
        self._content = content
        self._layout.addWidget(content)

    def say(self, message: str) -> None:
        """Show a sentence in place of the content; an empty one brings the content back."""
        self._message.setText(message)
        self._message.setVisible(bool(message))
        if self._content is not None:
            self._content.setVisible(not message)

    @property
    def message(self) -> str:
        return self._message.text()

    def tools(self) -> Sequence[QAction]:
        """Actions for the card's header, such as zooming. Asked for once."""
        return ()

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

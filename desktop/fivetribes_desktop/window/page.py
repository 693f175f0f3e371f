"""What the workspace expects of a page."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.parts import stack

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace

CONTROLS = ("run", "pause", "step", "stop")


class Controls(QObject):
    """A page's own Run, Pause, Step and Stop. The menu and its shortcuts follow those of the page on show."""

    changed = Signal()

    def __init__(self, page: QWidget, commands: Commands) -> None:
        super().__init__(page)
        self.run, self.pause, self.step, self.stop = (
            self._like(getattr(commands, name)) for name in CONTROLS
        )

    def _like(self, command: QAction) -> QAction:
        own = QAction(command.data(), self, enabled=False, toolTip=command.toolTip())
        own.changed.connect(self.changed)
        return own


class Page(QWidget):
    """Built when first shown. If it calls `left_column`, it is lent the data card while it is on show."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.controls = Controls(self, workspace.commands)
        self.left: QWidget | None = None

    def left_column(self, *cards: QWidget) -> QWidget:
        """The last card takes the spare height."""
        self.left = QWidget()
        self.left.setFixedWidth(max(236, 29 * self.fontMetrics().horizontalAdvance("0")))
        stack(self.left, *cards).setStretch(len(cards) - 1, 1)
        return self.left

    def enter(self) -> None:
        """Called as it is shown, and whenever the data or the task changes while it is."""

    def take_file(self, path: str) -> bool:
        """Whether the page has its own use for a dropped file. If not, it is opened as the data."""
        return False

    def restyle(self) -> None:
        """The theme has changed: build plots afresh."""

    def stop_everything(self) -> None:
        """The window is closing. Jobs in a `Background` are stopped for you."""

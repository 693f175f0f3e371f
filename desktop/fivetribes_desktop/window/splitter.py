"""Cards with a gap between them that can be dragged, and that stays where it was put."""

from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QSplitterHandle

from fivetribes.translation import tr
from fivetribes_desktop.window.parts import GAP

_STRIDES = {Qt.Key.Key_Left: -24, Qt.Key.Key_Up: -24, Qt.Key.Key_Right: 24, Qt.Key.Key_Down: 24}
_WHOLE = 10_000  # more than any screen's pixels, so that Qt takes the sizes as shares


class _Handle(QSplitterHandle):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if stride := _STRIDES.get(Qt.Key(event.key())):
            self.moveSplitter(
                stride + (self.y() if self.orientation() == Qt.Orientation.Vertical else self.x())
            )
        else:
            super().keyPressEvent(event)


class Splitter(QSplitter):
    """Of two cards. Those of the same `name` share a position, in this launch and the next."""

    def __init__(self, name: str, share: float, horizontal: bool = False) -> None:
        """`share` is that of the first card, until the user moves the gap."""
        direction = Qt.Orientation.Horizontal if horizontal else Qt.Orientation.Vertical
        super().__init__(direction, handleWidth=GAP, childrenCollapsible=False)
        self._key, self._share = f"splitters/{name}", share
        self.splitterMoved.connect(self._remember)

    @property
    def _settings(self) -> QSettings | None:
        return getattr(self.window(), "settings", None)

    def createHandle(self) -> QSplitterHandle:
        handle = _Handle(self.orientation(), self)
        handle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        handle.setAccessibleName(tr("Divider between cards"))
        return handle

    def showEvent(self, event: QShowEvent) -> None:
        kept: Any = self._settings.value(self._key, 0.0, float) if self._settings else 0.0
        first = round(_WHOLE * (kept if 0 < kept < 1 else self._share))
        self.setSizes([first, _WHOLE - first][: self.count()])

    def _remember(self) -> None:
        if self._settings is not None:
            self._settings.setValue(self._key, self.sizes()[0] / sum(self.sizes()))

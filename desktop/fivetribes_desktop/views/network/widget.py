"""The network diagram's mouse, keys and buttons."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from fivetribes.translation import tr, tr_in
from fivetribes.words import chance
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.network.canvas import Canvas

_ZOOM_STEP = 1.5
_WHEEL_PER_STEP = 240
_MOST_STATES_IN_TIP = 15
_Key = Qt.Key
_WAYS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}


class NetworkDiagram(Canvas):
    """Call `show_network` with each state of a network, and return `tools` from `View.tools`.

    A click or an arrow key selects; a digit picks a state; dragging pans; the wheel, + and − zoom; F fits.
    """

    picked = Signal(int)  # a node, or -1 for none
    state_picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Network diagram"))
        self._held: QPointF | None = None
        self._dragged = False
        self.tools = [
            QAction(tr_in("zoom", "Fit"), self, toolTip=tr("Fit the network to the view (F)")),
            QAction("−", self, toolTip=tr("Zoom out (−)")),
            QAction("+", self, toolTip=tr("Zoom in (+)")),
        ]
        self.tools[0].triggered.connect(self.fit)
        self.tools[1].triggered.connect(self.zoom_out)
        self.tools[2].triggered.connect(self.zoom_in)

    def zoom_in(self) -> None:
        self.zoom(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self.zoom(1 / _ZOOM_STEP)

    def _under(self, point: QPointF) -> tuple[int, int]:
        return (-1, -1) if self.scene is None else self.scene.at(point)

    def _pick(self, node: int, state: int = -1) -> None:
        self.select(node)
        self.picked.emit(node)
        if state >= 0:
            self.state_picked.emit(node, state)

    def _point_at(self, hovered: tuple[int, int]) -> None:
        if hovered != self._hovered:
            self._hovered = hovered
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if hovered[0] >= 0 else Qt.CursorShape.ArrowCursor
            )
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            return self._point_at(self._under(event.position()))
        way = event.position() - self._held
        self._dragged |= way.manhattanLength() >= QApplication.startDragDistance()
        if self._dragged:
            self._held = event.position()
            self.pan(way)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and not self._dragged:
            self._pick(*self._under(event.position()))
        self._held = None

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at((-1, -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.pan(QPointF(event.angleDelta().x(), 0))
        if turn := event.angleDelta().y():
            self.zoom(_ZOOM_STEP ** (turn / _WHEEL_PER_STEP), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, state = _Key(event.key()), event.key() - _Key.Key_1
        acts: dict[Qt.Key, Callable[[], None]] = {
            _Key.Key_F: self.fit,
            _Key.Key_Minus: self.zoom_out,
            _Key.Key_Escape: partial(self._pick, -1),
        }
        acts |= dict.fromkeys((_Key.Key_Plus, _Key.Key_Equal), self.zoom_in)
        if key in acts:
            acts[key]()
        elif self.scene is not None and key in _WAYS:
            self._pick(_next_node(self.scene.layout.places, self.selected, _WAYS[key]))
        elif (
            self.scene
            and self.selected >= 0
            and 0 <= state < min(9, self.scene.shown.network.widths[self.selected])
        ):
            self._pick(self.selected, state)
        else:
            super().keyPressEvent(event)

    def tooltip_at(self, point: QPointF) -> str:
        if self.scene is None or (node := self._under(point)[0]) < 0:
            return ""
        network, marginals = self.scene.shown.network, self.scene.shown.marginals
        lines = list(network.states[node][:_MOST_STATES_IN_TIP])
        if marginals is not None:
            shares = marginals[network.state_starts[node] :]
            lines = [
                tr("{title}: {value}", title=state, value=chance(shares[at]))
                for at, state in enumerate(lines)
            ]
        return "\n".join([network.names[node], *lines, *["…"] * (network.widths[node] > len(lines))])

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        tip = self.tooltip_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), tip and as_html(tip), self)
        return True


def _next_node(places: np.ndarray, node: int, way: tuple[int, int]) -> int:
    """The nearest in that direction, preferring those straight ahead."""
    if node < 0:
        return int(np.lexsort(places.T)[0])
    ahead, aside = (places - places[node]) @ way, np.abs((places - places[node]) @ way[::-1])
    distances = np.where(ahead > 0, 100 * (aside if way[0] else ahead) + ahead + aside, np.inf)
    return int(distances.argmin()) if np.isfinite(distances.min()) else node

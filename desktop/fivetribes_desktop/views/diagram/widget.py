"""The tree diagram's mouse, keys and buttons."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QHelpEvent, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.diagram.canvas import Canvas
from fivetribes_desktop.views.diagram.painting import badge_area, is_near
from fivetribes_desktop.views.diagram.scene import Scene

_ZOOM_STEP = 1.4
_WHEEL_NOTCH = 120
_REACH = 8  # how near a click must come to a dot, in pixels
_UNFOLD_ALL, _FOLD = tr("Unfold all"), tr_in("tree", "Fold")


class TreeDiagram(Canvas):
    """Call `show_tree` with each state of a tree, and return `tools` from `View.tools`.

    A click or an arrow key selects; a double click, a badge or Enter folds and unfolds; dragging pans; the
    wheel, + and − zoom; F or 0 fits.
    """

    picked = Signal(object)  # the Route of the node that the user selected

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Tree diagram"))
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._folding = QAction(_UNFOLD_ALL, self, enabled=False)
        self._folding.setToolTip(tr("Show every node, or only as many as can be read"))
        self._folding.triggered.connect(self._fold_or_unfold_all)
        self.tools = [self._folding]
        for text, tip, slot in (
            (tr_in("zoom", "Fit"), tr("Fit the tree to the view (F)"), self.fit),
            ("−", tr("Zoom out (−)"), self.zoom_out),
            ("+", tr("Zoom in (+)"), self.zoom_in),
        ):
            self.tools.append(QAction(text, self, toolTip=tip))
            self.tools[-1].triggered.connect(slot)

    def zoom_in(self) -> None:
        self.zoom(self._step)

    def zoom_out(self) -> None:
        self.zoom(1 / self._step)

    @property
    def _step(self) -> float:
        """Larger while there is nothing to read, so that a huge tree is a few steps from its words."""
        return _ZOOM_STEP if is_near(self.camera) else _ZOOM_STEP**2

    def place_at(self, point: QPointF) -> int:
        """The place of the node, or the badge, under a pixel; -1 if there is none."""
        if self.scene is None:
            return -1
        near = is_near(self.camera)
        column, level = self.camera.column_and_level(point)
        if not near:
            level += (1 - self.camera.box_size[1] / self.camera.level_height) / 2
        place = self.scene.nearest(column, min(max(int(level), 0), self.scene.height - 1))
        reach = 0 if near else _REACH
        area = self.box_of(place).adjusted(-reach, -reach, reach, reach)
        return place if area.contains(point) or self._on_badge(place, point) else -1

    def _on_badge(self, place: int, point: QPointF) -> bool:
        assert self.scene is not None
        has_children = self.scene.hidden[place] or self.scene.below(place)
        return bool(has_children) and is_near(self.camera) and badge_area(self.box_of(place)).contains(point)

    def _pick(self, place: int) -> None:
        assert self.scene is not None
        route = self.scene.route_to(place)
        self.select(route)
        self.picked.emit(route)

    def _toggle(self, place: int) -> None:
        assert self.scene is not None
        if self.scene.hidden[place] or self.scene.below(place):
            self.set_unfolded(self.scene.route_to(place), bool(self.scene.hidden[place]))

    def _fold_or_unfold_all(self) -> None:
        if self._folding.text() == _FOLD:
            self.fold_deep_levels()
        else:
            self.unfold_all()

    def _show_scene(self, scene: Scene) -> None:
        folded = len(scene.nodes) < len(scene.places)
        columns, levels = self.camera.room
        self._folding.setText(
            _FOLD if not folded and (scene.width > columns or scene.height > levels) else _UNFOLD_ALL
        )
        self._folding.setEnabled(folded or self._folding.text() == _FOLD)
        super()._show_scene(scene)

    def _hover(self, place: int) -> None:
        if place != self._hovered_place:
            self._hovered_place = place
            self.update()
        self.setCursor(Qt.CursorShape.PointingHandCursor if place >= 0 else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at, self._dragging = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            self._hover(self.place_at(event.position()))
            return
        moved = event.position() - self._pressed_at
        if self._dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self._pressed_at, self._dragging = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed_at = self._pressed_at is not None and not self._dragging, None
        if clicked and (place := self.place_at(event.position())) >= 0:
            if self._on_badge(place, event.position()):
                self._toggle(place)
            else:
                self._pick(place)
        self._hover(self.place_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        # On a badge, the first of the two clicks has done it already.
        if place >= 0 and place == self._selected_place and not self._on_badge(place, event.position()):
            self._toggle(place)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()):
            self.pan(QPointF(turn.x(), 0))
        else:
            self.zoom(self._step ** (turn.y() / _WHEEL_NOTCH / 2), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place = self._selected_place
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom_in()
            case Qt.Key.Key_Minus:
                self.zoom_out()
            case Qt.Key.Key_F | Qt.Key.Key_0:
                self.fit()
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if place >= 0:
                self._toggle(place)
            case Qt.Key.Key_Up | Qt.Key.Key_Down | Qt.Key.Key_Left | Qt.Key.Key_Right if self.scene:
                self._walk(self.scene, place, event.key())
            case _:
                super().keyPressEvent(event)

    def _walk(self, scene: Scene, place: int, key: int) -> None:
        if place <= 0 and (place < 0 or key == Qt.Key.Key_Up):
            self._pick(0)
        elif key == Qt.Key.Key_Up:
            self._pick(int(scene.above[place]))
        elif key == Qt.Key.Key_Down and scene.hidden[place]:
            self._toggle(place)
        elif key == Qt.Key.Key_Down and (children := scene.below(place)):
            self._pick(children[(len(children) - 1) // 2])
        elif key != Qt.Key.Key_Down:
            beside = place + (1 if key == Qt.Key.Key_Right else -1)
            if 0 <= beside < len(scene.nodes) and scene.levels[beside] == scene.levels[place]:
                self._pick(beside)

    def tooltip_at(self, point: QPointF) -> str:
        if self.scene is None or (place := self.place_at(point)) < 0:
            return ""
        node, tooltip = int(self.scene.nodes[place]), self.scene.outline.tooltip
        content = self._content(node)
        text = (
            tooltip(node)
            if tooltip
            else "\n".join(filter(None, [content.branch, content.title, content.count]))
        )
        if hidden := self.scene.hidden[place]:
            text += "\n" + tr("{nodes} folded away: double-click to unfold", nodes=counted(hidden, "node"))
        return text

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self.tooltip_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), text and as_html(text), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        return super().event(event)

"""Keeps a diagram's scene and camera up to date, and paints them."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram.camera import READABLE, Camera
from fivetribes_desktop.views.diagram.outline import NodeContent, Outline, Route
from fivetribes_desktop.views.diagram.painting import NARROWEST_BOX, Painting, box_width_for, is_near
from fivetribes_desktop.views.diagram.scene import Folds, Scene, arrange
from fivetribes_desktop.views.diagram.whole import paint_tree
from fivetribes_desktop.workers.background import Background

_MOST_NODES_AT_ONCE = 3000  # larger trees are arranged off the GUI thread
_NODES_MEASURED = 12
_CONTENTS_KEPT = 2000


class Canvas(QWidget):
    """A tree diagram without mouse or keys. Nodes are named by their routes, which outlast growth."""

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.camera = Camera(self.width(), self.height(), NARROWEST_BOX, columns=1, levels=1)
        self.selected: Route | None = None
        self._selected_place = self._hovered_place = -1
        self._outline: Outline | None = None
        self._content: Callable[[int], NodeContent]
        self._folds = Folds()
        self._following: Literal["readable", "whole"] | None = "readable"  # None once the user has moved
        self._focus: Route | None = None  # to be brought into view with the next scene
        self._pointed: Route | None = None  # kept in sight as the size changes
        self._background = Background(self)
        self._background.done.connect(self._show_scene)
        self.setMinimumSize(160, 100)

    @property
    def busy(self) -> bool:
        """Whether a newer scene is on its way."""
        return self._background.busy

    def show_tree(self, outline: Outline) -> None:
        """Show a tree, or the next state of one. Folds, selection and zoom carry over."""
        if outline is not self._outline:
            self._outline = outline
            if not self.busy:  # otherwise a fast-growing tree would never get to be shown
                self._rearrange()

    def select(self, route: Route | None) -> None:
        """Mark a node, unfolding and moving as needed to show it."""
        if route == self.selected:
            return
        self.selected = route
        self._find_selected()
        if route is not None:
            self._folds = self._folds.revealing(route)
            if self.scene and self.scene.levels[self._selected_place] == len(route):
                self._bring_into_view(self._selected_place)
            else:
                self._focus = route
                self._rearrange()
        self.update()

    def point_out(self, route: Route | None) -> None:
        """Unfold and move to show the node that a step changed. None undoes that, if it was done."""
        if route is not None or self._pointed is not None:
            self._folds = self._folds.revealing(route or self.selected or ())
            self._focus = self._pointed = route
            self._following = "whole" if self._folds.everything else "readable"
            self._rearrange()

    def set_unfolded(self, route: Route, unfolded: bool) -> None:
        self._folds, self._focus = self._folds.setting(route, unfolded), route
        self._rearrange()

    def unfold_all(self) -> None:
        self._folds, self._following = Folds(everything=True), "whole"
        self._rearrange()

    def fold_deep_levels(self) -> None:
        """Go back to how the tree opened: as much of its top as can be read."""
        self._folds, self._following = Folds(), "readable"
        self._rearrange()

    def fit(self) -> None:
        """Show all that is unfolded, and keep doing so as the tree changes."""
        self._following = "whole"
        self._follow()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """Zoom about a pixel: by default the selected node if it is in view, or else one in the middle."""
        if self.scene is None:
            return
        if about is None:
            place = self._selected_place
            if place < 0 or not QRectF(self.rect()).contains(self.box_of(place).center()):
                place = self._middle_place(self.scene)
            about = self.box_of(place).center()
        zoomed = self.camera.zoomed(self.camera.zoom * factor)
        self._move_to(zoomed.aimed(*self.camera.column_and_level(about), about))

    def pan(self, by: QPointF) -> None:
        self._move_to(self.camera.moved(by))

    def box_of(self, place: int) -> QRectF:
        assert self.scene is not None
        return self.camera.box(self.scene.columns[place], self.scene.levels[place])

    def _move_to(self, camera: Camera) -> None:
        if camera != self.camera:
            self.camera, self._following = camera, None
            self.update()

    def _rearrange(self) -> None:
        if self._outline is None:
            return
        job = partial(arrange, self._outline, self._folds, self.camera.room)
        if len(self._outline.parents) > _MOST_NODES_AT_ONCE:
            self._background.run(job)
            self.update()
        else:
            self._background.cancel()
            self._show_scene(job())

    def _show_scene(self, scene: Scene) -> None:
        held = self._held_in_place()
        if self.scene is None or scene.outline is not self.scene.outline:
            self._content = lru_cache(_CONTENTS_KEPT)(scene.outline.content)
        self.scene, self._hovered_place = scene, -1
        self._find_selected()
        # Boxes only ever widen, so that a growing tree does not flicker.
        measured = [self._content(node) for node in scene.nodes[:_NODES_MEASURED].tolist()]
        box_width = max(self.camera.box_width, box_width_for(measured, self.font()))
        widened, was_near = box_width > self.camera.box_width, is_near(self.camera)
        camera = replace(self.camera, box_width=box_width, columns=scene.width, levels=scene.height)
        self.camera = camera.zoomed(camera.zoom)
        if self._focus is not None and was_near and camera.whole_zoom < READABLE:
            self._following = None  # fitting would shrink what the user has just asked to see
        if self._following:
            self._follow()
        elif held is not None:
            place = scene.place_of(held[0])
            self.camera = self.camera.aimed(scene.columns[place], scene.levels[place], held[1])
        if self._focus is not None:
            self._bring_into_view(scene.place_of(self._focus), with_children=True)
            self._focus = None
        self.update()
        if scene.outline is not self._outline or (widened and not self._folds.everything):
            self._rearrange()

    def _held_in_place(self) -> tuple[Route, QPointF] | None:
        """The node that should stay still when the scene changes, and its pixel."""
        if self.scene is None:
            return None
        place = self._middle_place(self.scene) if self._focus is None else self.scene.place_of(self._focus)
        box = self.box_of(place)
        return self.scene.route_to(place), QPointF(box.center().x(), box.top())

    def _middle_place(self, scene: Scene) -> int:
        column, level = self.camera.column_and_level(QRectF(self.rect()).center())
        return scene.nearest(column, min(int(level), scene.height - 1))

    def _follow(self) -> None:
        zoom = max(self.camera.whole_zoom, READABLE if self._following == "readable" else 0)
        root = self.scene.columns[0] if self.scene else 0
        self.camera = self.camera.zoomed(zoom).aimed(root, 0, QPointF(self.width() / 2, self.height()))
        self.update()

    def _find_selected(self) -> None:
        scene, route = self.scene, self.selected
        self._selected_place = -1 if scene is None or route is None else scene.place_of(route)

    def _bring_into_view(self, place: int, with_children: bool = False) -> None:
        assert self.scene is not None
        camera, wanted = self.camera, [place]
        if with_children and (children := self.scene.below(place)):
            wanted.insert(0, children[len(children) // 2])
        for shown in wanted:  # the last wins where they do not both fit
            box = camera.box(self.scene.columns[shown], self.scene.levels[shown])
            camera = camera.showing(box)
        if abs(camera.left - self.camera.left) + abs(camera.top - self.camera.top) > 1:
            self._move_to(camera)

    def resizeEvent(self, event: QResizeEvent) -> None:
        camera = replace(self.camera, view_width=self.width(), view_height=self.height())
        self.camera = camera.zoomed(camera.zoom).moved(QPointF())
        if self._following:
            self._follow()
        if not self._folds.everything:
            self._focus = self._pointed if self._focus is None else self._focus
            self._rearrange()

    def paint_whole(self, painter: QPainter) -> QSize:
        return QSize(0, 0) if self._outline is None else paint_tree(painter, self._outline, self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().card))
            if self.scene is not None:
                painting = Painting(painter, self.scene, self.camera, self._content)
                painting.paint(self._selected_place, self._hovered_place)
            if self.busy and (self.scene is None or self._folds.everything):
                painter.setPen(QColor(theme.current().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignLeft, tr("Laying out the tree…"))

"""Paints the part of a scene that is in view: boxes with words when near, dots and lines when far."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram.camera import BADGE_HEIGHT, BOX_HEIGHT, Camera
from fivetribes_desktop.views.diagram.lettering import LEFT, RIGHT, SMALLEST_TEXT, Lettering
from fivetribes_desktop.views.diagram.outline import NodeContent
from fivetribes_desktop.views.diagram.scene import Scene

# In pixels at full size.
_TITLE_SIZE = 13
_SMALL_SIZE = 11
_PADDING = 8
_THICKEST_EDGE = 7

_SMALLEST_BOX = (40, 17)
NARROWEST_BOX = 104
_WIDEST_BOX = 172
_MOST_SMOOTH_LINES = 1500


def box_width_for(contents: list[NodeContent], font: QFont, widest: float = _WIDEST_BOX) -> float:
    """The width, within limits, that lets these nodes show all their words."""
    small = Lettering(font, _SMALL_SIZE)
    # A size up, since letters shrink by whole pixels and so may lag behind their box.
    titles = {bold: Lettering(font, _TITLE_SIZE + 1, bold) for bold in (False, True)}

    def needed(node: NodeContent) -> float:
        beside = 0 if node.bar else small.width(node.count) + _PADDING
        return max(titles[node.bold].width(node.title) + beside + 2.5 * _PADDING, small.width(node.branch))

    return min(max(NARROWEST_BOX, *map(needed, contents)), widest)


def is_near(camera: Camera) -> bool:
    """Whether boxes are large enough to hold words."""
    width, height = camera.box_size
    return width >= _SMALLEST_BOX[0] and height >= _SMALLEST_BOX[1]


def badge_area(box: QRectF, text_width: float = 28) -> QRectF:
    """Where a node's fold badge hangs."""
    width = max(text_width + 10, BADGE_HEIGHT)
    return QRectF(box.center().x() - width / 2, box.bottom() - 4, width, BADGE_HEIGHT)


class Painting:
    """One repaint. Its cost follows the pixels in view, not the size of the tree."""

    def __init__(
        self, painter: QPainter, scene: Scene, camera: Camera, content: Callable[[int], NodeContent]
    ) -> None:
        self.painter, self.scene, self.camera, self.content = painter, scene, camera, content
        self.colours = theme.current()
        self.scale = camera.box_size[1] / BOX_HEIGHT
        font = painter.font()
        # Words shrink less than their boxes do, by taking up some of the space round them.
        text_scale = min(1.15 * self.scale, max(self.scale, 1), camera.box_size[0] / camera.box_width)
        self.titles = {bold: Lettering(font, _TITLE_SIZE * text_scale, bold) for bold in (False, True)}
        self.small = Lettering(font, _SMALL_SIZE * text_scale)
        self.padding = _PADDING * text_scale

    def paint(self, selected: int, hovered: int) -> None:
        """`selected` and `hovered` are places, or -1."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edges, places = self._in_view()
        if not is_near(self.camera):
            self._lines(edges)
            self._dots(places, selected)
            return
        trail = self._trail(selected)
        for place in sorted(edges.tolist(), key=trail.__contains__):
            self._edge(place, place in trail)
        for place in places.tolist():
            self._node(place, place == selected, place == hovered)

    def _in_view(self) -> tuple[np.ndarray, np.ndarray]:
        """The places whose edges, and whose boxes, can be seen; only one of those that share a pixel."""
        scene, camera = self.scene, self.camera
        first = int(camera.column_and_level(QPointF(0, 0))[1])
        last = int(camera.column_and_level(QPointF(0, camera.view_height))[1])
        part = scene.on_levels(first, last + 1)
        x, rows = camera.x(scene.columns[part]), camera.y(scene.levels[part]) // 2
        parent_x = camera.x(scene.columns[scene.above[part]])
        reach, width = camera.column_width, camera.view_width
        crossing = (np.maximum(x, parent_x) > -reach) & (np.minimum(x, parent_x) < width + reach)
        # Edges to places far outside the view all look alike, so one stands for the rest.
        cells, parent_cells = np.clip(x, -width, 2 * width) // 2, np.clip(parent_x, -width, 2 * width) // 2
        new_box = (np.diff(cells, prepend=np.inf) != 0) | (np.diff(rows, prepend=np.inf) != 0)
        new_edge = new_box | (np.diff(parent_cells, prepend=np.inf) != 0)
        edges = np.flatnonzero(crossing & new_edge) + part.start
        return edges[edges > 0], np.flatnonzero(new_box & (x > -reach) & (x < width + reach)) + part.start

    def _trail(self, place: int) -> set[int]:
        """The places on the way up to the root, as far as they are in view."""
        trail = set()
        while place > 0 and self.camera.y(self.scene.levels[place]) > 0:
            trail.add(place)
            place = int(self.scene.above[place])
        return trail

    def _box(self, place: int) -> QRectF:
        return self.camera.box(self.scene.columns[place], self.scene.levels[place])

    @property
    def _label_height(self) -> float:
        return self.small.font.pixelSize() + 4

    def _edge(self, place: int, on_trail: bool) -> None:
        scene = self.scene
        upper, lower = self._box(scene.above[place]), self._box(place)
        start, end = QPointF(upper.center().x(), upper.bottom()), QPointF(lower.center().x(), lower.top())
        # An edge stops above its label, and so never runs through another's.
        in_view = lower.right() > 0 and lower.left() < self.camera.view_width
        if self.content(int(scene.nodes[place if in_view else scene.below(scene.above[place])[0]])).branch:
            end.setY(end.y() - self._label_height)
        middle = (start.y() + end.y()) / 2
        path = QPainterPath(start)
        path.cubicTo(QPointF(start.x(), middle + 4), QPointF(end.x(), middle - 4), end)
        weights = scene.outline.weights
        share = min(weights[scene.nodes[place]] / weights[0], 1) if weights[0] > 0 else 0
        colour = QColor(self.colours.accent if on_trail else self.colours.line)
        pen = QPen(colour, 1 + (_THICKEST_EDGE - 1) * share * self.scale, c=Qt.PenCapStyle.FlatCap)
        self.painter.strokePath(path, pen)

    def _node(self, place: int, selected: bool, hovered: bool) -> None:
        painter, colours = self.painter, self.colours
        content, box = self.content(int(self.scene.nodes[place])), self._box(place)
        outline = QPen(QColor(colours.accent if selected or hovered else colours.line), 1 + 0.6 * selected)
        painter.setPen(
            QPen(QColor(colours.danger), 1.4, Qt.PenStyle.DashLine) if content.leaving else outline
        )
        painter.setBrush(QColor(colours.selected if selected else colours.card))
        crisp = QRectF(box.toRect()).adjusted(0.5, 0.5, -0.5, -0.5)
        painter.drawRoundedRect(crisp, 6 * self.scale, 6 * self.scale)
        painter.setOpacity(0.45 if content.leaving else 1)
        self._fill(box.adjusted(self.padding, 0, -self.padding, 0), content)
        painter.setOpacity(1)
        if content.branch and place:
            width = self.camera.column_width - 6
            label = QRectF(
                box.center().x() - width / 2, box.top() - self._label_height, width, self._label_height
            )
            self.small.write(painter, label, content.branch, colours.muted)
        if hidden := int(self.scene.hidden[place]):
            self._badge(box, f"+{hidden:,}")
        elif hovered and self.scene.below(place):
            self._badge(box, "−")

    def _fill(self, inside: QRectF, content: NodeContent) -> None:
        """The title, with the bar and the count below it; or with no bar, the count beside it."""
        height = inside.height()
        upper = inside.adjusted(0, 0.06 * height, 0, -0.42 * height) if content.bar else inside
        lower = inside.adjusted(0, 0.54 * height, 0, -0.08 * height) if content.bar else inside
        count_width = self.small.width(content.count) + self.padding / 2
        if content.count and count_width < 0.7 * inside.width() and lower.height() > 0.9 * SMALLEST_TEXT:
            self.small.write(self.painter, lower, content.count, self.colours.muted, RIGHT)
            lower.setRight(lower.right() - max(count_width, 0.25 * inside.width()))
        if content.bar:
            self._bar(lower.adjusted(0, 0.11 * height, 0, -0.11 * height), content)
        title_area = upper if content.bar else lower
        self.titles[content.bold].write(self.painter, title_area, content.title, self.colours.text, LEFT)

    def _bar(self, area: QRectF, content: NodeContent) -> None:
        painter, radius = self.painter, area.height() / 3
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.colours.border))
        painter.drawRoundedRect(area, radius, radius)
        left = area.left()
        for share, colour in content.bar:
            width = share * area.width()
            if width > 0.2:
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(left, area.top(), width, area.height()), 1, 1)
            left += width

    def _badge(self, box: QRectF, text: str) -> None:
        lettering = Lettering(self.small.font, SMALLEST_TEXT)
        area = badge_area(box, lettering.width(text))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(self.colours.selected))
        self.painter.drawRoundedRect(area, BADGE_HEIGHT / 2, BADGE_HEIGHT / 2)
        lettering.write(self.painter, area, text, self.colours.accent)

    def _centres(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scene, camera = self.scene, self.camera
        return camera.x(scene.columns[places]), camera.y(scene.levels[places]) + camera.box_size[1] / 2

    def _lines(self, edges: np.ndarray) -> None:
        ends = np.column_stack([self.scene.above[edges], edges]).ravel()
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(edges) <= _MOST_SMOOTH_LINES)
        self.painter.setPen(QPen(QColor(self.colours.line), 0))
        from pyqtgraph import arrayToQPath  # too heavy for the first screen, which has a diagram ready

        self.painter.drawPath(arrayToQPath(*self._centres(ends), connect="pairs", finiteCheck=False))
        self.painter.restore()

    def _dots(self, places: np.ndarray, selected: int) -> None:
        painter, outline = self.painter, self.scene.outline
        size = min(max(min(self.camera.box_size[0], self.camera.level_height / 2), 2.5), 14)
        smooth = len(places) <= _MOST_SMOOTH_LINES
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        cap = Qt.PenCapStyle.RoundCap if smooth else Qt.PenCapStyle.SquareCap
        tints = (
            np.zeros(len(places), int) if outline.tints is None else outline.tints[self.scene.nodes[places]]
        )
        for tint in np.unique(tints).tolist():
            painter.setPen(
                QPen(outline.palette[tint] if outline.palette else QColor(self.colours.accent), size, c=cap)
            )
            painter.drawPointsNp(*self._centres(places[tints == tint]))  # type: ignore[arg-type]
        if selected >= 0:
            (x,), (y,) = self._centres(np.array([selected]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self.colours.text), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(x, y), size / 2 + 3, size / 2 + 3)

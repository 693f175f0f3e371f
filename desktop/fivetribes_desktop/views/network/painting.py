"""Paints a network's boxes: a bar for each state where there is room, and otherwise one bar for them all."""

from collections.abc import Collection

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from fivetribes.translation import tr
from fivetribes.words import chance
from fivetribes_desktop import theme
from fivetribes_desktop.views.diagram.lettering import LEFT, RIGHT, SMALLEST_TEXT, Lettering
from fivetribes_desktop.views.network.arrows import paint_arrows
from fivetribes_desktop.views.network.layers import Arrow
from fivetribes_desktop.views.network.scene import LEAST_NAMED, ROW, TEXT, TITLE_ROWS, Box, Scene

_LEAST_TWO_LINES, _BAR_HEIGHT, _LEAST_NAMED_PART = 24, 12, 20  # pixels


class Painting:
    def __init__(self, painter: QPainter, scene: Scene, hovered: tuple[int, int] = (-1, -1)) -> None:
        self._painter, self._scene, self._hovered = painter, scene, hovered
        self._colours, self._font = theme.current(), painter.font()
        self._letterings: dict[tuple[int, bool], Lettering] = {}

    def paint(self, view: QRectF, fresh: Collection[Arrow] = ()) -> None:
        """The `fresh` arrows stand out, as do those of the node that is pointed at or selected."""
        painter, scene = self._painter, self._scene
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focus = scene.selected if self._hovered[0] < 0 else self._hovered[0]
        family = enumerate(scene.shown.network.parents)
        own = {(parent, child) for child, parents in family for parent in parents if focus in (parent, child)}
        paint_arrows(painter, scene, view, own.union(fresh))
        for box in filter(None, [*scene.boxes, scene.opened]):
            if box.area.intersects(view):
                self._box(box)

    def _box(self, box: Box) -> None:
        painter, colours, area, shown = self._painter, self._colours, box.area, self._scene.shown
        seen = -1 if shown.evidence is None else int(shown.evidence[box.node])
        marked = seen >= 0 or box.node == self._scene.selected
        thick = box.node == self._scene.selected or (seen >= 0 and not box.rows)
        painter.setPen(QPen(QColor(colours.accent if marked else colours.line), 2 if thick else 1))
        painter.setBrush(QColor(colours.selected if seen >= 0 else colours.card))
        radius = min(5, area.height() / 5)
        painter.drawRoundedRect(area, radius, radius)
        if not box.rows:
            return self._small_box(box, seen >= 0)
        name, ink = shown.network.names[box.node], colours.accent if seen >= 0 else colours.text
        title = QRectF(area.left() + 6, area.top(), area.width() - 12, box.row * TITLE_ROWS)
        self._lettering(box.row / ROW * TEXT, True).write(painter, title, name, ink, LEFT)
        listed = self._scene.states_listed(box)
        for state in range(listed):
            self._state(box, state, state == seen)
        if listed < box.rows:
            more = tr("{count:,} more…", count=shown.network.widths[box.node] - listed)
            self._lettering(box.row / ROW * TEXT).write(painter, box.row_area(listed), more, colours.muted)

    def _state(self, box: Box, state: int, seen: bool) -> None:
        painter, colours, shown = self._painter, self._colours, self._scene.shown
        track, words = box.row_area(state).adjusted(4, 1, -4, -1), box.row_area(state).adjusted(7, 0, -7, 0)
        painter.fillRect(track, QColor(colours.window))
        lettering = self._lettering(box.row / ROW * (TEXT - 1), seen)
        if shown.marginals is not None:
            share = float(shown.marginals[shown.network.state_starts[box.node] + state])
            fill = _tint(state)
            painter.fillRect(QRectF(track.left(), track.top(), track.width() * share, track.height()), fill)
            figure = "✓" if seen else chance(share)
            lettering.write(painter, words, figure, colours.text, RIGHT)
            words.setRight(words.right() - lettering.width(figure) - 4)
        lettering.write(painter, words, shown.network.states[box.node][state], colours.text, LEFT)
        if self._hovered == (box.node, state):
            painter.setPen(QColor(colours.accent))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(track)

    def _small_box(self, box: Box, seen: bool) -> None:
        """The name above a bar of named states, on the bar where the box is flat, and left off a tiny one."""
        shown, bar, title = self._scene.shown, box.area.adjusted(1, 1, -1, -1), box.area.adjusted(2, 0, -2, 0)
        named = box.area.width() >= LEAST_NAMED[0] and box.area.height() >= LEAST_NAMED[1]
        bar = bar if named else box.area
        if apart := named and box.area.height() >= _LEAST_TWO_LINES:
            bar = QRectF(bar.left() + 3, bar.bottom() - 1 - _BAR_HEIGHT, bar.width() - 6, _BAR_HEIGHT)
            title.setBottom(bar.top())
        first, end = shown.network.state_starts[box.node : box.node + 2]
        left, shares = bar.left(), [] if shown.marginals is None else shown.marginals[first:end].tolist()
        for state, share in enumerate(shares):
            part = QRectF(left, bar.top(), share * bar.width(), bar.height())
            self._painter.fillRect(part, _tint(state) if named else theme.class_colour(state))
            if apart and part.width() >= _LEAST_NAMED_PART:
                name = shown.network.states[box.node][state]
                self._lettering(SMALLEST_TEXT).write(self._painter, part, name, self._colours.text)
            left = part.right()
        if named:
            lettering = self._lettering(
                min(title.height() * (0.8 if apart else 0.65), title.width() / 10), seen
            )
            lettering.write(self._painter, title, shown.network.names[box.node], self._colours.text)

    def _lettering(self, size: float, bold: bool = False) -> Lettering:
        if (key := (round(size), bold)) not in self._letterings:
            self._letterings[key] = Lettering(self._font, *key)
        return self._letterings[key]


def _tint(state: int) -> QColor:
    """Pale enough to be written on."""
    colour = theme.class_colour(state)
    colour.setAlpha(115)
    return colour

"""Where a network's boxes and their states lie on the screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont

from fivetribes.data.network import Network
from fivetribes_desktop.text import widest
from fivetribes_desktop.views.diagram.camera import Camera
from fivetribes_desktop.views.diagram.lettering import Lettering
from fivetribes_desktop.views.network.layers import Layout

# In pixels at full size.
ROW = 16
TEXT = 12
TITLE_ROWS = 1.25
_LEVEL_GAP = 26
_NARROWEST, _WIDEST = 116, 190
LEAST_NAMED = (36, 12)
_LEAST_ROW, _LEAST_WIDTH = 10.5, 84  # for a box to list its states
_TITLED_HEIGHT = 30
_MOST_ROWS = 6  # of a box that has not been opened


@dataclass(frozen=True)
class Shown:
    network: Network
    marginals: np.ndarray | None = None
    evidence: np.ndarray | None = None


def camera_for(network: Network, layout: Layout, font: QFont, width: int, height: int) -> Camera:
    measure = Lettering(font, TEXT, bold=True).width
    titles = [measure(widest(network.names)) + 14]
    titles += [measure(widest(state for own in network.states for state in own)) + 60]
    box = ROW * (TITLE_ROWS + min(max(network.widths), _MOST_ROWS))
    columns, levels = layout.places.max(axis=0) + 1
    columns = max([columns, *(max(lane) + 0.6 for lane in layout.lanes.values() if lane)])
    box_width = min(max(*titles, _NARROWEST), _WIDEST)
    return Camera(width, height, box_width, columns, levels, box_height=box, level_pitch=box + _LEVEL_GAP)


@dataclass(frozen=True)
class Box:
    node: int
    area: QRectF
    row: float = 0.0  # the height of a state; 0 where they share one bar
    rows: int = 0

    def row_area(self, state: int) -> QRectF:
        top = self.area.top() + self.row * (TITLE_ROWS + state)
        return QRectF(self.area.left(), top, self.area.width(), self.row)


@dataclass(frozen=True)
class Scene:
    shown: Shown
    layout: Layout
    camera: Camera
    selected: int = -1

    @cached_property
    def boxes(self) -> list[Box]:
        camera, (width, height) = self.camera, self.camera.box_size
        row = height / camera.box_height * ROW
        listed = row >= _LEAST_ROW and width >= _LEAST_WIDTH
        small = min(0.6 * camera.level_height, height, _TITLED_HEIGHT)  # leaving room for the arrows
        if width < LEAST_NAMED[0] or small < LEAST_NAMED[1]:
            width, small = 0.7 * width, 0.7 * small
        elif not listed:  # the states' names must share a line
            width = max(width, 0.9 * camera.column_width)
        boxes = []
        for node, (column, level) in enumerate(self.layout.places.tolist()):
            rows = min(self.shown.network.widths[node], _MOST_ROWS) * listed
            own = row * (TITLE_ROWS + rows) + 2 if listed else small
            area = QRectF(camera.x(column) - width / 2, camera.y(level) + (height - own) / 2, width, own)
            boxes.append(Box(node, area, row * listed, rows))
        return boxes

    @cached_property
    def opened(self) -> Box | None:
        """The selected node at full size over the rest, where its own box cannot list all its states."""
        if (
            self.selected < 0
            or (box := self.boxes[self.selected]).rows == self.shown.network.widths[box.node]
        ):
            return None
        camera = self.camera
        rows = min(
            self.shown.network.widths[box.node], max(2, int(camera.view_height / ROW - TITLE_ROWS - 1))
        )
        width, height = max(camera.box_width, box.area.width()), ROW * (TITLE_ROWS + rows) + 2
        left = min(max(box.area.center().x() - width / 2, 2), camera.view_width - width - 2)
        top = max(min(box.area.top(), camera.view_height - height - 2), 2)
        in_view = box.area.intersects(QRectF(0, 0, camera.view_width, camera.view_height))
        return Box(box.node, QRectF(left, top, width, height), ROW, rows) if in_view else None

    def states_listed(self, box: Box) -> int:
        """Where some do not fit, the last row says so."""
        return box.rows - (0 < box.rows < self.shown.network.widths[box.node])

    def at(self, point: QPointF) -> tuple[int, int]:
        """The node and the state under a pixel, each -1 where there is none."""
        for box in filter(None, [self.opened, *self.boxes]):
            if box.area.adjusted(-1, -2, 1, 2).contains(point):
                states = (
                    state for state in range(self.states_listed(box)) if box.row_area(state).contains(point)
                )
                return box.node, next(states, -1)
        return -1, -1

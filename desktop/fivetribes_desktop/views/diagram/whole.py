"""Paints all of a tree at full size, for a picture."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter

from fivetribes.translation import tr
from fivetribes_desktop.export.pieces import footnoted
from fivetribes_desktop.views.diagram.camera import COLUMN_GAP, LEVEL_HEIGHT, Camera
from fivetribes_desktop.views.diagram.outline import Outline
from fivetribes_desktop.views.diagram.painting import Painting, box_width_for
from fivetribes_desktop.views.diagram.scene import arrange_most

MOST_NODES, MOST_LEVELS = 500, 40
WIDEST = 18_000  # pixels; a PDF's page may be 200 inches
_WIDEST_BOX = 260
_MARGINS = 8


def paint_tree(painter: QPainter, outline: Outline, least_width: int) -> QSize:
    """Past the limits, the lightest branches are folded and a line says so."""
    scene = arrange_most(outline, MOST_NODES, MOST_LEVELS)
    contents = {node: outline.content(node) for node in scene.nodes.tolist()}
    box_width = box_width_for(list(contents.values()), painter.font(), _WIDEST_BOX)
    if (columns := WIDEST / (box_width + COLUMN_GAP)) < scene.width:
        scene = arrange_most(outline, MOST_NODES, MOST_LEVELS, columns)
    width = max(min(round(scene.width * (box_width + COLUMN_GAP)), WIDEST) + _MARGINS, least_width)
    height = int(scene.height) * LEVEL_HEIGHT - LEVEL_HEIGHT // 4
    camera = Camera(width, height, box_width, scene.width, scene.height)
    camera = replace(camera, zoom=camera.whole_zoom).aimed(0, 0, QPointF())
    painter.save()
    Painting(painter, scene, camera, lambda node: contents.get(node) or outline.content(node)).paint(-1, -1)
    painter.restore()
    shown, total = len(scene.nodes), len(outline.parents)
    note = tr(
        "The heaviest {shown:,} of {total:,} nodes. Badges count the rest.", shown=shown, total=total
    ) * (shown < total)
    return footnoted(painter, QSize(width, height), note)

"""What a model makes of the whole sheet, as arrays that are ready to paint."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.pauses import quietly
from fivetribes.playground.points import CLASSES, CORNER, Points
from fivetribes.running.run import Run
from fivetribes.running.surface.columns import surveying
from fivetribes.running.surface.plane import Plane
from fivetribes.running.surface.sheet import answering
from fivetribes_desktop import theme
from fivetribes_desktop.views.clusters.colours import COLOURS, cluster_colour
from fivetribes_desktop.views.surface.plot import class_opacity

_CELLS_ALONG_A_CURVE = 400
_CLUSTER_OPACITY = 56


def _rgba(colours: list[QColor]) -> np.ndarray:
    return np.array([colour.getRgb() for colour in colours], np.uint8)


_CLASS_COLOURS = _rgba([theme.class_colour(code) for code in range(len(CLASSES))])
_CLUSTER_COLOURS = _rgba([cluster_colour(code) for code in range(COLOURS)])


@dataclass(frozen=True, eq=False)
class Scene:
    points: Points  # those that the model learnt from
    regions: np.ndarray | None = None  # red, green, blue and opacity, from the top line down
    curve: np.ndarray | None = None  # places along it
    clusters: np.ndarray | None = None  # each point's


def picturing(run: Run, model: Any, points: Points, cells: int, pieces: int) -> Steps[Scene]:
    clusters = model.labels.copy() if run.task.unsupervised else None
    if clusters is not None and len(clusters) != len(points):  # one so far may be of a sample
        clusters = None
    if run.task.unsupervised and not model.places_new_rows:
        return Scene(points, clusters=clusters)
    names = [feature.name for feature in run.dataset.features]
    reach = {"x": (-CORNER[0], CORNER[0]), "y": (-CORNER[1], CORNER[1])}
    columns = yield from quietly(surveying(run), Progress())
    plane = Plane(run, columns, names, False, reach)
    sheet = yield from answering(plane, model, _CELLS_ALONG_A_CURVE if plane.is_curve else cells, pieces)
    if plane.is_curve:
        heights = sheet.predicted.clip(-4 * CORNER[1], 4 * CORNER[1])  # Qt is slow on wild lines
        return Scene(points, curve=np.column_stack([sheet.across, heights]))
    codes = sheet.predicted.astype(np.int64)
    if run.task.unsupervised:
        colours = _CLUSTER_COLOURS[codes % COLOURS]
        colours[:, 3] = _CLUSTER_OPACITY * (codes != NOISE)
    else:
        colours = _CLASS_COLOURS[[CLASSES.index(name) for name in run.classes]][codes]
        colours[:, 3] = class_opacity(sheet)
    return Scene(points, np.ascontiguousarray(sheet.laid_out(colours)[::-1]), clusters=clusters)

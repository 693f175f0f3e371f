"""The map, with core rows solid, border rows hollow and the radius to scale."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.contract.clustering import NOISE
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.clusters import ClusterMap, Sheet, cluster_colour
from fivetribes_desktop.views.pens import wide_pen

_MOST_RINGS = 2000
_TURN = np.linspace(0, 2 * np.pi, 49)


class DensityMap(ClusterMap):
    @staticmethod
    def study(sheet: Sheet) -> np.ndarray:
        return np.flatnonzero(sheet.model.border)

    def decorate(self, sheet: Sheet, border: np.ndarray) -> None:
        model, text = sheet.model, QColor(theme.current().text)
        if len(border) > _MOST_RINGS:
            self.marks.note = tr("The {count:,} border rows are too many to mark.", count=len(border))
        else:
            self.marks.entries.append(("dot", text, tr_in("DBSCAN", "core")))
            self._hollow(sheet.plane.places(border), model.labels[border], text)
        if not model.complete:
            self.marks.note = tr("Grey rows have not been reached.")
        if model.X.shape[1] == 2 and len(sheet.plane.directions) == 2 and model.eps:
            self._show_radius(sheet)

    def _hollow(self, places: np.ndarray, labels: np.ndarray, text: QColor) -> None:
        pens = {label: wide_pen(cluster_colour(label), 1.4) for label in set(labels.tolist())}
        look = {"brush": pg.mkBrush(theme.current().card), "size": self.marks.dot, "antialias": True}
        rings = pg.ScatterPlotItem(pos=places, pen=[pens[label] for label in labels.tolist()], **look)
        self.marks.add(rings, ("ring", text, tr_in("DBSCAN", "border")))

    def _show_radius(self, sheet: Sheet) -> None:
        """Round a row of noise if there is one, where it hides least."""
        model = sheet.model
        row = np.argmax(~model.core & (model.labels == NOISE)) if model.complete else np.argmax(model.core)
        if model.eps / 2 <= np.ptp(model.X / 2, axis=0).max():
            circle = model.X[row] + model.eps * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
            self.marks.line(sheet.plane.project(circle), dashed=True, name=tr("radius"), width=1.2, over=True)

"""The cluster map, with the centres and the way that they came."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.clusters import ClusterMap, Sheet

_MOST_TRAILS, _MOST_STEPS = 30, 40


def trails_on(sheet: Sheet) -> np.ndarray:
    """Rounds by clusters by the map's two axes. Of very many clusters, only the last round."""
    trail = sheet.model.trail
    if sheet.model.count > _MOST_TRAILS:
        trail = trail[-1:]
    elif len(trail) > _MOST_STEPS:  # the early steps are the long ones
        trail = trail[np.unique(np.geomspace(1, len(trail), _MOST_STEPS).round().astype(int) - 1)]
    return np.array([sheet.plane.project(centres) for centres in trail])


class CentresMap(ClusterMap):
    study = staticmethod(trails_on)

    def decorate(self, sheet: Sheet, trails: np.ndarray) -> None:
        self.marks.centres(trails[-1])
        if len(trails) == 1:
            return
        colours, ink = theme.current(), faded(QColor(theme.current().text), 0.85)
        apart = np.concatenate([trails, np.full_like(trails[:1], np.nan)]).transpose(1, 0, 2).reshape(-1, 2)
        below = len(self.marks.items)
        self.marks.line(apart, faded(QColor(colours.card), 0.7), width=3.5, over=True)
        self.marks.line(apart, ink, name=tr("its path"), width=1.3, over=True)
        self.marks.add(pg.ScatterPlotItem(pos=trails[1:-1].reshape(-1, 2), pen=None, brush=ink, size=4))
        self.marks.add(pg.ScatterPlotItem(pos=trails[0], pen=pg.mkPen(ink), brush=colours.card, size=7))
        for item in self.marks.items[below:]:
            item.setZValue(item.zValue() - 0.5)  # over the rows, but under the centres

"""What is drawn over a cluster map, besides the rings, lines and links that a surface has too."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath
from PySide6.QtWidgets import QGraphicsPathItem

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.clusters.colours import cluster_colour
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.surface.marks import Marks

_TURN = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_MANY_CENTRES = 30
_CENTRE = tr("centre")


class ClusterMarks(Marks):
    def centres(self, places: np.ndarray, name: str = _CENTRE, symbol: str = "o") -> None:
        """A bold mark for each cluster in turn, in its colour."""
        text, size = QColor(theme.current().text), 15 if len(places) <= _MANY_CENTRES else 9
        brushes = [pg.mkBrush(cluster_colour(cluster)) for cluster in range(len(places))]
        halo = wide_pen(theme.current().card, 5)
        self.add(pg.ScatterPlotItem(pos=places, pen=halo, brush=None, size=size, symbol=symbol))
        item = pg.ScatterPlotItem(
            pos=places, pen=wide_pen(text, 2), brush=brushes, size=size, symbol=symbol, antialias=True
        )
        self.add(item, ("ring", text, name))

    def ellipse(
        self,
        place: np.ndarray,
        covariance: np.ndarray,
        cluster: int,
        deviations: float = 2,
        dashed: bool = False,
        name: str = "",
    ) -> None:
        """Round a projected mean, for a projected covariance."""
        variances, axes = np.linalg.eigh(covariance)
        outline = place + deviations * (_CIRCLE * np.sqrt(variances.clip(0))) @ axes.T
        if not dashed:  # or it would be lost among its own rows
            self.line(outline, faded(QColor(theme.current().card), 0.8), width=4, over=True)
        self.line(outline, cluster_colour(cluster), dashed, name, width=1.2 if dashed else 2, over=True)

    def cells(self, lows: Iterable[np.ndarray], highs: Iterable[np.ndarray], cluster: int) -> None:
        """Shaded rectangles under the rows, each between two places."""
        path, colour = QPainterPath(), cluster_colour(cluster)
        for (left, bottom), (right, top) in zip(lows, highs, strict=True):
            path.addRect(QRectF(left, bottom, right - left, top - bottom))
        item = QGraphicsPathItem(path)
        item.setPen(pg.mkPen(faded(colour, 0.6)))
        item.setBrush(faded(colour, 0.16))
        self.add(item, over=False)

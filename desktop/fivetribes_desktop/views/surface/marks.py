"""What is drawn over a surface. A `name` puts a mark in the key."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.running.surface.sheet import Sheet
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.key import Entry
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.views.surface.contours import contour, crossings

Colour = QColor | str | None  # None is the colour of text
_MOST_BOLD_POINTS = 1500  # wide lines are slow to draw
_MOST_DOTS = 2000
_UNDER_ROWS, _OVER_ROWS = 1, 3
_MANY_RINGS = 150


class Marks:
    """`values` hold a number for each row of `sheet.X`. `places` come from `sheet.plane.places`."""

    sheet: Sheet

    def __init__(self, box: pg.ViewBox) -> None:
        self._box = box
        self.items: list[pg.GraphicsObject] = []
        self.entries: list[Entry] = []
        self.note = ""  # a sentence for the caption
        self.hint = ""  # one that says what to click, which pictures leave out
        self.dot = 8  # the size of a row, in pixels

    def clear(self) -> None:
        for item in self.items:
            self._box.removeItem(item)
        self.items, self.entries, self.note, self.hint = [], [], "", ""

    def contour(
        self, values: np.ndarray, level: float, colour: Colour = None, dashed: bool = False, name: str = ""
    ) -> None:
        """Where the values cross `level`. Over one column, those are upright lines."""
        plane, image = self.sheet.plane, self.sheet.laid_out(values)
        if plane.is_curve:
            cells = [(at, up) for at in crossings(image[0], level) for up in (-0.5, 0.5, np.nan)]
            points = np.reshape(cells, (-1, 2))
        else:
            points = contour(image, level)
        low, high = np.array([(scale.low, scale.high) for scale in (plane.across, plane.up)]).T
        self.line(low + (points + 0.5) / image.shape[::-1] * (high - low), colour, dashed, name, width=1.4)

    def curve(self, values: np.ndarray, colour: Colour = None, dashed: bool = False, name: str = "") -> None:
        """Over one column, in the target's units or as probabilities. Over two it draws nothing."""
        if self.sheet.plane.is_curve:
            self.line(self._along(values), colour, dashed, name, width=1.4 if dashed else 2.2, over=True)

    def band(self, low: np.ndarray, high: np.ndarray, colour: Colour = None, name: str = "") -> None:
        """Shades between two curves. Over two columns it draws nothing."""
        if self.sheet.plane.is_curve:
            shade = faded(QColor(colour or theme.current().accent), 0.2)
            outline = np.concatenate([self._along(low), self._along(high)[::-1]])
            outline = outline[~np.isnan(outline).any(axis=1)]
            item = pg.PlotCurveItem(*outline.T, pen=None, brush=shade, fillLevel="enclosed", antialias=True)
            self.add(item, ("thick line", shade, name), over=False)

    def rings(self, places: np.ndarray, colour: Colour = None, name: str = "", wider: float = 4) -> None:
        colour = QColor(colour or theme.current().text)
        places = places[_drawable(places)]
        if len(places) > _MANY_RINGS:  # they would hide the rows' colours
            colour.setAlphaF(0.35)
            wider /= 2
        item = pg.ScatterPlotItem(pos=places, pen=wide_pen(colour, 1.1), brush=None, size=self.dot + wider)
        self.add(item, ("ring", colour, name))

    def dots(self, places: np.ndarray, codes: np.ndarray, symbol: str = "o", wider: float = 0) -> None:
        """In the colours of these classes, covering any rows there. A code of -1 draws nothing."""
        codes = np.asarray(codes, np.int64)
        kept = _drawable(np.where(codes[:, None] < 0, np.nan, places))
        brushes = {code: pg.mkBrush(theme.class_colour(code)) for code in np.unique(codes[kept]).tolist()}
        look = {"pen": pg.mkPen(theme.current().card, width=0.6), "size": self.dot + wider, "symbol": symbol}
        self.add(pg.ScatterPlotItem(pos=places[kept], brush=[brushes[code] for code in codes[kept]], **look))

    def links(self, start: np.ndarray, ends: np.ndarray, colour: Colour = None, name: str = "") -> None:
        """From one place, or from each of several, to each of `ends`."""
        points = np.stack(np.broadcast_arrays(start, ends, np.nan), axis=1)
        self.line(points.reshape(-1, 2), colour, name=name, width=1)

    def line(
        self,
        places: np.ndarray,
        colour: Colour = None,
        dashed: bool = False,
        name: str = "",
        width: float = 2,
        over: bool = False,
    ) -> None:
        """Through the places in turn, broken at each NaN."""
        colour = QColor(colour or theme.current().text)
        pen = wide_pen(colour, width if len(places) <= _MOST_BOLD_POINTS else 1)
        pen.setStyle(Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        item = pg.PlotCurveItem(*places.T, pen=pen, connect="finite", antialias=True)
        self.add(item, ("dashed line" if dashed else "line", colour, name), over)

    def add(self, item: pg.GraphicsObject, entry: Entry | None = None, over: bool = True) -> None:
        """Any pyqtgraph item, over the rows or under them."""
        item.setZValue(_OVER_ROWS if over else _UNDER_ROWS)
        self._box.addItem(item, ignoreBounds=True)
        self.items.append(item)
        if entry and entry[2] and entry[2] not in (name for _, _, name in self.entries):
            self.entries.append(entry)

    def _along(self, values: Sequence[float] | np.ndarray) -> np.ndarray:
        plane, across = self.sheet.plane, self.sheet.across
        reach = 20 * (plane.up.high - plane.up.low)  # Qt is slow to draw far outside the plot
        heights = (np.asarray(values) / plane.up.unit).clip(plane.up.low - reach, plane.up.high + reach)
        if plane.across.codes is not None:  # a level stroke for each category
            across, heights = np.add.outer(across, [-0.42, 0.42, np.nan]).ravel(), heights.repeat(3)
        return np.column_stack([across, heights])


def _drawable(places: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(~np.isnan(places).any(axis=1))
    return known[:: len(known) // _MOST_DOTS + 1]

"""The plot of a surface: its axes, its colours or curves, and the rows on top."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from fivetribes.running.surface.plane import Plane
from fivetribes.running.surface.scales import Scale
from fivetribes.running.surface.sheet import Sheet
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import LOW_TO_HIGH, blend
from fivetribes_desktop.views.axes import TickedPlot, Ticker, category_ticks, date_ticks
from fivetribes_desktop.views.surface.marks import Marks

UNLABELLED = "#a3aab8"
_SHADES = 64
_PALEST, _DEEPEST = 22, 92  # a class's opacity, out of 255, where the model is least and most sure
_NUMBER_OPACITY = 150
_MOST_CURVES = 10
_REACH = 7  # pixels from a row within which a click is on it
_AXIS_ROOM = 50


@dataclass(frozen=True)
class Spot:
    """A place that was clicked."""

    place: tuple[float, float]
    row: int | None = None  # of `run.prepared`, if one is drawn there
    unlabelled: bool = False  # the row is then one of `run.prepared.unlabelled`


class SurfacePlot(TickedPlot):
    clicked = Signal(object)  # a Spot

    def __init__(self, small: bool) -> None:
        super().__init__()
        self._small = small
        self.plane: Plane | None = None
        self.number_range = (0.0, 1.0)  # what the ends of the colour scale stand for
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.regions = pg.ImageItem(axisOrder="row-major")
        outline = pg.mkPen(theme.current().card, width=0.6)
        self.unlabelled = pg.ScatterPlotItem(pen=None, brush=pg.mkBrush(UNLABELLED))
        self.rows = pg.ScatterPlotItem(pen=outline)
        for height, item in ((0, self.regions), (1.5, self.unlabelled), (2, self.rows)):
            item.setZValue(height)
            self.addItem(item)
        self.answers, self.marks = Marks(self.box), Marks(self.box)
        self.box.sigResized.connect(self._name_axes)

    def lay(self, plane: Plane) -> None:
        """Show the axes and the rows, with no answers yet."""
        self.plane, classes = plane, plane.run.classes
        self.show_sheet(None)
        y = plane.run.prepared.y[plane.shown]
        if classes:
            colours = [theme.class_colour(code) for code in range(len(classes))]
        elif plane.is_curve:
            colours, y = [QColor(theme.current().accent)], np.zeros(len(y), np.int64)
            colours[0].setAlpha(150)
        else:
            colours = [blend(LOW_TO_HIGH, level) for level in np.linspace(0, 1, _SHADES)]
            self.number_range = _range_of(plane.run.dataset.y if not len(y) else y)
            y = self._shades(y)
        self._palette = np.array([colour.getRgb() for colour in colours], np.uint8)
        dot = self.marks.dot = (8 if len(y) <= 200 else 6) - 2 * self._small
        self._places = plane.places(plane.shown), plane.places(plane.shown_unlabelled, True)
        brushes = [pg.mkBrush(colour) for colour in colours]
        self.rows.setData(pos=self._places[0], brush=[brushes[code] for code in y], size=dot)
        self.unlabelled.setData(pos=self._places[1], size=max(3, dot - 3))
        across, up = plane.across, plane.up
        self._area = QRectF(across.low, up.low, across.high - across.low, up.high - up.low)
        self.x_axis.whole, self.y_axis.whole = across.whole, up.whole
        self.plotItem.showGrid(y=plane.is_curve)
        self.box.setRange(self._area, padding=0)
        self._name_axes()

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.answers.clear()
        self.marks.clear()
        self.regions.hide()
        if sheet is None:
            return
        self.answers.sheet = self.marks.sheet = sheet
        if sheet.run.classes:
            self._paint_classes(sheet)
        elif sheet.plane.is_curve:
            self.answers.curve(sheet.predicted, theme.class_colour(5), name=tr("predicted"))
        else:
            self._paint(sheet, self._shades(sheet.predicted), _NUMBER_OPACITY)

    def _paint_classes(self, sheet: Sheet) -> None:
        chances, classes = sheet.probabilities, len(sheet.run.classes)
        opacity = class_opacity(sheet)
        self._paint(sheet, sheet.predicted, opacity / 2 if sheet.plane.is_curve else opacity)
        if sheet.plane.is_curve:
            if chances is None:
                chances = (sheet.predicted[:, None] == np.arange(classes)).astype(np.float64)
            likeliest = np.argsort(-chances.max(axis=0), kind="stable")[:_MOST_CURVES].tolist()
            for code in [1] if classes == 2 else sorted(likeliest):
                self.answers.curve(chances[:, code], theme.class_colour(code))

    def _paint(self, sheet: Sheet, codes: np.ndarray, opacity: float | np.ndarray) -> None:
        cells = self._palette[codes]
        cells[:, 3] = opacity
        self.regions.setImage(sheet.laid_out(cells), autoLevels=False, rect=self._area)
        self.regions.show()

    def _shades(self, numbers: np.ndarray) -> np.ndarray:
        low, high = self.number_range
        levels = (numbers.clip(low, high) / 2 - low / 2) / (high / 2 - low / 2 or 1)
        return np.rint(levels * (_SHADES - 1)).astype(np.int64)

    def _name_axes(self) -> None:
        if (plane := self.plane) is None:
            return
        elide, ending = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
        across = elide(plane.across.title, ending, self.width() - _AXIS_ROOM)
        up = elide(plane.up.title, ending, max(self.height() - _AXIS_ROOM, 80))
        of_chances = plane.is_curve and plane.run.classes
        self.set_axes(across, up, _ticker(plane.across), _chance_ticks if of_chances else _ticker(plane.up))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plane and event.button() == Qt.MouseButton.LeftButton and self.is_inside(event.position()):
            self.clicked.emit(self._spot(self.plane, self.value_at(event.position()).toTuple()))

    def _spot(self, plane: Plane, place: tuple[float, float]) -> Spot:
        pixel = self._area.width() / self.box.width(), self._area.height() / self.box.height()
        places = np.concatenate(self._places)
        distances = np.hypot(*((places - place) / pixel).T)
        if not len(places) or distances[nearest := int(distances.argmin())] > _REACH:
            return Spot(place)
        row = np.concatenate([plane.shown, plane.shown_unlabelled])[nearest]
        return Spot(tuple(places[nearest].tolist()), int(row), nearest >= len(plane.shown))


def class_opacity(sheet: Sheet) -> np.ndarray:
    """Deeper where the model is surer."""
    chances, classes = sheet.probabilities, len(sheet.run.classes)
    sureness = 0.8 if chances is None else (classes * chances.max(axis=1) - 1) / max(1, classes - 1)
    return _PALEST + (_DEEPEST - _PALEST) * np.clip(sureness, 0, 1)


def _range_of(y: np.ndarray) -> tuple[float, float]:
    """A few extreme rows must not take all the colours."""
    low, high = np.quantile(y, [0.01, 0.99], method="nearest").tolist()
    return (low, high) if low < high else (float(y.min()), float(y.max()))


def _ticker(scale: Scale) -> Ticker | None:
    if scale.codes is not None:
        return partial(category_ticks, scale.names)
    return date_ticks if scale.feature.form == "date" else None


def _chance_ticks(room: object) -> list[tuple[float, str]]:
    return [(0, "0%"), (0.5, "50%"), (1, "100%")]

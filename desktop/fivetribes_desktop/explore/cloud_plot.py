"""Rows as dots, or as a density image when there are many, to hover over, select and zoom into."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QContextMenuEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsRectItem

from fivetribes.data.exploring.cloud import Box, Cloud, Dimension
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import colour_of, faded
from fivetribes_desktop.explore.tips import row_lines, show_tip
from fivetribes_desktop.views.axes import TickedPlot, Ticker, category_ticks, date_ticks
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_desktop.workers.background import Background

MOST_DOTS = 3_000
_REACH = 7  # pixels between the pointer and a row that it points at
_SHORTEST_DRAG = 4
_DEEPEST_ZOOM = 1e-7
_ZOOM_PER_NOTCH = 0.8
_DOT_OPACITY = 0.8
_LONE_ROW_OPACITY = 0.5
_UNSELECTED_OPACITY = 0.16


class _Dots(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    chosen: np.ndarray


class _Image(NamedTuple):
    pixels: np.ndarray  # RGBA
    box: Box


class CloudPlot(TickedPlot):
    def __init__(self) -> None:
        super().__init__()
        colours = theme.current()
        self.cloud: Cloud | None = None
        self.dots = pg.ScatterPlotItem(pen=None, antialias=True)
        self.image = pg.ImageItem(axisOrder="row-major")
        self._ring = pg.ScatterPlotItem(pen=wide_pen(colours.text, 1.5), brush=None, size=13)
        self._band = QGraphicsRectItem()
        self._band.setPen(pg.mkPen(colours.accent))
        self._band.setBrush(faded(QColor(colours.accent), 0.12))
        self._band.hide()
        self.scene().addItem(self._band)
        for item in (self.image, self.dots, self._ring):
            self.plotItem.addItem(item)
        self.plotItem.showGrid(x=False, y=False)
        self._selected: np.ndarray | None = None
        self._colours: list[QColor] = []
        self._pressed_at: QPointF | None = None
        self._began_at = QPointF()
        self.rendering = Background(self)
        self.rendering.done.connect(self._show)
        self.box.sigRangeChanged.connect(self._render)
        self.box.sigResized.connect(self._render)

    @property
    def is_dense(self) -> bool:
        return self.cloud is not None and len(self.cloud.rows) > MOST_DOTS

    @property
    def on_show(self) -> Box:
        (left, right), (bottom, top) = self.box.viewRange()
        return Box(left, right, bottom, top)

    def show_cloud(self, cloud: Cloud, selected: np.ndarray | None) -> None:
        self.cloud = None  # nothing is rendered for the ranges in between
        for item in (self.image, self.dots, self._ring):
            item.clear()
        self.rendering.cancel()
        self.set_axes("", "", None, None)
        left, right, bottom, top = cloud.bounds
        self.box.setLimits(xMin=left, xMax=right, minXRange=(right - left) * _DEEPEST_ZOOM)
        self.box.setLimits(yMin=bottom, yMax=top, minYRange=(top - bottom) * _DEEPEST_ZOOM)
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        self.x_axis.whole, self.y_axis.whole = cloud.across.jittered, cloud.up.jittered
        self.set_axes(cloud.across.title, cloud.up.title, _ticker(cloud.across), _ticker(cloud.up))
        self.recolour(cloud, selected)

    def recolour(self, cloud: Cloud, selected: np.ndarray | None) -> None:
        """For the points that are on show already, in other groups. The zoom stays."""
        self.cloud, self._colours = cloud, [colour_of(group) for group in cloud.grouping.groups]
        self.show_selection(selected)

    def show_selection(self, selected: np.ndarray | None) -> None:
        self._selected = selected
        if self.is_dense:
            self._render()
        elif self.cloud is not None:
            self._show(_dots(self.cloud, np.arange(len(self.cloud.rows)), selected))

    def _render(self) -> None:
        if self.cloud is not None and self.is_dense:
            cell = 3 if len(self.cloud.rows) < 50_000 else 2  # pixels
            size = (max(1, round(self.box.width() / cell)), max(1, round(self.box.height() / cell)))
            palette = np.array([colour.getRgb() for colour in self._colours], np.uint8)
            self.rendering.run(partial(_picture, self.cloud, self.on_show, size, palette, self._selected))

    def _show(self, picture: _Dots | _Image) -> None:
        self.dots.setVisible(isinstance(picture, _Dots))
        self.image.setVisible(isinstance(picture, _Image))
        if isinstance(picture, _Image):
            left, right, bottom, top = picture.box
            self.image.setImage(
                picture.pixels, autoLevels=False, rect=QRectF(left, bottom, right - left, top - bottom)
            )
            return
        opacities = (_UNSELECTED_OPACITY, _DOT_OPACITY)
        brushes = [[QBrush(faded(colour, opacity)) for colour in self._colours] for opacity in opacities]
        pairs = zip(picture.chosen.tolist(), picture.groups.tolist(), strict=True)
        size = round(np.interp(len(picture.x), (200, MOST_DOTS // 2, MOST_DOTS), (8, 6, 5)))
        self.dots.setData(
            picture.x, picture.y, size=size, brush=[brushes[chosen][group] for chosen, group in pairs]
        )

    def _point_at(self, position: QPointF) -> int | None:
        if self.cloud is None or not self.is_inside(position):
            return None
        at, box = self.value_at(position), self.on_show
        x_reach = _REACH * (box.right - box.left) / self.box.width()
        return self.cloud.nearest(
            at.x(), at.y(), x_reach, _REACH * (box.top - box.bottom) / self.box.height()
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._began_at = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            self._hover(event)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            band = QRectF(self._pressed_at, event.position()).normalized()
            self._band.setRect(band & self.box.sceneBoundingRect())
            self._band.show()
        else:
            self.box.translateBy(self.value_at(self._pressed_at) - self.value_at(event.position()))
            self._pressed_at = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, end, self._pressed_at = self._pressed_at, event.position(), None
        self._band.hide()
        if (
            event.button() == Qt.MouseButton.RightButton
            and (end - self._began_at).manhattanLength() < _SHORTEST_DRAG
        ):
            menu = QContextMenuEvent(
                QContextMenuEvent.Reason.Other, end.toPoint(), event.globalPosition().toPoint()
            )
            QCoreApplication.sendEvent(self.viewport(), menu)
        if start is None or self.cloud is None or event.button() != Qt.MouseButton.LeftButton:
            return
        if (end - start).manhattanLength() < _SHORTEST_DRAG:
            point = self._point_at(end)
            points = np.array([] if point is None else [point], np.int64)
        else:
            a, b, shown = self.value_at(start), self.value_at(end), self.on_show
            left, right = np.clip(sorted((a.x(), b.x())), shown.left, shown.right)
            bottom, top = np.clip(sorted((a.y(), b.y())), shown.bottom, shown.top)
            points = self.cloud.points_in(Box(left, right, bottom, top))
        self.pick(self.cloud.rows[points], event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The right button also drags, so the menu waits until it is let go where it was pressed."""
        event.setAccepted(event.reason() == QContextMenuEvent.Reason.Mouse)

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        self.box.scaleBy((factor, factor), self.value_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._ring.clear()

    def _hover(self, event: QMouseEvent) -> None:
        point, cloud = self._point_at(event.position()), self.cloud
        if point is None or cloud is None:
            self._ring.setData([], [])
            show_tip(self, event, ())
            return
        self._ring.setData([cloud.x[point]], [cloud.y[point]])
        show_tip(self, event, self.lines_about(cloud, int(cloud.rows[point])))

    def lines_about(self, cloud: Cloud, row: int) -> list[str]:
        return row_lines(cloud.table, row, (cloud.across.title, cloud.up.title))


def _ticker(dimension: Dimension) -> Ticker | None:
    if dimension.kind == "category":
        return partial(category_ticks, dimension.names)
    return date_ticks if dimension.kind == "date" else None


def _dots(cloud: Cloud, points: np.ndarray, selected: np.ndarray | None) -> _Dots:
    chosen = np.ones(len(points), bool) if selected is None else cloud.points_of(selected)[points]
    order = np.argsort(chosen, kind="stable")  # selected dots go on top
    points = points[order]
    return _Dots(cloud.x[points], cloud.y[points], cloud.groups[points], chosen[order])


def _picture(
    cloud: Cloud, box: Box, size: tuple[int, int], palette: np.ndarray, selected: np.ndarray | None
) -> _Dots | _Image:
    """Dots where zooming has left few; otherwise cells, more solid where more rows lie."""
    points = cloud.points_in(box)
    if len(points) <= MOST_DOTS:
        return _dots(cloud, points, selected)
    counts, groups = cloud.density(points, box, *size)
    fullest = np.log(max(counts.max(), 2))

    def opacity(counts: np.ndarray) -> np.ndarray:
        crowding = np.log(np.maximum(counts, 1)) / fullest
        return (counts > 0) * (_LONE_ROW_OPACITY + (1 - _LONE_ROW_OPACITY) * crowding)

    opacities = opacity(counts)
    if selected is not None:
        counts, chosen_groups = cloud.density(points[cloud.points_of(selected)[points]], box, *size)
        groups = np.where(counts > 0, chosen_groups, groups)
        opacities = np.where(counts > 0, np.sqrt(opacity(counts)), opacities * _UNSELECTED_OPACITY)
    pixels = palette[groups]
    pixels[..., 3] = 255 * opacities
    return _Image(pixels, box)

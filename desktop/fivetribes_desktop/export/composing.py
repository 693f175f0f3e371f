"""Turns any widget into a picture: what it shows is kept, its controls are not, and nothing is cut short.

A widget that shows only part of its content can define `paint_whole(painter) -> QSize`, which paints all of
it from the origin and returns the size that it took.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QProgressBar,
    QScrollArea,
    QSplitterHandle,
    QTabBar,
    QTableView,
    QWidget,
)

from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import Piece, joined, printed_as, recorded, write_wrapped
from fivetribes_desktop.export.table_picture import paint_table

_CONTROLS = (QAbstractButton, QAbstractSlider, QProgressBar, QSplitterHandle, QTabBar)
_WIDEST_GAP = 8
_TALLEST_LINE = 40  # parts side by side that are no taller are centred on one line
_Placed = tuple[QRect, Piece]  # where it is on the screen


def piece_of(widget: QWidget, least: QSize) -> Piece | None:
    """Plots are drawn at least this large. None if there is nothing to show."""
    _settle(widget)
    size, shown_in = widget.size().expandedTo(least) if _stretches(widget) else widget.size(), theme.current()
    with _resized(widget, size):
        theme.choose(theme.LIGHT)  # for what picks its colours as it paints; `paper` changes the rest
        try:
            return _piece(widget)
        finally:
            theme.choose(shown_in)


def _settle(widget: QWidget) -> None:
    """Qt lays out lazily, and a plot learns how wide its axes are only by painting them."""
    for _ in range(2):
        widget.grab(QRect(0, 0, 1, 1))
        for view in widget.findChildren(QGraphicsView):
            if view.isVisibleTo(widget):
                view.grab()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


@contextmanager
def _resized(widget: QWidget, size: QSize) -> Iterator[None]:
    """No paint event comes in between, so the screen never shows it."""
    before = widget.size()
    if size == before:
        yield
        return
    holder = parent.layout() if (parent := widget.parentWidget()) else None
    if holder is not None:
        holder.setEnabled(False)  # it would put the size back
    try:
        widget.resize(size)
        _settle(widget)
        yield
    finally:
        widget.resize(before)
        if holder is not None:
            holder.setEnabled(True)
            holder.update()


def _children(widget: QWidget) -> list[QWidget]:
    if isinstance(widget, QScrollArea):
        return [content] if (content := widget.widget()) else []
    children = (child for child in widget.children() if isinstance(child, QWidget))
    return [child for child in children if not child.isWindow() and child.isVisibleTo(widget)]


def _paints_itself(widget: QWidget) -> bool:
    own = any("paintEvent" in vars(kind) for kind in type(widget).__mro__ if "PySide6" not in kind.__module__)
    return own or (isinstance(widget, QAbstractScrollArea) and not isinstance(widget, QScrollArea))


def _stretches(widget: QWidget) -> bool:
    if hasattr(widget, "paint_whole") or isinstance(widget, QTableView):
        return False
    return (
        widget.height() > _TALLEST_LINE if _paints_itself(widget) else any(map(_stretches, _children(widget)))
    )


def _words(widget: QWidget) -> str | None:
    """What stands for a label or a control. A choice says what the picture is of, so its value stays."""
    if (text := printed_as(widget)) is not None:
        return text
    if isinstance(widget, QLabel) and widget.pixmap().isNull():
        plain = widget.textFormat() == Qt.TextFormat.PlainText or "<" not in widget.text()
        return widget.text() if plain else None
    if isinstance(widget, QComboBox):
        return widget.currentText()
    if isinstance(widget, (QLineEdit, QAbstractSpinBox)):
        return widget.text()
    return "" if isinstance(widget, _CONTROLS) else None


def _piece(widget: QWidget) -> Piece | None:
    paint: Any
    if (words := _words(widget)) is not None:
        return recorded(partial(_paint_words, widget, words), widget.font()) if words else None
    if hasattr(widget, "paint_whole"):
        paint = widget.paint_whole
    elif isinstance(widget, QTableView):
        paint = partial(paint_table, widget)
    elif isinstance(widget, QGraphicsView):
        paint = partial(_paint_scene, widget)
    elif isinstance(widget, QAbstractScrollArea) and not isinstance(widget, QScrollArea):
        paint = partial(_paint_widget, widget.viewport())
    else:
        parts = [(child.geometry(), piece) for child in _children(widget) if (piece := _piece(child))]
        if _paints_itself(widget) or isinstance(widget, QLabel):
            parts.insert(0, (widget.rect(), recorded(partial(_paint_widget, widget), widget.font())))
        return _arranged(parts) if parts else None
    return recorded(paint, widget.font())


def _paint_words(widget: QWidget, words: str, painter: QPainter) -> QSize:
    width, side = painter.fontMetrics().horizontalAdvance(words) + 4, 0
    if isinstance(widget, QLabel):
        width, side = widget.width() + 2, (widget.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask).value
    colour = widget.palette().windowText().color()
    return QSize(width, write_wrapped(painter, QRect(0, 0, width, 0), words, colour, side))


def _paint_widget(widget: QWidget, painter: QPainter) -> QSize:
    widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    return widget.size()


def _paint_scene(view: QGraphicsView, painter: QPainter) -> QSize:
    """pyqtgraph stamps dots from a bitmap, unless it is told that this is an export."""
    items, area = [item for item in view.items() if hasattr(item, "setExportMode")], view.viewport().rect()
    for item in items:
        item.setExportMode(True, {"antialias": True})
    try:
        view.render(painter, QRectF(area), area)
    finally:
        for item in items:
            item.setExportMode(False)
    return area.size()


def _arranged(parts: Sequence[_Placed]) -> Piece:
    """As on the screen, closing the gaps that controls leave and making room for parts that have grown."""
    if len(parts) == 1:
        return parts[0][1]
    origin = _bounds(parts).topLeft()
    for down in (True, False):
        if len(bands := _bands(parts, down)) > 1:
            return _lined_up([(_bounds(band).translated(-origin), _arranged(band)) for band in bands], down)
    return joined([(area.topLeft() - origin, piece) for area, piece in parts])


def _bounds(parts: Sequence[_Placed]) -> QRect:
    whole = QRect()
    for area, _ in parts:
        whole |= area
    return whole


def _bands(parts: Sequence[_Placed], down: bool) -> list[list[_Placed]]:
    """The rows, or the columns, that no part crosses between."""
    start, end = (QRect.top, QRect.bottom) if down else (QRect.left, QRect.right)
    bands: list[list[_Placed]] = []
    for part in sorted(parts, key=lambda part: start(part[0])):
        if not bands or start(part[0]) > end(_bounds(bands[-1])):
            bands.append([])
        bands[-1].append(part)
    return bands


def _lined_up(bands: Sequence[_Placed], down: bool) -> Piece:
    tallest = max(piece.size.height() for _, piece in bands)
    placed, reached, last = [], 0, bands[0][0]
    for area, piece in bands:
        if down:
            corner = QPoint(area.left(), reached + min(max(area.top() - last.bottom(), 0), _WIDEST_GAP))
            reached, last = corner.y() + piece.size.height(), area
        else:
            drop = (tallest - piece.size.height()) // 2 if tallest <= _TALLEST_LINE else area.top()
            corner = QPoint(max(area.left(), reached), drop)
            reached = corner.x() + piece.size.width()
        placed.append((corner, piece))
    return joined(placed)

"""A grid of small pictures with captions: rows of pixels, filters or weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QVBoxLayout, QWidget

from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import ScaleKey
from fivetribes_desktop.explore.heat_map import negative_to_positive
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_desktop.export.pieces import MOST_ROWS, first_of, footnoted
from fivetribes_desktop.views.diagram.lettering import RIGHT, Lettering
from fivetribes_desktop.views.shading import image_of, span_of
from fivetribes_desktop.views.tiling import GAP, Tiling

Span = tuple[float, float] | Literal["each"]
_LINE, _STRIP, _WIDEST_CAPTION, _WIDEST_TITLE = 14, 4, 96, 110  # in screen pixels
_MEASURED = 200  # pictures and captions; the rest are taken to be alike
_LEAST_PAGE = QSize(640, 400)


@dataclass(frozen=True, eq=False)
class _Content:
    pictures: Any = ()
    captions: Sequence[str] = ()
    colours: Sequence[QColor] = ()
    signed: bool = False
    span: Span = "each"
    columns: int | None = None
    row_titles: Sequence[str] = ()


class Gallery(QWidget):
    """It fills its room, and scrolls once the pictures would get too small."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.grid, self.key = _Grid(self), ScaleKey()
        self.grid.setAccessibleName(name)
        self.setFocusProxy(self.grid)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.grid, 1)
        layout.addWidget(self.key, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.key.hide()

    def __len__(self) -> int:
        return len(self.grid.content.pictures)

    def __bool__(self) -> bool:
        return True

    @property
    def current(self) -> int | None:
        return self.grid.current

    @property
    def captions(self) -> Sequence[str]:
        return self.grid.content.captions

    def show_pictures(
        self,
        pictures: np.ndarray | Sequence[np.ndarray],
        captions: Sequence[str] = (),
        colours: Sequence[QColor] = (),
        signed: bool = False,
        span: Span | None = None,
        columns: int | None = None,
        row_titles: Sequence[str] = (),
    ) -> None:
        """`span` is the values drawn black and white: by default, the least and greatest of all.

        `signed` values are drawn orange below zero and blue above. `colours` go in a strip under each
        picture. Given a `span`, only the pictures in sight are looked at, so the sequences may be lazy.
        """
        if span is None:
            span = span_of(np.concatenate([np.zeros(0), *map(np.ravel, pictures)]))
        if signed:
            reach = "" if span == "each" else f"{max(-span[0], span[1]):.2g}"
            self.key.set_scale(negative_to_positive, f"−{reach}", f"+{reach}")
        self.key.setVisible(signed)
        self.grid.show_content(_Content(pictures, captions, colours, signed, span, columns, row_titles))

    def select(self, index: int | None) -> None:
        """Mark a picture and bring it into sight, without `picked`."""
        self.grid.select(index)


class _Grid(QAbstractScrollArea):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__()
        self._picked = gallery.picked
        self.content, self.tiling = _Content(), Tiling()
        self.current: int | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setMouseTracking(True)

    def show_content(self, content: _Content) -> None:
        self.content = content
        if self.current is not None and self.current >= len(content.pictures):
            self.current = None
        self._arrange()

    def select(self, index: int | None) -> None:
        self.current = index if index is not None and 0 <= index < self.tiling.count else None
        if self.current is not None:
            tile, bar = self.tiling.tile(self.current), self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), tile.bottom() + GAP - self.height()), tile.top() - GAP))
            self.setAccessibleDescription(self._caption(self.current))
        self.viewport().update()

    def area_of(self, index: int) -> QRect:
        return self.tiling.tile(index).translated(0, -self.verticalScrollBar().value())

    def paint_whole(self, painter: QPainter) -> QSize:
        room, count = self.size().expandedTo(_LEAST_PAGE), len(self.content.pictures)
        tiling = self._tiling(room, min(count, MOST_ROWS))
        tiling = replace(tiling, left=self._indent() + GAP)
        self._paint(painter, tiling, range(tiling.count))
        size = QSize(tiling.tile(tiling.columns - 1).right() + GAP, tiling.height)
        return footnoted(painter, size, first_of(count, "picture"))

    def _caption(self, index: int) -> str:
        return self.content.captions[index] if index < len(self.content.captions) else ""

    def _indent(self) -> int:
        widths = map(Lettering(self.font(), 11).width, self.content.row_titles)
        return min(_WIDEST_TITLE, round(max(widths, default=-2)) + 2)

    def _tiling(self, room: QSize, count: int) -> Tiling:
        content, width = self.content, Lettering(self.font(), 11).width
        if not count:
            return Tiling()
        lines = [self._caption(index).splitlines() for index in range(min(count, _MEASURED))]
        widest = max((width(line) for each in lines for line in each), default=0)
        below = _LINE * max(map(len, lines)) + _STRIP * bool(len(content.colours))
        caption, shape = QSize(min(round(widest) + 2, _WIDEST_CAPTION), below), content.pictures[0].shape
        return Tiling.fitted(count, shape[1] / shape[0], room, caption, content.columns, self._indent())

    def _arrange(self) -> None:
        bar, count = self.verticalScrollBar(), len(self.content.pictures)
        self.tiling = self._tiling(self.size(), count)
        if self.tiling.height > self.height():
            self.tiling = self._tiling(self.size() - QSize(bar.sizeHint().width(), 0), count)
        bar.setRange(0, max(0, self.tiling.height - self.height()))
        bar.setPageStep(self.height())
        bar.setSingleStep(self.tiling.pitch // 2)
        self.viewport().update()

    def resizeEvent(self, event: QEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        top = self.verticalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -top)
            self._paint(painter, self.tiling, self.tiling.between(top, top + self.height()))
            if self.current is not None:
                colours = theme.current()
                painter.setPen(QPen(QColor(colours.accent), 3 if self.hasFocus() else 2))
                painter.drawRect(self.tiling.tile(self.current).adjusted(-2, -2, 2, 2))

    def _paint(self, painter: QPainter, tiling: Tiling, indices: range) -> None:
        content, colours, lettering = self.content, theme.current(), Lettering(self.font(), 11)
        for index in indices:
            picture, tile = content.pictures[index], tiling.tile(index)
            image = image_of(
                picture, *(span_of(picture) if content.span == "each" else content.span), content.signed
            )
            size = image.size().scaled(QSize(*tiling.picture), Qt.AspectRatioMode.KeepAspectRatio)
            area = QRect(tile.topLeft() + QPoint((tile.width() - size.width()) // 2, 0), size)
            # Enlarged here, since a PDF or SVG viewer would blur the pixels.
            painter.drawImage(area, image.scaled(size * self.devicePixelRatio()))
            painter.setPen(QColor(colours.line))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
            y = area.bottom() + 1
            if index < len(content.colours):
                painter.fillRect(area.left(), y, area.width(), _STRIP, content.colours[index])
                y += _STRIP
            for number, line in enumerate(self._caption(index).splitlines()):
                place = QRectF(tile.left(), y + number * _LINE, tile.width(), _LINE)
                lettering.write(painter, place, line, colours.muted if number else colours.text)
            row, column = divmod(index, tiling.columns)
            if not column and row < len(content.row_titles):
                place = QRectF(tile.left() - GAP - self._indent(), area.top(), self._indent(), area.height())
                lettering.write(painter, place, content.row_titles[row], colours.muted, RIGHT)

    def _under(self, event: QMouseEvent) -> int | None:
        return self.tiling.at(event.position().toPoint() + QPoint(0, self.verticalScrollBar().value()))

    def _pick(self, index: int) -> None:
        self.select(index)
        self._picked.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        show_tip(
            self, event, () if (index := self._under(event)) is None else self._caption(index).splitlines()
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self._under(event)) is not None and event.button() == Qt.MouseButton.LeftButton:
            self._pick(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        count, row, key = self.tiling.count, self.tiling.columns, Qt.Key
        page = row * max(1, self.height() // self.tiling.pitch)
        moves: dict[int, int] = {key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -row, key.Key_Down: row}
        moves |= {key.Key_PageUp: -page, key.Key_PageDown: page, key.Key_Home: -count, key.Key_End: count}
        if event.key() not in moves or not count:
            event.ignore()
        elif self.current is None:
            self._pick(count - 1 if event.key() == key.Key_End else 0)
        else:
            self._pick(min(max(self.current + moves[event.key()], 0), count - 1))

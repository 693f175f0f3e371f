"""A one-line key. It sits outside the plot, where it hides nothing even on a small card."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html

# A mark ("dot", "ring", "line", "thick line", "dashed line", "dashes" or ""), its colour and what it means.
Entry = tuple[str, QColor, str]

_MARK, _GAP, _WIDEST_TEXT, _ROOM_FOR_COUNT = 16, 10, 190, 36
_MOST_IN_TOOLTIP, _MOST_IN_PICTURE = 30, 100


class Key(QWidget):
    """Entries that do not fit are counted, and listed in the tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.setFixedHeight(self.fontMetrics().height())
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def above(self, content: QWidget) -> QWidget:
        both = QWidget()
        column = QVBoxLayout(both)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self)
        column.addWidget(content, 1)
        return both

    def show_colours(self, named: Sequence[tuple[str, QColor]]) -> None:
        self.show_entries([("dot", colour, name) for name, colour in named])

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.setToolTip(as_html("\n".join(text for _, _, text in entries[:_MOST_IN_TOOLTIP])))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, left = self.fontMetrics(), 2
        needed = sum(
            _MARK + metrics.horizontalAdvance(text) + _GAP for *_, text in self.entries[:_MOST_IN_TOOLTIP]
        )
        widest = self.width() if needed <= self.width() else _WIDEST_TEXT
        with QPainter(self) as painter:
            for index, (mark, colour, text) in enumerate(self.entries):
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, widest)
                indent, others = _MARK if mark else 0, len(self.entries) - index - 1
                right = left + indent + metrics.horizontalAdvance(text)
                if right + (_ROOM_FOR_COUNT if others else 0) > self.width():
                    self._write(painter, left, f"+{others + 1:,}")
                    return
                self._paint_entry(painter, left, (mark, colour, text))
                left = right + _GAP

    def paint_whole(self, painter: QPainter) -> QSize:
        """A picture has no tooltip, so there the entries run on to more lines."""
        metrics, left, lines = self.fontMetrics(), 2, 1
        entries, others = list(self.entries[:_MOST_IN_PICTURE]), len(self.entries) - _MOST_IN_PICTURE
        for mark, colour, text in entries + [("", QColor(), f"+{others:,}")] * (others > 0):
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - _MARK - 2)
            width = (_MARK if mark else 0) + metrics.horizontalAdvance(text)
            if left + width > self.width():
                left, lines = 2, lines + 1
                painter.translate(0, metrics.height())
            self._paint_entry(painter, left, (mark, colour, text))
            left += width + _GAP
        return QSize(self.width(), lines * metrics.height())

    def _paint_entry(self, painter: QPainter, left: int, entry: Entry) -> None:
        mark, colour, text = entry
        if mark:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _paint_mark(painter, QPointF(left + 6, self.fontMetrics().height() / 2), mark, colour)
        self._write(painter, left + (_MARK if mark else 0), text)

    def _write(self, painter: QPainter, left: int, text: str) -> None:
        painter.setPen(theme.current().muted)
        line = QRectF(left, 0, self.width(), self.fontMetrics().height())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)


def _paint_mark(painter: QPainter, centre: QPointF, mark: str, colour: QColor) -> None:
    if mark in ("dot", "ring"):
        painter.setPen(QPen(colour, 1.2))
        painter.setBrush(colour if mark == "dot" else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, 4, 4)
    elif mark == "dashes":
        painter.setPen(QPen(colour, 1.2, Qt.PenStyle.DotLine))
        painter.drawLine(centre - QPointF(0, 6), centre + QPointF(0, 6))
    else:
        style = Qt.PenStyle.DotLine if mark == "dashed line" else Qt.PenStyle.SolidLine
        painter.setPen(QPen(colour, 4 if mark == "thick line" else 2, style, Qt.PenCapStyle.FlatCap))
        painter.drawLine(centre - QPointF(6, 0), centre + QPointF(6, 0))

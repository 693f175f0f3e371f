"""The inputs as bars, in order of how much each tells about the target."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from fivetribes.data.exploring import Ranking, ranking
from fivetribes.data.exploring.giveaways import giveaway_note
from fivetribes.data.table import Table
from fivetribes.storage.sheets import Sheet, lazy_column, number_column
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore import DISTRIBUTIONS
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.explore.tips import luck_note, sample_note, show_tip
from fivetribes_desktop.export.pieces import MOST_ROWS, first_of, footnoted
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.text import label, shortened
from fivetribes_desktop.views.diagram.lettering import LEFT, RIGHT, Lettering

_ROW = 28  # pixels, as are the next two
_WIDEST_NAME = 260
_SCORE_WIDTH = 60
_NAMES_MEASURED = 200
_SHORTEST_SCALE = 0.1  # columns that all tell next to nothing should not get long bars


class RankedBars(QAbstractScrollArea):
    """Paints only the rows on show, so thousands of columns scroll freely."""

    opened = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.found: Ranking | None = None
        self._hovered: int | None = None
        self._longest_name = 0.0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(_ROW)

    def show_ranking(self, found: Ranking) -> None:
        self.found, self._hovered = found, None
        self._longest_name = max(map(Lettering(self.font(), 13).width, found.columns[:_NAMES_MEASURED]))
        self.verticalScrollBar().setValue(0)
        self._fit_scroll_bar()
        self.viewport().update()

    def area_of(self, row: int) -> QRectF:
        return QRectF(0, row * _ROW - self.verticalScrollBar().value(), self.viewport().width(), _ROW)

    def _fit_scroll_bar(self) -> None:
        rows, height = len(self.found.columns) if self.found else 0, self.viewport().height()
        self.verticalScrollBar().setRange(0, max(0, rows * _ROW - height))
        self.verticalScrollBar().setPageStep(height)

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_scroll_bar()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.found is None:
            return
        scrolled, colours = self.verticalScrollBar().value(), theme.current()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(colours.card))
            if self._hovered is not None:
                painter.fillRect(self.area_of(self._hovered), QColor(colours.selected))
            end = (scrolled + self.viewport().height()) // _ROW + 1
            self._paint_rows(painter, self.found, slice(scrolled // _ROW, end), -scrolled)

    def paint_whole(self, painter: QPainter) -> QSize:
        assert self.found is not None
        painter.save()
        self._paint_rows(painter, self.found, slice(MOST_ROWS), 0)
        painter.restore()
        count = len(self.found.columns)
        size = QSize(self.viewport().width(), min(count, MOST_ROWS) * _ROW)
        return footnoted(painter, size, first_of(count, "column"))

    def exported_table(self) -> SheetJob:
        assert self.found is not None
        names, shares = self.found.columns, self.found.scores
        columns = [
            lazy_column(tr("Column"), names.__getitem__),
            number_column(tr("Share of uncertainty removed"), shares),
        ]
        return partial(Sheet, columns, len(names))

    def _paint_rows(self, painter: QPainter, found: Ranking, rows: slice, origin: int) -> None:
        colours, lettering, width = theme.current(), Lettering(self.font(), 13), self.viewport().width()
        left = min(self._longest_name, _WIDEST_NAME, width / 3) + 24
        scale = (width - left - _SCORE_WIDTH) / max(found.scores[0], _SHORTEST_SCALE)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row in range(len(found.columns))[rows]:
            top, score = origin + row * _ROW, float(found.scores[row])
            bar = QRectF(left, top + 6, max(score * scale, 1), _ROW - 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            painter.drawRoundedRect(bar, 3, 3)
            name = shortened(found.columns[row], 80)
            lettering.write(painter, QRectF(2, top, left - 12, _ROW), name, colours.text, RIGHT)
            beside = QRectF(bar.right() + 6, top, _SCORE_WIDTH, _ROW)
            lettering.write(painter, beside, f"{score:.1%}", colours.muted, LEFT)

    def _row_at(self, position: QPointF) -> int | None:
        row = int(position.y() + self.verticalScrollBar().value()) // _ROW
        inside = self.viewport().rect().contains(position.toPoint())
        return row if inside and self.found and row < len(self.found.columns) else None

    def _hover(self, row: int | None) -> None:
        self._hovered = row
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor
        )
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(row := self._row_at(event.position()))
        names = self.found.columns if self.found else ()
        show_tip(
            self,
            event,
            ()
            if row is None
            else (names[row], tr("Number {row:,} of {count:,}", row=row + 1, count=len(names))),
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position())
        if self.found and row is not None and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(self.found.columns[row])


class RankingExplorer(Explorer):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.bars = label(wrap=True), RankedBars()
        self.heading.setContentsMargins(0, 4, 0, 6)
        self.set_content(self.heading, self.bars, main=self.bars)
        self.bars.opened.connect(self._open)

    def job(self, table: Table) -> Callable[[], Ranking]:
        return lambda: ranking(table)

    def draw(self, found: Ranking) -> None:
        target = shortened(found.target, 60)
        self.heading.setText(
            tr(
                "How much of the uncertainty about “{target}” each column removes, beyond chance",
                target=target,
            )
        )
        self.bars.show_ranking(found)
        self.write_note(
            giveaway_note(found.giveaways),
            tr("Each column is judged alone, so a low one may still help together with others."),
            luck_note(len(found.columns), found.rows),
            sample_note(found.rows, found.sampled),
            hint=tr("Click a bar to see its distribution."),
        )

    def _open(self, name: str) -> None:
        self.wants.emit(DISTRIBUTIONS, [name])

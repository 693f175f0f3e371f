"""The network itself: a weight's colour is its sign and its width is its size."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from fivetribes.algorithms.neural.models import DenseModel
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_plugins.neural.wiring import Column, columns_of, describe_unit, heading, unit_name

_RADIUS, _LABEL_GAP = 6.0, 12
_WIDEST_STEP, _NARROWEST_COLUMN, _ROOM_FOR_FULL_HEADINGS = 46, 84, 150
_MOST_UNITS, _MOST_LINES = 24, 600
_THICKEST = 4.0
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class NetworkView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key = Key()
        self.diagram = Diagram(self.key)
        self.set_content(self.key.above(self.diagram))

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            self.say(tr("Waiting for the first weights…") if frame.learning else tr("This run has no model."))
            return
        self.say("")
        self.diagram.show_model(frame.model)


class Diagram(QWidget):
    """Pointing at a unit picks out its weights and lists the largest."""

    def __init__(self, key: Key) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self._key = key
        self._model: DenseModel | None = None
        self.columns: list[Column] = []
        self.centres: list[list[QPointF]] = []
        self.pointed_at: tuple[int, int] | None = None  # a column, and a place in it
        self._largest = 1.0

    def show_model(self, model: DenseModel) -> None:
        if model is not self._model:
            self._model = model
            self._lay_out(model)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._model is not None:
            self._lay_out(self._model)

    def _lay_out(self, model: DenseModel) -> None:
        line = self.fontMetrics().height()
        top, height = line + 4, self.height() - line - 6
        most_units = min(_MOST_UNITS, max(1, height // line))
        self.columns = columns_of(model, most_units, max(3, int(0.6 * self.width() / _NARROWEST_COLUMN) + 1))
        left, right = self._label_room(model.inputs), self.width() - self._label_room(model.outputs)
        self.centres = []
        for column, x in zip(self.columns, np.linspace(left, right, len(self.columns)), strict=True):
            count = len(column.units)
            step = min(_WIDEST_STEP, height / max(1, count))
            self.centres.append(
                [QPointF(x, top + height / 2 + step * (n - (count - 1) / 2)) for n in range(count)]
            )

        shown = [column.weights for column in self.columns if column.weights is not None]
        self._largest = float(max(np.abs(weights).max(initial=0) for weights in shown)) or 1.0
        colours = theme.current()
        self._key.show_entries(
            [
                ("line", QColor(colours.accent), tr("positive")),
                ("line", QColor(colours.danger), tr("negative")),
                (
                    "thick line",
                    QColor(colours.muted),
                    tr("weight of ±{largest}", largest=short_number(self._largest, 2)),
                ),
            ]
        )
        self.update()

    def _label_room(self, names: tuple[str, ...]) -> float:
        """From all the names, not those on show, so that the columns stay still while it learns."""
        longest = sorted(names, key=len)[-_MOST_UNITS:]
        widest = max(map(self.fontMetrics().horizontalAdvance, longest), default=0)
        share = 0.33 if len(self.columns) == 2 else 0.24
        return min(max(widest, 40), share * self.width()) + _LABEL_GAP + 2

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        near = (
            (index, place)
            for index, centres in enumerate(self.centres)
            for place, centre in enumerate(centres)
            if (centre - event.position()).manhattanLength() <= 2 * _RADIUS
        )
        self.pointed_at, description = next(near, None), ""
        if self._model is not None and self.pointed_at is not None:
            column = self.columns[self.pointed_at[0]]
            description = as_html(describe_unit(self._model, column.layer, column.units[self.pointed_at[1]]))
        self.setToolTip(description)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._model is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(1, len(self.columns)):
                self._paint_weights(painter, self._model, index)
            for index in range(len(self.columns)):
                self._paint_heading(painter, self._model, index)
                self._paint_units(painter, self._model, index)

    def _paint_weights(self, painter: QPainter, model: DenseModel, index: int) -> None:
        colours, weights = theme.current(), self.columns[index].weights
        starts, ends = self.centres[index - 1], self.centres[index]
        if weights is None:
            skipped = self.columns[index].layer - self.columns[index - 1].layer - 1
            painter.setPen(colours.muted)
            gap = QRectF(QPointF(starts[0].x(), 0), QPointF(ends[0].x(), self.height()))
            text = tr("{count} more\nlayers" if skipped > 1 else "{count} more\nlayer", count=skipped)
            painter.drawText(gap, Qt.AlignmentFlag.AlignCenter, text)
            return
        sizes = np.abs(weights) / self._largest
        # The largest go on top, and the smallest are left out of a crowded picture.
        for flat in np.argsort(sizes, axis=None)[-_MOST_LINES // (len(self.columns) - 1) :].tolist():
            start, end = divmod(flat, len(ends))
            size = float(sizes[start, end])
            faded = self.pointed_at not in (None, (index - 1, start), (index, end))
            colour = QColor(colours.accent if weights[start, end] > 0 else colours.danger)
            colour.setAlphaF(0.05 if faded else 0.25 + 0.65 * size)
            painter.setPen(QPen(colour, max(0.4, _THICKEST * size), c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(starts[start], ends[end])

    def _paint_heading(self, painter: QPainter, model: DenseModel, index: int) -> None:
        brief = self.width() * 0.7 / (len(self.columns) - 1) < _ROOM_FOR_FULL_HEADINGS
        text, metrics = heading(model, self.columns[index], brief), self.fontMetrics()
        width = metrics.horizontalAdvance(text) + 2
        x = self.centres[index][0].x() if self.centres[index] else 0
        # The outer headings lean outwards, over the names, to leave room for the hidden layers'.
        left = (
            x + _RADIUS - width
            if index == 0
            else x - _RADIUS
            if index == len(self.columns) - 1
            else x - width / 2
        )
        painter.setPen(theme.current().muted)
        painter.drawText(
            QRectF(min(max(2, left), self.width() - width), 3, width, metrics.height()), _LEFT, text
        )

    def _paint_units(self, painter: QPainter, model: DenseModel, index: int) -> None:
        colours, column, metrics = theme.current(), self.columns[index], self.fontMetrics()
        is_output = column.layer == len(model.weights)
        classes = len(model.target.categories or ())
        for unit, centre in zip(column.units.tolist(), self.centres[index], strict=True):
            if is_output and classes:
                painter.setBrush(theme.class_colour(unit + classes - model.sizes[-1]))
            else:
                painter.setBrush(QColor(colours.card))
            painter.setPen(QPen(QColor(colours.muted), 1.3))
            painter.drawEllipse(centre, _RADIUS, _RADIUS)
            if is_output or column.layer == 0:
                left = centre.x() + _LABEL_GAP if is_output else 0
                room = self.width() - left if is_output else centre.x() - _LABEL_GAP
                name = " ".join(unit_name(model, column.layer, unit).split())
                name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, int(room))
                painter.setPen(colours.text)
                box = QRectF(left, centre.y() - metrics.height(), room, 2 * metrics.height())
                painter.drawText(box, _LEFT if is_output else _RIGHT, name)

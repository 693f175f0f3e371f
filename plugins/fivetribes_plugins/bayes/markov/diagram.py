"""States as boxes and moves as arrows, thicker where they are likelier."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.diagram.lettering import Lettering
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.shaded import tinted
from fivetribes_plugins.bayes.markov.ring import Arrow, arrow_between, loop_on, ring_boxes, ring_order
from fivetribes_plugins.bayes.markov.states import States, StatesView, rounded

_BOX_HEIGHT, _NARROWEST_BOX, _WIDEST_BOX = 28, 48, 150
_THINNEST, _THICKEST = 0.9, 7.0
_MOST_ARROWS = 14  # besides the loops, which cross nothing
_LEAST_CHANCE = 0.005
_LABEL_PLACES = 0.5, 0.36, 0.64, 0.24, 0.76  # along an arrow, in the order that they are tried


class DiagramView(StatesView):
    most = 10
    hint = tr("Point at a state for all its arrows.")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.diagram, self.caption = Diagram(), Caption()
        self.set_content(stacked(self.diagram, self.caption))

    def present(self, states: States) -> str:
        self.diagram.show_states(states)
        some = len(self.diagram.usual) < np.count_nonzero(states.moves >= _LEAST_CHANCE)
        arrows = (
            tr("Only the likeliest moves are drawn.") if some else tr("Arrows give the chance of each move.")
        )
        self.caption.write(states.left_out + arrows, self.hint)
        return ""


class Diagram(QWidget):
    clicked = Signal(int)  # a state's code

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName(tr("Transition diagram"))
        self.setMinimumSize(200, 150)
        self.states = States([], np.empty(0, int), np.empty((0, 0)), 0)
        self.usual: list[tuple[int, int]] = []  # the moves that are drawn while no state is pointed at
        self.pointed_at: int | None = None
        self._order: list[int] = []

    def show_states(self, states: States) -> None:
        if states.names != self.states.names:  # otherwise they stay in place while it learns
            self._order, self.pointed_at = ring_order(states.moves), None
        self.states = states
        moves = self._likeliest_moves(states.moves)
        between = [(source, target) for source, target in moves if source != target]
        left_out = set(between[_MOST_ARROWS:]) - set(dict(reversed(between)).items())  # each keeps its best
        self.usual = [move for move in moves if move not in left_out]
        self.update()

    @staticmethod
    def _likeliest_moves(moves: np.ndarray) -> list[tuple[int, int]]:
        order = np.argsort(-moves, axis=None, kind="stable")[: np.count_nonzero(moves >= _LEAST_CHANCE)]
        return [divmod(flat, len(moves)) for flat in order.tolist()]

    def boxes(self) -> list[QRectF]:
        names, measure = self.states.names, Lettering(self.font(), 13, bold=True).width
        widest = min(_WIDEST_BOX, 1.4 * self.width() / (len(names) + 1))
        widths = [max(_NARROWEST_BOX, min(measure(name) + 24, widest)) for name in names]
        return ring_boxes(self._order, widths, _BOX_HEIGHT, QRectF(self.rect())) if names else []

    def _state_at(self, point: QPointF) -> int | None:
        return next((state for state, box in enumerate(self.boxes()) if box.contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (state := self._state_at(event.position())) != self.pointed_at:
            self.pointed_at = state
            self.setToolTip("" if state is None else as_html(self.states.names[state]))
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (state := self._state_at(event.position())) is not None:
            self.clicked.emit(int(self.states.codes[state]))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, moves = self.boxes(), self.usual
        if self.pointed_at is not None:
            moves = [move for move in self._likeliest_moves(self.states.moves) if move[0] == self.pointed_at]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            arrows = {move: self._paint_arrow(painter, boxes, *move) for move in reversed(moves)}
            self._paint_boxes(painter, boxes)
            taken = boxes + [arrow.head.boundingRect() for arrow in arrows.values()]
            for move in moves:
                self._paint_label(painter, arrows[move], move, taken)

    def _colour(self, state: int) -> QColor:
        return theme.class_colour(int(self.states.codes[state]))

    def _paint_arrow(self, painter: QPainter, boxes: list[QRectF], source: int, target: int) -> Arrow:
        width = _THINNEST + (_THICKEST - _THINNEST) * float(self.states.moves[source, target])
        if source == target:
            arrow = loop_on(boxes[source], QRectF(self.rect()).center(), width)
        else:
            arrow = arrow_between(boxes[source], boxes[target], width)
        colour = self._colour(source)
        painter.strokePath(arrow.line, QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawPolygon(arrow.head)
        return arrow

    def _paint_boxes(self, painter: QPainter, boxes: list[QRectF]) -> None:
        colours, lettering = theme.current(), Lettering(self.font(), 13, bold=True)
        for state, box in enumerate(boxes):
            painter.setPen(QPen(self._colour(state), 2.5 if state == self.pointed_at else 1.5))
            for fill in (QColor(colours.card), tinted(self._colour(state), 0.1)):
                painter.setBrush(fill)
                painter.drawRoundedRect(box, _BOX_HEIGHT / 2, _BOX_HEIGHT / 2)
            lettering.write(painter, box.adjusted(8, 0, -8, 0), self.states.names[state], colours.text)

    def _paint_label(
        self, painter: QPainter, arrow: Arrow, move: tuple[int, int], taken: list[QRectF]
    ) -> None:
        """In the first place that is free. If none is, the arrow goes without."""
        colours, lettering, text = (
            theme.current(),
            Lettering(self.font(), 11),
            rounded(self.states.moves[move]),
        )
        area, around = QRectF(0, 0, lettering.width(text) + 8, 16), arrow.line.boundingRect()
        if move[0] == move[1]:
            side = 1 if around.center().x() >= self.width() / 2 - 10 else -1
            places = [around.center() + QPointF(side * ((around.width() + area.width()) / 2 + 8), 0)]
        else:
            places = [arrow.line.pointAtPercent(place) for place in _LABEL_PLACES]
        for place in places:
            area.moveCenter(place)
            if not any(map(area.intersects, taken)):
                taken.append(area)
                painter.setPen(QPen(self._colour(move[0]), 0.8))
                painter.setBrush(QColor(colours.card))
                painter.drawRoundedRect(area, 8, 8)
                lettering.write(painter, area, text, colours.text)
                return

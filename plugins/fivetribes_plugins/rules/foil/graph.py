"""Small facts as a graph. The examples about one node take the colours of the clauses that derive them."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from fivetribes.data.facts import Facts, unquoted
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.rules.foil.coverage import clause_colour
from fivetribes_plugins.rules.foil.layout import places_for

MOST_NODES, MOST_EDGES = 60, 300
_WIDEST_NAME, _PADDING, _HEAD = 90, 6, 7
_LINES = {"line": Qt.PenStyle.SolidLine, "dashed line": Qt.PenStyle.DotLine}


class _Canvas(QWidget):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.places = np.empty((0, 2))
        self.arrows: list[tuple[Entry, np.ndarray]] = []
        self.fills: dict[int, int] = {}  # each node's clause
        self.chosen = -1

    def boxes(self) -> list[QRectF]:
        """No wider than the room between neighbours, so that they never overlap."""
        metrics = self.fontMetrics()
        height = metrics.height() + 4
        widths = np.array(
            [min(_WIDEST_NAME, metrics.horizontalAdvance(n)) + 2 * _PADDING for n in self.names]
        )
        margin = np.array([widths.max(initial=0) / 2 + 2, height / 2 + 4])
        centres = margin + self.places * (np.array([self.width(), self.height()]) - 2 * margin)
        across, down = np.abs(centres[:, None] - centres).transpose(2, 0, 1)
        beside = (down < height) & ~np.eye(len(centres), dtype=bool)
        widths = np.minimum(widths, np.where(beside, across - 2, np.inf).min(axis=1, initial=np.inf)).clip(8)
        return [
            QRectF(x - w / 2, y - height / 2, w, height) for (x, y), w in zip(centres, widths, strict=True)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, boxes = theme.current(), self.boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (style, colour, _), edges in self.arrows:
                painter.setBrush(colour)
                for start, end in edges.tolist():
                    _paint_arrow(painter, boxes[start], boxes[end], QPen(colour, 1, _LINES[style]))
            for node, (name, box) in enumerate(zip(self.names, boxes, strict=True)):
                fill = clause_colour(self.fills[node]) if node in self.fills else QColor(colours.card)
                painter.setBrush(fill)
                painter.setPen(QPen(QColor(colours.text), 2) if node == self.chosen else QColor(colours.line))
                painter.drawRoundedRect(box, 6, 6)
                painter.setPen(QColor("white" if fill.lightnessF() < 0.4 else theme.LIGHT.text))
                name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()) - 2)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # a crowded row has room for little of each name
            names = [
                name for name, box in zip(self.names, self.boxes(), strict=True) if box.contains(event.pos())
            ]
            self.setToolTip(as_html(names[0]) if names else "")
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for node, box in enumerate(self.boxes()):
            if box.contains(event.position()):
                self.picked.emit(node)


def _paint_arrow(painter: QPainter, start: QRectF, end: QRectF, pen: QPen) -> None:
    line = QLineF(start.center(), end.center())
    if not line.length():
        return
    along = QPointF(line.dx(), line.dy()) / line.length()
    inside = 1 / max(abs(along.x()) * 2 / end.width(), abs(along.y()) * 2 / end.height())
    tip, aside = end.center() - along * (inside + 1), QPointF(-along.y(), along.x()) * 0.4 * _HEAD
    painter.setPen(pen)
    painter.drawLine(start.center(), tip)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.drawPolygon(QPolygonF([tip, tip - along * _HEAD + aside, tip - along * _HEAD - aside]))


class GraphView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.canvas, self.key, self.caption = _Canvas(), Key(), Caption()
        self._frame: Frame | None = None
        self._drawn: list[str] = []
        self.canvas.picked.connect(self._pick)
        self.set_content(stacked(self.caption, self.key.above(self.canvas)))

    def _pick(self, node: int) -> None:
        self.canvas.chosen = node
        if self._frame is not None:
            self.draw(self._frame)

    def draw(self, frame: Frame) -> None:
        self._frame, facts, model, canvas = frame, frame.run.source, frame.model, self.canvas
        assert isinstance(facts, Facts)
        pairs = [relation for relation in facts.background if relation.arity == 2]
        needed = [] if model is None else model.needs()
        pairs = [relation for relation in pairs if relation.key in needed] or pairs
        if not pairs:
            return self.say(tr("A graph needs facts that link two things, such as parent(ann, bob)."))
        if len(facts.constants) > MOST_NODES or sum(len(each.plain) for each in pairs) > MOST_EDGES:
            return self.say(
                tr(
                    "A graph is drawn for up to {most_nodes} constants and {most_edges} links.",
                    most_nodes=MOST_NODES,
                    most_edges=MOST_EDGES,
                )
            )
        self.say("")
        if self._drawn != (keys := [each.key for each in pairs]):
            self._drawn, canvas.names = keys, list(map(unquoted, facts.constants))
            canvas.places = places_for(len(canvas.names), np.concatenate([each.plain for each in pairs]))
        canvas.arrows = [(_look(at, facts.title_of(each.key)), each.plain) for at, each in enumerate(pairs)]
        self._colour_examples(facts, None if model is None else model.covered_by)
        clauses: list[Entry] = [
            (
                "dot",
                clause_colour(clause),
                tr("clause {number}", number=clause + 1) if clause >= 0 else tr("not derived"),
            )
            for clause in sorted(set(canvas.fills.values()))
        ]
        self.key.show_entries([look for look, _ in canvas.arrows] + clauses)
        canvas.update()

    def _colour_examples(self, facts: Facts, covered_by: np.ndarray | None) -> None:
        canvas, target, examples = self.canvas, facts.examples, facts.examples.positives
        if covered_by is None or len(covered_by) != len(examples):
            covered_by = np.full(len(examples), -1)
        if target.arity == 1:
            canvas.chosen, about = -1, np.ones(len(examples), bool)
            self.caption.write(tr("Filled: each X with {question}.", question=f"{target.name}(X)"))
        else:
            if canvas.chosen < 0:
                canvas.chosen = int(np.bincount(examples[:, 0], minlength=1).argmax())
            about, skipped = examples[:, 0] == canvas.chosen, "_, " * (target.arity - 2)
            question = f"{target.name}({facts.constants[canvas.chosen]}, {skipped}X)"
            self.caption.write(
                tr("Filled: each X with {question}.", question=question),
                tr("Click another name to ask about it."),
            )
        canvas.fills = dict(zip(examples[about, -1].tolist(), covered_by[about].tolist(), strict=True))


def _look(number: int, name: str) -> Entry:
    """Grey for the first two relations, since colours stand for clauses."""
    colour = QColor(theme.current().muted) if number < 2 else theme.class_colour(number // 2 + 3)
    return list(_LINES)[number % 2], colour, name

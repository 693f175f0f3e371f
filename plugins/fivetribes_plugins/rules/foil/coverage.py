"""A square for each positive example, in the colour of the clause that derives it."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from fivetribes.data.facts import Facts
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key

_MOST_SQUARES = 1200
_LARGEST = 26


def clause_colour(clause: int) -> QColor:
    return theme.class_colour(clause) if clause >= 0 else QColor(theme.current().line)


class _Squares(QWidget):
    facts: Facts
    examples = clauses = np.empty(0, np.int64)

    def _grid(self) -> tuple[int, float]:
        """The squares in a row, and their side."""
        count, width, height = max(1, len(self.examples)), max(1, self.width()), max(1, self.height() - 6)
        across = np.arange(1, count + 1)
        side = min(_LARGEST, np.minimum(width / across, height / np.ceil(count / across)).max())
        return max(1, math.floor(width / side + 1e-6)), side

    def paintEvent(self, event: QPaintEvent) -> None:
        across, side = self._grid()
        colours = {clause: clause_colour(clause) for clause in set(self.clauses.tolist())}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for at, clause in enumerate(self.clauses.tolist()):
                square = QRectF(at % across * side, 6 + at // across * side, 0.84 * side, 0.84 * side)
                painter.setBrush(colours[clause])
                painter.drawRoundedRect(square, side / 7, side / 7)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            across, side = self._grid()
            column, row = int(event.x() // side), int((event.y() - 6) // side)
            if column < across and 0 <= (at := row * across + column) < len(self.examples):
                target = self.facts.examples
                text = self.facts.written(target, target.positives[self.examples[at]])
                QToolTip.showText(event.globalPos(), as_html(text), self)
                return True
        return super().event(event)


class CoverageView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.squares, self.key = _Squares(), Key()
        self.set_content(self.key.above(self.squares))

    def draw(self, frame: Frame) -> None:
        model, facts = frame.model, frame.run.source
        assert isinstance(facts, Facts)
        if model is None or len(model.covered_by) != len(facts.examples.positives):
            return self.say(tr("No example is derived yet."))
        self.say("")
        count, (left, *counts) = len(model.covered_by), model.coverage.tolist()
        shown = np.linspace(0, count - 1, min(count, _MOST_SQUARES)).round().astype(np.int64)
        self.squares.facts, self.squares.examples, self.squares.clauses = (
            facts,
            shown,
            model.covered_by[shown],
        )
        self.squares.update()
        entries: list[Entry] = []
        if left:
            entries.append(("dot", clause_colour(-1), tr("not derived: {left:,}", left=left)))
        for at, added in enumerate(counts):
            name = tr("clause {number}: {count:,}", number=at + 1, count=added)
            entries.append(("dot", clause_colour(at), name))
        if len(shown) < count:
            entries.append(("", QColor(), tr("{count:,} shown", count=len(shown))))
        self.key.show_entries(entries)

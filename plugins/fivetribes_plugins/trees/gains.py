"""How much each column's best split would gain at the selected node."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolTip, QWidget

from fivetribes.algorithms.trees.inspection import SCORE_NAMES, Candidate, candidates
from fivetribes.algorithms.trees.model import Tree
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import MOST_ROWS, first_of, footnoted
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.diagram.lettering import LEFT, RIGHT, Lettering
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.trees.node_view import NodeView, Subject
from fivetribes_plugins.trees.selection import conditions_text

_ROW_HEIGHT = 19
_TEXT_SIZE = 12
_GAP = 6
_NARROWEST_PICTURE = 560
_ROWS_MEASURED = 30
_MOST_FOR_LABELS = 0.6  # of the width


class GainBars(QWidget):
    """A labelled bar for each candidate: filled in if chosen, hollow if C4.5 passes over it."""

    def __init__(self) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self._tree: Tree

    def show_candidates(self, tree: Tree, found: Sequence[Candidate]) -> None:
        self._tree, self.candidates = tree, found
        self.setMinimumHeight(len(found) * _ROW_HEIGHT)
        self.update()

    def label(self, candidate: Candidate) -> str:
        feature = self._tree.features[candidate.column]
        name = f"✓ {feature.name}" if candidate.chosen else feature.name
        return f"{name} {candidate.test}" if feature.categories is None else f"{name}: {candidate.test}"

    def tooltip(self, candidate: Candidate) -> str:
        criterion = self._tree.growth.criterion
        lines = [self.label(candidate), f"{SCORE_NAMES[criterion]}: {short_number(candidate.score)}"]
        if criterion == "gain-ratio":
            lines.append(f"{SCORE_NAMES['gain']}: {short_number(candidate.gain)}")
        if candidate.chosen:
            lines.append(tr("The tree makes this split"))
        elif not candidate.eligible:
            lines.append(tr("Passed over, because its information gain is below the average"))
        return "\n".join(lines)

    def _score_text(self, candidate: Candidate) -> str:
        """Everyday scores share their decimal places, so that they compare at a glance."""
        everyday = 0.01 <= self.candidates[0].score < 10
        return f"{candidate.score:.3f}" if everyday else short_number(candidate.score, 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_rows(
                painter, self.width(), event.rect().top() // _ROW_HEIGHT, event.rect().bottom() // _ROW_HEIGHT
            )

    def paint_whole(self, painter: QPainter) -> QSize:
        width = max(self.width(), _NARROWEST_PICTURE)
        painter.save()
        self._paint_rows(painter, width, 0, MOST_ROWS - 1)
        painter.restore()
        size = QSize(width, min(len(self.candidates), MOST_ROWS) * _ROW_HEIGHT)
        return footnoted(painter, size, first_of(len(self.candidates), "column"))

    def _paint_rows(self, painter: QPainter, width: int, first: int, last: int) -> None:
        if not self.candidates:
            return
        colours, first_few = theme.current(), self.candidates[:_ROWS_MEASURED]
        fonts = {bold: Lettering(self.font(), _TEXT_SIZE, bold) for bold in (False, True)}
        labels = max(fonts[each.chosen].width(self.label(each)) for each in first_few)
        labels = min(labels, _MOST_FOR_LABELS * width)
        scores = max(fonts[each.chosen].width(self._score_text(each)) for each in first_few)
        longest, best = width - labels - scores - 3 * _GAP, self.candidates[0].score
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for row, candidate in enumerate(self.candidates[first : last + 1], first):
            top, font = row * _ROW_HEIGHT, fonts[candidate.chosen]
            ink = colours.text if candidate.chosen else colours.muted
            font.write(painter, QRectF(0, top, labels, _ROW_HEIGHT), self.label(candidate), ink, RIGHT)
            length = max(longest * candidate.score / best, 1) if best > 0 else 1
            bar = QRectF(labels + _GAP, top + 4.5, length, _ROW_HEIGHT - 9)
            colour = QColor(colours.accent if candidate.chosen else colours.line)
            painter.setPen(colour)
            painter.setBrush(colour if candidate.eligible else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(bar, 2, 2)
            beside = QRectF(bar.right() + _GAP, top, width - bar.right() - _GAP, _ROW_HEIGHT)
            font.write(painter, beside, self._score_text(candidate), ink, LEFT)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = event.pos().y() // _ROW_HEIGHT
            text = as_html(self.tooltip(self.candidates[row])) if 0 <= row < len(self.candidates) else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)


class GainsView(NodeView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.bars, self.caption = GainBars(), Caption()
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self.bars)
        self.bars.setAutoFillBackground(False)
        self._scroll.viewport().setAutoFillBackground(False)
        self.set_content(stacked(self.caption, self._scroll))

    @staticmethod
    def study(subject: Subject) -> list[Candidate]:
        return candidates(subject.tree, subject.data, subject.node)

    def present(self, subject: Subject, found: list[Candidate]) -> None:
        tree, node = subject.tree, subject.node
        if not tree.error[node] and not tree.branches[node]:
            self.say(
                tr(
                    "Every row here has the same {name}, so no split can gain anything.",
                    name=tree.target.name,
                )
            )
        elif not found:
            self.say(tr("No column gives a split here that the settings allow."))
        self.bars.show_candidates(tree, found)
        self._scroll.verticalScrollBar().setValue(0)
        score = SCORE_NAMES[tree.growth.criterion]
        score = score[0].upper() + score[1:]
        if not tree.branches[node]:
            score = tr("{score} (not split)", score=score)
        elif not all(each.eligible for each in found):
            score = tr("{score} (hollow: too little gain)", score=score)
        conditions = conditions_text(tree, node)
        self.caption.write(
            tr(
                "{score} where {conditions}" if node else "{score} at the root",
                score=score,
                conditions=conditions,
            )
        )

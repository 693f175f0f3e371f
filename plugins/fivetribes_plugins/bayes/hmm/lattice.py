"""Paints a trellis: tokens across, states down."""

from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from fivetribes.algorithms.bayes.hmm.decoding import Paths
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import footnoted
from fivetribes_desktop.views.diagram.lettering import RIGHT, Lettering

_HEAD, _LOWEST_ROW, _TALLEST_ROW = 38, 15, 56  # pixels, as are the next
_NARROWEST, _WIDEST, _WIDEST_NAME = 44, 130, 120
_VISIBLE_GAP = 9.0  # a path that is further behind the best, as a natural logarithm, is only a speck
_MOST_IN_PICTURE = 30


class Trellis(NamedTuple):
    names: tuple[str, ...]
    words: list[str]
    unseen: np.ndarray
    truth: np.ndarray  # each token's true state, or -1
    paths: Paths


class Lattice(QAbstractScrollArea):
    """It scrolls by tokens. Where the states do not all fit, it shows those that matter most there."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Viterbi trellis"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.trellis: Trellis | None = None
        self._side, self._widths = 0.0, np.empty(0)

    def show_trellis(self, trellis: Trellis | None) -> None:
        if trellis is not None:
            measure, names = Lettering(self.font(), 12, bold=True).width, trellis.names
            self._side = min(measure(max(names, key=lambda name: len(name.encode()))) + 14, _WIDEST_NAME)
            texts = zip(trellis.words, trellis.paths.states.tolist(), strict=True)
            widths = np.array([max(measure(word), measure(names[state])) + 10 for word, state in texts])
            if self.trellis is None or trellis.words != self.trellis.words:
                self._widths = np.zeros(len(widths))
                self.horizontalScrollBar().setValue(0)
            self._widths = np.maximum(
                self._widths, widths.clip(_NARROWEST, _WIDEST)
            )  # steady while it learns
        self.trellis = trellis
        self._fit_scroll_bar()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.horizontalScrollBar().event(event)

    def _fit_scroll_bar(self) -> None:
        last = self._fitting(self._widths[::-1])
        self.horizontalScrollBar().setRange(0, max(0, len(self._widths) - last))
        self.horizontalScrollBar().setPageStep(last)

    def _fitting(self, widths: np.ndarray) -> int:
        return max(1, int(widths.cumsum().searchsorted(self.viewport().width() - self._side)))

    def paintEvent(self, event: QPaintEvent) -> None:
        first, size = self.horizontalScrollBar().value(), self.viewport().size()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.current().card))
            if self.trellis is not None:
                self._paint(
                    painter, self.trellis, slice(first, first + self._fitting(self._widths[first:])), size
                )

    def paint_whole(self, painter: QPainter) -> QSize:
        if self.trellis is None:
            return QSize(0, 0)
        rows, tokens = min(len(self.trellis.names), _MOST_IN_PICTURE), slice(0, _MOST_IN_PICTURE)
        width = max(int(self._side + self._widths[tokens].sum()), self.width())
        size = QSize(width, _HEAD + max(20 * rows, 120))
        self._paint(painter, self.trellis, tokens, size)
        cut = len(self._widths) > _MOST_IN_PICTURE
        return footnoted(
            painter,
            size,
            tr("The first {most_in_picture} tokens.", most_in_picture=_MOST_IN_PICTURE) if cut else "",
        )

    def _paint(self, painter: QPainter, trellis: Trellis, part: slice, size: QSize) -> None:
        tokens, widths = range(len(trellis.words))[part], self._widths[part]
        widths = widths * min((size.width() - self._side) / widths.sum(), 2.5)
        xs = dict(zip(tokens, (self._side + widths.cumsum() - widths / 2).tolist(), strict=True))
        states = _states_that_matter(trellis, part, max(1, (size.height() - _HEAD) // _LOWEST_ROW))
        step = min((size.height() - _HEAD) / len(states), _TALLEST_ROW)
        ys = {state: _HEAD + step * (row + 0.5) for row, state in enumerate(states)}
        colours, plain, bold = (
            theme.current(),
            Lettering(self.font(), 12),
            Lettering(self.font(), 12, bold=True),
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for state, y in ys.items():
            plain.write(
                painter, QRectF(0, y - 8, self._side - 8, 16), trellis.names[state], colours.muted, RIGHT
            )
        for (token, x), width in zip(xs.items(), widths.tolist(), strict=True):
            area, state = QRectF(x - width / 2 + 2, 2, width - 4, 16), trellis.paths.states[token]
            ink = colours.warning if trellis.unseen[token] else colours.text
            bold.write(painter, area, trellis.words[token] or "–", ink)
            ink = colours.accent if trellis.truth[token] in (-1, state) else colours.danger
            plain.write(painter, area.translated(0, 16), trellis.names[state], ink)
        _paint_paths(painter, trellis, xs, ys)
        _paint_nodes(painter, trellis, xs, ys, min(step / 2 - 2.5, 8))


def _states_that_matter(trellis: Trellis, part: slice, most: int) -> list[int]:
    merit = trellis.paths.scores[part].max(axis=0)
    merit[trellis.truth[part][trellis.truth[part] >= 0]] = 1
    merit[trellis.paths.states[part]] = 2
    return sorted(np.argsort(-merit, kind="stable")[:most].tolist())


def _strength(score: float) -> float:
    return max(0.0, 1 + score / _VISIBLE_GAP)


def _paint_paths(painter: QPainter, trellis: Trellis, xs: dict[int, float], ys: dict[int, float]) -> None:
    """Each state's best way in, and on top the path that wins."""
    colours, (path, scores, back) = theme.current(), trellis.paths
    for earlier, token in pairwise(xs):
        links = [
            (back[token, state], state, colours.muted) for state in ys if _strength(scores[token, state])
        ]
        for source, target, ink in [*links, (path[earlier], path[token], colours.accent)]:
            if source in ys and target in ys:
                colour, best = QColor(ink), ink == colours.accent
                colour.setAlphaF(1 if best else 0.15 + 0.4 * _strength(scores[token, target]))
                painter.setPen(QPen(colour, 3 if best else 1, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(xs[earlier], ys[source]), QPointF(xs[token], ys[target]))


def _paint_nodes(
    painter: QPainter, trellis: Trellis, xs: dict[int, float], ys: dict[int, float], largest: float
) -> None:
    colours = theme.current()
    for (token, x), (state, y) in product(xs.items(), ys.items()):
        chosen, strength = state == trellis.paths.states[token], _strength(trellis.paths.scores[token, state])
        radius = max(1.3 + (largest - 1.3) * strength, 3 * chosen)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent if chosen else colours.muted if strength else colours.line))
        painter.drawEllipse(QPointF(x, y), radius, radius)
        if state == trellis.truth[token]:
            painter.setPen(QPen(QColor(colours.text if chosen else colours.danger), 1.3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(x, y), largest + 2.5, largest + 2.5)

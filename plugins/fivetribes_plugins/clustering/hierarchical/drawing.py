"""A dendrogram laid out in a widget's area, and painted."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from fivetribes.algorithms.clustering.hierarchical.model import Hierarchy
from fivetribes.contract.clustering import NOISE
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.clusters import cluster_colour
from fivetribes_plugins.clustering.hierarchical.branches import Branch, Branches
from fivetribes_plugins.clustering.hierarchical.names import Names

_Align = Qt.AlignmentFlag
_GAP, _BAND = 6, 5  # pixels, as are the next two
_PER_BARE_LEAF = 3
_PER_FOLD = 26  # for each tip of a folded tree
_HEADROOM = 1.12
_NAMES_SHARE = 0.3  # of the height, at most


class Drawing:
    def __init__(
        self, model: Hierarchy, names: Names, stretch: tuple[int, int], size: QSize, font: QFont
    ) -> None:
        self.model, self._font = model, QFont(font)
        if font.pixelSize() > 0:
            self._font.setPixelSize(font.pixelSize() - 2)
        else:
            self._font.setPointSizeF(font.pointSizeF() - 1.5)
        metrics, leaves = QFontMetrics(self._font), stretch[1] - stretch[0]
        line, left = metrics.height(), metrics.height() + metrics.horizontalAdvance("0.00000") + _GAP
        width = max(1, size.width() - left - _GAP)
        most = leaves if leaves * (line - 4) <= width else max(2, width // _PER_FOLD)
        # While it grows, seeing each merge matters more than reading the names.
        bare = not model.tree.complete and most < leaves <= width // _PER_BARE_LEAF
        self.branches = Branches.of(model.tree, *stretch, leaves if bare else most)
        self.top = min(self.branches.top * _HEADROOM, np.finfo(float).max) or 1.0
        self.step = width / len(self.branches.tips)
        labels = [
            "" if bare else names.label(*each, most < leaves)
            for each in pairwise(self.branches.edges.tolist())
        ]
        widest = max(map(metrics.horizontalAdvance, labels))
        self._level = widest + 2 <= self.step
        room = widest + 1 if self._level else min(widest + 1, int(_NAMES_SHARE * size.height()))
        self.labels = [metrics.elidedText(each, Qt.TextElideMode.ElideRight, room) for each in labels]
        below = (line if self._level else room) + _BAND + _GAP
        self.area = QRectF(left, line, width, max(1, size.height() - line - below))
        self._starts = model.tree.starts(model.merges)

    def y_of(self, height: float) -> float:
        return self.area.bottom() - min(height, self.top) / self.top * self.area.height()

    def height_at(self, y: float) -> float:
        return float(np.clip((self.area.bottom() - y) / self.area.height(), 0, 1)) * self.top

    def tip_at(self, place: QPointF) -> tuple[int, int] | None:
        """The leaves of the tip whose label is here."""
        at, edges = int((place.x() - self.area.left()) // self.step), self.branches.edges
        if place.y() > self.area.bottom() and 0 <= at < len(self.labels):
            return int(edges[at]), int(edges[at + 1])
        return None

    def paint(self, painter: QPainter, cut: float | None, bold: bool) -> None:
        painter.setFont(self._font)
        self._paint_axis(painter, cut)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for tip, label in zip(self.branches.tips, self.labels, strict=True):
            self._paint_tip(painter, tip, label)
        for fork, *children in self.branches.forks:
            level = self.y_of(fork.height)
            for child in children:
                foot = self._place(child)
                painter.setPen(QPen(self._colour(fork), 1.6, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QLineF(foot.x(), level, self._place(fork).x(), level))
                painter.setPen(QPen(self._colour(child), 1.6, c=Qt.PenCapStyle.FlatCap))
                painter.drawLine(foot, QPointF(foot.x(), level))
        if cut is not None:
            self._paint_cut(painter, cut, bold)

    def _paint_cut(self, painter: QPainter, height: float, bold: bool) -> None:
        """Its handle lies on the axis, where it hides no branch."""
        colours, y, metrics = theme.current(), self.y_of(height), painter.fontMetrics()
        text = short_number(height, 3) + "↑" * (height > self.top)
        painter.setPen(QPen(QColor(colours.text), 2 if bold else 1.2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(self.area.left(), y, self.area.right(), y))
        handle = QRectF(0, 0, metrics.horizontalAdvance(text) + 2 * _GAP, metrics.height() + 2)
        handle.moveTopLeft(QPointF(max(0, self.area.left() - handle.width()), y - handle.height() / 2))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.text))
        painter.drawRoundedRect(handle, handle.height() / 2, handle.height() / 2)
        painter.setPen(QColor(colours.card))
        painter.drawText(handle, _Align.AlignCenter, text)

    def _place(self, branch: Branch) -> QPointF:
        return QPointF(self.area.left() + branch.x * self.step, self.y_of(branch.height))

    def _colour(self, branch: Branch) -> QColor:
        """Grey unless it lies within one cluster."""
        cluster = self.model.numbers[np.searchsorted(self._starts, branch.first, "right") - 1]
        if branch.turn >= self.model.merges or cluster == NOISE:
            return faded(QColor(theme.current().muted), 0.7)
        return cluster_colour(int(cluster))

    def _paint_tip(self, painter: QPainter, tip: Branch, label: str) -> None:
        apex, colour, floor = self._place(tip), self._colour(tip), self.area.bottom()
        painter.fillRect(QRectF(apex.x() - self.step / 2 + 0.5, floor + 2, self.step - 1, _BAND - 1), colour)
        if tip.turn >= 0:
            half = min(0.4 * self.step, _PER_FOLD)
            left, right = QPointF(apex.x() - half, floor), QPointF(apex.x() + half, floor)
            painter.setBrush(faded(colour, 0.25))
            # One whose own merges are not all made has no outline yet.
            painter.setPen(QPen(colour, 1) if tip.turn < len(self.model.tree.heights) else Qt.PenStyle.NoPen)
            painter.drawPolygon([apex, left, right])
        painter.save()
        painter.setPen(QColor(theme.current().muted if tip.turn >= 0 else theme.current().text))
        painter.translate(apex.x(), floor + _BAND + _GAP / 2 + 1)
        if self._level:
            painter.drawText(QRectF(-self.step, 0, 2 * self.step, 40), _Align.AlignHCenter, label)
        else:
            painter.rotate(-90)
            painter.drawText(QRectF(-1000, -20, 1000, 40), _Align.AlignRight | _Align.AlignVCenter, label)
        painter.restore()

    def _paint_axis(self, painter: QPainter, cut: float | None) -> None:
        colours, area, line = theme.current(), self.area, painter.fontMetrics().height()
        rough = max(self.top / max(1, area.height() / (3.5 * line)), np.finfo(float).tiny)
        power = 10 ** np.floor(np.log10(rough))
        spacing = power * next(each for each in (1, 2, 5, 10) if each * power * 1.5 >= rough)
        for height in spacing * np.arange(int(self.top / spacing) + 1):
            y = round(self.y_of(height))
            painter.setPen(QColor(colours.border))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            painter.setPen(QColor(colours.muted))
            box = QRectF(0, y - line, area.left() - _GAP, 2 * line)
            if cut is None or abs(y - self.y_of(cut)) > line:
                painter.drawText(box, _Align.AlignRight | _Align.AlignVCenter, short_number(height, 3))
        painter.save()
        painter.translate(0, area.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(-100, 0, 200, line), _Align.AlignCenter, tr("height"))
        painter.restore()

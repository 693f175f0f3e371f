"""The best subspaces of each level, linked to those that they were built from."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fivetribes.algorithms.clustering.clique.labelling import Place
from fivetribes.translation import tr
from fivetribes.words import counted, joined
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.explore.tips import show_tip
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.clustering.clique.choice import choose, chosen, columns_of, lack

_MARGIN, _NARROWEST, _WIDEST, _GAP, _LEAST_LINK = 104, 92, 280, 8, 18  # pixels


class _Lattice(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.model: Any = None
        self.chosen: Place = (0, 0)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("The subspaces, level by level"))

    def _depths(self) -> range:
        """The levels that there is room for, round that of the chosen subspace."""
        room = max(1, self.height() // (2 * self.fontMetrics().height() + _LEAST_LINK))
        first = max(0, min(self.chosen[0] - room // 2, len(self.model.levels) - room))
        return range(first, min(first + room, len(self.model.levels)))

    def boxes(self) -> dict[Place, QRectF]:
        """The chosen subspace's relatives get a place first, and then the best of the rest."""
        if self.model is None:
            return {}
        boxes, depths, room = {}, self._depths(), max(self.width() - _MARGIN, _NARROWEST)
        pitch, height = self.height() / len(depths), 2 * self.fontMetrics().height() + 5
        own = columns_of(self.model, self.chosen)
        for line, depth in enumerate(depths):
            level = self.model.levels[depth]
            related = np.isin(level.columns, own).sum(axis=1) == min(depth + 1, len(own))
            most = max(1, room // min(max(_NARROWEST, 36 * (depth + 1)), _WIDEST))
            shown = np.sort(np.lexsort([-level.scores, ~related])[:most]).tolist()
            slot = room / len(shown)
            for place, at in enumerate(shown):
                boxes[depth, at] = box = QRectF(0, 0, min(slot - _GAP, _WIDEST), height)
                box.moveCenter(QPointF(_MARGIN + slot * (place + 0.5), pitch * (line + 0.5)))
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes = self.boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_links(painter, boxes)
            for subspace, box in boxes.items():
                self._paint_box(painter, subspace, box)
            for depth, box in {depth: box for (depth, _), box in boxes.items()}.items():
                shown, count = sum(at == depth for at, _ in boxes), len(self.model.levels[depth].scores)
                amount = (
                    tr("{shown} of {count:,}", shown=shown, count=count)
                    if shown < count
                    else counted(count, "subspace")
                )
                margin = QRectF(0, box.top(), _MARGIN, box.height())
                self._write(painter, margin, counted(depth + 1, "column"), amount, Qt.AlignmentFlag.AlignLeft)

    def _paint_links(self, painter: QPainter, boxes: dict[Place, QRectF]) -> None:
        columns, colours = {each: set(columns_of(self.model, each)) for each in boxes}, theme.current()
        for upper, above in boxes.items():
            for lower, below in boxes.items():
                if lower[0] == upper[0] + 1 and columns[upper] < columns[lower]:
                    bold = self.chosen in (upper, lower)
                    painter.setPen(QPen(QColor(colours.accent if bold else colours.line), 1 + 0.6 * bold))
                    painter.drawLine(
                        QPointF(above.center().x(), above.bottom()), QPointF(below.center().x(), below.top())
                    )

    def _paint_box(self, painter: QPainter, subspace: Place, box: QRectF) -> None:
        level, colours, bold = self.model.levels[subspace[0]], theme.current(), subspace == self.chosen
        best = max(1, *(each.scores.max() for each in self.model.levels))
        painter.setPen(QPen(QColor(colours.accent if bold else colours.line), 1 + bold))
        painter.setBrush(faded(QColor(colours.accent), 0.22 * max(0, level.scores[subspace[1]]) / best))
        painter.drawRoundedRect(box, 6, 6)
        inside, clusters = box.adjusted(5, 0, -5, 0), self._clusters(subspace)
        self._write(
            painter, inside, self._title(subspace, inside.width()), clusters, Qt.AlignmentFlag.AlignHCenter
        )

    def _title(self, subspace: Place, room: float) -> str:
        """The first level numbers the columns, for wherever their names would not fit."""
        names, numbers = self.model.names(subspace), [str(at + 1) for at in columns_of(self.model, subspace)]
        if len(names) == 1:
            return f"{numbers[0]}: {names[0]}"
        fits = self.fontMetrics().horizontalAdvance(joined(names)) < room - 1
        return joined(names) if fits else " + ".join(numbers)

    def _write(self, painter: QPainter, box: QRectF, title: str, detail: str, side: Qt.AlignmentFlag) -> None:
        metrics, colours = self.fontMetrics(), theme.current()
        for line, (text, colour) in enumerate(((title, colours.text), (detail, colours.muted))):
            painter.setPen(QColor(colour))
            text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, int(box.width()))
            painter.drawText(box.adjusted(0, 2 + line * metrics.height(), 0, 0), side, text)

    def _clusters(self, subspace: Place) -> str:
        return counted((self.model.levels[subspace[0]].subspaces == subspace[1]).sum(), "cluster")

    def _under(self, event: QMouseEvent) -> Place | None:
        return next((each for each, box in self.boxes().items() if box.contains(event.position())), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (subspace := self._under(event)) is not None:
            self.picked.emit(subspace)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        subspace = self._under(event)
        show_tip(self, event, [self._clusters(subspace), *self.model.names(subspace)] if subspace else ())


class LatticeView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.lattice, self.caption = _Lattice(), Caption()
        self.lattice.picked.connect(self._pick)
        self.set_content(stacked(self.lattice, self.caption))

    def draw(self, frame: Frame) -> None:
        self.say(lack(frame))
        if self.message:
            return
        self.lattice.model, self.lattice.chosen = frame.model, chosen(frame.model, self.selection)
        self.lattice.update()
        levels = frame.model.levels
        dense, tried = sum(len(level.units) for level in levels), sum(level.candidates for level in levels)
        self.caption.write(
            tr(
                "{dense:,} dense cells of {tried:,} tried, on {levels}. Bluer stands out more.",
                dense=dense,
                tried=tried,
                levels=counted(len(levels), "level"),
            ),
            tr("Click one to choose it."),
        )

    def _pick(self, subspace: Place) -> None:
        choose(self.lattice.model, subspace, self.selection)

"""The best error at each size. A click on a dot uses that formula."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from fivetribes.algorithms.evolution.programs.model import Formulas
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html, shortened
from fivetribes_desktop.views.axes import TickedPlot
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_plugins.evolution.programs.choosing import FormulasView

_REACH = 30  # pixels
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class FrontPlot(TickedPlot):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.x_axis.whole = True
        self._steps = self.plotItem.plot(pen=wide_pen(theme.current().line, 2))
        self.dots = pg.ScatterPlotItem()
        self.addItem(self.dots)
        self.setAccessibleName(tr("Accuracy against size"))
        self._model: Formulas | None = None

    def show_front(self, model: Formulas) -> None:
        self._model, colours = model, theme.current()
        sizes, errors = np.array([(each.size, each.error) for each in model.front]).T
        # Between two sizes, the smaller formula is the best that there is.
        self._steps.setData(sizes.repeat(2)[1:], errors.repeat(2)[:-1])
        in_use = np.arange(len(sizes)) == model.chosen
        brushes = [pg.mkBrush(theme.class_colour(1) if used else colours.accent) for used in in_use]
        self.dots.setData(
            sizes, errors, size=np.where(in_use, 13, 8), brush=brushes, pen=pg.mkPen(colours.card)
        )
        self.y_axis.percent = model.measure == "relative"
        self.label_axes(tr("size (nodes)"), tr("log-loss") if model.classes else tr("error"))
        self.box.setRange(xRange=(0, sizes[-1] + 1), padding=0.02)
        lowest = max(0, 2 * errors[-1] - errors[0]) if len(errors) > 1 else 0  # so that small gains show
        self.box.setRange(yRange=(lowest, errors[0] if errors[0] > 1e-140 else 1), padding=0.12)

    def place_of(self, position: int) -> QPointF:
        assert self._model is not None
        return self.position_of(self._model.front[position].size, self._model.front[position].error)

    def _nearest(self, point: QPointF) -> int | None:
        front = self._model.front if self._model else ()
        distances = [(self.place_of(at) - point).manhattanLength() for at in range(len(front))]
        return int(np.argmin(distances)) if min(distances, default=np.inf) <= _REACH else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, tip = self._nearest(event.position()), ""
        if self._model is not None and position is not None:
            formula = self._model.front[position]
            written = shortened(self._model.lines(formula, typeset=True)[-1], 120)
            tip = as_html(
                tr(
                    "{written}\n{nodes}, error: {error}",
                    written=written,
                    nodes=counted(formula.size, "node"),
                    error=self._model.error_text(formula),
                )
            )
        self.setToolTip(tip)
        self.setCursor(Qt.CursorShape.PointingHandCursor if tip else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (position := self._nearest(event.position())) is not None:
            self.chosen.emit(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._model is None or event.key() not in _ARROWS:
            return event.ignore()
        if 0 <= (position := self._model.chosen + _ARROWS[Qt.Key(event.key())]) < len(self._model.front):
            self.chosen.emit(position)


class FrontView(FormulasView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, key = FrontPlot(), Key()
        key.show_colours(
            [(tr("in use"), theme.class_colour(1)), (tr("click to use"), QColor(theme.current().accent))]
        )
        self.plot.chosen.connect(self.choose)
        self.set_content(key.above(self.plot))

    def show_model(self, model: Formulas) -> None:
        self.plot.show_front(model)

"""A small plot for each input in use: its hinges, added up, among the rows."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from fivetribes.algorithms.regression.mars.model import Splines
from fivetribes.contract.model import Feature
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import TickedPlot, every_name
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import wide_pen
from fivetribes_plugins.regression.mars.effects import Effect, effect_of
from fivetribes_plugins.regression.tints import tinted

_MOST_PLOTS, _MOST_DOTS = 6, 300
_NARROWEST_NAME, _NARROWEST_CATEGORY, _AXIS = 120, 40, 40  # pixels


def _worth(model: Splines, source: int) -> float:
    return sum(loss for term, loss in enumerate(model.losses) if source in model.sources(term))


class ShapePlot(TickedPlot):
    def __init__(self) -> None:
        super().__init__()
        colours = theme.current()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(90, 70)
        self.x_axis.setTickDensity(0.6)
        self.name = ""
        self.rows = pg.ScatterPlotItem(pen=None, brush=tinted(colours.muted, 70), size=4)
        self.knots = pg.ScatterPlotItem(pen=pg.mkPen(colours.card), brush=theme.class_colour(1), size=9)
        self.levels = pg.ScatterPlotItem(
            pen=pg.mkPen(colours.card), brush=colours.accent, size=10, symbol="s"
        )
        self.curve = pg.PlotCurveItem(pen=wide_pen(colours.accent, 2), antialias=True)
        self._edges = pg.PlotCurveItem(), pg.PlotCurveItem()
        self.band = pg.FillBetweenItem(*self._edges, brush=tinted(colours.accent, 45))
        for item in (self.band, self.rows, self.curve, self.levels, self.knots):
            self.addItem(item)

    def show_effect(self, feature: Feature, effect: Effect, x: np.ndarray, heights: np.ndarray) -> None:
        self.name, part, ticker, nothing = feature.name, "", None, np.empty(0)
        if feature.categories is None:
            self.curve.setData(effect.x, effect.mean)
            self.levels.setData(nothing, nothing)
            self.setXRange(effect.x[0], effect.x[-1], padding=0.05)
        else:
            most = max(3, (self.width() - _AXIS) // _NARROWEST_CATEGORY)
            codes = np.sort(np.argsort(-abs(effect.mean), kind="stable")[:most])
            part = tr(" ({shown} of {total:,})", shown=most, total=len(effect.x)) * (most < len(effect.x))
            ticker = partial(every_name, [feature.categories[code] for code in codes])
            spread = np.sin(np.arange(len(x))) / 4
            x = np.where(np.isin(x, codes), codes.searchsorted(x) + spread, np.nan)
            self.curve.setData(nothing, nothing)
            self.levels.setData(np.arange(len(codes)), effect.mean[codes])
            self.setXRange(-0.5, len(codes) - 0.5, padding=0)
        self.rows.setData(x[~np.isnan(x)], heights[~np.isnan(x)])
        self.knots.setData(effect.knots, np.interp(effect.knots, effect.x, effect.mean))
        self.band.setVisible(effect.band is not None)
        for edge, values in zip(self._edges, () if effect.band is None else effect.band, strict=False):
            edge.setData(effect.x, values)
        room = max(self.width() - 60, _NARROWEST_NAME)
        name = self.fontMetrics().elidedText(self.name + part, Qt.TextElideMode.ElideMiddle, room)
        self.set_axes(name, "", ticker, None)


class ShapesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, board = Key(), QWidget()
        self._grid = QGridLayout(board)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self.plots: list[ShapePlot] = []
        self.more = QAction(tr("Next inputs"), self)
        self.more.triggered.connect(self._turn_page)
        self.set_content(self.key.above(board))

    def tools(self) -> list[QAction]:
        return [self.more]

    def _turn_page(self) -> None:
        self.selection.set((self.selection.value or 0) + 1)

    def draw(self, frame: Frame) -> None:
        model: Splines | None = frame.model
        data: Dataset = frame.run.prepared
        used = model.used() if model and data is not None else []
        self.more.setEnabled(len(used) > _MOST_PLOTS)
        if model is None or not used:
            starting = frame.learning and (model is None or not len(model.pruning))
            return self.say(
                tr("Looking for the first hinge…") if starting else tr("No input is in the model.")
            )
        self.say("")
        if not frame.learning:  # until then, each keeps its place
            used = sorted(used, key=partial(_worth, model), reverse=True)
        first = _MOST_PLOTS * ((self.selection.value or 0) % -(-len(used) // _MOST_PLOTS))
        shown = used[first : first + _MOST_PLOTS]
        self._arrange(len(shown))
        rows = np.linspace(0, len(data) - 1, min(len(data), _MOST_DOTS)).astype(np.int64)
        X = data.X[rows]
        residuals = data.y[rows] - model.predict(X)
        effects = [effect_of(model, source, X) for source in shown]
        reach = [
            *(e.mean for e in effects),
            *(np.percentile(e.at_rows + residuals, [1, 99]) for e in effects),
        ]
        for plot, source, effect in zip(self.plots, shown, effects, strict=False):
            plot.show_effect(model.features[source], effect, X[:, source], effect.at_rows + residuals)
            plot.setYRange(min(map(min, reach)), max(map(max, reach)), padding=0.1)
        colours = theme.current()
        entries: list[Entry] = [
            ("line", QColor(colours.accent), tr("effect on {target}", target=model.target)),
            ("dot", theme.class_colour(1), tr("knot")),
            ("dot", tinted(colours.muted, 110), tr_in("as dots", "rows")),
        ]
        if any(effect.band is not None for effect in effects):
            entries.append(("thick line", tinted(colours.accent, 70), tr("as other inputs vary")))
        if len(used) > len(shown):
            entries.append(
                (
                    "",
                    QColor(),
                    tr(
                        "inputs {first}–{last} of {total}",
                        first=first + 1,
                        last=first + len(shown),
                        total=len(used),
                    ),
                )
            )
        self.key.show_entries(entries)

    def _arrange(self, count: int) -> None:
        if count == self._grid.count():
            return
        self.plots += [ShapePlot() for _ in range(count - len(self.plots))]
        across = 2 if count == 4 else min(count, 3)
        for position, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if position < count:
                self._grid.addWidget(plot, *divmod(position, across))
            plot.setVisible(position < count)
            plot.y_axis.setStyle(showValues=position % across == 0)  # they share one scale
        for column in range(3):
            self._grid.setColumnStretch(column, (6 if column == 0 else 5) * (column < across))
        self._grid.activate()

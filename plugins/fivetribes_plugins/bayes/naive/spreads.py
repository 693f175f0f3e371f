"""How one input is spread within each class."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, QStringListModel
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from fivetribes.algorithms.bayes.likelihoods import Tables
from fivetribes.algorithms.bayes.naive.likelihoods import Bag, Bells
from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel
from fivetribes.algorithms.bayes.naive.telling import telling_inputs, telling_words
from fivetribes.data.dataset import Dataset
from fivetribes.running.surface.scales import Scale
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.axes import TickedPlot, every_name
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_plugins.bayes.studied import Pick, StudiedView

_MOST_CLASSES, _MOST_VALUES, _MOST_WORDS = 10, 5, 4
_LONGEST_NAME = 10
_SPREADS = np.linspace(-3.5, 3.5, 71)
_TALLEST = 5  # times the median curve's peak, so that one spike does not flatten the rest


class Spread(NamedTuple):
    model: NaiveBayesModel
    column: int
    codes: np.ndarray  # the classes on show
    heights: np.ndarray  # classes by places
    places: np.ndarray | None = None  # of curves, classes by points
    names: list[str] | None = None  # of bars
    title: str = ""
    mark: float = np.nan  # where the chosen row lies


class SpreadsView(StudiedView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key, self.chooser = TickedPlot(), Key(), QComboBox()
        self.chooser.setAccessibleName(tr("Input"))
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setMinimumContentsLength(7)
        self.chooser.activated.connect(lambda column: self.choose(column=column))
        self.mark = pg.InfiniteLine(pen=guide_pen(theme.current().text))
        self.items: list[pg.GraphicsObject] = []
        self.plot.addItem(self.mark)
        self.plot.setMinimumHeight(60)
        line = QHBoxLayout(top := QWidget())
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.chooser)
        line.addWidget(self.key, 1)
        self.set_content(stacked(top, self.plot))

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Spread]:
        return partial(_spread, frame.model, frame.run.prepared, pick)

    def present(self, spread: Spread) -> None:
        model, codes, heights = spread.model, spread.codes.tolist(), spread.heights
        with QSignalBlocker(self.chooser):
            if not self.chooser.count():
                self.chooser.setModel(QStringListModel([shortened(f.name, 60) for f in model.features], self))
            self.chooser.setCurrentIndex(spread.column)
        self.key.show_colours(
            [(shortened(model.classes[code], _LONGEST_NAME), theme.class_colour(code)) for code in codes]
        )
        for item in self.items:
            self.plot.removeItem(item)
        top, colours = heights.max(initial=1e-9), list(map(theme.class_colour, codes))
        if spread.places is not None:
            self.items = list(map(_curve, spread.places, heights, colours))
            across, top = (
                (spread.places.min(), spread.places.max()),
                min(top, _TALLEST * np.median(heights.max(axis=1))),
            )
        else:
            self.items = [_bars(heights, at, colour) for at, colour in enumerate(colours)]
            across = (-0.5, max(1, heights.shape[1]) - 0.5)
        for item in self.items:
            self.plot.addItem(item)
        self.mark.setVisible(bool(np.isfinite(spread.mark)))
        self.mark.setPos(np.nan_to_num(spread.mark))
        self.plot.y_axis.percent = True
        self.plot.y_axis.setVisible(bool(spread.names))
        self.plot.box.setRange(xRange=across, yRange=(0, 1.08 * top), padding=0)
        ticker = None if spread.names is None else partial(every_name, spread.names)
        self.plot.set_axes(spread.title, "", ticker, None)


def _curve(places: np.ndarray, heights: np.ndarray, colour: QColor) -> pg.PlotCurveItem:
    wash = QColor(colour)
    wash.setAlpha(45)
    return pg.PlotCurveItem(places, heights, pen=wide_pen(colour, 2), fillLevel=0, brush=wash, antialias=True)


def _bars(heights: np.ndarray, at: int, colour: QColor) -> pg.BarGraphItem:
    width, own = 0.8 / len(heights), heights[at] if heights.size else np.zeros(1)
    starts = np.arange(len(own)) - 0.4 + at * width
    return pg.BarGraphItem(x0=starts, width=width, height=own, brush=colour, pen=pg.mkPen(None))


def _spread(model: NaiveBayesModel, data: Dataset | None, pick: Pick) -> Spread:
    likeliest = [*(bag.columns[0] for bag in model.bags), *telling_inputs(model)[0][:1], 0]
    column = int(likeliest[0]) if pick.column is None else pick.column
    codes = np.sort(
        np.argsort(-model.sizes, kind="stable")[: min(_MOST_CLASSES, np.count_nonzero(model.sizes))]
    )
    (part, at), feature = model.place_of(column), model.features[column]
    spread = partial(Spread, model, column, codes)
    if isinstance(part, Bells):
        means, widths = (each[codes, None].clip(-1e300, 1e300) for each in part.in_own_units(at))
        places = means + widths * _SPREADS
        scale, narrowness = Scale.of(feature, places.ravel()), 1 / part.spreads[at, codes, None]
        heights = np.exp(-(_SPREADS**2) / 2) * narrowness / narrowness.max()
        value = np.nan if data is None else data.X[pick.row, column]
        return spread(heights, places / scale.unit, title=scale.title, mark=value / scale.unit)
    if isinstance(part, Tables):
        values, chances = part.commonest(at, _MOST_VALUES)
        names, seen = [(feature.categories or ())[value] for value in values], part.values_seen(at)
        title = (
            feature.name
            if seen == len(names)
            else tr("the commonest {count} of {seen:,} values", count=len(names), seen=seen)
        )
        return spread(chances.T[codes], names=names, title=title)
    if isinstance(part, Bag):
        own = sorted(telling_words(model, _MOST_WORDS, [part]), key=lambda word: word.code)
        numbers = [at] if part.words is None else [word.number for word in own]
        names = [feature.name] if part.words is None else [word.name for word in own]
        return spread(
            np.exp(part.logs[numbers].T[codes]), names=names, title=tr("share of the class's words")
        )
    return spread(np.zeros((len(codes), 0)), names=[], title=tr("It never varied, so it has no say."))

"""The neighbours by their distance and their answer. A dot's area is its share of the vote."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.translation import tr, tr_in
from fivetribes.words import percent, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.axes import TickedPlot, category_ticks
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_plugins.similarity.neighbours.subject import Point, Subject, SubjectView

_MOST_CLASSES, _MOST_DOTS = 4, 500
_LONGEST_NAME = 12
_TALLEST_TITLE = 80  # pixels
_SMALLEST_DOT, _LARGEST_DOT = 4, 13
_FURTHEST = 1e150  # pyqtgraph squares the ends of an axis


class VoteView(SubjectView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = TickedPlot(), Key()
        self.dots = pg.ScatterPlotItem(pen=pg.mkPen(theme.current().card, width=0.6))
        self.answer = pg.InfiniteLine(angle=0, pen=guide_pen(theme.class_colour(5)))
        self.plot.addItem(self.answer)
        self.plot.addItem(self.dots)
        self.set_content(self.key.above(self.plot))

    def present(self, subject: Subject) -> None:
        found, classes, y = subject.found, subject.run.classes, subject.run.prepared.y
        shown = np.flatnonzero(found.says > 0)
        shown = shown[:: len(shown) // _MOST_DOTS + 1]
        distances, answers = found.distances[shown].clip(max=_FURTHEST), y[found.neighbours[shown]]
        sizes = (_LARGEST_DOT * np.sqrt(found.says[shown] / found.says.max())).clip(_SMALLEST_DOT)
        self.answer.setVisible(not classes)
        if classes:
            ranked = np.argsort(-found.tally, kind="stable")[: max(2, np.count_nonzero(found.tally))]
            codes = ranked[:_MOST_CLASSES][::-1].tolist()  # the winner on top
            names = [f"{shortened(classes[c], _LONGEST_NAME)}: {percent(found.tally[c])}" for c in codes]
            kept = np.isin(answers, codes)
            distances, answers, sizes = distances[kept], answers[kept].tolist(), sizes[kept]
            heights, brush = list(map(codes.index, answers)), list(map(theme.class_colour, answers))
            self.plot.setYRange(-0.5, len(codes) - 0.5, padding=0)
            self.plot.set_axes(tr("distance"), "", None, partial(category_ticks, names))
            entry: Entry = (
                "dot",
                theme.class_colour(codes[-1]),
                tr("vote: {winner}", winner=classes[codes[-1]]),
            )
        else:
            heights, brush = (
                answers.clip(-_FURTHEST, _FURTHEST).tolist(),
                [QColor(theme.current().accent)] * len(shown),
            )
            self.answer.setPos(found.tally[0].clip(-_FURTHEST, _FURTHEST))
            self.plot.setYRange(min(heights), max(heights), padding=0.2)
            name = subject.run.dataset.target.name
            fits = self.fontMetrics().horizontalAdvance(name) <= _TALLEST_TITLE
            self.plot.set_axes(tr("distance"), name if fits else tr_in("axis", "value"), None, None)
            entry = (
                "dashed line",
                theme.class_colour(5),
                tr("mean: {mean}", mean=short_number(found.tally[0])),
            )
        self.dots.setData(distances, heights, size=sizes, brush=brush)
        near, far = found.distances[shown[[0, -1]]].clip(max=_FURTHEST)
        self.plot.setXRange(near if far > 1.001 * near else 0, far or 1, padding=0.1)
        own = (
            subject.name
            if isinstance(subject.pick, Point)
            else tr("{title}: {value}", title=subject.name, value=subject.truth)
        )
        self.key.show_entries([entry, ("ring", QColor(theme.current().danger), own)])

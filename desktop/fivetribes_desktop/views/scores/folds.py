"""Each fold's error on the rows that it learnt from, beside its error on the rows that it kept back."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.evaluation.checking import BASELINE, Evaluation, Fold
from fivetribes.evaluation.scores import Metric
from fivetribes.running.run import Run
from fivetribes.running.verdict import naive_score
from fivetribes.storage.sheets import Sheet, number_column
from fivetribes.translation import marked, tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.export.tables import SheetJob
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.views.scores.base import ScoreView

MOST_PAIRS = 30  # of bars; more folds than this share them
_BAR_WIDTH = 0.38  # of the room for a pair


class Errors(NamedTuple):
    places: np.ndarray  # on the axis of fold numbers
    training: np.ndarray
    unseen: np.ndarray
    baseline: float
    folds_per_pair: int
    total: int
    folds: list[Fold]


class FoldsView(ScoreView):
    small = True

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot = Key(), Plot(legend=False)
        self._table: SheetJob
        self.plot.setAccessibleName(tr("Training and unseen error in each fold"))
        self.plot.x_axis.whole = True
        self.plot.y_axis.setTickDensity(0.6)
        self._colours = {
            marked("training"): QColor(theme.current().accent),
            marked("unseen"): theme.class_colour(1),
        }
        self.bars = {
            name: pg.BarGraphItem(x=[], height=[], width=1, brush=colour, pen=pg.mkPen(None))
            for name, colour in self._colours.items()
        }
        self.baseline = pg.InfiniteLine(angle=0, pen=guide_pen(theme.current().muted))
        for item in (*self.bars.values(), self.baseline):
            self.plot.addItem(item)
        self.set_content(self.key.above(self.plot))

    def subject(self, run: Run) -> str:
        return run.check.key if run.check else run.leading

    def draw(self, frame: Frame) -> None:
        if frame.run.leading == "train":
            self.say(tr("No rows were kept back. Choose a way under “Check with” and run again."))
        else:
            super().draw(frame)

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> Errors:
        scoring, size = run.task.scoring, math.ceil(evaluation.total / MOST_PAIRS)
        assert scoring is not None
        main = scoring.metrics[0].key
        groups: dict[int, list[Fold]] = {}
        for fold in (folds := evaluation.folds):
            groups.setdefault(fold.number // size, []).append(fold)
        training = np.array([np.mean([fold.training_score for fold in group]) for group in groups.values()])
        training[np.isnan(training)] = run.scores["train"][main]  # a test file has the run's own model
        unseen = np.array([scoring.pooled(group) for group in groups.values()])
        baseline = naive_score(run, run.check.key if run.check else run.leading)
        places, error = np.array(list(groups)) * size + (size + 1) / 2, scoring.as_error
        return Errors(places, error(training), error(unseen), error(baseline), size, evaluation.total, folds)

    def exported_table(self) -> SheetJob:
        return self._table

    def present(self, run: Run, found: Errors) -> None:
        assert run.task.scoring is not None
        self._table = partial(_sheet, found.folds, run.task.scoring.metrics)
        size, width = found.folds_per_pair, _BAR_WIDTH * found.folds_per_pair
        for name, shift in (("training", -width / 2), ("unseen", width / 2)):
            self.bars[name].setOpts(x=found.places + shift, height=getattr(found, name), width=width)
        highest = max(found.training.max(), found.unseen.max()) or found.baseline or 1
        in_sight = found.baseline <= 2 * highest  # further off, it would flatten the bars
        self.baseline.setValue(found.baseline)
        self.baseline.setVisible(bool(in_sight))
        self.plot.setYRange(0, 1.1 * max(highest, found.baseline * in_sight), padding=0)
        spare = 0.5 if found.total == 1 else 0
        self.plot.setXRange(0.5 - spare, math.ceil(found.total / size) * size + 0.5 + spare, padding=0.01)
        self.plot.y_axis.percent = bool(run.classes)
        self.plot.x_axis.setStyle(showValues=found.total > 1)
        across = (
            tr("one test")
            if found.total == 1
            else tr("fold")
            if size == 1
            else tr("fold ({size:,} to a bar)", size=size)
        )
        self.plot.label_axes(
            across,
            tr_in("share of mistakes", "error")
            if run.classes
            else "RMSE"
            if run.metrics[0].key == "rmse"
            else tr("surprise"),
        )
        baseline = tr("baseline {score}", score=run.task.scoring.spell(found.baseline))
        self.key.show_entries(
            [
                *(("dot", colour, tr(name)) for name, colour in self._colours.items()),
                ("dashed line" if in_sight else "", QColor(theme.current().muted), baseline),
            ]
        )


def _sheet(folds: Sequence[Fold], metrics: Sequence[Metric]) -> Sheet:
    main = metrics[0]
    columns: dict[str, Sequence[float]] = {
        tr("Fold"): [fold.number + 1 for fold in folds],
        tr("Training rows"): [fold.training_rows for fold in folds],
        tr("Unseen rows"): [len(fold.predictions) for fold in folds],
        tr("{title} on training rows", title=main.title): [fold.training_score for fold in folds],
        **{metric.title: [fold.scores.get(metric.key, np.nan) for fold in folds] for metric in metrics},
        tr("{title} of the baseline", title=main.title): [
            fold.scores.get(BASELINE + main.key, np.nan) for fold in folds
        ],
    }
    return Sheet([number_column(name, np.array(values)) for name, values in columns.items()], len(folds))

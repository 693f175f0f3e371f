"""Training and validation loss by round."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.boosting.history import History
from fivetribes.contract.algorithm import Steps
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.pens import guide_pen
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.workers.background import Background

_MOST_POINTS = 1000
_FEWEST_ROWS_FOR_TRIAL, _MOST_TRIAL_ROUNDS = 20, 2000


def _trial(run: Run) -> Steps[History]:
    """A small table has no rows to spare, so a second fit sets some aside for the validation loss."""
    learner = run.learner
    rounds = min(dict(learner.algorithm)["max_iter"], _MOST_TRIAL_ROUNDS)
    changes = {
        "early_stopping": "on",
        "validation_fraction": 0.2,
        "max_iter": rounds,
        "n_iter_no_change": rounds,
    }
    model = yield from replace(learner, algorithm=learner.algorithm.with_values(changes)).fitting(
        run.prepared
    )
    return dict(model)["history"]


def _wants_trial(run: Run) -> bool:
    settings = dict(run.learner.algorithm)
    automatic = settings["early_stopping"] == "auto" and settings["validation_fraction"] > 0
    return automatic and run.prepared is not None and len(run.prepared) >= _FEWEST_ROWS_FOR_TRIAL


class LossView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("round"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.best = pg.InfiniteLine(pen=guide_pen(theme.current().muted))
        self.plot.addItem(self.best)
        self.set_content(self.key.above(self.plot))
        self._frame: Frame | None = None
        self._trial: History | None = None
        self._background = Background(self)
        self._background.done.connect(self._tried)

    @property
    def busy(self) -> bool:
        return self._background.busy

    def _tried(self, trial: History) -> None:
        self._trial = trial
        if self._frame is not None:
            self.draw(self._frame)

    def draw(self, frame: Frame) -> None:
        if frame.model is None:
            self.say(
                tr("Waiting for the first round…")
                if frame.learning
                else tr("It ended before the first round.")
            )
            return
        self.say("")
        history, colours = frame.model.history, theme.current()
        if self._frame is None and not history.validation_rows and _wants_trial(frame.run):
            self._background.run(partial(_trial, frame.run))
        self._frame = frame
        curves = [(tr("training"), history.training, QColor(colours.accent))]
        remark = ("", QColor(), tr("(early stopping is off)"))
        if (best := history.best_round) is not None:
            curves.append((tr("validation"), history.validation, theme.class_colour(1)))
            remark = ("dashes", QColor(colours.muted), tr("best: {round:,}", round=best))
            self.best.setPos(best)
        elif self._trial is not None and self._trial.validation_rows:
            curves.append(
                (tr("validation"), self._trial.validation[: history.rounds + 1], theme.class_colour(1))
            )
            remark = ("", QColor(), tr("(a trial fit)"))
        self.best.setVisible(best is not None)
        for name, losses, colour in curves:
            rounds = np.unique(np.linspace(0, len(losses) - 1, _MOST_POINTS).round()).astype(int)
            self.plot.set_line(name, rounds, losses[rounds], colour)
        self.key.show_entries([*(("line", colour, name) for name, _, colour in curves), remark])
        self.plot.label_axes(tr("round"), tr("loss") if frame.model.classes else tr("error"))
        self.plot.setXRange(0, history.rounds or 1, padding=0.02)
        every = np.concatenate([losses for _, losses, _ in curves])
        self.plot.setYRange(every.min() if np.ptp(every) else 0, every.max() or 1, padding=0.1)

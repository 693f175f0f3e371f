"""The candidates in their order, as the race goes on."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QAction, QColor

from fivetribes.algorithms.ensembles.auto.model import Line, Winner
from fivetribes.algorithms.ensembles.auto.recipe import Choice
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable
from fivetribes_plugins.ensembles.auto.trials import why_no_race

_SCORE_HELP = tr(
    "On rows that the candidate had not learnt from. The leaders were picked for these scores, so they "
    "flatter. The headline's score is from rows that the race never saw."
)
_ROWS_HELP = tr("The rows that it learnt from, and in how many folds. Only the better candidates get more.")
_OUT = (marked("knocked out"), marked("too slow"))
_BAR_WIDTH = 60
_SHORTEST_BAR = 0.03


class Leaderboard(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = WrappingTable()
        self.table.setAccessibleName(tr("Leaderboard"))
        self.table.setItemDelegateForColumn(1, BarCells(self.table, self._bar))
        self.table.doubleClicked.connect(
            lambda at: self._use(self._lines[self.table.record_at(at.row())].choice)
        )
        self.use_simplest = QAction(tr("Use the simplest"), self, enabled=False)
        self.use_simplest.setToolTip(
            tr("Put the simplest model that is about as good in the form. Double-click a line for any other.")
        )
        self.use_simplest.triggered.connect(lambda: self._use(self._simplest))
        self.set_content(self.table)
        self._model: Winner | None = None
        self._simplest: Choice | None = None
        self._lines: Sequence[Line] = ()
        self._lengths = np.empty(0)

    def tools(self) -> Sequence[QAction]:
        return [self.use_simplest]

    def _use(self, choice: Choice | None) -> None:
        if choice is None:
            return
        try:
            inner = choice.inner
        except InputError as error:  # a project may name one that is not installed here
            return self.say(str(error))
        self.selection.algorithm_wanted.emit(inner.id, inner.parameters)

    def _bar(self, place: int) -> list[tuple[float, QColor]]:
        assert self._model is not None
        colours, leading = theme.current(), _standing(self._lines[place], self._model) not in _OUT
        return [(float(self._lengths[place]), QColor(colours.accent if leading else colours.line))]

    def draw(self, frame: Frame) -> None:
        model = frame.model
        self._simplest = simplest = model and model.recipe.simplest
        self.use_simplest.setEnabled(simplest is not None)
        self.use_simplest.setText(
            tr("Use the best single") if simplest and not simplest.about_as_good else tr("Use the simplest")
        )
        if model is None or not model.board:
            self._model = model
            return self.say(why_no_race(frame))
        self.say("")
        if model is self._model:
            return
        self._model, self._lines = model, (lines := model.board)
        errors = np.array([np.nan if line.error is None else line.error for line in lines])
        self._lengths = _lengths_of(errors)
        names = [model.name_of(line.choice, line.name) for line in lines]
        name = TableColumn(tr("Candidate"), names.__getitem__, stretch=True)
        if model.classes:
            score = figures(tr("Accuracy"), 1 - errors, lambda right: model.spell(1 - right), _SCORE_HELP)
        else:
            score = figures("RMSE", errors, model.spell, _SCORE_HELP)
        rows = figures(tr("Rows"), np.array([line.rows for line in lines], float), _count, _ROWS_HELP)
        folds = figures(tr("Folds"), np.array([line.folds for line in lines], float), _count, _ROWS_HELP)
        state = TableColumn(tr("Standing"), lambda n: tr(_standing(lines[n], model)))
        why = TableColumn(tr("Problem"), lambda n: lines[n].problem)
        bars, scrolled = TableColumn("", lambda _: ""), self.table.verticalScrollBar().value()
        columns = [name, bars, score, rows, folds, state]
        self.table.show_records(columns, np.arange(len(lines)), [name, score, rows, folds, state, why])
        self.table.setColumnWidth(1, _BAR_WIDTH)
        self.table.verticalScrollBar().setValue(scrolled)


def _lengths_of(errors: np.ndarray) -> np.ndarray:
    """The best has a whole bar, and the worst, which is as a rule the baseline, has next to none."""
    worst, best = np.fmax.reduce(errors), np.fmin.reduce(errors)
    gained = (worst - errors) / (worst - best) if worst > best else errors * 0 + 1
    return np.nan_to_num(np.maximum(gained, _SHORTEST_BAR))


def _count(value: float) -> str:
    return f"{value:,.0f}" if value else "–"


def _standing(line: Line, model: Winner) -> str:
    def is_it(choice: Choice) -> bool:
        return (choice.id, choice.parameters) == (line.choice.id, line.choice.parameters)

    simplest = model.recipe.simplest
    blended = any(map(is_it, model.recipe.members))
    if simplest is not None and simplest.about_as_good and is_it(simplest):
        return marked("simplest")
    if blended:
        return marked("in blend") if len(model.members) > 1 else marked("chosen")
    return marked("waiting") if line.state == "not tried" and model.provisional else line.state

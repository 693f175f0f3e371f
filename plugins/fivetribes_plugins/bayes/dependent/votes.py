"""How each parent voted on one row."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.dependent.aode_model import AodeModel, Votes
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr, tr_in
from fivetribes.words import chance, counted, quoted
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.bayes.rows import RowChooser
from fivetribes_plugins.bayes.studied import Pick, StudiedView

_VOTE_BAR, _SAY_BAR, _SAY_WIDTH = 2, 4, 90
_FAINT = 0.002  # a share that is not worth a pixel
_MOST_IN_KEY = 10


class Case(NamedTuple):
    model: AodeModel
    data: Dataset
    row: int
    votes: Votes
    chances: np.ndarray  # the model's own


class VotesView(StudiedView):
    """The first line is the answer, and the parents follow in order of their say."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.chooser, self.key, self.table, self.caption = RowChooser(), Key(), ArrayTable(), Caption()
        self.chooser.picked.connect(lambda row: self.choose(row=row))
        self.table.setAccessibleName(tr("Votes"))
        self.table.setItemDelegateForColumn(_VOTE_BAR, BarCells(self.table, self._vote_bar))
        self.table.setItemDelegateForColumn(_SAY_BAR, BarCells(self.table, self._say_bar))
        self.set_content(stacked(self.chooser, self.key.above(self.table), self.caption))
        self._chances = self._says = np.empty(0)

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Case | str]:
        return partial(_case, frame.model, frame.run.prepared, pick.row)

    def present(self, case: Case) -> None:
        model, votes, answer = case.model, case.votes, int(case.chances.argmax())
        self._chances, self._says = np.vstack([case.chances, votes.chances]), np.append(1, votes.says)
        self.chooser.show_row(case.data, case.row, answer, chance(case.chances[answer]))
        likeliest = np.sort(np.argsort(-self._chances.max(axis=0), kind="stable")[:_MOST_IN_KEY])
        self.key.show_colours([(model.classes[code], theme.class_colour(code)) for code in likeliest])

        def voter(line: int) -> str:
            if not line:
                return tr("All together") if len(votes.parents) else tr("Naive Bayes")
            at = votes.parents[line - 1]
            return f"{model.name(at)}: {model.value_names(at)[votes.codes[at]]}"

        columns = [
            TableColumn(tr("Parent"), voter, stretch=True),
            figures(tr("For {name}", name=quoted(model.classes[answer])), self._chances[:, answer], chance),
            TableColumn(tr_in("of a parent", "Vote"), lambda line: "", stretch=True),
            figures(tr("Say"), self._says, chance, tr("A parent that finds this row likelier has more say")),
            TableColumn("", lambda line: ""),
        ]
        self.table.show_records(columns, np.argsort(-self._says, kind="stable"), [*columns[:2], columns[3]])
        self.table.setColumnWidth(_SAY_BAR, _SAY_WIDTH)
        silent = model.parent_count - len(votes.parents)
        self.caption.write(
            tr("The answer is the mean of the votes, each weighted by its say.")
            + tr(" {parents} had a gap or too rare a value.", parents=counted(silent, "parent"))
            * bool(silent)
        )

    def _vote_bar(self, line: int) -> Shares:
        chances = self._chances[line]
        return [
            (chances[code], theme.class_colour(code)) for code in np.flatnonzero(chances > _FAINT).tolist()
        ]

    def _say_bar(self, line: int) -> Shares:
        return [(self._says[line] / self._says[1:].max(), QColor(theme.current().muted))] if line else []


def _case(model: AodeModel, data: Dataset | None, row: int) -> Case | str:
    if data is None:
        return tr("The rows that it learnt from are not here.")
    X = data.X[row : row + 1]
    return Case(model, data, row, model.votes(X), model.predict_proba(X)[0])

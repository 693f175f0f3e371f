"""A committee's members, one by one."""

from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.committees.committee import error_text, title_of
from fivetribes.algorithms.ensembles.committees.stack import Stack
from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.ensembles.browser import TreeBrowser
from fivetribes_plugins.ensembles.committees.errors import no_members

_ERROR_HELP = tr("On rows that it did not learn from. Lower is better.")
_WEIGHT_HELP = tr(
    "Its share of the answer. A good learner gets none if the others already say what it knows."
)


class MemberBrowser(TreeBrowser):
    def draw(self, frame: Frame) -> None:
        if frame.model is None or frame.model.tree_count:
            return super().draw(frame)
        self.say(
            tr(
                "There are no trees to draw: the learner is {title_of}.",
                title_of=title_of(frame.model.members[0]),
            )
        )


class LearnersView(View):
    """Each learner's out-of-fold error and weight, and then the stack's error."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setAlternatingRowColors(False)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height())
        self.table.setAccessibleName(tr("Learners"))
        self.table.setItemDelegateForColumn(2, BarCells(self.table, self._error_bar))
        self.table.setItemDelegateForColumn(4, BarCells(self.table, self._weight_bar))
        self.set_content(stacked(self.table, self.caption))
        self._shown: Stack | None = None
        self._errors = self._shares = np.empty(0)

    def _error_bar(self, at: int) -> Shares:
        colour = theme.current().accent if at == len(self._errors) - 1 else theme.current().muted
        return [(float(self._errors[at] / (self._errors.max() or 1)), QColor(colour))]

    def _weight_bar(self, at: int) -> Shares:
        return [(float(np.nan_to_num(self._shares[at])), theme.class_colour(1))]

    def draw(self, frame: Frame) -> None:
        stack: Stack | None = frame.model
        self.say(no_members(frame) if stack is None else "")
        if stack is None or stack is self._shown:
            return
        self._shown, self._errors, self._shares = stack, stack.errors, np.append(stack.shares, np.nan)
        titles, bars = [*stack.titles, tr("The stack")], TableColumn("", lambda _: "", stretch=True)
        spell = partial(error_text, classes=stack.classes)
        columns = [
            TableColumn(tr("Learner"), titles.__getitem__),
            figures(tr("Error") if stack.classes else "RMSE", self._errors, spell, _ERROR_HELP),
            bars,
        ]
        if stack.final is None:
            columns += [figures(tr("Weight"), self._shares, _share_text, _WEIGHT_HELP), bars]
        self.table.show_records(columns, np.arange(len(titles)), [each for each in columns if each.title])
        self.table.resizeColumnToContents(0)
        self.caption.write(
            tr(
                "Combined by {method}. The errors are from {folds} inner folds.",
                method=stack.method,
                folds=stack.folds,
            )
        )


def _share_text(share: float) -> str:
    return "" if np.isnan(share) else percent(share)

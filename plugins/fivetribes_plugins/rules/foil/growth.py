"""Each literal in the order in which it was added, and the candidates that it was chosen from."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor

from fivetribes.algorithms.rules.foil.model import Candidate, Choice, Program
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

_GAIN = tr(
    "FOIL's gain, in bits: how much surer it makes the clause, times the positive bindings that it keeps"
)
_TAKEN = tr("✓ marks the one taken. It led to the best clause, though another may have had a higher gain")


def _steps(model: Program | None) -> list[tuple[int, int, Choice]]:
    """The attempt, the place in its clause, and the choice."""
    attempts = () if model is None else model.attempts
    return [
        (at, place, choice) for at, each in enumerate(attempts) for place, choice in enumerate(each.choices)
    ]


def _figures(candidates: Sequence[Candidate], titles: tuple[str, str]) -> list[TableColumn]:
    gains, right, wrong = np.array([each[1:] for each in candidates], float).T
    return [
        figures(titles[0], right, "{:,.0f}".format, tr("Positive examples of the sample that still fit")),
        figures(titles[1], wrong, "{:,.0f}".format, tr("Negative examples of the sample that still fit")),
        figures(tr_in("of FOIL", "Gain"), gains, lambda gain: short_number(round(gain, 1) + 0.0, 3), _GAIN),
    ]


def _nothing_yet(frame: Frame) -> str:
    return tr("Weighing the first literals…") if frame.learning else tr("No literal helped.")


class GrowthView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self._taken: list[Candidate] = []
        self.table.setItemDelegateForColumn(5, BarCells(self.table, self._shares))
        self.table.selectionModel().currentRowChanged.connect(self._picked)
        self.set_content(stacked(self.caption, self.table))
        self._model: Program | None = None

    def _shares(self, record: int) -> Shares:
        _, _, right, wrong = self._taken[record]
        share = right / max(1, right + wrong)
        return [(share, QColor(theme.current().accent)), (1 - share, QColor(theme.current().line))]

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid():
            self.selection.set(self.table.record_at(index.row()))

    def draw(self, frame: Frame) -> None:
        steps = _steps(model := frame.model)
        self.say("" if steps else _nothing_yet(frame))
        if not steps or model is self._model:
            return
        self._model, self._taken = model, [choice.taken for _, _, choice in steps]
        fates = ["" if place else tr(model.attempts[at].fate).capitalize() for at, place, _ in steps]
        self.caption.write(tr("Each literal sheds negative examples."), tr("Click one to see its rivals."))
        columns = [
            TableColumn(tr("Attempt"), fates.__getitem__),
            TableColumn(tr("Literal added"), lambda row: steps[row][2].taken.literal, stretch=True),
            *_figures(self._taken, (tr_in("examples", "Positive"), tr_in("examples", "Negative"))),
            TableColumn(tr("Share positive"), lambda row: "", stretch=True),
        ]
        self.table.show_records(columns, np.arange(len(steps)), columns[:-1])


class CandidatesView(View):
    """Of the literal picked in the Growth view, or else of the latest that still counts."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.set_content(stacked(self.caption, self.table))

    def draw(self, frame: Frame) -> None:
        steps = _steps(model := frame.model)
        self.say("" if steps else _nothing_yet(frame))
        if not steps:
            return
        latest = ([step for step in steps if model.attempts[step[0]].fate != "dropped"] or steps)[-1]
        picked = self.selection.value
        at, place, choice = steps[picked] if isinstance(picked, int) and picked < len(steps) else latest
        weighed = counted(choice.weighed, "candidate")
        if place:
            before = model.attempts[at].choices[place - 1].taken.literal
            self.caption.write(tr("{candidates} after {literal}", candidates=weighed, literal=before))
        else:
            self.caption.write(tr("{candidates} to start with", candidates=weighed))
        candidates = [choice.taken, *choice.rivals]
        texts = [f"✓ {choice.taken.literal}", *(each.literal for each in choice.rivals)]
        names = TableColumn(tr("Literal"), texts.__getitem__, stretch=True, help=_TAKEN)
        self.table.show_records([names, *_figures(candidates, ("+", "−"))], np.arange(len(candidates)))

"""The blend that a race ends with, and its account of the race."""

from typing import Any, Literal, Self

import numpy as np

from fivetribes.algorithms.ensembles.auto.recipe import Choice, Recipe
from fivetribes.algorithms.ensembles.committees.blending import Blend
from fivetribes.contract.model import Record
from fivetribes.contract.soundness import require
from fivetribes.evaluation.searcher import Found
from fivetribes.language import ENGLISH, current
from fivetribes.translation import tr
from fivetribes.words import counted, flush_right, percent, short_number

State = Literal["racing", "finished", "knocked out", "not tried", "too slow", "refused", "failed"]

_MOST_LINES_PRINTED = 12
_WIDTHS = (11, 9, 7)


class Line(Record):
    """A candidate's place on the leaderboard."""

    choice: Choice
    name: str
    state: State
    problem: str = ""
    error: float | None = None  # the share of rows wrong, or the root mean squared error
    rows: int = 0  # learnt from, in each fold
    folds: int = 0


class Winner(Blend, Found):
    recipe: Recipe  # its members are in the order of `members`
    names: tuple[str, ...]  # each member's title and settings
    simplest_name: str = ""
    language: str = ENGLISH  # of the names, its own and the board's
    board: tuple[Line, ...] = ()  # empty where a recipe was followed
    provisional: bool = False  # the race is not over, and its members have learnt from only some rows
    remarks: tuple[str, ...] = ()

    def verify(self) -> None:
        super().verify()
        require(len(self.members) == len(self.recipe.members) == len(self.names), "its recipe is garbled")

    def settings(self) -> dict[str, Any]:
        return {"recipe": self.recipe.as_json()}

    @property
    def wants_refit(self) -> bool:
        return self.recipe.refit

    def without_refit(self) -> Self:
        return self.model_copy(update={"recipe": self.recipe.model_copy(update={"refit": False})})

    def refitted(self, model: Self) -> Self:
        remarks = tuple(dict.fromkeys([*self.remarks, *model.remarks]))
        return model.model_copy(update={"board": self.board, "remarks": remarks})

    def name_of(self, choice: Choice, stored: str) -> str:
        """Names are stored since finding one imports its algorithm. Only another language is worth that."""
        return stored if self.language == current() else choice.name()

    @property
    def member_names(self) -> list[str]:
        return list(map(self.name_of, self.recipe.members, self.names))

    def summary(self) -> dict[str, Any]:
        return self.recipe.as_json()

    def caption(self) -> str:
        return (
            self.recipe.members[0].title()
            if len(self.members) == 1
            else tr("a blend of {count} models", count=len(self.members))
        )

    def details(self) -> list[str]:
        if (simplest := self.recipe.simplest) is None:
            return []
        if simplest.about_as_good:
            return [tr("simplest about as good: {title}", title=simplest.title())]
        return [tr("best single model: {title}", title=simplest.title())]

    def spell(self, error: float | None) -> str:
        """As the score that people know: accuracy, or the typical error."""
        return (
            "–"
            if error is None or np.isnan(error)
            else f"{1 - error:.1%}"
            if self.classes
            else short_number(error)
        )

    def text(self) -> str:
        lines = [tr("The best blend so far:") if self.provisional else tr("The model:")]
        for part, share, name in zip(self.recipe.members, self.shares, self.member_names, strict=True):
            member = (
                tr("{name}, from {rows}", name=name, rows=counted(part.rows, "row")) if part.rows else name
            )
            lines.append(f"  {percent(share):>4}  {member}")
        return "\n".join([*lines, *self._simplest_lines(), *self._board_lines()])

    def _simplest_lines(self) -> list[str]:
        from fivetribes.storage.scripts import command_for  # slow to import

        if (simplest := self.recipe.simplest) is None:
            return []
        name = self.name_of(simplest, self.simplest_name)
        heading = (
            tr("The simplest model that is about as good: {name}", name=name)
            if simplest.about_as_good
            else tr("No single model is as good. The best: {name}", name=name)
        )
        return ["", heading, "  " + command_for(simplest.id, simplest.parameters)]

    def _board_lines(self) -> list[str]:
        if not (scored := [line for line in self.board if line.error is not None]):
            return []
        heading = tr(
            "The best of {candidates}. Picked for their scores, they flatter.",
            candidates=counted(len(scored), "candidate"),
        )
        titles = tr("Accuracy") if self.classes else "RMSE", tr("rows"), tr("folds")
        lines = ["", heading, flush_right(titles, _WIDTHS)]
        for line in scored[:_MOST_LINES_PRINTED]:
            figures = flush_right([self.spell(line.error), f"{line.rows:,}", str(line.folds)], _WIDTHS)
            lines.append(f"{figures}  {self.name_of(line.choice, line.name)}")
        return lines

    def notes(self) -> list[str]:
        faults = {line.choice.title(): line.problem for line in self.board if line.state == "failed"}
        notes = [
            tr("{title} failed, and the race went on without it. {why}", title=title, why=why)
            for title, why in faults.items()
        ]
        if self.provisional:
            notes.append(tr("The race was stopped, so these models have learnt from only some of the rows."))
        elif not self.recipe.refit or any(part.rows for part in self.recipe.members):
            notes.append(
                tr(
                    "There was no time for every member to learn from all the rows. "
                    "A larger budget would help."
                )
            )
        return [*notes, *self.remarks]

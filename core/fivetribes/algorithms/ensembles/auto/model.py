"""The blend that a race ends with, and its account of the race."""

from typing import Any, Literal, Self

import numpy as np

from fivetribes.algorithms.ensembles.auto.recipe import Choice, Recipe
from fivetribes.algorithms.ensembles.committees.blending import Blend
from fivetribes.contract.model import Record
from fivetribes.contract.soundness import require
from fivetribes.evaluation.searcher import Found
from fivetribes.words import counted, percent, short_number

State = Literal["racing", "finished", "knocked out", "not tried", "too slow", "refused", "failed"]

_MOST_LINES_PRINTED = 12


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

    def summary(self) -> dict[str, Any]:
        return self.recipe.as_json()

    def caption(self) -> str:
        return (
            self.recipe.members[0].title()
            if len(self.members) == 1
            else f"a blend of {len(self.members)} models"
        )

    def details(self) -> list[str]:
        if (simplest := self.recipe.simplest) is None:
            return []
        how = "simplest about as good" if simplest.about_as_good else "best single model"
        return [f"{how}: {simplest.title()}"]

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
        lines = ["The best blend so far:" if self.provisional else "The model:"]
        for part, share, name in zip(self.recipe.members, self.shares, self.names, strict=True):
            rows = f", from {counted(part.rows, 'row')}" if part.rows else ""
            lines.append(f"  {percent(share):>4}  {name}{rows}")
        return "\n".join([*lines, *self._simplest_lines(), *self._board_lines()])

    def _simplest_lines(self) -> list[str]:
        from fivetribes.storage.scripts import command_for  # slow to import

        if (simplest := self.recipe.simplest) is None:
            return []
        how = (
            "The simplest model that is about as good"
            if simplest.about_as_good
            else "No single model is as good. The best"
        )
        command = command_for(simplest.id, simplest.parameters)
        return ["", f"{how}: {self.simplest_name}", f"  {command}"]

    def _board_lines(self) -> list[str]:
        if not (scored := [line for line in self.board if line.error is not None]):
            return []
        heading = f"The best of {counted(len(scored), 'candidate')}. Picked for their scores, they flatter."
        rows = [("Accuracy" if self.classes else "RMSE", "rows", "folds", "")]
        rows += [
            (self.spell(e.error), f"{e.rows:,}", str(e.folds), e.name) for e in scored[:_MOST_LINES_PRINTED]
        ]
        return ["", heading, *(f"  {a:>9}  {b:>7}  {c:>5}  {name}".rstrip() for a, b, c, name in rows)]

    def notes(self) -> list[str]:
        faults = {line.choice.title(): line.problem for line in self.board if line.state == "failed"}
        notes = [f"{title} failed, and the race went on without it. {why}" for title, why in faults.items()]
        if self.provisional:
            notes.append("The race was stopped, so these models have learnt from only some of the rows.")
        elif not self.recipe.refit or any(part.rows for part in self.recipe.members):
            notes.append(
                "There was no time for every member to learn from all the rows. A larger budget would help."
            )
        return [*notes, *self.remarks]

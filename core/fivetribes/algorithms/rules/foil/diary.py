"""The state of a fit, as steps and models for whoever watches."""

from collections.abc import Iterable

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import Clause
from fivetribes.algorithms.rules.foil.derivation import MOST_DERIVED
from fivetribes.algorithms.rules.foil.drafts import Draft
from fivetribes.algorithms.rules.foil.examples import Outcome
from fivetribes.algorithms.rules.foil.growing import MOST_BINDINGS, Found
from fivetribes.algorithms.rules.foil.language import MOST_CANDIDATES
from fivetribes.algorithms.rules.foil.model import Attempt, Choice, Program
from fivetribes.algorithms.rules.foil.setting import Setting
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted

GROWING = marked("Growing clause {number}")
_KEPT, _PRUNED = marked("clause {number}"), marked("clause {number}, pruned")


class Diary:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._found: list[tuple[Clause, tuple[Choice, ...]]] = []
        self._step, self._stage = 0, GROWING.format(number=1)
        self.draft: Draft | None = None
        self.clear()

    def clear(self) -> None:
        self.program: dict[int, Clause] = {}  # by position in `_found`
        self.outcome = self._setting.examples.nothing
        self._covered_by = np.full(len(self.outcome.covered), -1, np.int32)

    def add(self, found: Found) -> None:
        self._found.append((found.clause, found.story))
        self._extend(len(self._found) - 1, found.clause, found.outcome)
        self.draft = None

    def _extend(self, number: int, clause: Clause, outcome: Outcome) -> None:
        newly = outcome.covered & ~self.outcome.covered
        self._covered_by = np.where(newly, np.int32(len(self.program)), self._covered_by)
        self.program, self.outcome = self.program | {number: clause}, outcome

    def settling_on(self, program: dict[int, Clause]) -> Pauses[None]:
        """Take these clauses instead, with the base cases first."""
        ordered = sorted(program.items(), key=lambda item: (item[1].is_recursive, len(item[1].body)))
        if ordered == list(self.program.items()):
            return
        outcomes, recursive = [self._setting.examples.nothing], list[Clause]()
        for _, clause in ordered:
            outcomes.append((yield from self._setting.examples.trying([*recursive, clause], outcomes[-1])))
            recursive += [clause] * clause.is_recursive
        self.clear()
        for (number, clause), outcome in zip(ordered, outcomes[1:], strict=True):
            self._extend(number, clause, outcome)

    def step(self, stage: str) -> Progress:
        self._step, self._stage = self._step + 1, stage
        metrics = {marked("covered"): float(self.outcome.covered.mean())}
        return Progress(self._step, None, metrics, self.model, stage)

    def during(self, work: Pauses[Result]) -> Steps[Result]:
        pause = Progress(self._step, None, {}, self.model, self._stage)
        return quietly(work, pause)

    def model(self) -> Program:
        places = {number: place for place, number in enumerate(self.program, 1)}
        attempts = [
            Attempt(story, (_KEPT if self.program[n] == clause else _PRUNED).format(number=places[n]))
            if n in places
            else Attempt(story, marked("dropped"))
            for n, (clause, story) in enumerate(self._found)
        ]
        return Program(
            target=self._setting.head.key,
            clauses=tuple(clause.tidied() for clause in self.program.values()),
            covered_by=self._covered_by,
            wrong=len(self.outcome.wrong),
            attempts=(*attempts, *([Attempt(self.draft.story(), marked("growing"))] if self.draft else [])),
            growing=self.draft is not None,
            complete=False,
        )

    def final_model(self) -> Program:
        self.draft = None
        bounds = list(self._bounds_reached()) if self.outcome.errors else []
        remarks = []
        if left := self.outcome.missed:
            remarks.append(
                tr(
                    "No clause was found for {examples}. They may be mistakes, or need facts that the file "
                    "does not have.",
                    examples=counted(left, "positive example"),
                )
            )
        if bounds:
            reached = tr_in("between bounds", ", and of ").join(bounds)
            remarks.append(tr("The search was cut short by its bound of {bounds}.", bounds=reached))
        if self._setting.examples.closed and self.outcome.errors:
            remarks.append(
                tr(
                    "No negative examples are given, so whatever is not listed counts as false. "
                    "If the list is incomplete, add some with neg(…)."
                )
            )
        return self.model().model_copy(update={"complete": not bounds, "remarks": tuple(remarks)})

    def _bounds_reached(self) -> Iterable[str]:
        bounds, reached = self._setting.bounds, self._setting.reached
        words = {
            "max_literals": tr("{parts} in a clause", parts=counted(bounds.max_literals, "literal")),
            "max_variables": tr("{parts} in a clause", parts=counted(bounds.max_variables, "variable")),
            "max_clauses": counted(bounds.max_clauses, "clause"),
            "effort": tr("{effort:,} million look-ups", effort=bounds.effort),
            "share": tr("a third of the remaining look-ups for one clause"),
            "bindings": counted(MOST_BINDINGS, "binding"),
            "candidates": tr("{most_candidates:,} candidates for a literal", most_candidates=MOST_CANDIDATES),
            "derived": counted(MOST_DERIVED, "derived fact"),
        }
        reached |= {"candidates"} if self._setting.language.crowded else set()
        return (text for name, text in words.items() if name in reached)

"""An ordered list of rules. The first that a row passes gives its class."""

from typing import Any

import numpy as np

from fivetribes.algorithms.rules.ripper import wording
from fivetribes.algorithms.rules.ripper.conditions import (
    COLUMN,
    HIGH,
    LOW,
    STEP_SIZE,
    columns_of,
    first_rules,
    merged,
)
from fivetribes.contract.model import ColumnModel, Record
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted

NEW, REPLACEMENT, REVISION = range(3)
GROWN, KEPT, ORIGIN, OUTCOME = range(4)
_PRIOR_ROWS = 2
_MOST_IN_SUMMARY = 100


class Draft(Record):
    """How one rule came about."""

    steps: np.ndarray  # as `conditions` describes them
    kept: int
    origin: int
    outcome: int
    state: str = "listed"  # or "growing", or "pruned"

    def covers(self, X: np.ndarray) -> np.ndarray:
        return (
            first_rules(columns_of(X), self.steps.copy(), np.zeros(1, np.int64), np.array([self.kept])) == 0
        )


class RuleList(ColumnModel):
    steps: np.ndarray  # those of each rule in turn, with the ones that pruning dropped
    rules: np.ndarray  # for each: the steps GROWN and KEPT, its ORIGIN and its OUTCOME
    default: int  # the class of rows that pass no rule
    counts: np.ndarray  # rules, and then the default, by classes: the training rows that each decides
    unit: float  # the weight that counts as one row
    trace: np.ndarray  # after each change: the class at hand, its description length, and the rows left
    draft: Draft | None = None  # the rule at hand
    complete: bool = True

    @property
    def outcomes(self) -> np.ndarray:
        """This, `covered` and `errors` have an entry for each rule and then one for the default."""
        return np.append(self.rules[:, OUTCOME], self.default)

    @property
    def covered(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def errors(self) -> np.ndarray:
        return self.covered - self.counts[np.arange(len(self.counts)), self.outcomes]

    def conditions(self, rule: int) -> np.ndarray:
        return self._steps_of(rule)[: self.rules[rule, KEPT]]

    def making_of(self, rule: int) -> Draft:
        _, kept, origin, outcome = self.rules[rule].tolist()
        return Draft(steps=self._steps_of(rule), kept=kept, origin=origin, outcome=outcome)

    def _steps_of(self, rule: int) -> np.ndarray:
        return self.steps[self.rules[:rule, GROWN].sum() :][: self.rules[rule, GROWN]]

    def deciding(self, X: np.ndarray) -> np.ndarray:
        """The rule that decides each row. The default comes after the last."""
        grown = self.rules[:, GROWN]
        # Copies, since loaded arrays are read-only and would need a kernel of their own.
        return first_rules(
            columns_of(X), self.steps.copy(), grown.cumsum() - grown, self.rules[:, KEPT].copy()
        )

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.outcomes[self.deciding(X)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """A rule's own rows, with two more that are shared out as the classes are overall."""
        counts = self.counts / self.unit
        prior = counts.sum(axis=0) + 1
        counts += _PRIOR_ROWS * prior / prior.sum()
        own = np.arange(len(counts)), self.outcomes
        counts[own] = counts.max(axis=1) * (1 + 1e-12)  # no class is likelier than the one that it gives
        return (counts / counts.sum(axis=1, keepdims=True))[self.deciding(X)]

    def work_per_row(self) -> int:
        return 20 * len(self.rules)

    def caption(self) -> str:
        return counted(len(self.rules), "rule") if len(self.rules) else tr("no rules")

    def summary(self) -> dict[str, Any]:
        outcomes, covered, errors = self.outcomes, self.covered, self.errors
        return {
            "rules": len(self.rules),
            "conditions": sum(len(merged(self.conditions(rule))) for rule in range(len(self.rules))),
            "default": self.classes[self.default],
            "list": [
                {
                    "if": wording.conditions_in_english(self.features, self.conditions(rule)),
                    "then": self.classes[outcomes[rule]],
                    "rows": float(covered[rule]),
                    "errors": float(errors[rule]),
                }
                for rule in range(min(len(self.rules), _MOST_IN_SUMMARY))
            ],
        }

    def text(self) -> str:
        return wording.listing(self)

    def notes(self) -> list[str]:
        return wording.notes(self)

    def verify(self) -> None:
        count, classes = self.rules.size // 4, len(self.classes)
        require(is_array(self.rules, np.int64, count, 4), "its rules are garbled")
        grown, kept, origins, outcomes = self.rules.T
        self._verify_steps(self.steps)
        fits = within(grown, 1, len(self.steps) + 1) and grown.sum() == len(self.steps)
        require(fits and within(kept, 1, grown + 1), "its rules do not match their conditions")
        require(is_array(self.trace, np.float64, self.trace.size // 3, 3), "its history is garbled")
        require(finite(self.trace) and within(origins, 0, 3), "its history is garbled")
        named = within(outcomes, 0, classes) and within(self.trace[:, 0], 0, classes)
        require(named and 0 <= self.default < classes, "it names a class that does not exist")
        require(is_array(self.counts, np.float64, count + 1, classes), "its counts are garbled")
        require(0 < self.unit < np.inf and within(self.counts, 0, 1e15 * self.unit), "its counts are garbled")
        if (draft := self.draft) is not None:
            self._verify_steps(draft.steps)
            sound = 0 < draft.kept <= len(draft.steps) and 0 <= draft.origin < 3
            require(sound and 0 <= draft.outcome < classes, "its unfinished rule is garbled")

    def _verify_steps(self, steps: np.ndarray) -> None:
        require(is_array(steps, np.float64, steps.size // STEP_SIZE, STEP_SIZE), "its conditions are garbled")
        require(within(steps[:, COLUMN], 0, len(self.features)), "it tests a column that does not exist")
        ranges = np.all(steps[:, LOW] < steps[:, HIGH])
        require(ranges and within(steps[:, HIGH + 1 :], 0, 1e15), "its conditions are garbled")
        for column, _, high in steps[:, :3].tolist():
            categories = self.features[int(column)].categories
            require(categories is None or 0 <= high < len(categories), "it names an unknown category")

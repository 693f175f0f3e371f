"""What a fit has found so far, as steps to watch and as a model."""

from collections.abc import Generator
from functools import partial

import numpy as np

from fivetribes.algorithms.rules.ripper.examples import Examples
from fivetribes.algorithms.rules.ripper.growing import NO_STEPS, Rule
from fivetribes.algorithms.rules.ripper.model import NEW, Draft, RuleList
from fivetribes.algorithms.rules.ripper.rule_set import Entry, RuleSet
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import quietly, relayed
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked

Growth = Generator[np.ndarray | None, None, np.ndarray]


class Diary:
    def __init__(self, data: Dataset, examples: Examples) -> None:
        self._data, self._examples = data, examples
        self._totals = np.bincount(data.y, examples.weights, len(data.classes))
        self.rarest_first = [
            code for code in self._totals.argsort(kind="stable").tolist() if self._totals[code]
        ]
        self._set: RuleSet | None = None
        # A rule is out of its set while its rivals grow, so the list on show is kept here.
        self._earlier: list[tuple[int, Entry]] = []
        self._current: list[tuple[int, Entry]] = []
        self._trace: list[tuple[float, float, float]] = []
        self._counts: np.ndarray | None = None
        self._latest = Progress()
        self._steps = 0

    def begin(self, rules: RuleSet) -> RuleSet:
        self._earlier += self._current
        self._set = rules
        self._note()
        self._latest = Progress(self._steps, model=self.model, stage="Growing")
        return rules

    def showing(self, growth: Growth) -> Steps[np.ndarray]:
        """Each condition is a step."""

        def progress(steps: np.ndarray | None) -> Progress:
            return (
                self._latest
                if steps is None
                else self._step(marked("Growing"), Rule(steps, len(steps), NEW), "growing")
            )

        return relayed(growth, progress)

    def waiting(self, growth: Growth) -> Steps[np.ndarray]:
        return quietly(growth, self._latest)

    def drafted(self, rule: Rule) -> Progress:
        return self._step(marked("Pruning") if rule.origin == NEW else marked("Optimising"), rule, "pruned")

    def changed(self, stage: str, rule: Rule | None = None) -> Progress:
        _, bits, left = self._note()
        return self._step(
            stage, rule, "listed", {marked("description length"): bits, marked("rows left"): left}
        )

    def finished(self) -> RuleList:
        return self.model(None, "", True)

    def model(self, rule: Rule | None = None, state: str = "", complete: bool = False) -> RuleList:
        listed, draft = self._earlier + self._current, None
        if self._counts is None:
            self._counts = self._count([entry.rows for _, entry in listed])
        if rule is not None and self._set is not None:
            draft = Draft(
                steps=rule.steps, kept=rule.kept, origin=rule.origin, outcome=self._set.outcome, state=state
            )
        rules = [(len(entry.rule.steps), entry.rule.kept, entry.rule.origin, code) for code, entry in listed]
        left, commonest = self._counts[-1], self.rarest_first[-1]
        return RuleList(
            features=self._data.features,
            target=self._data.target,
            steps=np.concatenate([NO_STEPS, *(entry.rule.steps for _, entry in listed)]),
            rules=np.array(rules, np.int64).reshape(-1, 4),
            default=int(left.argmax()) if left.max() > left[commonest] else commonest,
            counts=self._counts,
            unit=self._examples.unit,
            trace=np.array(self._trace).reshape(-1, 3),
            draft=draft,
            complete=complete,
        )

    def _note(self) -> tuple[float, float, float]:
        rules = self._set
        assert rules is not None
        self._current, self._counts = [(rules.outcome, entry) for entry in rules.entries], None
        self._trace.append((float(rules.outcome), rules.bits(), rules.weight_left * self._examples.unit))
        return self._trace[-1]

    def _step(
        self, stage: str, rule: Rule | None, state: str, metrics: dict[str, float] | None = None
    ) -> Progress:
        self._steps += 1
        self._latest = Progress(self._steps, None, metrics or {}, partial(self.model, rule, state), stage)
        return self._latest

    def _count(self, covers: list[np.ndarray]) -> np.ndarray:
        """The weight of each class among the rows that each rule is the first to cover."""
        first, classes = np.full(len(self._data), len(covers)), len(self._totals)
        for place in reversed(range(len(covers))):
            first[covers[place]] = place
        cells = np.bincount(first * classes + self._data.y, self._data.weights, (len(covers) + 1) * classes)
        return cells.reshape(-1, classes).astype(np.float64)

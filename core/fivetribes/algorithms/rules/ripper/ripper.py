"""RIPPER: W. W. Cohen, "Fast effective rule induction", 1995."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import ROW
from fivetribes.algorithms.rules.ripper.diary import Diary
from fivetribes.algorithms.rules.ripper.examples import Part, arranging, divide
from fivetribes.algorithms.rules.ripper.growing import NO_STEPS, Grower, errors_saved, purity
from fivetribes.algorithms.rules.ripper.model import NEW, REPLACEMENT, REVISION, RuleList
from fivetribes.algorithms.rules.ripper.rule_set import RuleSet
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked


class Ripper(Classifier):
    accepts = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    optimisations: int = Field(
        2,
        ge=0,
        le=100,
        title="Optimisation passes",
        description="How often every rule is grown again, to see if a better one can take its place.",
        search=[0, 1, 2, 5],
    )
    min_rows: int = Field(
        2,
        ge=1,
        le=10**9,
        title="Fewest rows for a rule",
        description="A growing rule must keep this many rows of its class. More gives fewer, broader rules.",
        search=[1, 2, 5, 15],
    )
    pruning_fraction: float = Field(
        1 / 3,
        ge=0.05,
        le=0.9,
        title="Share of rows for pruning",
        description="Each rule is grown on the other rows, and cut back on these.",
        advanced=True,
    )
    slack: float = Field(
        64.0,
        ge=0,
        le=1024,
        title="Slack, in bits",
        description="Rules are added until the description is this much longer than the shortest so far.",
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate(cost=10, complexity=1, growth=1.5)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[RuleList]:
        examples = yield from arranging(data)
        diary, rows = Diary(data, examples), np.arange(len(data), dtype=ROW)
        for outcome in diary.rarest_first[:-1] if data.features else ():  # the commonest needs no rules
            rules = diary.begin(RuleSet(examples, rows, data.y, outcome))
            learner = _Learner(
                self, rules, Grower(examples, rules.positive, float(self.min_rows)), diary, rng
            )
            yield from learner.covering()
            for _ in range(self.optimisations):
                yield from learner.optimising()
                yield from learner.covering()
            yield from learner.doubting()
            rows = rules.uncovered()
        return diary.finished()


@dataclass(frozen=True)
class _Learner:
    """Finds the rules for one class."""

    settings: Ripper
    rules: RuleSet
    grower: Grower
    diary: Diary
    rng: np.random.Generator

    def covering(self) -> Steps[None]:
        """IREP*: add rules for the positive rows that are left, then delete those that do not pay."""
        rules, diary = self.rules, self.diary
        shortest = bits = rules.bits()
        while rules.positives_left and bits <= shortest + self.settings.slack:
            growing, pruning = self._divided()
            steps = yield from diary.showing(self.grower.growing(growing))
            if not len(steps):
                break
            rule = self.grower.pruned(steps, pruning, purity, NEW)
            yield diary.drafted(rule)
            rules.insert(len(rules), rules.entry(rule))
            bits = rules.bits()
            shortest = min(shortest, bits)
            yield diary.changed(marked("Covering"), rule)
        if rules.compress():
            yield diary.changed(marked("Deleting"))

    def optimising(self) -> Steps[None]:
        """Each rule competes with a replacement grown from nothing, and a revision grown from itself."""
        rules, diary = self.rules, self.diary
        for place in range(len(rules)):
            rivals = [rules.pop(place)]
            growing, pruning = self._divided()
            for origin, begun in (REPLACEMENT, NO_STEPS), (REVISION, rivals[0].rule.conditions):
                steps = yield from diary.waiting(self.grower.growing(growing, begun))
                if len(steps):
                    rivals.append(rules.entry(self.grower.pruned(steps, pruning, errors_saved, origin)))
                    yield diary.drafted(rivals[-1].rule)
            lengths = [rules.bits_with(place, rival) for rival in rivals]
            winner = next(r for r, bits in zip(rivals, lengths, strict=True) if bits <= min(lengths) + 1e-6)
            rules.insert(place, winner)
            yield diary.changed(marked("Optimising"), winner.rule)

    def doubting(self) -> Steps[None]:
        """Rules that together save nothing have only fitted noise."""
        if len(self.rules) and not self.rules.beats_no_rules():
            while len(self.rules):
                self.rules.pop(-1)
            yield self.diary.changed(marked("Deleting"))

    def _divided(self) -> tuple[Part, Part]:
        rules, share = self.rules, self.settings.pruning_fraction
        return divide(rules.uncovered(), rules.positive, rules.examples.weights, share, self.rng)

"""A clause in the making, with its bindings, and the gain of every literal that could follow."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import Clause, Literal
from fivetribes.algorithms.rules.foil.kernels import tally
from fivetribes.algorithms.rules.foil.language import Family, Language, Types
from fivetribes.algorithms.rules.foil.model import Candidate, Choice
from fivetribes.algorithms.rules.foil.store import Store
from fivetribes.contract.pauses import Pauses

_LOOK_UPS_PER_PAUSE = 2_000_000
_RIVALS = 8
_ONE_MATCH = np.ones(1, np.int64)


def information(positives: np.ndarray | int, negatives: np.ndarray | int) -> np.ndarray:
    """The bits that it takes to signal that a binding is positive."""
    return np.log2(np.maximum(positives + negatives, 1) / np.maximum(positives, 1))


@dataclass(eq=False)
class Draft:
    clause: Clause
    types: Types  # of its variables
    bindings: np.ndarray  # the ways to satisfy its body for each example; the positives' come first
    owners: np.ndarray  # the example of each
    positives: int  # bindings
    covered: int  # positive examples
    merit: float = 0.0  # its literals' gains, each counted in examples so that drafts can be compared
    is_path: bool = True  # every literal brings a new variable
    source: "tuple[Options, int] | None" = None

    def story(self) -> tuple[Choice, ...]:
        return () if self.source is None else self.source[0].story(self.source[1])


class Options:
    """The literals that could follow a draft. Number 2n is a literal, and 2n + 1 is its negation."""

    def __init__(self, draft: Draft, store: Store, language: Language, recursive: bool) -> None:
        self.draft, self._store, self._language = draft, store, language
        self._families = language.families(draft.types, recursive)
        self._tests = list(language.tests(draft.types, draft.bindings[: draft.positives]))
        self._sizes = [2 * len(family.choices) for family in self._families] + [2 * len(self._tests)]
        self._ends = np.cumsum(self._sizes).tolist()

    def __len__(self) -> int:
        return self._ends[-1]

    def counting(self, negation: bool) -> Pauses[None]:
        draft, parts = self.draft, [np.empty((0, 2, 2, 3), np.int64)]
        step = max(1, _LOOK_UPS_PER_PAUSE // len(draft.bindings))
        for family in self._families:
            index = self._store.index(family.pattern, family.places)
            for first in range(0, len(family.choices), step):
                found = index.keys.positions(draft.bindings, family.choices[first : first + step])
                parts.append(tally(found, index.sizes, draft.owners, draft.positives))
                yield
        for first in range(0, len(self._tests), step):
            passed = [self._store.passes(draft.bindings, test) for test in self._tests[first : first + step]]
            parts.append(tally(np.array(passed, np.int32) - 1, _ONE_MATCH, draft.owners, draft.positives))
            yield
        counts = np.concatenate(parts).reshape(-1, 6).T
        self.positives, kept, self.right, self.negatives, self.negatives_kept, self.wrong = counts
        before = information(draft.positives, len(draft.bindings) - draft.positives)
        self.gains = kept * (before - information(self.positives, self.negatives))  # FOIL's gain
        negated = np.arange(len(self)) % 2 == 1
        self.new = np.repeat([*(len(each.new_types) for each in self._families), 0], self._sizes) * ~negated
        calls = [draft.clause.calls_itself(family.pattern) for family in self._families]
        self.calls = np.repeat([*calls, False], self._sizes)
        is_test = np.arange(len(self)) >= len(self) - self._sizes[-1]
        self.allowed = (self.right > 0) & ~(negated & (self.calls | ~(is_test | negation)))

    def _family(self, number: int) -> tuple[Family | None, int]:
        at = bisect_right(self._ends, number)
        within = (number - self._ends[at] + self._sizes[at]) // 2
        return self._families[at] if at < len(self._families) else None, within

    def literal(self, number: int) -> Literal:
        (family, within), negated = self._family(number), bool(number % 2)
        if family is None:
            return self._tests[within]._replace(negated=negated)
        return self._language.literal(family, within, negated, len(self.draft.types))

    def merits(self) -> np.ndarray:
        return self.draft.merit + self.gains * self.draft.covered / self.draft.positives

    def taken(self, number: int) -> Draft:
        draft, literal, (family, _) = self.draft, self.literal(number), self._family(number)
        types = draft.types + (family.new_types if family is not None and self.new[number] else ())
        wide = np.zeros((len(draft.bindings), len(types)), np.int32)
        wide[:, : len(draft.types)] = draft.bindings
        parts = self._store.joined(wide, literal, set(range(len(draft.types))))
        sources, bindings = map(np.concatenate, zip(*parts, strict=True))
        counts = int(self.positives[number]), int(self.right[number])
        ranks = float(self.merits()[number]), draft.is_path and len(types) > len(draft.types)
        clause, owners = draft.clause.plus(literal), draft.owners[sources]
        return Draft(clause, types, bindings, owners, *counts, *ranks, (self, number))

    def story(self, number: int) -> tuple[Choice, ...]:
        """How the clause that ends in this literal grew."""
        best = np.argsort(np.where(self.allowed, -self.gains, np.inf), kind="stable")[:_RIVALS]
        rivals = [each for each in best.tolist() if each != number and self.allowed[each]]
        chosen, *others = (
            Candidate(self.literal(n).written(), float(self.gains[n]), int(self.right[n]), int(self.wrong[n]))
            for n in [number, *rivals]
        )
        return (*self.draft.story(), Choice(chosen, tuple(others), int(self.allowed.sum())))

"""Growing one clause, a literal at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.rules.foil.beam import promising
from fivetribes.algorithms.rules.foil.clauses import Clause
from fivetribes.algorithms.rules.foil.drafts import Draft, Options, information
from fivetribes.algorithms.rules.foil.examples import MOST_POSITIVES, Outcome
from fivetribes.algorithms.rules.foil.model import Choice
from fivetribes.algorithms.rules.foil.setting import Setting
from fivetribes.algorithms.rules.foil.store import RowSet
from fivetribes.contract.pauses import Pauses

MOST_BINDINGS = 200_000
_ENDINGS_PER_DRAFT = 12
_TRIALS = 6  # at each length, of recursive clauses and of others
_MOST_RESTARTS = 8
_ENOUGH_COUNTEREXAMPLES = 20
_MOST_FOR_A_BASE = 0.75  # of the positives
_PATIENCE = 2  # literals beyond a clause that explains most of what is left
_WIDER, _MORE_POSITIVES = 4, 16  # in a thorough search


class Found(NamedTuple):
    worth: float
    clause: Clause
    outcome: Outcome  # together with the earlier clauses
    story: tuple[Choice, ...]


class Growth:
    """`drafts` are the clauses still worth lengthening, and `best` is the best that is complete."""

    def __init__(
        self, setting: Setting, earlier: list[Clause], before: Outcome, noise: float, thorough: bool
    ):
        self._setting, self._before, self._noise = setting, before, noise
        self._width = setting.bounds.beam_width * (_WIDER if thorough else 1)
        self._recursive = [clause for clause in earlier if clause.is_recursive]
        self._may_recur = setting.bounds.recursion and bool(earlier)  # it needs a base case
        examples, left = setting.examples, np.flatnonzero(~before.covered)
        self._sampled = examples.sample(left, MOST_POSITIVES * (_MORE_POSITIVES if thorough else 1))
        self._weight = len(left) / len(self._sampled)
        self._lost = RowSet.of(before.wrong)  # negatives that are derived whatever this clause does
        self._restarts = 0
        self._enough_work = examples.work + (setting.effort - examples.work) // 3
        self.best: Found | None = None
        self.drafts = [self._empty_clause(examples.positives[self._sampled])]

    def _empty_clause(self, positives: np.ndarray) -> Draft:
        setting, count = self._setting, len(positives)
        negatives = setting.examples.negatives.rows
        rows = np.concatenate([positives, negatives[~self._lost.holds(negatives)]])
        self._bits = float(information(count, len(rows) - count))
        owners = np.arange(len(rows), dtype=np.int32)
        return Draft(Clause(setting.head), setting.language.head_types, rows, owners, count, count)

    def finding_base_case(self) -> Pauses[Found | None]:
        """One literal for recursion to build on, sought among all the positives, which a sample may miss.

        It is exact, or else good enough while it leaves much to explain.
        """
        examples, found = self._setting.examples, None
        draft = self._empty_clause(examples.sample(examples.positives, MOST_BINDINGS))
        options = yield from self._weighing(draft)
        fit = np.flatnonzero(
            options.allowed & self._tolerable(options.right, options.wrong) & (options.new == 0)
        )
        for number in fit[np.lexsort((-options.right[fit], options.wrong[fit]))][:_TRIALS].tolist():
            if (clause := draft.clause.plus(options.literal(number))).is_safe:
                outcome = yield from examples.trying([clause])
                right, wrong = outcome.covered.sum(), len(outcome.wrong)
                if outcome.whole and not wrong:
                    return Found(np.inf, clause, outcome, options.story(number))
                if (
                    outcome.whole
                    and self._tolerable(right, wrong)
                    and outcome.covered.mean() < _MOST_FOR_A_BASE
                ):
                    found = found or Found(np.inf, clause, outcome, options.story(number))
        return found

    def lengthening(self) -> Pauses[None]:
        setting, choices, length = self._setting, [], len(self.drafts[0].clause.body) + 1
        if length == 1 and self._may_recur:  # a call is first weighed as if the definition were complete
            known = np.concatenate([setting.examples.positives, self._before.derived])
            setting.store.put(setting.head.key, RowSet.of(known).rows)
        for draft in self.drafts:
            if setting.has_effort_left():
                choices.append((yield from self._weighing(draft)))
        if (yield from self._finishing(choices)):
            self.drafts = [self._empty_clause(setting.examples.positives[self._sampled])]
            return
        self.drafts, usable = [], [self._usable(options, length) for options in choices]
        if length >= setting.bounds.max_literals:
            setting.reached.update(["max_literals"] * any(map(len, usable)))
        elif choices and not self._is_content(length):
            for options, number in islice(promising(choices, usable, self._bits), self._width):
                self.drafts.append(options.taken(number))
                yield

    def _is_content(self, length: int) -> bool:
        """Whether to settle for the best so far. Later clauses need some of the effort too."""
        if self.best is None:
            return False
        if self._setting.examples.work > self._enough_work:
            self._setting.reached.add("share")
            return True
        explains_most = self.best.worth > self._weight * len(self._sampled) / 2
        return explains_most and length >= len(self.best.clause.body) + _PATIENCE

    def _weighing(self, draft: Draft) -> Pauses[Options]:
        setting = self._setting
        options = Options(
            draft, setting.store, setting.language, self._may_recur and not draft.clause.is_recursive
        )
        yield from options.counting(setting.bounds.negation)
        setting.examples.work += len(options) // 2 * len(draft.bindings)
        return options

    def _finishing(self, choices: list[Options]) -> Pauses[bool]:
        """Judge the likeliest endings by what they really derive. True if the sample has had to grow."""
        examples, trials = self._setting.examples, {False: _TRIALS, True: _TRIALS}
        endings = sorted(
            (each for options in choices for each in self._endings(options)), key=lambda e: -e[0]
        )
        for hope, clause, options, number in endings:
            # Recursion may derive more than it seems to, or go round in a circle and derive nothing.
            size, left = self._setting.language.size_of(clause), self._weight * len(self._sampled)
            at_most = self._worth(left, 0, size) if clause.is_recursive else hope
            if not trials[clause.is_recursive] or at_most <= self._to_beat:
                continue
            trials[clause.is_recursive] -= 1
            outcome = yield from examples.trying([*self._recursive, clause], self._before)
            right = self._weight * np.count_nonzero(outcome.covered[self._sampled])
            wrong = outcome.wrong[~self._lost.holds(outcome.wrong)]
            if not outcome.whole and not len(wrong):
                self._setting.reached.add("derived")
            worth = self._worth(right, len(wrong), size)
            if outcome.whole and right and self._tolerable(right, len(wrong)) and worth > self._to_beat:
                self.best = Found(worth, clause, outcome, options.story(number))
            unseen = examples.negatives.holds(wrong).sum() < min(len(wrong) / 2, _ENOUGH_COUNTEREXAMPLES)
            if unseen and hope >= self._to_beat and self._restarts < _MOST_RESTARTS:
                self._restarts += 1
                examples.add_negatives(wrong)
                return True
        return False

    def _endings(self, options: Options) -> Iterator[tuple[float, Clause, Options, int]]:
        right, wrong = self._weight * options.right, options.wrong
        hopes = right - wrong - 0.01 * options.new - 0.02 * (np.arange(len(options)) % 2)
        fit = options.allowed & self._tolerable(right, wrong) & ((hopes > self._to_beat) | options.calls)
        numbers = np.flatnonzero(fit & self._has_room(options))
        for number in numbers[np.argsort(-hopes[numbers], kind="stable")][:_ENDINGS_PER_DRAFT].tolist():
            if (clause := options.draft.clause.plus(options.literal(number))).is_safe:
                yield (
                    self._worth(right[number], wrong[number], self._setting.language.size_of(clause)),
                    clause,
                    options,
                    number,
                )

    def _tolerable(self, right: Any, wrong: Any) -> Any:
        return wrong <= self._noise * (right + wrong)

    def _worth(self, right: Any, wrong: int, size: float) -> Any:
        return right - wrong - size * self._setting.examples.price(exact=not wrong)

    @property
    def _to_beat(self) -> float:
        return -np.inf if self.best is None else self.best.worth

    def _has_room(self, options: Options) -> np.ndarray:
        return options.new <= max(0, self._setting.bounds.max_variables - len(options.draft.types))

    def _usable(self, options: Options, length: int) -> np.ndarray:
        """Literals that change something, fit the bounds and leave enough positives to beat the best."""
        setting, draft, right = self._setting, options.draft, self._weight * options.right
        changes = (options.new > 0) | (options.negatives_kept < len(draft.bindings) - draft.positives)
        usable = options.allowed & changes & (self._worth(right, 0, length + 1) > self._to_beat)
        if len(self._lost):  # pruning would drop a long clause that explains so little
            usable &= right > (length + 2) * setting.examples.price(exact=False)
        for bound, within in (
            ("max_variables", self._has_room(options)),
            ("bindings", options.positives + options.negatives <= MOST_BINDINGS),
        ):
            if (usable & ~within).any():
                setting.reached.add(bound)
            usable &= within
        return np.flatnonzero(usable)

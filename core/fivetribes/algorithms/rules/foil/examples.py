"""The examples: all of them for judging clauses, and a sample for steering the search."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import Clause
from fivetribes.algorithms.rules.foil.derivation import MOST_DERIVED, deriving
from fivetribes.algorithms.rules.foil.language import Language
from fivetribes.algorithms.rules.foil.store import RowSet, Store
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.sampling import sample_of
from fivetribes.data.facts import Relation

MOST_POSITIVES, MOST_NEGATIVES = 300, 600  # in a sample
_MOST_COUNTEREXAMPLES = 150  # added at a time
_ALWAYS_DERIVABLE = 5000
_WORK_PER_BINDING = 10  # making one takes about as long as this many look-ups


class Outcome(NamedTuple):
    """What some clauses derive."""

    derived: np.ndarray
    covered: np.ndarray  # whether each positive example is among them
    wrong: np.ndarray  # those that are negative
    whole: bool = True  # False if there were too many to derive

    @property
    def missed(self) -> int:
        return int(np.count_nonzero(~self.covered))

    @property
    def errors(self) -> float:
        return len(self.wrong) + self.missed if self.whole else math.inf


class Examples:
    """Where no negatives are given, the world is closed: every other tuple of the right types is one."""

    def __init__(self, given: Relation, store: Store, language: Language, rng: np.random.Generator) -> None:
        self._store, self._rng = store, rng
        self.positives, self.closed = given.positives, not len(given.negatives)
        self._true, self._false = RowSet.of(given.positives), RowSet.of(given.negatives)
        self.work = 0  # look-ups so far, which bound the search alike on every computer
        negatives = self._unlisted(language) if self.closed else given.negatives
        self.negatives = RowSet.of(self.sample(negatives, MOST_NEGATIVES))
        self.nothing = Outcome(self.positives[:0], np.zeros(len(self.positives), bool), self.positives[:0])

    def sample(self, rows: np.ndarray, most: int) -> np.ndarray:
        return rows if len(rows) <= most else rows[sample_of(len(rows), most, self._rng)]

    def _unlisted(self, language: Language) -> np.ndarray:
        domains, draws = [language.members(kind) for kind in language.head_types], 10 * MOST_NEGATIVES
        if math.prod(map(len, domains)) <= draws:
            columns = [grid.ravel() for grid in np.meshgrid(*domains, indexing="ij")]
        else:
            columns = [self._rng.choice(domain, draws) for domain in domains]
        rows = np.column_stack(columns)
        return rows[~self._true.holds(rows)]

    def add_negatives(self, wrong: np.ndarray) -> None:
        """A sample misses rare near misses, so those that a clause turns out to derive join it."""
        self.negatives.add(self.sample(wrong[~self.negatives.holds(wrong)], _MOST_COUNTEREXAMPLES))

    def trying(self, clauses: Sequence[Clause], start: Outcome | None = None) -> Pauses[Outcome]:
        """Derive from the background, and from what is derived in `start`. No example is looked up."""
        most = min(MOST_DERIVED, 2 * len(self.positives) + _ALWAYS_DERIVABLE) if self.closed else MOST_DERIVED
        facts, whole, work = yield from deriving(clauses, self._store, (start or self.nothing).derived, most)
        self.work += _WORK_PER_BINDING * work
        wrong = ~self._true.holds(facts.rows) if self.closed else self._false.holds(facts.rows)
        return Outcome(facts.rows, facts.holds(self.positives), facts.rows[wrong], whole)

    def price(self, exact: bool) -> float:
        """How many errors a literal must mend to earn its place: more where there are signs of noise."""
        count = len(self.positives)
        return min(count / 20, 0.2 if exact else 1 + count / 300)

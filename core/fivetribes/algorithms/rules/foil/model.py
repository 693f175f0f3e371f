"""A learnt logic program, with how each clause was found."""

from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import ANY, TESTS, Clause, Literal
from fivetribes.algorithms.rules.foil.derivation import MOST_DERIVED, deriving
from fivetribes.algorithms.rules.foil.store import Store
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.contract.theory import Theory
from fivetribes.data.facts import Facts, Relation
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted

MOST_LITERALS, MOST_VARIABLES, MOST_CLAUSES = 12, 26, 200


class Candidate(NamedTuple):
    literal: str
    gain: float
    right: int  # positive examples of the sample that the clause would still cover
    wrong: int


class Choice(NamedTuple):
    taken: Candidate
    rivals: tuple[Candidate, ...]  # those with the highest gains
    weighed: int


class Attempt(NamedTuple):
    choices: tuple[Choice, ...]
    fate: str  # in English, such as "clause 2" or "dropped"


class Program(Theory):
    clauses: tuple[Clause, ...]
    covered_by: np.ndarray  # for each positive example, the clause whose addition derives it, or -1
    wrong: int  # negative examples that it derives
    attempts: tuple[Attempt, ...] = ()  # in order; the last may still be growing
    growing: bool = False
    complete: bool = True  # False if errors remain and a bound cut the search short
    remarks: tuple[str, ...] = ()

    def deriving(self, facts: Facts) -> Pauses[Facts]:
        store, target = Store(facts), facts.examples
        found, whole, _ = yield from deriving(self.clauses, store, target.rows[:0], MOST_DERIVED)
        if not whole:
            raise InputError(
                tr(
                    "The clauses lead to too much in {name}: the limit is {most_derived:,} derived facts. "
                    "Split the file into parts that share no names.",
                    name=facts.name,
                    most_derived=MOST_DERIVED,
                )
            )
        relation = Relation(target.name, found.rows, np.zeros(len(found), np.int8))
        return Facts(tuple(store.constants), (relation,), self.target, name=facts.name)

    def needs(self) -> list[str]:
        used = (each.key for clause in self.clauses for each in clause.body if each.name not in TESTS)
        return [key for key in dict.fromkeys(used) if key != self.target]

    @property
    def head(self) -> Literal:
        name, _, arity = self.target.rpartition("/")
        return Literal(name, tuple(range(int(arity))))

    @property
    def is_recursive(self) -> bool:
        return any(clause.is_recursive for clause in self.clauses)

    @property
    def coverage(self) -> np.ndarray:
        """How many examples no clause derives, and then how many each clause adds."""
        return np.bincount(self.covered_by + 1, minlength=len(self.clauses) + 1)

    def caption(self) -> str:
        clauses = counted(len(self.clauses), "clause")
        return tr("{clauses}, recursive", clauses=clauses) if self.is_recursive else clauses

    def summary(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "clauses": [clause.written() for clause in self.clauses],
            "recursive": self.is_recursive,
            "complete": self.complete,
        }

    def text(self) -> str:
        """Valid Prolog. Tabling makes it end on cyclic facts, as bottom-up derivation does here."""
        parts = [f":- table {self.target}."] * self.is_recursive
        for number, (clause, count) in enumerate(zip(self.clauses, self.coverage[1:], strict=True)):
            examples = counted(count, "more example" if number else "example")
            comment = tr("Clause {number} derives {examples}", number=number + 1, examples=examples)
            parts.append(f"% {comment}\n{clause.written()}")
        return "\n\n".join(parts)

    def notes(self) -> list[str]:
        return list(self.remarks)

    def verify(self) -> None:
        require(len(self.clauses) <= MOST_CLAUSES, "it has too many clauses")
        require(all(self._is_sound(clause) for clause in self.clauses), "a clause is garbled")
        covered = self.covered_by
        sound = is_array(covered, np.int32, covered.size) and within(covered, -1, len(self.clauses))
        require(sound, "its coverage is garbled")

    def _is_sound(self, clause: Clause) -> bool:
        head, body = clause
        calls = [each for each in body if clause.calls_itself(each)]
        return (
            head.key == self.target
            and head.terms == tuple(range(len(head.terms)))
            and 0 < len(body) <= MOST_LITERALS
            and all(0 <= variable < MOST_VARIABLES for variable in clause.variables)
            and all(len(t.terms) == 2 and t.variables and ANY not in t.terms for t in body if t.name in TESTS)
            and len(calls) <= 1
            and all(call.binds for call in calls)
            and clause.is_safe
        )

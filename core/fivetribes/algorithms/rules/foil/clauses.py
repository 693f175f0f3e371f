"""Horn clauses, and how Prolog writes them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Term = int | str  # a variable's number, or a constant as Prolog writes it
ANY = -1  # Prolog's _
EQUAL = "="
# Each test, and how its negation is written. A relation with such a name would be in quotes.
TESTS = {EQUAL: "\\=", "<": ">=", "=<": ">"}


class Literal(NamedTuple):
    name: str
    terms: tuple[Term, ...]
    negated: bool = False

    @property
    def key(self) -> str:
        return f"{self.name}/{len(self.terms)}"

    @property
    def variables(self) -> set[int]:
        return {term for term in self.terms if isinstance(term, int) and term != ANY}

    @property
    def binds(self) -> bool:
        """Whether it can give its variables values, rather than only test them."""
        return not self.negated and self.name not in TESTS

    def written(self, unnamed: Iterable[int] = ()) -> str:
        terms = [_written(term, {ANY, *unnamed}) for term in self.terms]
        if self.name in TESTS:
            return f"{terms[0]} {TESTS[self.name] if self.negated else self.name} {terms[1]}"
        return "\\+ " * self.negated + f"{self.name}({', '.join(terms)})"


def _written(term: Term, unnamed: set[int]) -> str:
    if isinstance(term, str):
        return term
    return "_" if term in unnamed else chr(ord("A") + term % 26) + str(term // 26 or "")


class Clause(NamedTuple):
    """The head's terms are the variables from 0 up."""

    head: Literal
    body: tuple[Literal, ...] = ()

    def plus(self, literal: Literal) -> "Clause":
        return Clause(self.head, (*self.body, literal))

    def calls_itself(self, literal: Literal) -> bool:
        return literal.name == self.head.name and len(literal.terms) == len(self.head.terms)

    @property
    def is_recursive(self) -> bool:
        return any(map(self.calls_itself, self.body))

    @property
    def variables(self) -> set[int]:
        return self.head.variables.union(*(literal.variables for literal in self.body))

    @property
    def is_safe(self) -> bool:
        """Whether facts give every variable its values, so that the clause can list what it implies."""
        bound = set[int]().union(*(literal.variables for literal in self.body if literal.binds))
        for literal in self.body:
            if is_ready(literal, bound):
                bound |= literal.variables
        return self.variables <= bound

    @property
    def is_linked(self) -> bool:
        """Whether its literals tie the head's variables together. If not, it pairs everything with all."""
        fixed = [each.variables for each in self.body if each.name == EQUAL and not each.negated]
        links = [each.variables for each in self.body if each.binds or each.name in ("<", "=<")] + fixed
        reached = {0}.union(*(link for link in fixed if len(link) == 1))
        for _ in links:
            reached = reached.union(*(link for link in links if link & reached))
        return self.head.variables <= reached

    def tidied(self) -> "Clause":
        """In an order that Prolog can run, with variables numbered as they come."""
        waiting, bound = list(self.body), set[int]()
        numbers: dict[Term, Term] = {term: term for term in self.head.terms}
        body = []
        while waiting:
            ready = [each for each in waiting if each.binds or is_ready(each, bound)] or waiting
            literal = min(
                ready, key=lambda each: (self.calls_itself(each), not each.variables & (bound or {0}))
            )
            waiting.remove(literal)
            bound |= literal.variables
            for term in literal.terms:
                if term in literal.variables:
                    numbers.setdefault(term, len(numbers))
            body.append(literal._replace(terms=tuple(numbers.get(term, term) for term in literal.terms)))
        return Clause(self.head, tuple(body))

    def written(self) -> str:
        uses = Counter(term for literal in (self.head, *self.body) for term in literal.terms)
        lone = [variable for variable in self.variables if uses[variable] == 1]
        return f"{self.head.written()} :- {', '.join(each.written(lone) for each in self.body) or 'true'}."


def is_ready(test: Literal, bound: set[int]) -> bool:
    """A test needs values for its variables, except that `=` can give one side the other's."""
    unknown = test.variables - bound
    assigns = test.name == EQUAL and not test.negated and test.terms[0] != test.terms[1]
    return len(unknown) <= assigns


def size_of(clauses: Sequence[Clause]) -> float:
    """Literals in the bodies. Fractions break ties, for no negation, few variables and right recursion."""
    return sum(
        len(clause.body)
        + 2 * (not clause.is_linked)
        + sum(0.05 if literal.name in TESTS else 0.1 for literal in clause.body if literal.negated)
        + 0.02 * len(clause.variables)
        - sum(0.01 - 0.005 * (each.terms[0] == 0) for each in clause.body if clause.calls_itself(each))
        for clause in clauses
    )

"""The literals that could come next in a clause, given the types of its variables."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import ANY, EQUAL, Clause, Literal, Term, size_of
from fivetribes.algorithms.rules.foil.store import Store
from fivetribes.data.facts import Facts

MOST_CANDIDATES = 20_000  # for one place in one clause
_MOST_VALUES = 50  # of one type, that a clause may name
_MOST_THRESHOLDS = 24

Types = tuple[int, ...]


class Family(NamedTuple):
    """Literals of one relation that know the same places, and so share an index."""

    pattern: Literal  # with ANY in every place
    places: tuple[int, ...]
    choices: np.ndarray  # the terms for those places, as `probe` takes them
    new_types: Types  # of the other places


class Language:
    """Argument places that share a constant have one type, and a variable goes only where its type does."""

    def __init__(self, facts: Facts, store: Store) -> None:
        self._store, self._target = store, facts.examples
        relations = [(each, each.plain) for each in facts.background] + [(self._target, self._target.rows)]
        self._type_of = _joined_types([column for _, rows in relations for column in rows.T], facts)
        self._types = {each.key: tuple(self._type_of[rows[0]].tolist()) for each, rows in relations}
        self.head_types = self._types[facts.target]
        # A type that is never a first argument holds values, such as colours or ages, rather than things.
        self._values = {kind for types in self._types.values() for kind in types}
        self._values -= {types[0] for types in self._types.values()}
        uses = np.bincount(np.concatenate([rows.ravel() for _, rows in relations]))
        self._named = {kind: _commonest(self.members(kind), uses) for kind in self._values}
        self._numeric = {k for k in self._values if not np.isnan(store.numbers[self.members(k)]).any()}
        self._bulks = {each.key: math.log(len(each.plain)) for each in facts.background}
        self._families: dict[tuple[Types, bool], list[Family]] = {}
        self.crowded = False  # whether some place had more than MOST_CANDIDATES

    def size_of(self, clause: Clause) -> float:
        """The last ties go to smaller relations, which say more: `parent` rather than `ancestor`."""
        return size_of([clause]) + 1e-5 * sum(self._bulks.get(literal.key, 0) for literal in clause.body)

    def members(self, kind: int) -> np.ndarray:
        return np.flatnonzero(self._type_of == kind).astype(np.int32)

    def families(self, types: Types, recursive: bool) -> list[Family]:
        if (types, recursive) not in self._families:
            keys = [key for key in self._types if recursive or key != self._target.key]
            self._families[types, recursive] = [f for key in keys for f in self._of(key, types, len(keys))]
        return self._families[types, recursive]

    def _of(self, key: str, types: Types, relations: int) -> Iterator[Family]:
        wanted, room = self._types[key], MOST_CANDIDATES // relations
        pattern = Literal(key.rpartition("/")[0], (ANY,) * len(wanted))
        # A recursive call only tests variables that facts have bound, so Prolog can make it last.
        sizes = [len(wanted)] if key == self._target.key else range(1, len(wanted) + 1)
        for places in (each for size in sizes for each in combinations(range(len(wanted))[::-1], size)):
            places = places[::-1]
            choices = list(islice(self._choices([wanted[at] for at in places], types), room + 1))
            if key == self._target.key:
                choices = [terms for terms in choices if terms != tuple(range(len(wanted)))]
            self.crowded |= len(choices) > room
            if choices := choices[:room]:
                room -= len(choices)
                others = tuple(kind for at, kind in enumerate(wanted) if at not in places)
                yield Family(pattern, places, np.array(choices, np.int32), others)

    def _choices(self, wanted: Sequence[int], types: Types) -> Iterator[tuple[int, ...]]:
        """Old variables in all the places, or a constant in one of them."""
        variables = [[at for at, kind in enumerate(types) if kind == each] for each in wanted]
        yield from product(*variables)
        for at, kind in enumerate(wanted if len(wanted) > 1 else ()):
            constants = [-1 - code for code in self._named.get(kind, ())]
            yield from product(*variables[:at], constants, *variables[at + 1 :])

    def literal(self, family: Family, choice: int, negated: bool, variables: int) -> Literal:
        known = dict(zip(family.places, family.choices[choice].tolist(), strict=True))
        terms: list[Term] = []
        for at in range(len(family.pattern.terms)):
            if at in known:
                terms.append(known[at] if known[at] >= 0 else self._store.constants[-1 - known[at]])
            else:
                terms.append(ANY if negated else variables)
                variables += 1
        return Literal(family.pattern.name, tuple(terms), negated)

    def tests(self, types: Types, positives: np.ndarray) -> Iterator[Literal]:
        """Equalities and comparisons. Thresholds are values that the positive bindings have."""
        constants = self._store.constants
        for one, other in combinations(range(len(types)), 2):
            if types[one] == types[other]:
                yield Literal(EQUAL, (one, other))
                if types[one] in self._numeric:
                    yield from (Literal("<", (one, other)), Literal("<", (other, one)))
        for variable, kind in enumerate(types):
            if variable < len(self.head_types):
                yield from (Literal(EQUAL, (variable, constants[c])) for c in self._named.get(kind, ()))
            if kind in self._numeric:
                codes = np.unique(positives[:, variable])
                codes = codes[np.argsort(self._store.numbers[codes], kind="stable")]
                spread = np.linspace(0, len(codes) - 1, min(len(codes), _MOST_THRESHOLDS)).round().astype(int)
                for code in codes[spread].tolist():
                    yield from (Literal(name, (variable, constants[code])) for name in ("<", "=<"))


def _joined_types(columns: list[np.ndarray], facts: Facts) -> np.ndarray:
    """A type for each constant, shared by all that ever stand in one column."""
    types = np.full(len(facts.constants), -1)
    for kind, column in enumerate(columns):
        met = np.zeros(len(columns) + 1, bool)
        met[types[column]] = True
        met[-1] = False
        types[met[types]] = types[column] = kind
    return types


def _commonest(codes: np.ndarray, uses: np.ndarray) -> list[int]:
    codes = codes[uses[codes] > 1]
    return codes[np.argsort(-uses[codes], kind="stable")][:_MOST_VALUES].tolist()

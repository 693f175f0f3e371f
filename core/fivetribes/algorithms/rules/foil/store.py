"""Facts with hash indexes, and joining bindings to them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import ANY, EQUAL, TESTS, Literal, Term
from fivetribes.algorithms.rules.foil.kernels import probe
from fivetribes.data.facts import Facts

SLICE = 200_000  # rows between chances to stop
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")
_COMPARE = {"<": np.less, "=<": np.less_equal}
_OPPOSITE = {"<": np.greater_equal, "=<": np.greater}


class RowSet:
    """Different rows of codes, in the order in which they came."""

    def __init__(self, width: int) -> None:
        self._whole = np.arange(width, dtype=np.int32)[None]
        self._slots, self._keys = np.full(1, -1, np.int32), np.empty((0, width), np.int32)
        self._count = 0

    @classmethod
    def of(cls, rows: np.ndarray) -> "RowSet":
        made = cls(rows.shape[1])
        made.add(rows)
        return made

    def __len__(self) -> int:
        return self._count

    @property
    def rows(self) -> np.ndarray:
        return self._keys[: self._count]

    def add(self, rows: np.ndarray) -> np.ndarray:
        """Gives the position of each."""
        if self._count + len(rows) > len(self._keys):
            held, room = self.rows, 1 << (self._count + len(rows)).bit_length()
            self._slots = np.full(4 * room, -1, np.int32)
            self._keys, self._count = np.empty((room, held.shape[1]), np.int32), 0
            self._probe(held, self._whole, True)
        return self._probe(rows, self._whole, True)[0]

    def positions(self, rows: np.ndarray, choices: np.ndarray) -> np.ndarray:
        """See `probe`."""
        return self._probe(rows, choices, False)

    def holds(self, rows: np.ndarray) -> np.ndarray:
        return self.positions(rows, self._whole)[0] >= 0

    def _probe(self, rows: np.ndarray, choices: np.ndarray, adding: bool) -> np.ndarray:
        rows = np.ascontiguousarray(rows, np.int32)
        found, self._count = probe(self._slots, self._keys, self._count, rows, choices, adding)
        return found


class Index:
    """A relation's rows, grouped by their values in some places."""

    def __init__(self, rows: np.ndarray, places: tuple[int, ...]) -> None:
        self.keys, self._rows = RowSet(len(places)), rows
        self._groups = self.keys.add(rows[:, places])
        self.sizes = np.bincount(self._groups).astype(np.int64)

    @cached_property
    def _in_order(self) -> tuple[np.ndarray, np.ndarray]:
        return self._rows[np.argsort(self._groups, kind="stable")], np.cumsum(self.sizes)

    def members(self, groups: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows of all these groups, a slice at a time, and for each the position in `groups`."""
        (rows, group_ends), sizes = self._in_order, self.sizes[groups]
        ends, first = np.cumsum(sizes), 0
        while first < len(groups):
            before = ends[first] - sizes[first]
            last = max(first + 1, int(np.searchsorted(ends, before + SLICE, side="right")))
            askers = np.repeat(np.arange(first, last), sizes[first:last])
            yield askers, rows[np.arange(before, ends[last - 1]) + group_ends[groups[askers]] - ends[askers]]
            first = last


class Store:
    """Bindings are int32 arrays of codes, with a column for each variable."""

    def __init__(self, facts: Facts) -> None:
        self.constants = list(facts.constants)
        self._rows = {relation.key: relation.plain for relation in facts.background}
        self._indexes: dict[str, dict[tuple[int, ...], Index]] = {}

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {constant: code for code, constant in enumerate(self.constants)}

    @cached_property
    def numbers(self) -> np.ndarray:
        """Of each constant; NaN for a name."""
        return np.array([float(each) if _NUMBER.fullmatch(each) else np.nan for each in self.constants])

    def code_of(self, constant: str) -> int:
        """A clause may name a constant that these facts do not."""
        if constant not in self._codes:
            self._codes[constant] = len(self.constants)
            self.constants.append(constant)
            vars(self).pop("numbers", None)
        return self._codes[constant]

    def coded(self, terms: Sequence[Term]) -> list[int]:
        """As `probe` takes them."""
        return [term if isinstance(term, int) else -1 - self.code_of(term) for term in terms]

    def put(self, key: str, rows: np.ndarray) -> None:
        self._rows[key], self._indexes[key] = rows, {}

    def index(self, literal: Literal, places: tuple[int, ...]) -> Index:
        indexes = self._indexes.setdefault(literal.key, {})
        if places not in indexes:
            rows = self._rows.get(literal.key, np.empty((0, len(literal.terms)), np.int32))
            indexes[places] = Index(rows, places)
        return indexes[places]

    def passes(self, bindings: np.ndarray, test: Literal) -> np.ndarray:
        left, right = (bindings[:, term] if term >= 0 else -1 - term for term in self.coded(test.terms))
        if test.name == EQUAL:
            return np.equal(left, right) != test.negated
        return (_OPPOSITE if test.negated else _COMPARE)[test.name](self.numbers[left], self.numbers[right])

    def joined(
        self, bindings: np.ndarray, literal: Literal, bound: set[int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The bindings that satisfy a literal, a slice at a time, and which of the given each came from."""
        new = literal.variables - bound
        if literal.name in TESTS:
            if new:  # `=` gives it the value of the other side
                variable, other = self.coded(sorted(literal.terms, key=lambda term: term not in new))
                bindings = bindings.copy()
                bindings[:, variable] = bindings[:, other] if other >= 0 else -1 - other
            kept = np.flatnonzero(self.passes(bindings, literal))
            yield kept, bindings[kept]
            return
        places = tuple(at for at, term in enumerate(literal.terms) if term != ANY and term not in new)
        index, known = self.index(literal, places), self.coded([literal.terms[at] for at in places])
        groups = index.keys.positions(bindings, np.array([known], np.int32))[0]
        kept = np.flatnonzero((groups < 0) == literal.negated)
        if not new:
            yield kept, bindings[kept]
            return
        for askers, rows in index.members(groups[kept]):
            sources = kept[askers]
            longer, agreed = bindings[sources], np.ones(len(sources), bool)
            for variable in new:
                first, *others = (at for at, term in enumerate(literal.terms) if term == variable)
                longer[:, variable] = rows[:, first]
                for at in others:
                    agreed &= rows[:, at] == rows[:, first]
            yield (sources, longer) if agreed.all() else (sources[agreed], longer[agreed])

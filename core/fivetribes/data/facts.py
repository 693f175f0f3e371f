"""Ground facts such as `parent(ann, bob)`, with examples of the relation to be learnt."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from fivetribes.data.origin import Origin
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import marked, tr
from fivetribes.words import counted, listed

MOST_ARGUMENTS = 8
NEGATIVE, PLAIN, POSITIVE = -1, 0, 1
MARKS = {PLAIN: tr("fact"), POSITIVE: tr("positive example"), NEGATIVE: tr("negative example")}

_BARE = re.compile(r"[^\W\d_]\w*")
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"})
_UNESCAPES = {"n": "\n", "t": "\t"}


def as_atom(text: str) -> str:
    """A name as Prolog writes it: in quotes, unless it is one word that begins with no capital."""
    return text if _BARE.fullmatch(text) and not text[0].isupper() else f"'{text.translate(_ESCAPES)}'"


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _UNESCAPES.get(found[1], found[1]), text)


def unquoted(atom: str) -> str:
    return unescaped(atom[1:-1]) if atom.startswith("'") and atom.endswith("'") else atom


def row_keys(rows: np.ndarray) -> np.ndarray:
    """A number for each row of codes, which is equal where the rows are."""
    keys, radix = np.zeros(len(rows), np.int64), int(rows.max(initial=0)) + 1
    for column in rows.T:
        if int(keys.max(initial=0)) >= 2**62 // radix:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * radix + column
    return keys


def among(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of the rows are in `others` too."""
    keys = row_keys(np.concatenate([rows, others]))
    wanted, held = keys[: len(rows)], np.append(np.sort(keys[len(rows) :]), -1)
    return held[np.searchsorted(held[:-1], wanted)] == wanted


@dataclass(frozen=True, eq=False)
class Relation:
    name: str  # as Prolog writes it
    rows: np.ndarray  # int32 positions in `Facts.constants`, a column for each argument; no row comes twice
    marks: np.ndarray  # int8 keys of MARKS

    @property
    def arity(self) -> int:
        return self.rows.shape[1]

    @property
    def key(self) -> str:
        return f"{self.name}/{self.arity}"

    @cached_property
    def plain(self) -> np.ndarray:
        return self.rows[self.marks == PLAIN]

    @cached_property
    def positives(self) -> np.ndarray:
        """Plain facts of the target are examples of it too."""
        return self.rows[self.marks != NEGATIVE]

    @cached_property
    def negatives(self) -> np.ndarray:
        return self.rows[self.marks == NEGATIVE]

    @property
    def counts(self) -> tuple[int, ...]:
        """In the order of MARKS."""
        return tuple(int(np.count_nonzero(self.marks == mark)) for mark in MARKS)


@dataclass(frozen=True, eq=False)
class Facts:
    constants: tuple[str, ...]  # as Prolog writes them
    relations: tuple[Relation, ...]
    target: str  # a relation's key, such as "ancestor/2". New facts may hold no such relation.
    ignored: tuple[str, ...] = ()  # keys too
    name: str = "facts"
    notes: tuple[str, ...] = ()
    origin: Origin | None = None

    kind: ClassVar[str] = marked("facts")

    def __len__(self) -> int:
        return int(self._ends[-1])

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.cumsum([0, *(len(relation.rows) for relation in self.relations)])

    @property
    def arrays(self) -> list[np.ndarray]:
        return [array for relation in self.relations for array in (relation.rows, relation.marks)]

    @cached_property
    def examples(self) -> Relation:
        """The target relation."""
        name, _, arity = self.target.rpartition("/")
        empty = Relation(name, np.empty((0, int(arity)), np.int32), np.empty(0, np.int8))
        return next((relation for relation in self.relations if relation.key == self.target), empty)

    @property
    def background(self) -> list[Relation]:
        """Those whose plain facts a clause may use. Examples of other relations are not knowledge."""
        return [relation for relation in self.relations if self.role_of(relation) == "input"]

    def role_of(self, relation: Relation) -> str:
        if relation.key == self.target:
            return "target"
        return "input" if relation.key not in self.ignored and len(relation.plain) else "ignored"

    def title_of(self, key: str) -> str:
        """The name alone, unless two relations have it."""
        name = key.rpartition("/")[0]
        return unquoted(name) if self._namesakes.get(name, 0) < 2 else key

    @cached_property
    def _namesakes(self) -> dict[str, int]:
        return Counter(relation.name for relation in self.relations)

    @property
    def sizes(self) -> list[str]:
        relations, constants = len(self.relations), len(self.constants)
        return [counted(len(self), "fact"), counted(relations, "relation"), counted(constants, "constant")]

    def find(self, name: str) -> Relation:
        """By its name, or as in `parent/2`."""
        found = [r for r in self.relations if name.strip() in (r.key, r.name, unquoted(r.name))]
        if not found:
            raise unknown_name("relation", name, [self.title_of(each.key) for each in self.relations])
        if len(found) > 1:
            raise InputError(
                tr(
                    "{name} has {found}. Name one like that.",
                    name=self.name,
                    found=listed(each.key for each in found),
                )
            )
        return found[0]

    def with_roles(self, target: str | None = None, ignore: Iterable[str] = ()) -> "Facts":
        key = self.target if target is None else self.find(target).key
        ignored = tuple(dict.fromkeys([*self.ignored, *(self.find(name).key for name in ignore)]))
        if key in ignored[len(self.ignored) :]:
            raise InputError(
                tr(
                    "“{title_of}” is the target, so name another to learn or to ignore.",
                    title_of=self.title_of(key),
                )
            )
        if (key, ignored) == (self.target, self.ignored):
            return self
        return replace(self, target=key, ignored=tuple(each for each in ignored if each != key))

    def aimed_like(self, other: "Facts") -> "Facts":
        """With the other's target and ignored relations, as a test needs."""
        same = (self.target, self.ignored) == (other.target, other.ignored)
        return self if same else replace(self, target=other.target, ignored=other.ignored)

    def written(self, relation: Relation, row: np.ndarray) -> str:
        return f"{relation.name}({', '.join(self.constants[code] for code in row.tolist())})"

    def fact(self, position: int) -> tuple[str, str]:
        """Its text and its mark, counting through one relation after another."""
        at = int(np.searchsorted(self._ends, position, side="right")) - 1
        relation, row = self.relations[at], position - self._ends[at]
        return self.written(relation, relation.rows[row]), MARKS[relation.marks[row]]

    def lines(self) -> Iterator[str]:
        """The target's true facts, as Prolog."""
        return (f"{self.written(self.examples, row)}." for row in self.examples.positives)

    def named_rows(self) -> np.ndarray:
        """The target's true facts, with a name in each cell."""
        return np.array([unquoted(each) for each in self.constants], object)[self.examples.positives]

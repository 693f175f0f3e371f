"""JSON back into values. None of it is trusted yet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from fivetribes.contract.soundness import Damaged, are_lists, require, within
from fivetribes.errors import InputError, NoPlugin
from fivetribes.storage.members import Members
from fivetribes.storage.packing import MOST_FIELDS, MOST_LEVELS, TEXTS_PER_SLICE, Lost, Tagged
from fivetribes.translation import tr

_PLAIN = frozenset({str, int, float, bool, type(None)})
_BYTES_PER_TEXT = 32  # besides its letters
_ROWS_AT_ONCE = 1 << 14


class Unfamiliar(Damaged):
    """More likely the work of another version than of damage."""


class Unpacker:
    """Whatever is in a member that cannot be read becomes `Lost`."""

    def __init__(self, members: Members) -> None:
        self.members = members
        self._made: dict[str, Any] = {}  # so that naming a thing many times costs nothing
        self.makers: dict[str, Callable[[Any], Any]] = {
            "$array": self._array,
            "$fields": self._records,
            "$texts": self._texts,
        }

    def document(self, name: str) -> Any:
        with garbled_as_damage():
            return self.unpacked(self.members.json(name), 0)

    def unpacked(self, value: Any, level: int) -> Any:
        """It works in place, which halves the memory that a large text takes."""
        require(level <= MOST_LEVELS, "its values are nested too deeply")
        if isinstance(value, dict) and len(value) == 1 and (tag := next(iter(value))).startswith("$"):
            return self._tagged(tag, value[tag], level)
        for key, each in _inside(value):
            value[key] = self.unpacked(each, level + 1)
        return value

    def lost(self, reason: object) -> Lost:
        self.members.all_read = False
        return Lost(str(reason))

    def _tagged(self, tag: str, inner: Any, level: int) -> Any:
        if tag == "$number":
            return float(inner)
        if tag == "$lost":
            return Lost(str(inner))
        if tag == "$record":
            return Tagged(str(inner[0]), dict(self.unpacked(inner[1], level + 1)))
        if tag == "$pairs":
            return {_hashable(key): each for key, each in self.unpacked(inner, level + 1)}
        if (key := f"{tag}{inner!r}") not in self._made:
            try:
                require(tag in self.makers, "it holds a kind of value that this version does not know")
                self._made[key] = self.makers[tag](inner)
            except Damaged as damage:
                self._made[key] = self.lost(damage)
        return self._made[key]

    def _array(self, name: str) -> np.ndarray:
        require(str(name).startswith("arrays/"), "it names a part that no project has")
        return self.members.array(name)

    def _records(self, names: dict[str, str]) -> np.ndarray:
        require(0 < len(names) <= MOST_FIELDS, "a table of nodes has too many fields")
        fields = {field: self._array(name) for field, name in names.items()}
        lengths = {each.shape[:1] for each in fields.values()}
        require(len(lengths) == 1 and () not in lengths, "a table of nodes has fields of different lengths")
        layout = np.dtype([(field, each.dtype, each.shape[1:]) for field, each in fields.items()], align=True)
        require(layout.itemsize, "a table of nodes has nothing in its fields")
        records = np.zeros(lengths.pop(), layout)
        for first in range(0, len(records), _ROWS_AT_ONCE):  # which stay in the cache
            for field, each in fields.items():
                records[field][first : first + _ROWS_AT_ONCE] = each[first : first + _ROWS_AT_ONCE]
        return records

    def _texts(self, names: list[str]) -> tuple[str, ...]:
        joined, ends = map(self._array, names)
        require(are_lists(np.uint8, joined) and are_lists(np.int64, ends), "a list of texts is garbled")
        edges = np.append(0, ends)
        require(within(edges[:-1], 0, ends + 1) and edges[-1] == len(joined), "a list of texts is garbled")
        self.members.allow(_BYTES_PER_TEXT * len(ends), tr("a list of texts"))
        texts: list[str] = []
        for first in range(0, len(ends), TEXTS_PER_SLICE):
            part = edges[first : first + TEXTS_PER_SLICE + 1]
            letters, places = joined[part[0] : part[-1]].tobytes(), pairwise((part - part[0]).tolist())
            texts += [letters[start:end].decode("utf-8", "surrogatepass") for start, end in places]
        return tuple(texts)


def _inside(value: Any) -> list[tuple[Any, Any]]:
    """The parts that are more than plain values, each with its key or position."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [(key, each) for key, each in parts if type(each) not in _PLAIN]


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key


def require_whole(value: Any) -> None:
    """Raises for the first thing inside that is lost."""
    if isinstance(value, Lost):
        raise Damaged(value.reason)
    for _, each in _inside(value.fields if isinstance(value, Tagged) else value):
        require_whole(each)


class Stored(BaseModel):
    """The layout of part of a project. A field that is added later needs a default, for older files."""

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid", defer_build=True)

    @classmethod
    def checked(cls, stored: Any) -> Self:
        require_whole(stored)
        with garbled_as_damage():
            return cls.model_validate(stored)


@contextmanager
def garbled_as_damage() -> Iterator[None]:
    """For code that meets stored values before anything has vouched for them."""
    try:
        yield
    except ValidationError as error:
        problems = error.errors(include_url=False, include_input=False)
        place = " ".join(str(part) for part in problems[0]["loc"][:4])[:80]
        if all(each["type"] in ("extra_forbidden", "unexpected_keyword_argument") for each in problems):
            raise Unfamiliar(
                tr("it has a setting that this version does not know ({place})", place=place)
            ) from None
        raise Damaged(tr("a value is missing or of the wrong kind ({place})", place=place)) from None
    except NoPlugin as error:  # one inside another
        raise InputError(error.reason) from None
    except (Damaged, MemoryError):
        raise
    except Exception as error:
        raise Damaged(
            tr("its parts do not fit together ({error})", error=str(error)[:120].rstrip("."))
        ) from error

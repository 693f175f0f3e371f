"""Values to and from JSON. What JSON lacks is an object with one key that begins with a dollar sign."""

import dataclasses
import hashlib
import json
import math
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from fivetribes.contract.model import Record
from fivetribes.contract.soundness import Damaged, require
from fivetribes.storage.members import ARRAY_KINDS, MOST_JSON_BYTES, Member, Members

_MOST_TEXTS_IN_JSON = 200  # parsing a million would hold up the window
_MOST_FIELDS = 100
_TEXTS_PER_SLICE = 20_000
_SIGNS_OF_GARBLING: tuple[type[Exception], ...] = (
    *(ValueError, TypeError, LookupError, AttributeError),
    *(ArithmeticError, RecursionError, AssertionError),
)

_array_names: dict[int, str] = {}  # by id, while the array lives, so that unchanged data is hashed once


class Tagged(NamedTuple):
    """A stored Record whose class has not been looked for."""

    kind: str
    fields: dict[str, Any]


class Lost(NamedTuple):
    """Stands for something that could not be stored or read, so that what is around it can be kept."""

    reason: str


class Unstorable(TypeError):
    pass


class Packer:
    """Collects members, each named after its contents, so that nothing is stored twice."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}

    def text(self, value: Any) -> bytes:
        text = json.dumps(self.packed(value), allow_nan=False, separators=(",", ":")).encode()
        if len(text) > MOST_JSON_BYTES:
            raise Unstorable("more than 64 MB of values that are not in arrays")
        return text

    def document(self, folder: str, value: Any) -> str:
        text = self.text(value)
        name = f"{folder}/{_digest(text)}.json"
        self.members[name] = text
        return name

    def packed(self, value: Any) -> Any:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and not math.isfinite(value):
            return {"$number": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, Lost):
            return {"$lost": value.reason}
        if isinstance(value, Record | Tagged):
            kind, fields = value if isinstance(value, Tagged) else (type(value).__name__, fields_of(value))
            return {"$record": [kind, self.packed(fields)]}
        if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
            return self.packed(fields_of(value))
        if isinstance(value, frozenset):
            return self.packed(sorted(value))
        if isinstance(value, Mapping):
            if all(isinstance(key, str) and not key.startswith("$") for key in value):
                return {key: self.packed(each) for key, each in value.items()}
            return {"$pairs": [[self.packed(key), self.packed(each)] for key, each in value.items()]}
        if isinstance(value, tuple | list):
            if len(value) > _MOST_TEXTS_IN_JSON and all(isinstance(each, str) for each in value):
                return self._texts(value)
            return [self.packed(each) for each in value]
        raise Unstorable(f"a {type(value).__name__}, which is neither an array nor a JSON value")

    def _array(self, array: np.ndarray) -> Any:
        if array.dtype.names:
            return {"$fields": {name: self._name(array[name]) for name in array.dtype.names}}
        return {"$array": self._name(array)}

    def _texts(self, texts: tuple[str, ...] | list[str]) -> Any:
        slices = [texts[first : first + _TEXTS_PER_SLICE] for first in range(0, len(texts), _TEXTS_PER_SLICE)]
        joined = b"".join(["".join(part).encode("utf-8", "surrogatepass") for part in slices])
        ends = np.concatenate([np.fromiter(map(len, part), np.int64) for part in slices]).cumsum()
        return {"$texts": [self._name(np.frombuffer(joined, np.uint8)), self._name(ends)]}

    def _name(self, array: np.ndarray) -> str:
        if array.dtype.kind not in ARRAY_KINDS:
            raise Unstorable("an array of Python objects")
        if (name := _array_names.get(id(array))) is None:
            by_column = array.flags.f_contiguous and not array.flags.c_contiguous
            heading = f"{array.dtype.str}{array.shape}{by_column}".encode()
            cells = array.ravel("F" if by_column else "C").view(np.uint8)
            name = _remembered(array, f"arrays/{_digest(heading, cells)}.npy")
        self.members[name] = array
        return name


class Unpacker:
    """Whatever is in a member that cannot be read becomes `Lost`."""

    def __init__(self, members: Members) -> None:
        self._members = members
        self._made: dict[str, Any] = {}  # so that naming a thing many times costs nothing
        self.makers: dict[str, Callable[[Any], Any]] = {
            "$array": self._array,
            "$fields": self._records,
            "$texts": self._texts,
        }

    def document(self, name: str) -> Any:
        with garbled_as_damage():
            return self.unpacked(self._members.json(name))

    def unpacked(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.unpacked(each) for each in value]
        if not isinstance(value, dict):
            return value
        if not (len(value) == 1 and next(iter(value)).startswith("$")):
            return {key: self.unpacked(each) for key, each in value.items()}
        ((tag, inner),) = value.items()
        if tag == "$number":
            return float(inner)
        if tag == "$record":
            return Tagged(str(inner[0]), dict(self.unpacked(inner[1])))
        if tag == "$pairs":
            return {tuple(key) if isinstance(key, list) else key: each for key, each in self.unpacked(inner)}
        try:
            require(tag != "$lost", str(inner))
            require(tag in self.makers, "it holds a kind of value that this version does not know")
            return self._once(self.makers[tag], inner)
        except Damaged as damage:
            return Lost(str(damage))

    def _once(self, make: Callable[[Any], Any], inner: Any) -> Any:
        if (key := f"{make.__name__}{inner!r}") not in self._made:
            try:
                self._made[key] = make(inner)
            except Damaged as damage:
                self._made[key] = Lost(str(damage))
        require_whole(self._made[key])
        return self._made[key]

    def _array(self, name: str) -> np.ndarray:
        require(str(name).startswith("arrays/"), "it names a part that no project has")
        array = self._members.array(name)
        _remembered(array, name)
        return array

    def _records(self, names: dict[str, str]) -> np.ndarray:
        require(0 < len(names) <= _MOST_FIELDS, "a table of nodes has too many fields")
        fields = {field: self._once(self._array, name) for field, name in names.items()}
        require(all(each.ndim for each in fields.values()), "a table of nodes has a field with no rows")
        rows = {len(each) for each in fields.values()}
        require(len(rows) == 1, "a table of nodes has fields of different lengths")
        layout = np.dtype([(field, each.dtype, each.shape[1:]) for field, each in fields.items()], align=True)
        records = np.zeros(rows.pop(), layout)
        for field, each in fields.items():
            records[field] = each
        return records

    def _texts(self, names: list[str]) -> tuple[str, ...]:
        joined, ends = (self._members.array(name) for name in names)
        require(
            joined.dtype == np.uint8 and ends.dtype == np.int64 and ends.ndim == 1,
            "a list of texts is garbled",
        )
        try:
            text = joined.tobytes().decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            raise Damaged("a list of texts is garbled") from None
        edges = np.append(0, ends)
        require((np.diff(edges) >= 0).all() and edges[-1] == len(text), "a list of texts is garbled")
        return tuple([text[start:end] for start, end in pairwise(edges.tolist())])


def require_whole(value: Any) -> None:
    """Raises for the first thing inside that is lost."""
    if isinstance(value, Lost):
        raise Damaged(value.reason)
    inside = value.fields if isinstance(value, Tagged) else value
    for each in inside.values() if isinstance(inside, dict) else inside if isinstance(inside, list) else ():
        require_whole(each)


class Stored(BaseModel):
    """The layout of part of a project."""

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid", defer_build=True)

    @classmethod
    def checked(cls, stored: Any) -> Self:
        require_whole(stored)
        with garbled_as_damage():
            return cls.model_validate(stored)


@contextmanager
def garbled_as_damage(*also: type[Exception]) -> Iterator[None]:
    """For code that meets stored values before anything has vouched for them."""
    signs = _SIGNS_OF_GARBLING + also
    try:
        yield
    except ValidationError as error:
        place = " ".join(str(part) for part in error.errors()[0]["loc"][:4])
        raise Damaged(f"a value is missing or of the wrong kind ({place[:80]})") from None
    except Damaged:
        raise
    except signs as error:
        raise Damaged(f"its parts do not fit together ({str(error)[:120].rstrip('.')})") from error


def fields_of(record: Any) -> dict[str, Any]:
    """Of a pydantic model, or those that a dataclass is built from."""
    if isinstance(record, BaseModel):
        return {name: getattr(record, name) for name in type(record).model_fields}
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record) if field.init}


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:32]


def _remembered(array: np.ndarray, name: str) -> str:
    _array_names[id(array)] = name
    weakref.finalize(array, _array_names.pop, id(array), None).atexit = False
    return name

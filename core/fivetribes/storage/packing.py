"""Values as JSON. What JSON lacks is an object with one key that begins with a dollar sign."""

import dataclasses
import hashlib
import json
import math
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from fivetribes.contract.model import Record
from fivetribes.storage.members import ARRAY_KINDS, MOST_JSON_BYTES, Member, cells_of
from fivetribes.translation import tr

MOST_LEVELS = 200  # of values inside values
MOST_FIELDS = 100  # in a structured array
TEXTS_PER_SLICE = 20_000
_MOST_TEXTS_IN_JSON = 200  # parsing a million would hold up the window
_ITEMS_PER_PAUSE = 1000

_array_names: dict[int, str] = {}  # by id, while the array lives, so that unchanged data is hashed once


class Tagged(NamedTuple):
    """A stored Record whose class has not been looked for."""

    kind: str
    fields: dict[str, Any]


class Lost(NamedTuple):
    """Stands for something that could not be read, so that what is around it can be kept."""

    reason: str


class Unstorable(TypeError):
    """The message completes "It holds …"."""


@dataclasses.dataclass
class _Pause:
    """`json.dumps` calls back into Python to unwrap this, which gives other threads a turn."""

    value: Any


class Packer:
    """Collects members, each named after its contents, so that nothing is stored twice."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        # By id and level: each member of an ensemble names the same inputs. Holding a record keeps its id.
        self._records: dict[tuple[int, int], tuple[Record, Any]] = {}

    def document(self, folder: str, value: Any) -> str:
        text = as_json(self.packed(value, 0))
        name = f"{folder}/{_digest(text)}.json"
        self.members[name] = text
        return name

    def packed(self, value: Any, level: int) -> Any:
        if level > MOST_LEVELS:
            raise Unstorable(tr("values nested more than {most_levels} deep", most_levels=MOST_LEVELS))
        if isinstance(value, Record):
            if (place := (id(value), level)) not in self._records:
                self._records[place] = value, self.packed(_simplified(value), level)
            return self._records[place][1]
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or isinstance(value, (str, int)):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else {"$number": str(value)}
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, Lost):
            return {"$lost": value.reason}
        if isinstance(value, Tagged):
            return {"$record": [value.kind, self.packed(value.fields, level + 1)]}
        if isinstance(value, (tuple, list)):
            return self._list(value, level + 1)
        if isinstance(value, Mapping):
            if all(isinstance(key, str) and not key.startswith("$") for key in value):
                return {key: self.packed(each, level + 1) for key, each in value.items()}
            return {"$pairs": self.packed([[key, each] for key, each in value.items()], level + 1)}
        return self.packed(_simplified(value), level)

    def _list(self, values: Sequence[Any], level: int) -> Any:
        if len(values) > _MOST_TEXTS_IN_JSON and all(isinstance(each, str) for each in values):
            return self._texts(values)
        packed = [self.packed(each, level) for each in values]
        for position in range(_ITEMS_PER_PAUSE, len(packed), _ITEMS_PER_PAUSE):
            packed[position] = _Pause(packed[position])
        return packed

    def _array(self, array: np.ndarray) -> Any:
        if isinstance(array, np.ma.MaskedArray):
            raise Unstorable(tr("a masked array"))
        if (fields := array.dtype.names) and array.ndim == 1 and len(fields) <= MOST_FIELDS:
            return {"$fields": {field: self._name(array[field]) for field in fields}}
        return {"$array": self._name(array)}

    def _texts(self, texts: Sequence[str]) -> Any:
        joined, sizes = [], []
        for first in range(0, len(texts), TEXTS_PER_SLICE):
            encoded = [
                each.encode("utf-8", "surrogatepass") for each in texts[first : first + TEXTS_PER_SLICE]
            ]
            joined.append(np.frombuffer(b"".join(encoded), np.uint8))
            sizes.append(np.fromiter(map(len, encoded), np.int64))
        return {"$texts": [self._name(np.concatenate(joined)), self._name(np.concatenate(sizes).cumsum())]}

    def _name(self, array: np.ndarray) -> str:
        if array.dtype.kind not in ARRAY_KINDS or not array.itemsize:
            raise Unstorable(
                tr("an array of type {dtype}, which is not a plain one", dtype=str(array.dtype)[:40])
            )
        if (name := _array_names.get(id(array))) is None:
            heading = f"{array.dtype.str}{array.shape}{array.flags.fnc}".encode()
            name = _array_names[id(array)] = f"arrays/{_digest(heading, cells_of(np.asarray(array)))}.npy"
            weakref.finalize(array, _array_names.pop, id(array), None).atexit = False
        self.members[name] = np.asarray(array)
        return name


def as_json(packed: Any) -> bytes:
    text = json.dumps(packed, separators=(",", ":"), default=lambda pause: pause.value)
    if len(text) > MOST_JSON_BYTES:
        raise Unstorable(
            tr(
                "more than {most} MB of values that are not in arrays",
                most=MOST_JSON_BYTES >> 20,
            )
        )
    return text.encode()


def _simplified(value: Any) -> Any:
    """Something that `packed` takes, in place of something that it does not."""
    if isinstance(value, Record):
        return Tagged(stored_name(type(value)), fields_of(value))
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(type(value)):
        return fields_of(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    raise Unstorable(
        tr("a value of type {name}, which is neither an array nor JSON", name=type(value).__name__)
    )


def stored_name(kind: type[Record]) -> str:
    return vars(kind).get("stored_as") or kind.__name__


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

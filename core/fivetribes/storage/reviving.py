"""Stored records back into their classes. A file can name only a Record that is loaded already."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, get_args

import numpy as np

from fivetribes.contract.model import Record
from fivetribes.storage.packing import Tagged, stored_name
from fivetribes.storage.unpacking import Unfamiliar
from fivetribes.translation import tr


class Reviver:
    """Of namesakes, the class closest to the module `near` wins."""

    def __init__(self, near: str) -> None:
        self._near = near
        self._classes: dict[tuple[Any, ...], type[Record]] = {}
        self._others: dict[str, Reviver] = {}
        self._plain: dict[tuple[Any, ...], Record] = {}

    def revived(self, value: Any, declared: Any) -> Any:
        """`declared` is the type that it should have."""
        if isinstance(value, Tagged):
            return self._shared(value, declared)
        if isinstance(value, list):
            return [self.revived(each, declared) for each in value]
        if isinstance(value, dict):
            return {key: self.revived(each, declared) for key, each in value.items()}
        if isinstance(declared, type) and issubclass(
            declared, np.generic
        ):  # JSON has made a plain value of it
            return np.array(value, declared if declared in np.ScalarType else None)[()]
        return value

    def _shared(self, stored: Tagged, declared: Any) -> Record:
        """A record of nothing but words, such as an input, is made once however many models name it."""
        if not all(each is None or type(each) is str for each in stored.fields.values()):
            return self._record(stored, declared)
        if (key := (stored.kind, id(declared), *stored.fields.items())) not in self._plain:
            self._plain[key] = self._record(stored, declared)
        return self._plain[key]

    def _record(self, stored: Tagged, declared: Any) -> Record:
        if (key := (stored.kind, id(declared), *stored.fields)) not in self._classes:
            self._classes[key] = self._class_for(stored, declared)
        kind = self._classes[key]
        known, near = kind.model_fields, kind.made_near(stored.fields)
        parts = self._others.setdefault(near, Reviver(near)) if near else self
        fields = {name: parts.revived(v, known[name].annotation) for name, v in stored.fields.items()}
        record = kind.model_validate(fields, by_name=True)
        record.verify()
        return record

    def _class_for(self, stored: Tagged, declared: Any) -> type[Record]:
        named, waiting = [], list(_records_in(declared)) or [Record]
        while waiting:
            named += [kind for kind in waiting if stored_name(kind) == stored.kind]
            waiting = [child for kind in waiting for child in kind.__subclasses__()]
        if not (fitting := [kind for kind in named if _takes(kind, stored)]):
            name = tr("“{kind}”", kind=stored.kind[:60])
            raise Unfamiliar(
                tr("its part {name} has other fields", name=name)
                if named
                else tr("it has an unknown part, {name}", name=name)
            )
        return max(fitting, key=lambda kind: _shared_parts(kind.__module__, self._near))


def _takes(kind: type[Record], stored: Tagged) -> bool:
    needed = {name for name, field in kind.model_fields.items() if field.is_required()}
    return needed <= stored.fields.keys() <= kind.model_fields.keys()


def _records_in(annotation: Any) -> Iterator[type[Record]]:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        yield annotation
    for inner in get_args(annotation):
        yield from _records_in(inner)


def _shared_parts(module: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, module.split("."), other.split(".")))))

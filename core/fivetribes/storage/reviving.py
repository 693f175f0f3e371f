"""Stored records back into their classes. A file can name only a Record that is loaded already."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, get_args

from fivetribes.contract.model import Record
from fivetribes.storage.packing import Tagged


class UnknownRecord(Exception):
    """The plugin that is installed has no such record. It may be another version."""


def revived(value: Any, declared: Any, near: str) -> Any:
    """`declared` is the type that it should have. Of namesakes, the one closest to module `near` wins."""
    if isinstance(value, Tagged):
        kind = _class_named(value.kind, tuple(_records_in(declared)) or (Record,), near)
        if not value.fields.keys() <= kind.model_fields.keys():
            raise UnknownRecord(f"Its {value.kind} has other fields.")
        fields = {
            name: revived(each, kind.model_fields[name].annotation, near)
            for name, each in value.fields.items()
        }
        record = kind.model_validate(fields)
        record.verify()
        return record
    if isinstance(value, list):
        return [revived(each, declared, near) for each in value]
    if isinstance(value, dict):
        return {key: revived(each, declared, near) for key, each in value.items()}
    return value


def _records_in(annotation: Any) -> Iterator[type[Record]]:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        yield annotation
    for inner in get_args(annotation):
        yield from _records_in(inner)


def _class_named(name: str, bases: tuple[type[Record], ...], near: str) -> type[Record]:
    found, waiting = [], list(bases)
    while waiting:
        found += [kind for kind in waiting if kind.__name__ == name]
        waiting = [child for kind in waiting for child in kind.__subclasses__()]
    if not found:
        raise UnknownRecord(f"There is no model part “{name[:60]}”.")
    return max(found, key=lambda kind: _shared_parts(kind.__module__, near))


def _shared_parts(module: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, module.split("."), other.split(".")))))

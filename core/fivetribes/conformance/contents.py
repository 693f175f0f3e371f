"""Copies of everything inside a value, by name, so that a difference can be pointed at."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from pydantic import BaseModel

from fivetribes.storage.packing import fields_of

Contents = dict[str, Any]

_TOLERANCE = 1e-9  # libraries add numbers up in different orders


def contents(named: Mapping[str, Any]) -> Contents:
    return dict(leaf for name, value in named.items() for leaf in _leaves(name, value))


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(type(value)):
        value = fields_of(value)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        value = {name: value[name] for name in value.dtype.names}
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _leaves(f"{path}.{key}", each)
    elif isinstance(value, list | tuple):
        for position, each in enumerate(value):
            yield from _leaves(f"{path}[{position}]", each)
    elif isinstance(value, np.ndarray | np.generic | float | int | str | None):
        yield path, np.array(value)  # anything else cannot be saved, which has a check of its own


def difference(one: Contents, other: Contents) -> str:
    """The name of the first part that differs; empty if none does."""
    return next((path for path in one | other if not _alike(one.get(path), other.get(path))), "")


def _alike(one: np.ndarray | None, other: np.ndarray | None) -> bool:
    if one is None or other is None or one.shape != other.shape:
        return False
    if {one.dtype.kind, other.dtype.kind} <= set("fiu"):
        return np.allclose(one, other, _TOLERANCE, _TOLERANCE**2, equal_nan=True)
    return one.dtype.hasobject or np.array_equal(one, other)

"""Runs kernels as the plain Python that they are, so that a first run on small data need not wait.

It is the same source, a few hundred times slower, and only while another process is compiling it.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

# For each package whose kernels may be interpreted: whether its compiled ones are still to come.
awaited: dict[Path, Callable[[], bool]] = {}
_NARROW = {np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32}


def interpreted(kernel: Any) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        with np.errstate(all="ignore"):  # compiled, they overflow and divide by zero in silence
            return _function_of(kernel)(*map(_as_kernels_see, arguments))

    return call


@cache
def _function_of(kernel: Any) -> Callable[..., Any]:
    source, scope = kernel.py_func, dict(kernel.py_func.__globals__)
    for name in source.__code__.co_names:
        if hasattr(scope.get(name), "py_func"):
            scope[name] = _function_of(scope[name])
    return FunctionType(source.__code__, scope, argdefs=source.__defaults__, closure=source.__closure__)


def _as_kernels_see(value: Any) -> Any:
    """The memory stays the caller's."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_as_kernels_see, value))
    if isinstance(value, np.ndarray | np.void) and value.dtype.names:
        return np.asarray(value).view(_record_type(value.dtype))[()]
    if isinstance(value, np.ndarray) and value.dtype.type in _NARROW:
        return value.view(_Widening)
    return _widened(value)


def _widened(value: Any) -> Any:
    """Kernels work out whole numbers in 64 bits, where NumPy would keep to the narrower type, and wrap."""
    return np.int64(value) if type(value) in _NARROW else value


class _Widening(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        return _widened(super().__getitem__(index))


@cache
def _record_type(dtype: np.dtype) -> np.dtype:
    """Kernels write `node.weight` where NumPy has `node["weight"]`. `np.record` is several times slower."""

    def field(name: str) -> property:
        return property(lambda it: _widened(it[name]), lambda it, value: it.__setitem__(name, value))

    return np.dtype((type("Record", (np.void,), {name: field(name) for name in dtype.names or ()}), dtype))

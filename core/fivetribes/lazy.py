"""Names that are imported when first used, so that start-up pays for nothing else."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def load(reference: str | type) -> Any:
    """Import the object named by `"package.module:name"`. A class stands for itself."""
    if isinstance(reference, type):
        return reference
    module, _, name = reference.partition(":")
    return getattr(import_module(module), name)


def lazy_exports(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__` that finds each name in the submodule that `modules` gives for it."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return load(f"{package}.{modules[name]}:{name}")

    return find

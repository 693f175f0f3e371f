"""Names that are imported when first used, so that start-up pays for nothing else."""

from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any


def load(reference: str | type) -> Any:
    """Import the object named by `"package.module:name"`. A class stands for itself."""
    if isinstance(reference, type):
        return reference
    module, _, name = reference.partition(":")
    if not name:
        raise ImportError(f"“{reference}” needs a colon before the class, as in “package.module:Class”.")
    found = import_module(module)
    if not hasattr(found, name):
        from fivetribes.errors import unknown_name

        raise ImportError(unknown_name(f"class in {module} called", name, _classes_in(found)))
    return getattr(found, name)


def _classes_in(module: ModuleType) -> list[str]:
    classes = {name: each for name, each in vars(module).items() if isinstance(each, type)}
    return [name for name, each in classes.items() if each.__module__ == module.__name__]


def lazy_exports(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A module `__getattr__` that finds each name in the submodule that `modules` gives for it."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return load(f"{package}.{modules[name]}:{name}")

    return find

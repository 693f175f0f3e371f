"""Where plugins come from. Listing the origins runs none of their code."""

import logging
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.metadata import Distribution, EntryPoint, distribution, distributions, entry_points
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any, Literal

from fivetribes.contract.home import files_in, package_folder, plugin_folder
from fivetribes.contract.plugin import PROJECT

Kind = Literal["built-in", "environment", "package", "file"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    """A package or a file that supplies algorithms. The user's own are of the kinds "package" and "file"."""

    name: str
    kind: Kind
    references: Sequence[str]  # the modules, or "module:object"s, that hold its hooks
    version: str = ""
    path: str = ""

    @property
    def modules(self) -> list[str]:
        return [reference.partition(":")[0].partition(".")[0] for reference in self.references]

    @property
    def is_users(self) -> bool:
        return self.kind in ("package", "file")


def all_origins() -> list[Origin]:
    on_path = origins_of(entry_points(group=PROJECT))  # with the user's packages, once those are loaded
    environment = [origin for origin in on_path if Path(origin.path).parent != package_folder()]
    return [*environment, *user_packages(), *_user_files()]


def built_in_origins() -> list[Origin]:
    return origins_of(distribution(PROJECT).entry_points.select(group=PROJECT))


def origins_of(points: Iterable[EntryPoint]) -> list[Origin]:
    """Our own come first, so that a stranger cannot take over a built-in id."""
    grouped: dict[Distribution | str, list[EntryPoint]] = {}
    for point in points:
        grouped.setdefault(point.dist or point.name, []).append(point)
    origins = []
    for owner, own in grouped.items():
        if isinstance(owner, str):
            origins.append(Origin(owner, "environment", _references(own)))
        else:
            about, path = owner.metadata, str(owner.locate_file(""))
            kind: Kind = "built-in" if about["Name"] == PROJECT else "environment"
            origins.append(
                Origin(about["Name"] or own[0].name, kind, _references(own), about["Version"], path)
            )
    return sorted(origins, key=lambda origin: (origin.kind != "built-in", origin.name))


def user_packages() -> list[Origin]:
    origins = []
    for pointer in files_in(package_folder(), "*.current"):
        try:
            origins.append(package_origin(pointer.stem, pointer.with_name(pointer.read_text("utf-8"))))
        except (OSError, ValueError, TypeError):
            log.info("The package %s is damaged", pointer.stem, exc_info=True)
            origins.append(Origin(pointer.stem, "package", []))
    return origins


def package_origin(name: str, folder: Path) -> Origin:
    (found,) = distributions(name=name, path=[str(folder)])
    return Origin(
        name, "package", _references(found.entry_points.select(group=PROJECT)), found.version, str(folder)
    )


def _user_files() -> list[Origin]:
    return [file_origin(path) for path in files_in(plugin_folder(), "[!.]*.py")]


def file_origin(path: Path) -> Origin:
    return Origin(path.name, "file", [path.stem], path=str(path))


def _references(points: Iterable[EntryPoint]) -> list[str]:
    return [point.value.partition("[")[0].replace(" ", "") for point in points]


def app_path() -> list[str]:
    """Where modules are looked for, without the user's packages."""
    folders = (Path(each).absolute() for each in sys.path)
    return [str(folder) for folder in folders if folder.parent != package_folder()]


def make_importable(origin: Origin) -> None:
    """Last in the search, so that nothing of a plugin's can stand in for a module of the app's."""
    if origin.kind == "package" and origin.path and origin.path not in sys.path:
        sys.path.append(origin.path)
    elif origin.kind == "file":
        sys.meta_path.append(_OneFile(Path(origin.path)))


class _OneFile(SourceFileLoader):
    """Finds a file without its neighbours, which may be switched off or be no plugins at all."""

    def __init__(self, file: Path) -> None:
        super().__init__(file.stem, str(file))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return spec_from_file_location(name, self.path, loader=loader) if name == self.name else None

    def set_data(self, *_: object, **__: object) -> None:
        """No bytecode is kept: it would litter the folder, and miss two edits within a second."""

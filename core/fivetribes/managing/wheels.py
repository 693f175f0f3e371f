"""Reads wheels, and checks what they need against what the app has."""

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import PathDistribution, distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from fivetribes.contract.plugin import PROJECT
from fivetribes.errors import InputError
from fivetribes.translation import tr


@dataclass(frozen=True)
class Wheel:
    path: Path
    name: str
    requirements: Sequence[Requirement]
    is_plugin: bool

    @classmethod
    def read(cls, path: Path) -> "Wheel":
        try:
            name = parse_wheel_filename(path.name)[0]
        except ValueError:
            raise InputError(
                tr(
                    "{name} is not named as wheels are, such as acme-1.0-py3-none-any.whl. "
                    "Give it back the name that it was built with.",
                    name=path.name,
                )
            ) from None
        try:
            with zipfile.ZipFile(path) as archive:
                (about,) = (
                    each for each in zipfile.Path(archive).iterdir() if each.name.endswith(".dist-info")
                )
                found = PathDistribution(about)
                needs = [Requirement(line) for line in found.requires or ()]
                return cls(path, name, needs, bool(found.entry_points.select(group=PROJECT)))
        except Exception as error:  # each layer of a damaged archive has errors of its own
            raise InputError(
                tr("{name} cannot be read as a wheel ({error}). Get a new copy.", name=path.name, error=error)
            ) from None


def versions_in(folders: Iterable[str]) -> dict[str, str]:
    found = reversed(list(distributions(path=list(folders))))  # the first on the path is the one in force
    return {
        canonicalize_name(about["Name"]): about["Version"]
        for each in found
        if "Name" in (about := each.metadata)
    }


def helpers_for(wheel: Wheel, folders: Sequence[Path], app: Mapping[str, str]) -> list[Wheel]:
    """The wheels in these folders that it may need, directly or through each other. pip picks among them."""
    offered: dict[str, list[Path]] = {}
    for path in sorted({path for folder in folders for path in folder.glob("*.whl")}):
        offered.setdefault(canonicalize_name(path.name.partition("-")[0]), []).append(path)
    _check_needs(wheel, offered, app)
    offered.pop(wheel.name, None)
    reached = [wheel]
    for each in reached:
        for need in each.requirements:
            if (name := canonicalize_name(need.name)) not in app:
                reached += map(Wheel.read, offered.pop(name, ()))
    _refuse_addresses(reached)
    return reached[1:]


def _refuse_addresses(wheels: Sequence[Wheel]) -> None:
    """pip would fetch these even with no index."""
    extras = {"", *(extra for wheel in wheels for need in wheel.requirements for extra in need.extras)}
    for wheel in wheels:
        for need in wheel.requirements:
            if need.url and _applies(need, extras):
                raise InputError(
                    tr(
                        "“{wheel}” asks for “{need}” by its address, and installing never uses the "
                        "network. Its author must name a version instead.",
                        wheel=wheel.name,
                        need=need.name,
                    )
                )


def _applies(need: Requirement, extras: Iterable[str] = ("",)) -> bool:
    return need.marker is None or any(need.marker.evaluate({"extra": extra}) for extra in extras)


def _check_needs(wheel: Wheel, offered: Mapping[str, object], app: Mapping[str, str]) -> None:
    """The common refusals, in plainer words than pip's."""
    for need in wheel.requirements:
        name = canonicalize_name(need.name)
        if need.url or not _applies(need):
            continue
        if name in app and not need.specifier.contains(app[name], prereleases=True):
            raise InputError(
                tr(
                    "“{wheel}” needs {need}{specifier}, but Five Tribes runs on {need} {app}, "
                    "which a plugin may not change. Ask its author for one that fits.",
                    wheel=wheel.name,
                    need=need.name,
                    specifier=need.specifier,
                    app=app[name],
                )
            )
        if name not in app and name not in offered:
            raise InputError(
                tr(
                    "“{wheel}” needs {need}{specifier}, which is not installed. "
                    "Put a wheel of it in the same folder as the plugin, and install again.",
                    wheel=wheel.name,
                    need=need.name,
                    specifier=need.specifier,
                )
            )

"""Has pip build and unpack wheels, with no index and with none of the user's pip settings."""

import json
import os
import shutil
import tomllib
from collections.abc import Generator, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

from fivetribes.contract.programs import running
from fivetribes.errors import InputError
from fivetribes.managing.wheels import Wheel
from fivetribes.translation import tr

_NOT_SOURCE = {".git", ".hg", ".tox", ".mypy_cache", "__pycache__", "node_modules"}


class Refusal(InputError):
    """`details` is what pip or the plugin itself said."""

    def __init__(self, message: str, details: str) -> None:
        super().__init__(message)
        self.details = details


def building(source: Path, work: Path) -> Generator[None, None, Path]:
    """From a copy, because backends write into the source, which may also be read-only."""
    _check_backend(source)
    yield from _copying(source, copy := work / "source", work)
    command = ["wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", str(work / "built"), str(copy)]
    yield from _pip(command, work, tr("{name} could not be built", name=source.name))
    (built,) = (work / "built").glob("*.whl")
    return built


def _check_backend(source: Path) -> None:
    if not (file := source / "pyproject.toml").is_file():
        if (source / "setup.py").is_file():
            return
        raise InputError(
            tr(
                "{source} has no pyproject.toml. Choose a plugin's own folder, a wheel or a .py file.",
                source=source,
            )
        )
    try:
        backend = (
            tomllib.loads(file.read_text("utf-8")).get("build-system", {}).get("build-backend", "setuptools")
        )
        known = find_spec(backend.partition(":")[0].partition(".")[0])
    except (ValueError, AttributeError) as error:
        raise InputError(tr("{file} cannot be read: {error}.", file=file, error=error)) from None
    if not known:
        raise InputError(
            tr(
                "{name} is built with {backend}, and Five Tribes has only flit_core, hatchling and "
                "setuptools. Build a wheel of it, and install that.",
                name=source.name,
                backend=backend,
            )
        )


def _copying(source: Path, target: Path, work: Path) -> Iterator[None]:
    target.mkdir()
    for path in source.iterdir():
        yield
        stale = path.name == "build" and target.parent == work
        loops = path.resolve() == work.resolve() or source.resolve().is_relative_to(path.resolve())
        if path.is_file():
            shutil.copyfile(path, target / path.name)
        elif path.is_dir() and not (
            stale or loops or path.name in _NOT_SOURCE or (path / "pyvenv.cfg").exists()
        ):
            yield from _copying(path, target / path.name, work)


def resolving(
    wheel: Wheel, helpers: Sequence[Wheel], fixed: Mapping[str, str], work: Path
) -> Generator[None, None, list[Wheel]]:
    """The wheels to unpack. pip leaves out what the app has, and keeps to the `fixed` versions."""
    # Wheel by wheel: given a folder, pip would also follow the links in any web page saved there.
    lines = [f"--find-links {each.path.as_uri()}" for each in helpers]
    lines += [f"{name}==={fixed[name]}" for name in {each.name for each in helpers} & set(fixed)]
    (constraints := work / "constraints.txt").write_text("\n".join(lines), "utf-8")
    report = work / "report.json"
    command = [
        "install",
        "--dry-run",
        "--report",
        str(report),
        "--constraint",
        str(constraints),
        str(wheel.path),
    ]
    yield from _pip(command, work, tr("“{name}” cannot be installed here", name=wheel.name))
    planned = json.loads(report.read_bytes())["install"]
    named = {each.path.name: each for each in helpers}
    chosen = (unquote(each["download_info"]["url"].rpartition("/")[2]) for each in planned)
    return [wheel, *(named[name] for name in chosen if name != wheel.path.name)]


def unpacking(wheels: Sequence[Wheel], target: Path, work: Path) -> Generator[None, None, None]:
    command = ["install", "--no-deps", "--target", str(target), *(str(each.path) for each in wheels)]
    yield from _pip(command, work, tr("“{name}” could not be unpacked", name=wheels[0].name))


def _pip(command: Sequence[str], work: Path, failure: str) -> Iterator[None]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment |= {"PIP_CONFIG_FILE": os.devnull, "TMPDIR": str(work)}  # a killed pip leaves its files there
    offline = ["--no-index", "--no-cache-dir", "--disable-pip-version-check", "--no-input", "--no-color"]
    status, said = yield from running(["-m", "pip", *command, *offline], environment)
    if status:
        raise Refusal(f"{failure}: {_cause(said)}", said)


def _cause(said: str) -> str:
    lines = [line.strip() for line in said.splitlines()]
    if "The conflict is caused by:" in lines:
        after = lines[lines.index("The conflict is caused by:") + 1 :]
        parties = "; ".join(after[: [*after, ""].index("")])
        return parties.replace("The user requested (constraint)", tr("another plugin uses")) + "."
    raised = [line for line in lines if "Error: " in line and not line.startswith(("ERROR", "error"))]
    refused = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
    return next(iter([*raised[-1:], *refused, *lines[-1:]]), tr("pip gave no reason."))

"""Switching plugins on and off, and removing them. None of this runs their code."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout
from packaging.utils import canonicalize_name

from fivetribes.contract import trials
from fivetribes.contract.discovery import discover_built_ins
from fivetribes.contract.home import home, off_mark, package_folder, plugin_folder
from fivetribes.contract.origins import Origin, all_origins
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr


def origin_named(name: str) -> Origin:
    """By its own name, that of its file without .py, or the id of one of its algorithms."""
    origins, wanted = all_origins(), canonicalize_name(name)
    matches = [each for each in origins if each.name == name]
    matches += [each for each in origins if canonicalize_name(each.name.removesuffix(".py")) == wanted]
    if name in discover_built_ins().plugins:
        matches += origins[:1]
    matches += [each for each in origins if name in trials.last_ids(each.name)]
    if not matches:
        raise unknown_name("plugin", name, [each.name for each in origins if each.kind != "built-in"])
    if matches[0].kind == "built-in":
        raise InputError(tr("“{name}” is built in, so it is always on.", name=name))
    return matches[0]


def switch(origin: Origin, on: bool) -> None:
    """Switching on also gives one that crashed or hung another try."""
    mark = off_mark(origin.name)
    with _writing():
        if on:
            mark.unlink(missing_ok=True)
            trials.pardon(origin)
        else:
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def remove(origin: Origin) -> str:
    """Gives a sentence that says what was done."""
    if not origin.is_users:
        raise InputError(
            tr(
                "“{name}” is part of the Python environment, which Five Tribes never changes. "
                "Switch it off, or uninstall it with the tool that installed it.",
                name=origin.name,
            )
        )
    said = tr("Removed “{name}”.", name=origin.name)
    with changing():
        if origin.kind == "file":
            said += tr(" A copy is in {set_aside}.", set_aside=set_aside(Path(origin.path)))
            Path(origin.path).unlink()
        else:
            pointer_to(origin.name).unlink()
        off_mark(origin.name).unlink(missing_ok=True)
        trials.forget(origin.name)
    return said


def pointer_to(package: str) -> Path:
    return package_folder() / f"{package}.current"


def set_aside(file: Path) -> Path:
    """A file in the plugin folder may be the only copy of someone's work."""
    (home() / "removed").mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=home() / "removed"))
    shutil.copy2(file, folder)
    return folder


def opened_plugin_folder() -> Path:
    with _writing():
        plugin_folder().mkdir(parents=True, exist_ok=True)
    return plugin_folder()


@contextmanager
def changing() -> Iterator[None]:
    """One change at a time. Afterwards the folders that no package points to are cleared away."""
    with _writing():
        package_folder().mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(package_folder() / ".lock", thread_local=False).acquire(blocking=False)
        except Timeout:
            raise InputError(
                tr("Another plugin is being installed. Try again when that has ended.")
            ) from None
        with lock:
            try:
                yield
            finally:
                _sweep()


def _sweep() -> None:
    current = {pointer.read_text("utf-8", "replace") for pointer in package_folder().glob("*.current")}
    for folder in package_folder().iterdir():
        # This process may still import from a version that has been replaced. A later change clears that.
        if folder.is_dir() and folder.name not in current and str(folder) not in sys.path:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            tr(
                "{filename} could not be used: {strerror}. Plugins are kept in {home}; set FIVETRIBES_HOME "
                "to keep them elsewhere.",
                filename=error.filename or home(),
                strerror=error.strerror or error,
                home=home(),
            )
        ) from None

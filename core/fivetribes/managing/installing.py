"""Installs a plugin for this user: stage it, try it in a child process, and only then swap it in.

The swap is the renaming of one file, so a failure, Cancel or a power cut leaves what was there before.
"""

import secrets
import shutil
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from fivetribes.contract import trials
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.discovery import discover_built_ins
from fivetribes.contract.home import is_switched_off, off_mark, package_folder
from fivetribes.contract.origins import (
    Origin,
    all_origins,
    app_path,
    file_origin,
    package_origin,
    user_packages,
)
from fivetribes.errors import InputError
from fivetribes.managing import pip_calls
from fivetribes.managing.choices import changing, opened_plugin_folder, pointer_to, set_aside
from fivetribes.managing.pip_calls import Refusal
from fivetribes.managing.wheels import Wheel, helpers_for, versions_in
from fivetribes.storage.files import AnyPath, replacing
from fivetribes.translation import tr

_SECONDS_TO_LOAD = 120  # more than at a start, since someone is watching and can cancel


class Installed(NamedTuple):
    origin: Origin
    ids: Sequence[str]

    def __str__(self) -> str:
        supplies = tr(", which supplies {ids}", ids=", ".join(self.ids)) if self.ids else ""
        return (
            tr("Installed “{name}” {version}", name=self.origin.name, version=self.origin.version).strip()
            + f"{supplies}."
        )


def installing(path: AnyPath) -> Steps[Installed]:
    source = Path(path).expanduser().resolve()
    if not source.exists():
        raise InputError(
            tr("There is no file or folder {path}. Plugins are installed only from this computer.", path=path)
        )
    if not source.is_dir() and source.suffix not in (".whl", ".py"):
        raise InputError(
            tr(
                "{name} is not a wheel (.whl), a .py file or a folder. Unpack it if it is an archive.",
                name=source.name,
            )
        )
    with changing(), TemporaryDirectory(prefix="fivetribes-", ignore_cleanup_errors=True) as work:
        is_file = source.is_file() and source.suffix == ".py"
        origin, verdict = yield from (_file if is_file else _package)(source, Path(work))
        off_mark(origin.name).unlink(missing_ok=True)
        trials.keep(origin, verdict)
    return Installed(origin, verdict.ids)


def _file(source: Path, work: Path) -> Steps[tuple[Origin, trials.Verdict]]:
    if source.name.startswith("."):
        raise InputError(
            tr("{name} would be hidden in the plugin folder. Rename the file.", name=source.name)
        )
    staged = Path(shutil.copyfile(source, work / source.name))
    verdict = yield from _tried(file_origin(staged))
    target, code = opened_plugin_folder() / source.name, staged.read_bytes()
    if not target.exists() or target.read_bytes() != code:
        if target.exists():
            set_aside(target)
            if target.is_symlink():
                target.unlink()  # or the file that it points to would be overwritten
        with replacing(target) as file:
            file.write(code)
    return file_origin(target), verdict


def _package(source: Path, work: Path) -> Steps[tuple[Origin, trials.Verdict]]:
    built = (
        (yield from _stage(tr("Building"), pip_calls.building(source, work))) if source.is_dir() else source
    )
    wheel, app = Wheel.read(built), versions_in(app_path())
    if not wheel.is_plugin:
        raise InputError(
            tr(
                "“{name}” is not a Five Tribes plugin: it has no entry point in the group “fivetribes”.",
                name=wheel.name,
            )
        )
    if wheel.name in app:
        raise InputError(
            tr(
                "“{name}” {app} is already part of the Python environment, which Five Tribes never changes. "
                "Upgrade or uninstall it with the tool that installed it.",
                name=wheel.name,
                app=app[wheel.name],
            )
        )
    helpers = helpers_for(wheel, [source.parent, source], app)
    # All plugins share one process, so there can be only one version of each package among them.
    fixed = versions_in(each.path for each in user_packages() if each.path and each.name != wheel.name)
    wheels = yield from _stage(tr("Checking what it needs"), pip_calls.resolving(wheel, helpers, fixed, work))
    folder = package_folder() / f"{wheel.name}-{secrets.token_hex(4)}"
    yield from _stage(tr("Unpacking"), pip_calls.unpacking(wheels, folder, work))
    origin = package_origin(wheel.name, folder)
    if fixed.get(wheel.name, origin.version) != origin.version:
        raise InputError(
            tr(
                "Another plugin uses “{name}” {fixed}. Remove that plugin first.",
                name=wheel.name,
                fixed=fixed[wheel.name],
            )
        )
    verdict = yield from _tried(origin)
    with replacing(pointer_to(wheel.name)) as file:
        file.write(folder.name.encode())
    return origin, verdict


def _tried(origin: Origin) -> Steps[trials.Verdict]:
    verdict = yield from _stage(tr("Trying it"), trials.trying(origin, _SECONDS_TO_LOAD))
    if fault := verdict.fault or verdict.later_fault:
        raise Refusal(
            tr("Nothing was installed. “{name}” {summary}", name=origin.name, summary=fault.summary),
            fault.details,
        )
    taken = dict.fromkeys(discover_built_ins().plugins, tr("Five Tribes itself"))
    for other in all_origins():
        if (other.kind, other.name) == (origin.kind, origin.name):
            continue
        if shared := set(other.modules) & set(origin.modules):
            raise InputError(
                tr(
                    "Nothing was installed. The plugin “{name}” also has a module “{shared}”. "
                    "Remove it first.",
                    name=other.name,
                    shared=min(shared),
                )
            )
        if not is_switched_off(other.name):
            taken = dict.fromkeys(trials.last_ids(other.name), tr("“{name}”", name=other.name)) | taken
    for each in verdict.ids:
        if each in taken:
            raise InputError(
                tr(
                    "Nothing was installed. “{name}” repeats the id “{each}”, which {taken} has.",
                    name=origin.name,
                    each=each,
                    taken=taken[each],
                )
            )
        taken[each] = tr("it already")
    return verdict


def _stage(name: str, work: Generator[None, None, Result]) -> Steps[Result]:
    with closing(work):
        try:
            while True:
                yield Progress(stage=name)
                next(work)
        except StopIteration as end:
            return end.value

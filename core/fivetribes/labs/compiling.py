"""Compiles every installed algorithm ahead of a class, for this user or for all."""

import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fivetribes.contract.folders import open_to_others
from fivetribes.contract.kernel_cache import folder_name, own_folder, shared_root
from fivetribes.contract.plugin import Plugin
from fivetribes.contract.threads import thread_count
from fivetribes.errors import InputError, PluginFault
from fivetribes.labs.sharing import for_all_users
from fivetribes.running.compiling import kernel_package, start_rehearsal
from fivetribes.translation import tr


def compile_ahead(plugins: Iterable[Plugin], all_users: bool) -> Iterator[list[Plugin]]:
    """Gives each package's plugins once they are ready. One that fails does not hold back the others."""
    families: dict[Path, list[Plugin]] = {}
    for plugin in plugins:
        if package := kernel_package(plugin.algorithm):
            families.setdefault(package, []).append(plugin)
    if all_users:
        _make_shared(families)
    elif not all(map(own_folder, families)):
        raise InputError(
            tr("No folder can keep the results. Set FIVETRIBES_CACHE to one that is yours alone.")
        )
    faults = []
    with ThreadPoolExecutor(thread_count(), "fivetribes") as pool:
        jobs = [(family, pool.submit(_compile, family, all_users)) for family in families.values()]
        for family, job in jobs:
            if fault := job.result():
                faults.append(
                    tr(
                        "{family} could not be compiled ({fault})",
                        family=", ".join(plugin.title for plugin in family),
                        fault=fault,
                    )
                )
            else:
                yield family
    if faults:
        raise PluginFault("; ".join(faults))


def _make_shared(packages: Iterable[Path]) -> None:
    for package in packages:
        folder = (shared_root() / folder_name(package)).resolve()
        with for_all_users(folder):
            folder.mkdir(parents=True, exist_ok=True)
            (trial := folder / "trial").touch()
            trial.unlink()
        if weak := open_to_others(folder, for_everyone=True):
            raise InputError(
                tr(
                    "Ordinary users can change {weak}, so nobody would load compiled code from there. "
                    "Let only root or the owner of the installation own it and write to it.",
                    weak=weak,
                )
            )


def _compile(family: list[Plugin], all_users: bool) -> str:
    """Why it failed, if it did."""
    child = start_rehearsal((plugin.id for plugin in family), subprocess.PIPE, shared=all_users)
    said = child.communicate()[1].decode(errors="replace").strip()
    return (
        (said.rpartition("\n")[2] or tr("exit status {returncode}", returncode=child.returncode))
        if child.returncode
        else ""
    )

"""The program in which a plugin is tried. It leaves a Verdict in a file, unless the plugin ends it first."""

import faulthandler
import json
import os
import re
import sys
from contextlib import suppress
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.hooks import Fault, Unfit, plugins_of
from fivetribes.contract.origins import Origin, make_importable
from fivetribes.contract.plugin import PROJECT, Plugin
from fivetribes.contract.trials import Verdict
from fivetribes.lazy import load
from fivetribes.translation import tr


def _tried(origin: Origin, beside: Path) -> Verdict:
    try:
        if origin.is_users:
            _check_names(origin, beside)
        make_importable(origin)
        plugins = [plugin for reference in origin.references for plugin in plugins_of(reference)]
    except BaseException as error:
        return Verdict(fault=Fault.of(error))
    faults = [fault for plugin in plugins if (fault := _import_code(plugin))]
    return Verdict([plugin.id for plugin in plugins], later_fault=next(iter(faults), None))


def _check_names(origin: Origin, beside: Path) -> None:
    if not origin.references:
        raise Unfit(tr("its files are missing or damaged. Install it again"))
    if origin.kind == "file" and "." in origin.references[0]:
        raise Unfit(tr("Python cannot import a file with a second dot in its name. Rename the file"))
    for module in origin.modules:
        wanted = origin.kind == "file" and module.lower() in _wanted_by_libraries()
        if wanted or module in sys.stdlib_module_names or _is_taken(module, beside):
            remedy = (
                tr("Rename the file") if origin.kind == "file" else tr("Its author must rename that module")
            )
            raise Unfit(
                tr(
                    "the name “{module}” belongs to another Python module. {remedy}",
                    module=module,
                    remedy=remedy,
                )
            )


def _is_taken(module: str, beside: Path) -> bool:
    """What lies beside a user's script is most likely this very plugin's source, and Python prefers it."""
    if module in sys.modules:
        return True
    if (spec := find_spec(module)) is None:
        return False
    place = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or "")).parent
    return place != beside


def _wanted_by_libraries() -> set[str]:
    """Our libraries import some packages only if they can. A file called pyarrow.py would break pandas."""

    def needs(package: str, optional: bool) -> list[str]:
        lines = (line for line in requires(package) or () if optional or ";" not in line)
        return [re.split(r"[^\w.-]", line)[0] for line in lines]

    return {name.lower().replace("-", "_") for ours in needs(PROJECT, False) for name in needs(ours, True)}


def _import_code(plugin: Plugin | ChallengeSpec) -> Fault | None:
    """All that the window would import later, in case that crashes."""
    code, worker = (
        (plugin.algorithm, plugin.worker) if isinstance(plugin, Plugin) else (plugin.definition, "")
    )
    for reference in (plugin.panel, worker, *(view.widget for view in plugin.views)):
        if isinstance(reference, str) and ":" in reference:
            with suppress(BaseException):  # it is shown in its own place, and a server may have no Qt
                load(reference)
    try:
        load(code)
    except BaseException as error:
        return Fault.of(error)
    return None


if __name__ == "__main__":
    order = json.loads(Path(sys.argv[1]).read_bytes())
    sys.path[:] = order["path"]
    faulthandler.dump_traceback_later(order["seconds"], exit=True)  # even if the parent has gone
    verdict = _tried(Origin(**order["origin"]), Path(order["beside"]))
    Path(sys.argv[2]).write_text(json.dumps(verdict))
    os._exit(0)  # without waiting for threads that the plugin started

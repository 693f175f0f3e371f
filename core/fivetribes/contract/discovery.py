"""Finds the installed plugins. One that fails costs only itself."""

import json
import logging
import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from importlib.metadata import EntryPoint
from typing import Literal

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.home import INHERITED, in_safe_mode, is_switched_off
from fivetribes.contract.hooks import Fault, plugins_of
from fivetribes.contract.origins import Origin, all_origins, built_in_origins, make_importable, origins_of
from fivetribes.contract.plugin import FAMILIES, Plugin
from fivetribes.errors import NoPlugin, unknown_name
from fivetribes.translation import tr

log = logging.getLogger(__name__)

State = Literal["loaded", "failed", "disabled", "safe-mode"]
_ABSENCES = {
    "failed": tr("could not be loaded"),
    "disabled": tr("is switched off"),
    "safe-mode": tr("is switched off in safe mode"),
}


@dataclass
class Outcome:
    """What became of one origin. If it is not loaded, `ids` are those that it last supplied."""

    origin: Origin
    state: State
    ids: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    seconds: float | None = None
    stamp: str = ""  # differs once its files have changed
    barred: bool = False  # it crashed or hung, and is not tried at each start

    @property
    def problems(self) -> list[str]:
        return [
            tr("The plugin “{name}” {summary}", name=self.origin.name, summary=fault.summary)
            for fault in self.faults
        ]


@dataclass
class Catalogue:
    plugins: dict[str, Plugin] = field(default_factory=dict)
    outcomes: list[Outcome] = field(default_factory=list)
    challenges: dict[str, ChallengeSpec] = field(default_factory=dict)  # problems and environments

    def of_kind(self, kind: str) -> dict[str, ChallengeSpec]:
        return {spec.id: spec for spec in self.challenges.values() if spec.kind == kind}

    @property
    def problems(self) -> list[str]:
        return [problem for outcome in self.outcomes for problem in outcome.problems]

    def find(self, plugin_id: str) -> Plugin:
        found = self.plugins.get(plugin_id) or self.plugins.get(plugin_id.lower())
        if found is not None:
            return found
        if absence := self.absence(plugin_id):
            said = tr(
                "The plugin for “{plugin_id}” {absence}. See `fivetribes plugins`.",
                plugin_id=plugin_id,
                absence=absence,
            )
        else:
            said = str(unknown_name("algorithm", plugin_id, self.plugins))
        raise NoPlugin(said).because(plugin_id, absence or tr("is not installed"))

    def absence(self, plugin_id: str) -> str:
        """Why an algorithm that is installed is not here, such as "is switched off"."""
        states = (outcome.state for outcome in self.outcomes if plugin_id in outcome.ids)
        return next((_ABSENCES[state] for state in states if state != "loaded"), "")


@cache
def installed() -> Catalogue:
    """Also makes the user's own plugins importable."""
    if INHERITED in os.environ:
        return _loaded([Origin(**values) for values in json.loads(os.environ[INHERITED])])
    origins = all_origins()
    catalogue = _loaded([origin for origin in origins if origin.kind == "built-in"])
    if strangers := [origin for origin in origins if origin.kind != "built-in"]:
        _add_strangers(catalogue, strangers)
    return _in_order(catalogue)


def child_environment() -> dict[str, str]:
    """In a process started with this, `installed` gives what it gave here, whatever has changed since."""
    loaded = [asdict(outcome.origin) for outcome in installed().outcomes if outcome.state == "loaded"]
    return os.environ | {INHERITED: json.dumps(loaded)}


def discover(points: Iterable[EntryPoint]) -> Catalogue:
    """Just these, with no trial and whatever the user has chosen."""
    return _loaded(origins_of(points))


def discover_built_ins() -> Catalogue:
    return _loaded(built_in_origins())


def _loaded(origins: Sequence[Origin]) -> Catalogue:
    catalogue = Catalogue()
    for origin in origins:
        _add(catalogue, origin)
    return _in_order(catalogue)


def _add_strangers(catalogue: Catalogue, origins: Sequence[Origin]) -> None:
    from fivetribes.contract import trials

    safe = in_safe_mode()
    wanted = [origin for origin in origins if not (safe or is_switched_off(origin.name))]
    verdicts = iter(trials.verdicts_on(wanted))
    for origin in origins:
        ids = list(trials.last_ids(origin.name))
        if origin not in wanted:
            catalogue.outcomes.append(Outcome(origin, "safe-mode" if safe else "disabled", ids))
        elif (verdict := next(verdicts)).fault:
            catalogue.outcomes.append(Outcome(origin, "failed", ids, [verdict.fault], barred=verdict.fatal))
        else:
            with trials.marked_as_loading(origin):
                _add(catalogue, origin)
        catalogue.outcomes[-1].stamp = trials.stamp_of(origin)


def _add(catalogue: Catalogue, origin: Origin) -> None:
    outcome, began = Outcome(origin, "loaded"), time.perf_counter()
    make_importable(origin)
    for reference in origin.references:
        try:
            plugins = plugins_of(reference)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            log.info("Plugin %s failed to load", reference, exc_info=True)
            outcome.faults.append(Fault.of(error))
            continue
        for plugin in plugins:
            if plugin.id in catalogue.plugins or plugin.id in catalogue.challenges:
                kind = tr("algorithm" if isinstance(plugin, Plugin) else plugin.kind)
                outcome.faults.append(
                    Fault(tr("repeats the id “{id}”, so that {kind} is left out.", id=plugin.id, kind=kind))
                )
                continue
            if isinstance(plugin, Plugin):
                catalogue.plugins[plugin.id] = plugin
            else:
                catalogue.challenges[plugin.id] = plugin
            outcome.ids.append(plugin.id)
    outcome.seconds = time.perf_counter() - began
    if outcome.faults and not outcome.ids:
        outcome.state = "failed"
    catalogue.outcomes.append(outcome)


def _in_order(catalogue: Catalogue) -> Catalogue:
    rank = {family: position for position, family in enumerate(FAMILIES)}
    listed = sorted(
        catalogue.plugins.values(), key=lambda p: (rank.get(p.family, len(rank)), p.family, p.order)
    )
    catalogue.plugins = {plugin.id: plugin for plugin in listed}
    return catalogue

"""What is installed now, beside what this process loaded when it started."""

from dataclasses import dataclass
from typing import Any

from fivetribes.contract import trials
from fivetribes.contract.discovery import Catalogue, Outcome
from fivetribes.contract.home import is_switched_off
from fivetribes.contract.origins import Origin, all_origins
from fivetribes.translation import tr

_SOURCES = {
    "built-in": tr("Built in"),
    "environment": tr("Python environment"),
    "package": tr("Your package"),
    "file": tr("Your file"),
}
_STATES = {
    "loaded": tr("Loaded"),
    "failed": tr("Failed"),
    "disabled": tr("Off"),
    "safe-mode": tr("Off in safe mode"),
}


@dataclass(frozen=True)
class Entry:
    origin: Origin
    outcome: Outcome | None  # None if it has come since the start
    enabled: bool
    present: bool = True
    changed: bool = False  # since the start

    @property
    def source(self) -> str:
        return _SOURCES[self.origin.kind]

    @property
    def pending(self) -> str:
        """What a restart would change."""
        state = self.outcome.state if self.outcome else "disabled"
        if not self.present:
            return tr("Removed after a restart")
        if not self.enabled:
            return tr("Off after a restart") if state == "loaded" else ""
        if state == "disabled":
            return tr("On after a restart")
        return tr("Loads again after a restart") if self.changed and state != "safe-mode" else ""

    @property
    def status(self) -> str:
        if self.pending or not self.enabled or self.outcome is None:
            return self.pending or _STATES["disabled"]
        partly = self.outcome.state == "loaded" and self.outcome.faults
        return tr("Partly loaded") if partly else _STATES[self.outcome.state]

    @property
    def barred(self) -> bool:
        """It crashed or hung, and stays off until it changes or the user asks."""
        return self.enabled and not self.pending and self.outcome is not None and self.outcome.barred

    @property
    def load_time(self) -> str:
        seconds = self.outcome and self.outcome.seconds
        return tr("{value:,} ms", value=max(1, round(1000 * seconds))) if seconds else ""

    @property
    def ids(self) -> list[str]:
        return self.outcome.ids if self.outcome else []

    @property
    def errors(self) -> list[str]:
        """Each in full, with its traceback."""
        if self.outcome is None:
            return []
        pairs = zip(self.outcome.problems, self.outcome.faults, strict=True)
        advice = tr(" It stays off until it is changed or enabled again.") * self.outcome.barred
        return [f"{problem}{advice}\n\n{fault.details}".strip() for problem, fault in pairs]

    def as_json(self) -> dict[str, Any]:
        assert self.outcome is not None
        return {
            "name": self.origin.name,
            "version": self.origin.version or None,
            "source": self.origin.kind,
            "path": self.origin.path,
            "enabled": self.enabled,
            "status": self.outcome.state,
            "load_seconds": self.outcome.seconds,
            "ids": self.ids,
            "errors": self.errors,
        }


def overview(catalogue: Catalogue) -> list[Entry]:
    outcomes = {_key(outcome.origin): outcome for outcome in catalogue.outcomes}
    entries = []
    for origin in all_origins():
        outcome, own = outcomes.pop(_key(origin), None), origin.kind == "built-in"
        changed = not own and outcome is not None and _has_changed(origin, outcome)
        entries.append(Entry(origin, outcome, own or not is_switched_off(origin.name), changed=changed))
    gone = (outcome for outcome in outcomes.values() if outcome.state == "loaded")
    return [*entries, *(Entry(outcome.origin, outcome, False, present=False) for outcome in gone)]


def _has_changed(origin: Origin, outcome: Outcome) -> bool:
    return outcome.stamp != trials.stamp_of(origin) or (outcome.barred and not trials.is_barred(origin))


def _key(origin: Origin) -> tuple[str, str]:
    return origin.kind, origin.name

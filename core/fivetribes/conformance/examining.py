"""The checker's child: it makes one check at a time."""

import faulthandler
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path

import fivetribes.contract.kernels  # noqa: F401 (it stops the clock for any Numba code)
from fivetribes.conformance import behaviour, promptness
from fivetribes.conformance.challenges import SPECS
from fivetribes.conformance.exam import Exam, Skipped, tell
from fivetribes.conformance.report import Result
from fivetribes.contract.clock import work_clock
from fivetribes.contract.discovery import installed

_CHECKS: dict[str, Callable[[Exam], None]] = {
    "learns": behaviour.learns,
    "repeatable": behaviour.repeatable,
    "inputs": behaviour.leaves_inputs,
    "awkward": behaviour.copes,
    "stop": promptness.stops,
    "saving": behaviour.saves,
}
_PULSE_SECONDS = 0.25
_MOST_PULSES = 2400  # ten minutes of compiling in one check


def examine(plugin_id: str, name: str, news: Path, sturdy: bool) -> Result:
    faulthandler.enable(all_threads=False)
    warnings.simplefilter("ignore")  # awkward data would fill the terminal with them
    result = Result(name)
    with _excusing_compiling(news):
        tell(news, "Loading the installed plugins")
        plugin = installed().find(plugin_id)
        installed().challenges.update({spec.id: spec for spec in SPECS})
        try:
            with work_clock.held():
                check = _CHECKS.get(name) or _window_check(name)
            check(Exam(plugin, result, news, sturdy))
        except Skipped as reason:
            return Result(name, "skipped", notes=[str(reason)])
    return result


def _window_check(name: str) -> Callable[[Exam], None]:
    (desktop,) = entry_points(group="fivetribes.conformance")
    return desktop.load()()[name]


@contextmanager
def _excusing_compiling(news: Path) -> Iterator[None]:
    """Keeps the parent waiting while the work clock stands still."""
    ended = threading.Event()

    def pulse() -> None:
        pulses = 0
        while pulses < _MOST_PULSES:
            worked, began = work_clock(), time.perf_counter()
            if ended.wait(_PULSE_SECONDS):
                return
            if work_clock() - worked < (time.perf_counter() - began) / 2:
                pulses += 1
                tell(news, "")

    thread = threading.Thread(target=pulse, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()

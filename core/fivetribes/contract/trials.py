"""A new or changed plugin is first imported in a child process, where a crash or a hang costs nothing.

The verdict is kept. So is a mark for as long as the app itself imports the plugin: one that is left behind
shows that a plugin has gone bad since its trial.
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from importlib.machinery import PathFinder
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import quote

from fivetribes.contract.home import INHERITED, files_in, home
from fivetribes.contract.hooks import Fault
from fivetribes.contract.origins import Origin, app_path, built_in_origins
from fivetribes.contract.programs import how_it_ended, running
from fivetribes.translation import tr

SECONDS_AT_START = 20


class Verdict(NamedTuple):
    ids: Sequence[str] = ()
    fault: Fault | None = None
    fatal: bool = False  # it crashed or hung
    later_fault: Fault | None = None  # it announces an algorithm that cannot be imported


def trying(origin: Origin, seconds: float) -> Generator[None, None, Verdict]:
    with TemporaryDirectory(prefix="fivetribes-") as folder:
        order, answer = Path(folder, "order"), Path(folder, "answer")
        path, beside = app_path(), str(Path(sys.path[0]).absolute())
        order.write_text(
            json.dumps({"origin": asdict(origin), "seconds": seconds, "path": path, "beside": beside})
        )
        program = ["-X", "faulthandler", "-m", f"{__package__}.trial_child", str(order), str(answer)]
        ours = [asdict(each) for each in built_in_origins()]  # or trials would start trials
        status, said = yield from running(program, os.environ | {INHERITED: json.dumps(ours)})
        if answer.exists():
            return _verdict_in(json.loads(answer.read_bytes()))
    how = (
        tr("it had not finished after {seconds:g} seconds", seconds=seconds)
        if "Timeout (" in said
        else how_it_ended(status)
    )
    lines = (line for line in said.splitlines() if "<frozen " not in line)
    return Verdict(fault=Fault(tr("could not be loaded: {how}.", how=how), "\n".join(lines)), fatal=True)


def verdicts_on(origins: Sequence[Origin]) -> list[Verdict]:
    """Those that need a trial have it side by side, so that several that hang cost one wait."""
    verdicts = [_standing_verdict(origin) for origin in origins]
    trials = {at: trying(origins[at], SECONDS_AT_START) for at, known in enumerate(verdicts) if known is None}
    most = max(4, os.cpu_count() or 1)
    try:
        while trials:
            for at, trial in list(trials.items())[:most]:
                try:
                    next(trial)
                except StopIteration as end:
                    verdicts[at] = end.value
                    keep(origins[at], end.value)
                    del trials[at]
    finally:
        for trial in trials.values():
            trial.close()
    return [verdict for verdict in verdicts if verdict is not None]


def _standing_verdict(origin: Origin) -> Verdict | None:
    stamp, verdict = _kept(origin.name)
    if stamp != stamp_of(origin):
        _clear_marks(origin.name)
        return None
    ages = []
    for mark in files_in(_folder(origin.name), "*.loading"):
        with suppress(OSError):  # another process has just finished
            ages.append(time.time() - mark.stat().st_mtime)
    if sum(age > SECONDS_AT_START for age in ages) > 1:
        return Verdict(verdict.ids, Fault(tr("is left off: twice, the app stopped while loading it.")), True)
    # An ordinary error may lie in something else, such as a package that has since been installed.
    return verdict if verdict.fatal or not (ages or verdict.fault) else None


@contextmanager
def marked_as_loading(origin: Origin) -> Iterator[None]:
    with suppress(OSError):  # a read-only home folder
        (_folder(origin.name) / f"{os.getpid()}.loading").touch()
    try:
        yield
    finally:
        _clear_marks(origin.name)


def keep(origin: Origin, verdict: Verdict) -> None:
    with suppress(OSError):
        _folder(origin.name).mkdir(parents=True, exist_ok=True)
        kept = [stamp_of(origin), verdict._replace(ids=verdict.ids or last_ids(origin.name))]
        (_folder(origin.name) / "verdict").write_text(json.dumps(kept))


def forget(name: str) -> None:
    shutil.rmtree(_folder(name), ignore_errors=True)


def pardon(origin: Origin) -> None:
    """If it crashed or hung, the next start tries it afresh."""
    if is_barred(origin):
        _clear_marks(origin.name)
        keep(origin, Verdict(fault=Fault(tr("awaits another trial."))))


def is_barred(origin: Origin) -> bool:
    """Whether it would be left off without another trial."""
    verdict = _standing_verdict(origin)
    return verdict is not None and verdict.fatal


def last_ids(name: str) -> Sequence[str]:
    """What a plugin that is not loaded supplied when it last was."""
    return _kept(name)[1].ids


def _kept(name: str) -> tuple[str, Verdict]:
    try:
        stamp, verdict = json.loads((_folder(name) / "verdict").read_bytes())
        return stamp, _verdict_in(verdict)
    except (OSError, ValueError, TypeError):  # it only saves time
        return "", Verdict()


def _verdict_in(values: list[Any]) -> Verdict:
    ids, fault, fatal, later_fault = values
    return Verdict(list(ids), fault and Fault(*fault), fatal, later_fault and Fault(*later_fault))


def _clear_marks(name: str) -> None:
    for mark in files_in(_folder(name), "*.loading"):
        with suppress(OSError):
            mark.unlink()


def _folder(name: str) -> Path:
    return home() / "trials" / quote(name, safe="")


def stamp_of(origin: Origin) -> str:
    """Changes when the plugin does, also where its author edits it in place."""
    files = [origin.path] if origin.is_users else []
    for spec in map(PathFinder.find_spec, () if origin.is_users else origin.modules):
        if spec is not None and spec.origin:
            files += map(str, Path(spec.origin).parent.glob("*.py")) if spec.parent else [spec.origin]
    times = []
    for file in sorted(files):
        with suppress(OSError):
            times.append(Path(file).stat().st_mtime_ns)
    return f"{sys.prefix} {origin.path} {origin.version} {hash(tuple(times))}"

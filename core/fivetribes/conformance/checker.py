"""Has a child process make the checks, so that a plugin that hangs or crashes costs only the check."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from fivetribes.conformance.report import PROMISES, Problem, Report, Result
from fivetribes.conformance.template import slug
from fivetribes.contract.algorithm import Progress, Steps, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.pauses import relayed
from fivetribes.errors import InputError, PluginFault
from fivetribes.wrapping.children import Child

PATIENCE = 60.0  # seconds for one fit or one drawing, not counting compiling

_HUNG = (
    "Look for a loop that never ends, or a wait for input. If it is only slow, make the default settings "
    "lighter or allow more time with --timeout."
)
_CRASHED = (
    "Look for an index out of range in compiled code, which checks no bounds (NUMBA_BOUNDSCHECK=1 finds "
    "those in kernels), or for code that ends the process."
)


class Checker:
    """One child serves any number of plugins, for as long as it lives. Close it afterwards."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="fivetribes-check-", ignore_cleanup_errors=True)

    def check(self, plugin_id: str, timeout: float = PATIENCE) -> Report:
        return finish(self.checking(plugin_id, timeout))

    def checking(self, plugin_id: str, timeout: float = PATIENCE) -> Steps[Report]:
        report = Report(plugin_id, _unloadable(plugin_id))
        for name in list(PROMISES)[len(report.results) :]:
            if "learns" in report.named("failed"):
                report.results.append(Result(name, "skipped"))
            else:
                report.results.append((yield from self._making(report, name, timeout)))
        return report

    def _making(self, report: Report, name: str, timeout: float) -> Steps[Result]:
        news, result = Path(self._folder.name, "news"), Result(name)
        news.write_bytes(b"")
        size, deadline = 0, float("inf")  # the plugin's time starts with the first news

        def watch(_: Progress) -> Progress:
            nonlocal size, deadline
            if size != (size := news.stat().st_size):
                deadline = time.monotonic() + timeout
            if time.monotonic() > deadline:
                raise TimeoutError
            return Progress(len(report.results), len(PROMISES), stage=PROMISES[name])

        self._child = self._child or Child()
        sturdy = "awkward" not in report.named("failed")
        asking = self._child.asking(f"{__package__}.examining:examine", report.plugin, name, news, sturdy)
        try:
            return (yield from relayed(asking, watch))
        except TimeoutError:
            result.fail(f"{_latest(news)}: it had not finished after {timeout:g} s.", _HUNG)
        except PluginFault as fault:
            result.fail(f"{_latest(news)}: {fault}.", _CRASHED)
        self._end_child()
        return result

    def _end_child(self) -> None:
        if self._child is not None:
            self._child.end()
        self._child = None

    def close(self) -> None:
        self._end_child()
        self._folder.cleanup()


def checking(plugin_id: str, timeout: float = PATIENCE) -> Steps[Report]:
    with closing(Checker()) as checker:
        return (yield from checker.checking(plugin_id, timeout))


def _unloadable(plugin_id: str) -> list[Result]:
    """The first check, failed, if the plugin's package did not load. An unknown id is bad input."""
    catalogue = installed()
    try:
        catalogue.find(plugin_id)
    except InputError as error:
        if spec := catalogue.challenges.get(plugin_id):
            raise InputError(
                f"The checks are for algorithms, and “{plugin_id}” is not one. Each run checks the "
                f"{spec.kind} that it is given: fivetribes run ALGORITHM --set {spec.kind}={plugin_id}"
            ) from None
        # One that has never loaded has told nobody its ids, but its name usually holds them.
        own = [
            Problem(problem, "Correct the module that has the `fivetribes_plugins` hook.")
            for outcome in catalogue.outcomes
            if plugin_id in outcome.ids or f"_{slug(outcome.origin.name)}".endswith(f"_{slug(plugin_id)}")
            for problem in outcome.problems
        ]
        if not own:
            raise InputError(" ".join([str(error), *catalogue.problems])) from None
        return [Result("learns", "failed", own)]
    return []


def _latest(news: Path) -> str:
    return (news.read_text("utf-8", "replace").strip() or "Starting").splitlines()[-1]

"""Ordering a report, which a child process draws.

Figures need Qt on a main thread and in the light theme. In a process of their own they cannot stall or
restyle a window, or clash with a notebook's Qt, and cancelling is always quick.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.discovery import child_environment
from fivetribes.contract.pauses import relayed
from fivetribes.contract.programs import start_python
from fivetribes.errors import InputError
from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.files import SUFFIX, AnyPath, refuse_inputs, replacing
from fivetribes.storage.manifest import members_of
from fivetribes.storage.members import writing_archive
from fivetribes.storage.packing import Unstorable
from fivetribes.translation import marked, tr

if TYPE_CHECKING:
    from fivetribes.storage.project import Project

# The files in the folder that the two processes share. The news is a line of JSON for each step.
ORDER, NEWS, REPORT, _LOG = "order.json", "news", "report", "log"
_POLL_SECONDS = 0.04
_LOG_SHOWN = 3000  # characters


@dataclass(frozen=True)
class Order:
    archive: str  # the project to read
    project: str  # where the user keeps it; empty if nowhere
    output: str
    title: str
    author: str
    runs: Sequence[str] = ()  # empty: all
    problems: Sequence[str] = ()  # what was lost when the project was first opened


def reporting(
    project: "Project | AnyPath",
    path: AnyPath,
    title: str = "",
    author: str = "",
    runs: str | Iterable[str] = (),
) -> Steps[list[str]]:
    """Write the report, and give notes on anything that it lacks. `runs` are as `Project.run` takes them."""
    target, names = report_path(path), [runs] if isinstance(runs, str) else list(runs)
    with TemporaryDirectory(prefix="fivetribes-report-", ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary).resolve()
        if isinstance(project, str | os.PathLike):
            order = Order(os.fspath(project), os.fspath(project), str(target), title, author, names)
        else:
            refuse_inputs(target, inputs_of(project))
            chosen, copy = with_runs(project, names), folder / f"copy{SUFFIX}"
            yield from relayed(_copying(chosen, copy), lambda _: Progress(stage="Gathering the runs"))
            order = Order(str(copy), str(project.path or ""), str(target), title, author, (), chosen.problems)
        (folder / ORDER).write_text(json.dumps(asdict(order)), "utf-8")
        notes = yield from _drawing(folder)
        with (folder / REPORT).open("rb") as drawn, replacing(target) as file:
            shutil.copyfileobj(drawn, file)
    return notes


def report_path(path: AnyPath) -> Path:
    target = Path(os.path.realpath(Path(path).expanduser()))  # so that no link leads to a data file
    if target.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise InputError(tr("A report's name ends in .html or .pdf, and {name} does not.", name=target.name))
    if not os.path.isdir(target.parent):  # noqa: PTH112 - the method raises for a name that is too long
        raise InputError(
            tr("There is no folder {parent} to write {name} in.", parent=target.parent, name=target.name)
        )
    return target


def with_runs(project: "Project", names: Sequence[str]) -> "Project":
    """A copy with the named runs and the comparisons among them, or with everything if none is named."""
    runs, studies = project.runs, project.studies
    if names:
        runs = list(dict.fromkeys(project.run(name) for name in names))
        studies = [each for each in studies if isinstance(each, Comparison) and set(each.runs) <= set(runs)]
    return replace(
        project,
        runs=list(runs),
        studies=list(studies),
        whole=None,
        filters=(),
        window={},
        problems=[*project.problems],
    )


def all_runs(project: "Project") -> list[Run]:
    """Those that can be opened, with those inside comparisons and curves."""
    runs = [run for run in project.runs if isinstance(run, Run)]
    for study in project.studies:
        runs += (
            study.runs if isinstance(study, Comparison) else [study.run] if isinstance(study, Curve) else []
        )
    return list(dict.fromkeys(runs))


def inputs_of(project: "Project") -> list[str]:
    sources = [project.data, *(source for run in all_runs(project) for source in (run.source, run.test))]
    paths = [source.origin.path for source in sources if source is not None and source.origin]
    return list(filter(None, [str(project.path or ""), *paths]))


def _copying(project: "Project", copy: Path) -> Steps[None]:
    try:
        yield from writing_archive(copy, members_of(project, copy.parent))
    except Unstorable as error:
        raise InputError(tr("There can be no report on a project that holds {error}.", error=error)) from None


def _drawing(folder: Path) -> Steps[list[str]]:
    said: dict[str, Any] = {"stage": marked("Starting")}
    (folder / NEWS).touch()
    with _child(folder) as child:
        while child.returncode is None:
            yield Progress(
                said.get("step", 0), said.get("total"), stage=said.get("stage", marked("Finishing"))
            )
            with suppress(subprocess.TimeoutExpired):
                child.wait(_POLL_SECONDS)
            *lines, _unfinished = (folder / NEWS).read_bytes().split(b"\n")
            said = json.loads(lines[-1]) if lines else said
    if "error" in said:
        raise InputError(said["error"])
    if "notes" not in said:
        log = (folder / _LOG).read_text("utf-8", "replace")[-_LOG_SHOWN:]
        fault = RuntimeError(f"drawing ended with status {child.returncode} at “{said['stage']}”")
        fault.add_note(log)
        raise fault
    return said["notes"]


@contextmanager
def _child(folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    with (
        (folder / _LOG).open("wb") as log,
        start_python(
            ["-X", "faulthandler", "-m", __name__, str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=child_environment() | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        ) as child,
    ):
        try:
            yield child
        finally:
            child.kill()


if __name__ == "__main__":
    (painter,) = entry_points(group="fivetribes.report")
    painter.load()(Path(sys.argv[1]))

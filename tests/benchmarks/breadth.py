"""Times all that can be done with every algorithm, on data of several sizes and shapes.

python -m benchmarks.breadth [ID]... [--sizes ...] [--shapes ...] [--jobs ...] [--cap SECONDS] [--cpu]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.shapes import SHAPES, SIZES, Trial, trials
from fivetribes import Beliefs, InputError, Run, Steps, Table, save
from fivetribes.contract.clock import work_clock
from fivetribes.contract.discovery import installed
from fivetribes.running.carried import table_columns
from fivetribes.running.fit import plan, suit_to_searcher
from fivetribes.running.predicting import predicting
from fivetribes.storage import bif
from fivetribes.storage.project import Project, adding, loading
from fivetribes.storage.sheets import Sheet, writing

IN_PYTHON = ("fit", "predict", "folds", "save", "load", "export")
COMMANDS = ("cli-run", "cli-predict")
_FOLDS = 5
_NOTICEABLE = 0.2  # seconds; the growth of quicker jobs is mostly noise
# How many times as long ten times the data may take, with room for logarithms and the processor's cache.
_LINEAR, _QUADRATIC = 25, 150
_PAIRWISE = {"knn", "svm", "s3vm", "self-training", "loess", "kmedoids", "hierarchical", "dbscan", "foil"}


class Capped(Exception):
    """A job took longer than it was allowed."""


@dataclass(frozen=True)
class Stopwatch:
    cap: float
    clock: Callable[[], float]

    def __call__(self, steps: Steps[Any]) -> tuple[float, Any]:
        started = self.clock()
        with closing(steps):
            while self.clock() - started < self.cap:
                try:
                    next(steps)
                except StopIteration as end:
                    return self.clock() - started, end.value
        raise Capped


def processor_seconds() -> float:
    """Of this process and the commands that it has run."""
    return time.process_time() + sum(os.times()[2:4])


class Jobs:
    """A method for each job gives its steps, or None where the task has no such job. `fit` comes first."""

    def __init__(self, trial: Trial, folder: Path, watch: Stopwatch) -> None:
        self.trial, self.data, self.folder, self.watch = trial, trial.data, folder, watch
        self.project, self.rows = folder / "project.tribes", folder / "rows.csv"
        self.run = self.planned()
        self.predicts = self.run.task.prepares

    def planned(self, **options: Any) -> Run:
        run = plan(self.trial.plugin.id, self.data, {}, **self.trial.options | options)
        suit_to_searcher(run, bool(options), work_clock())
        return run

    def fit(self) -> Steps[Any] | None:
        return self.run.steps()

    def predict(self) -> Steps[Any] | None:
        if self.run.task.name == "relational":
            return self.run.deriving(self.data)
        return predicting(self.run, self.data) if self.predicts else None

    def folds(self) -> Steps[Any] | None:
        return self.planned(cv=_FOLDS).steps() if self.run.task.takes_folds else None

    def save(self) -> Steps[Any] | None:
        return adding(self.project, [self.run])

    def load(self) -> Steps[Any] | None:
        return loading(self.saved())

    def export(self) -> Steps[Any] | None:
        if isinstance(self.run.model, Beliefs):
            return bif.saving(self.run, self.folder / "network.bif")
        if not self.predicts:
            return None
        return self.watch(predicting(self.run, self.data))[1].saving(self.folder / "answers.csv")

    def cli_run(self) -> Steps[Any] | None:
        if self.run.task.prepares:
            return command("run", self.trial.plugin.id, self.written(), "--task", self.run.task.name)
        Project(self.data).save(data := self.folder / "data.tribes")
        return command("run", self.trial.plugin.id, data)

    def cli_predict(self) -> Steps[Any] | None:
        return command("predict", self.saved(), self.written()) if self.predicts else None

    def saved(self) -> Path:
        if not self.project.exists():
            save(self.project, self.run)
        return self.project

    def written(self) -> Path:
        assert isinstance(self.data, Table)
        if not self.rows.exists():
            self.watch(writing(Sheet(table_columns(self.data), len(self.data)), self.rows))
        return self.rows


def command(*arguments: object) -> Steps[Any]:
    """A command's processor time is known only once it ends, so it has a cap by the wall clock too."""
    words = [sys.executable, "-m", "fivetribes", *map(str, arguments)]
    child = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, timeout=60)
    if child.returncode:
        raise (InputError if child.returncode == 2 else RuntimeError)(child.stderr.strip())
    yield from ()


def timings(trial: Trial, wanted: list[str], watch: Stopwatch) -> dict[str, float | str]:
    """Seconds by job, or what happened instead. A job that does not apply is left out."""
    found: dict[str, float | str] = {}
    with TemporaryDirectory() as folder:
        jobs = Jobs(trial, Path(folder), watch)
        for name in dict.fromkeys(["fit", *wanted]):
            try:
                if (steps := getattr(jobs, name.replace("-", "_"))()) is not None:
                    found[name] = watch(steps)[0]
            except (Capped, subprocess.TimeoutExpired):
                found[name] = f">{watch.cap:g}"
            except InputError as refusal:
                found[name] = "refused"
                print(f"{trial}, {name}: {refusal}", file=sys.stderr)
            if not jobs.run.finished:
                break
    return found


def too_steep(trial: Trial, usual: dict[str, Any], large: dict[str, Any], cap: float) -> list[str]:
    """The jobs for which ten times the data costs more than the algorithm requires."""
    most, steep = _QUADRATIC if trial.plugin.id in _PAIRWISE else _LINEAR, []
    for name, seconds in large.items():
        before, after = usual.get(name), cap if str(seconds).startswith(">") else seconds
        if (
            isinstance(before, float)
            and not isinstance(after, str)
            and after > max(_NOTICEABLE, most * before)
        ):
            steep.append(f"{name} ×{after / before:.0f}")
    return steep


def line(title: str, cells: list[float | str]) -> str:
    return f"{title:<50}" + "".join(f"{c:>12}" if isinstance(c, str) else f"{c:>12.3f}" for c in cells)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ids", nargs="*", help="algorithms; all by default")
    for name, choices in ("--sizes", SIZES), ("--shapes", SHAPES), ("--jobs", IN_PYTHON + COMMANDS):
        parser.add_argument(name, nargs="+", choices=choices, default=choices)
    parser.add_argument("--cap", type=float, default=20, help="seconds after which a job is stopped")
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy computer")
    asked = parser.parse_args(arguments)
    watch = Stopwatch(asked.cap, processor_seconds if asked.cpu else time.perf_counter)
    print(line("Seconds", asked.jobs))
    for plugin in map(installed().find, asked.ids or installed().plugins):
        usual: dict[str, Any] = {}
        for trial in trials(plugin, ["small"], ["plain"]):
            with suppress(InputError):  # loads the kernels and imports the modules
                timings(trial, [name for name in asked.jobs if name in ("predict", "load")], watch)
        for trial in trials(plugin, asked.sizes, asked.shapes):
            found = timings(trial, asked.jobs, watch)
            steep = too_steep(trial, usual, found, watch.cap) if trial.size == "large" else []
            usual = found if (trial.size, trial.shape) == ("usual", "plain") else {}
            row = line(str(trial), [found.get(name, "") for name in asked.jobs])
            print(row.rstrip() + (f"  STEEP: {', '.join(steep)}" if steep else ""), flush=True)


if __name__ == "__main__":
    main()

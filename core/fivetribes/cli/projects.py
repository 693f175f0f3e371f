"""Opening a project for a command, and adding a command's work to one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from fivetribes.cli import output
from fivetribes.errors import InputError
from fivetribes.running.comparison import Comparison
from fivetribes.running.curves import Curve
from fivetribes.running.run import Run
from fivetribes.storage.files import SUFFIX
from fivetribes.storage.project import Project, adding, check_can_add, loading
from fivetribes.storage.runs import Shelved, label_of
from fivetribes.translation import marked, tr
from fivetribes.words import joined, listed

ProjectFile = Annotated[str, typer.Argument(metavar="PROJECT", help=tr("A {suffix} file.", suffix=SUFFIX))]
RunName = Annotated[
    str | None,
    typer.Option("--run", metavar="NAME", help=tr("A run's name, or an algorithm's id for its latest.")),
]

Work = Run | Comparison | Curve


def opened(path: str) -> Project:
    project = output.with_progress(loading(path), marked("Opening"))
    output.notes(project.problems)
    return project


def predictor(project: Project, name: str | None) -> Run:
    """The named run, or the latest that predicts. If that one was compared, the comparison's best."""
    run = project.run(name, predicting=True)
    for study in project.studies if name is None else ():
        if isinstance(study, Comparison) and run in study.runs and (best := study.standing.best) and best.run:
            run = best.run
            break
    _ = run.fitted, run.task.takes_test or run.dataset  # each refuses a run that cannot
    if len(project.runs) > 1 and name != run.name:
        output.notes([tr("Using the run “{name}”. Choose another with --run.", name=run.name)])
    if not run.learnt:
        output.notes(
            [tr("“{name}” was stopped early, so this is the model that it had by then.", name=run.name)]
        )
    return run


def check_writable(path: str) -> None:
    """A mistake should not wait for the work."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(
            tr("There is no folder {parent} to save {name} in.", parent=target.parent, name=target.name)
        )
    for place in (target.parent, target):
        if place.exists() and not os.access(place, os.W_OK):
            raise InputError(tr("{place} is read-only. Choose another place to save in.", place=place))


def check_destination(path: str, name: str | None = None) -> None:
    """A name that is taken is refused, since `--run NAME` would go on meaning the older run."""
    check_can_add(path)
    check_writable(path)
    if name is not None and Path(path).expanduser().exists():
        for run in output.with_progress(loading(path), marked("Opening")).runs:
            if run.name.casefold() == name.casefold():
                raise InputError(
                    tr(
                        "{name} has a run “{run}” already. Choose another --name.",
                        name=Path(path).name,
                        run=run.name,
                    )
                )


@contextmanager
def saving(path: str | None, works: Sequence[Work]) -> Iterator[None]:
    """Round the showing of results, which are then saved even if their reader has gone away."""
    try:
        yield
    finally:
        if path is not None and works:
            output.notes(output.with_progress(adding(path, works), marked("Saving")).problems)
            names = [run.name for work in works for run in _listed_runs(work)]
            output.notes(
                [
                    tr("Saved {names} in {path}.", names=listed(names, most=20), path=path)
                    if names
                    else tr("Saved the curve in {path}.", path=path)
                ]
            )


def _listed_runs(work: Work) -> list[Run]:
    return [work] if isinstance(work, Run) else work.runs if isinstance(work, Comparison) else []


def contents(project: Project) -> dict[str, Any]:
    """What `inspect` adds for a project."""
    return {"runs": list(map(_run_entry, project.runs)), "studies": list(map(_study_entry, project.studies))}


def show_contents(project: Project) -> None:
    found = contents(project)
    rows = [
        (run["name"], run["algorithm"], run["data"] or "", run["problem"] or run["headline"])
        for run in found["runs"]
    ]
    output.show("")
    output.columns(
        [(tr("run"), tr("algorithm"), tr("data"), tr("result")), *rows]
        if rows
        else [(tr("There are no runs."),)]
    )
    if found["studies"]:
        output.show("", *found["studies"])


def _run_entry(run: Run | Shelved) -> dict[str, Any]:
    if isinstance(run, Shelved):
        return label_of(run) | {"data": None, "scores": {}, "problem": why_incomplete(run)}
    return label_of(run) | {"data": run.source.name, "scores": run.scores, "problem": why_incomplete(run)}


def why_incomplete(run: Run | Shelved) -> str:
    if isinstance(run, Shelved):
        return tr("It cannot be opened here. {reason}", reason=run.reason)
    return "" if run.finished else tr("It did not finish. {problem}", problem=run.problem).strip()


def _study_entry(study: Any) -> str:
    if isinstance(study, Comparison):
        return tr("Comparison of {runs}", runs=joined(run.name for run in study.runs))
    if isinstance(study, Curve):
        return tr(
            "Curve of {name}: {parameter}",
            name=study.run.name or study.run.plugin.title,
            parameter=study.x_title,
        )
    return tr("A comparison or curve that cannot be opened here")

"""From a lesson's step to its data and its runs, which are checked but not started."""

import os
from dataclasses import replace
from pathlib import Path

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.discovery import installed
from fivetribes.data.readers import reading
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.check import Check
from fivetribes.playground.sketch import Sketch
from fivetribes.running.curves import Curve
from fivetribes.running.fit import configuring, with_search
from fivetribes.running.posing import posed
from fivetribes.running.run import Run
from fivetribes.running.sourcing import chosen_data
from fivetribes.running.tasks import Source, task_for
from fivetribes.teaching.lesson import Lesson, Playground, Step
from fivetribes.translation import tr
from fivetribes_resources.samples import SAMPLES

_CHECKS = {"folds": Check(), "hold-out": Check(method="hold-out"), "none": None}


def loading(lesson: Lesson, step: Step) -> Steps[Source]:
    """The data that this step names."""
    kind, _, name = step.data.partition(":")
    if kind in KINDS:
        if name not in (known := installed().of_kind(kind)):
            raise unknown_name(kind, name, known)
        return posed(known[name], {})
    source = yield from reading(str(_sample(name) if kind == "sample" else _beside(lesson, step.data)), None)
    return source if step.target is None else chosen_data(source, {"target": step.target})


def _sample(name: str) -> Path:
    paths = {sample.name: sample.path for sample in SAMPLES}
    if name not in paths:
        raise unknown_name("sample", name, paths)
    return paths[name]


def _beside(lesson: Lesson, name: str) -> Path:
    """Lessons are passed around, so one may not reach for other files, or for another computer's."""
    path = Path(os.path.normpath(lesson.path.parent / name.replace("\\", "/")))
    if not path.is_relative_to(os.path.normpath(lesson.path.parent)):
        raise InputError(tr("“{name}” is outside the lesson's folder. Put it beside the lesson.", name=name))
    return path


def runs_of(step: Step, source: Source | None) -> list[Run]:
    """The one that it sets up, those that it compares, or none."""
    if step.playground is not None:
        _check_playground(step.playground)
    runs = [_run(step, name, source) for name in filter(None, [step.algorithm, *step.compare])]
    if step.compare and not all(run.task.scoring for run in runs):
        raise InputError(tr("Only algorithms that predict can be compared."))
    if step.vary:
        Curve.planned(runs[0], step.vary, step.values or None)
    if step.tune:
        with_search(runs[0], None)
    if step.view and step.view not in (titles := _view_titles(runs[0])):
        raise unknown_name("view", step.view, titles)
    return runs


def _run(step: Step, name: str, source: Source | None) -> Run:
    if source is None:
        raise InputError(tr("It needs “data”, here or in an earlier step."))
    plugin = installed().find(name)
    algorithm, posing = configuring(plugin, step.settings)
    if posing:
        raise unknown_name("parameter", next(iter(posing)), type(algorithm).model_fields)
    run = Run(plugin, algorithm, task_for(plugin, source), source, step.seed)
    return replace(run, check=_CHECKS[step.check]) if run.task.scoring else run


def _view_titles(run: Run) -> list[str]:
    task, of_problem = run.task, getattr(getattr(run.source, "spec", None), "views", ())
    specs = (*of_problem, *(run.plugin.views or task.views), *task.common_views, *task.score_views)
    return [spec.title for spec in specs if not spec.tasks or task.name in spec.tasks]


def _check_playground(wanted: Playground) -> None:
    Sketch(**wanted.model_dump(exclude={"algorithms"}, exclude_none=True)).dealt()
    for entrant in wanted.algorithms:
        configuring(installed().find(entrant.algorithm), entrant.settings)


def check_lesson(lesson: Lesson) -> list[list[Run]]:
    """Each step's runs, ready to start; or an InputError that names the first step at fault."""
    planned, source = [], None
    for index, step in enumerate(lesson.steps):
        try:
            source = finish(loading(lesson, step)) if step.data else source
            planned.append(runs_of(step, source))
        except InputError as error:
            raise lesson.fault(index, error) from None
    return planned

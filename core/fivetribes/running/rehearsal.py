"""Fits algorithms on a tiny table so that their kernels are compiled. Run as a program, with their ids."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import numpy as np

from fivetribes.conformance.challenges import Corridor, DarkCorridor, Ring, TabledCorridor, Valley
from fivetribes.conformance.corpora import corpus
from fivetribes.conformance.families import family
from fivetribes.conformance.networks import random_network
from fivetribes.conformance.pictures import strokes
from fivetribes.conformance.series import seasonal
from fivetribes.contract.algorithm import Algorithm, Steps, finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import PICTURES, Plugin
from fivetribes.contract.problem import Objective
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.running.compiling import kernel_package, ready_mark
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.posing import posed

_ROWS = 60


def rehearsing(plugin: Plugin, parameters: dict[str, Any]) -> Steps[None]:
    parameters = {**algorithm_class(plugin).quick_settings, **parameters}
    for task in plugin.tasks:
        unlabelled = algorithm_class(plugin).accepts.unlabelled
        for source in [strokes()] if PICTURES in plugin.suits else _tiny_sources(task, unlabelled):
            with suppress(InputError):  # not every choice suits every task
                for progress in plan(plugin.id, source, parameters, task=task).steps():
                    if progress.model is not None and progress.step < 3:
                        progress.model()
                    yield progress


def _tiny_sources(task: str, unlabelled: bool) -> list[Any]:
    others: dict[str, list[Any]] = {
        "labelling": [corpus(), corpus(tagged=False)],
        "forecasting": [corpus(), seasonal()],
        "relational": [family()],
        "inference": [random_network(), tiny_table(False)],
        "optimisation": [Valley(form="bits"), Valley(form="reals"), Valley(form="permutation"), Ring()],
        "reinforcement": [kind(step_limit=10) for kind in (Corridor, DarkCorridor, TabledCorridor)],
    }
    counts = [_ROWS // 3, _ROWS] if unlabelled else [_ROWS]
    return others.get(task) or [tiny_table(task == "regression", labelled) for labelled in counts]


def rehearse(plugin: Plugin) -> None:
    if "optimisation" in plugin.tasks:
        _rehearse_problems()
    for parameters in _variations(algorithm_class(plugin)):
        finish(rehearsing(plugin, parameters))
        # The defaults come first, and a waiting window needs no more than those.
        if (mark := ready_mark(plugin)) and not mark.exists():
            mark.touch()


def _rehearse_problems() -> None:
    """Their kernels are compiled with an optimiser's, since they never run without one."""
    for spec in installed().of_kind("problem").values():
        with suppress(InputError):
            objective = kernel_package(spec.definition) and posed(spec, {}).checked
            if isinstance(objective, Objective) and objective.problem.affordable() is None:
                objective.evaluate(objective.repaired(objective.space.sample(np.random.default_rng(0), 2)))


def _variations(algorithm: type[Algorithm]) -> Iterator[dict[str, Any]]:
    yield {}
    for name, field in algorithm.model_fields.items():
        if get_origin(field.annotation) is Literal:
            yield from ({name: choice} for choice in get_args(field.annotation) if choice != field.default)
        elif field.annotation is bool:
            yield {name: not field.default}


def tiny_table(numeric_target: bool, labelled: int = _ROWS) -> Table:
    rng = np.random.default_rng(0)
    size, weight = rng.normal(size=(2, _ROWS))
    colour = rng.integers(-1, 3, _ROWS, dtype=np.int32)
    outcome = Column("outcome", "number", np.digitize(size + weight + colour, [0, 1.5]) + 0.0, role="target")
    size[::9] = outcome.values[labelled:] = np.nan
    inputs = (
        Column("size", "number", size),
        Column("weight", "number", weight),
        Column("colour", "category", colour, ("red", "green", "blue")),
    )
    return Table((*inputs, outcome if numeric_target else outcome.as_category()))


if __name__ == "__main__":
    for plugin_id in sys.argv[1:]:
        rehearse(installed().find(plugin_id))

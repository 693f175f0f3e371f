"""Whatever an algorithm makes, at any step and with any choice, passes the checks that loading applies."""

from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from fivetribes import InputError
from fivetribes.conformance.corpora import corpus
from fivetribes.conformance.families import family
from fivetribes.conformance.networks import random_network
from fivetribes.conformance.pictures import strokes
from fivetribes.contract.discovery import installed
from fivetribes.contract.model import Record
from fivetribes.data.dataset import Dataset
from fivetribes.running.fit import algorithm_class, plan
from support.quick import quick
from support.samples import SAMPLE_FOR, needs_pictures, source_of, table

JOBS = [(plugin.id, task) for plugin in installed().plugins.values() for task in plugin.tasks]


def awkward(task):
    rng, rows = np.random.default_rng(0), 150
    if task in ("optimisation", "reinforcement"):
        return source_of(SAMPLE_FOR[task])
    if task == "inference":
        return random_network(zeros=0.3)
    if task == "relational":
        return family(wrong_every=12)
    if task in ("labelling", "forecasting"):
        return corpus(gaps=0.1)
    if task == "itemsets":
        return [["always", *rng.choice(list("abcdefg"), 5)] for _ in range(40)]
    size, code, many = rng.normal(size=rows), rng.integers(0, 3, rows), rng.integers(0, 70, rows)
    y = size + code + many % 2 + rng.normal(size=rows) / 2

    def gappy(values):
        return [None if rng.random() < 0.15 else value for value in values]

    return table(
        size=gappy(size),
        twin=gappy(size + rng.normal(size=rows) / 9),
        code=gappy(f"c{each}" for each in code),
        many=gappy(f"m{each}" for each in many),
        constant=[1.0] * rows,
        empty=[None] * rows,
        y=y if task == "regression" else [f"y{each}" for each in np.digitize(y, [1, 2])],
    )


def choices(plugin_id, task):
    fields = algorithm_class(installed().find(plugin_id)).model_fields
    usual = {name: value for name, value in {"epochs": 3, "max_consequent": None}.items() if name in fields}
    usual |= quick(plugin_id)
    yield usual, {}
    for name, field in fields.items():
        if get_origin(field.annotation) is Literal:
            yield from ((usual | {name: choice}, {}) for choice in get_args(field.annotation))
    if task in ("classification", "regression", "clustering"):
        yield (
            usual,
            {"discretise": "width", "impute": "median", "select": None if task == "clustering" else 5},
        )
        yield usual, {"encode": "frequency", "scale": "range"}


def verify(value):
    if isinstance(value, Record):
        verify(tuple(vars(value).values()))
        value.verify()
    elif isinstance(value, tuple):
        for each in value:
            verify(each)


@pytest.mark.parametrize(("plugin_id", "task"), JOBS)
def test_every_model_along_the_way_is_sound(plugin_id, task):
    data, seen = strokes(other=True) if needs_pictures(plugin_id) else awkward(task), 0
    for parameters, recipe in choices(plugin_id, task):
        run = plan(plugin_id, data, parameters, task=task, prepare=recipe)
        try:
            models = [progress.model() for progress in run.learning() if progress.model]
        except InputError:  # not every choice suits every task
            continue
        for model in [*models, run.model]:
            verify(model)
            seen += 1
            if isinstance(run.data, Dataset):
                model.verify_for(run.preparation.verified_for(run.data.features), run.data.target)
    assert seen > 1

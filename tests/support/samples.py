"""The bundled samples by name, and small tables built in place."""

from pathlib import Path

import numpy as np

from fivetribes.contract.discovery import installed
from fivetribes.contract.plugin import PICTURES
from fivetribes.data.table import Column, Table
from fivetribes.running.posing import posed
from fivetribes_resources.samples import SAMPLES

SAMPLE = {sample.name: sample.path for sample in SAMPLES}
SAMPLE["strokes"] = Path(__file__).parents[1] / "fixtures" / "strokes.csv"  # invented pictures, 6 by 6
SAMPLE_FOR = {
    "classification": "loans",
    "regression": "diabetes",
    "clustering": "iris",
    "representation": "iris",
    "itemsets": "shopping",
    "labelling": "sentences",
    "forecasting": "skies",
    "inference": "bakery",
    "relational": "family",
    "optimisation": "sphere",
    "reinforcement": "cliff-walking",
}


def needs_pictures(plugin_id):
    return PICTURES in installed().find(plugin_id).suits


def sample_for(plugin_id, usual):
    """The usual sample's name, unless this algorithm takes only pictures, or forecasts numbers."""
    if usual == SAMPLE_FOR["forecasting"] and "series" in installed().find(plugin_id).suits:
        return "shop-sales"
    return "strokes" if needs_pictures(plugin_id) else usual


def source_of(name):
    """What `fit` takes: a sample's path, or the problem or environment with this id."""
    return SAMPLE.get(name) or posed(installed().challenges[name], {})


def column(name, values, role="input"):
    """Numbers or categories, with None for gaps."""
    if any(isinstance(value, str) for value in values):
        categories = tuple(sorted(set(values) - {None}))
        codes = [-1 if value is None else categories.index(value) for value in values]
        return Column(name, "category", np.array(codes, np.int32), categories, role)
    return Column(name, "number", np.array(values, float), role=role)


def table(**columns):
    """The last column is the target."""
    last = list(columns)[-1]
    return Table(tuple(column(n, list(v), "target" if n == last else "input") for n, v in columns.items()))

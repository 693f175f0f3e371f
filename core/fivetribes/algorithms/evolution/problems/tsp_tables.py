"""Finds cities in a table of coordinates."""

import re
from typing import Any

import numpy as np

from fivetribes.algorithms.evolution.problems.cities import require_count
from fivetribes.algorithms.evolution.problems.table_rows import numbers_in, require_cells, row_names
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

# For each measure, the words in the names of its x and y columns.
_WORDS = {
    "earth": ({"longitude", "long", "lon", "lng", "经度", "經度"}, {"latitude", "lat", "纬度", "緯度"}),
    "straight": (
        {"x", "east", "easting", "横坐标", "橫坐標"},
        {"y", "north", "northing", "纵坐标", "縱坐標"},
    ),
}


def coordinates_in(table: Table) -> tuple[str, Column, Column] | None:
    """The measure, and the columns that are named as its x and its y."""
    numbers = numbers_in(table)
    for measure, wanted in _WORDS.items():
        xs, ys = ([column for column in numbers if words & _words_in(column.name)] for words in wanted)
        if len(xs) == len(ys) == 1 and xs[0] is not ys[0]:
            return measure, xs[0], ys[0]
    return None


def cities_in_table(table: Table) -> dict[str, Any]:
    """The fields of `Cities`."""
    measure, x, y = coordinates_in(table) or _only_numbers(table)
    require_count(len(table))
    if measure == "straight" and (depths := [c for c in numbers_in(table) if "z" in _words_in(c.name)]):
        raise InputError(
            tr(
                "A tour is measured in two dimensions. To go without “{name}”, ignore it.",
                name=depths[0].name,
            )
        )
    limits = (360, 90) if measure == "earth" else (1e100, 1e100)
    for column, limit in zip((x, y), limits, strict=True):
        require_cells(column, np.abs(column.values) <= limit, tr("is not within ±{limit:g}", limit=limit))
    places = {"x": x.values.tolist(), "y": y.values.tolist()}
    return {"title": table.name, "measure": measure, "names": row_names(table, (x, y))} | places


def _only_numbers(table: Table) -> tuple[str, Column, Column]:
    numbers = [column for column in numbers_in(table) if column.role != "label"]
    if len(numbers) != 2:
        raise InputError(
            tr(
                "A tour needs two columns of coordinates, and {name} has {count:,} of numbers. "
                "Name them x and y, or longitude and latitude, or ignore the others.",
                name=table.name,
                count=len(numbers),
            )
        )
    return "straight", numbers[0], numbers[1]


def _words_in(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+|[一-鿿]+", name.lower()))

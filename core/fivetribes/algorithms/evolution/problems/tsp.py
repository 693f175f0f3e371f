"""The travelling salesman: the shortest round trip through all the cities."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from fivetribes.algorithms.evolution.problems.cities import MOST_CITIES, Cities, round_trip
from fivetribes.algorithms.evolution.problems.tsp_tables import cities_in_table, coordinates_in
from fivetribes.algorithms.evolution.problems.tsplib import cities_in_file
from fivetribes.contract.algorithm import Field
from fivetribes.contract.problem import Problem, Words
from fivetribes.contract.spaces import Permutation
from fivetribes.data.table import Table
from fivetribes.translation import tr, tr_in

_SIDE = 1000
_INVENTED = {"cities": [None]}


class TravellingSalesman(Problem):
    invents = True
    cities: Cities | None = Field(
        None,
        title="Cities",
        description="Open a TSPLIB file or a table of coordinates to use your own.",
        if_none="Invented",
    )
    size: int = Field(
        50,
        ge=2,
        le=MOST_CITIES,
        title="How many",
        description="How many cities to invent.",
        shown_when=_INVENTED,
    )
    seed: int = Field(
        0,
        ge=0,
        title=tr_in("of cities", "Map"),
        description="Each number gives other cities.",
        shown_when=_INVENTED,
    )

    @classmethod
    def from_file(cls, path: Path) -> dict[str, Any]:
        return {"cities": cities_in_file(path)}

    @classmethod
    def from_table(cls, table: Table, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"cities": cities_in_table(table)}

    @classmethod
    def recognises(cls, table: Table) -> bool:
        return coordinates_in(table) is not None

    @cached_property
    def map(self) -> Cities:
        if self.cities is not None:
            return self.cities
        x, y = np.random.default_rng(self.seed).uniform(0, _SIDE, (self.size, 2)).T.tolist()
        return Cities(x=x, y=y)

    def space(self) -> Permutation:
        return Permutation(self.map.count)

    def distances(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.map.distances(a, b)

    def score(self, tours: np.ndarray) -> np.ndarray:
        return self.distances(tours, np.roll(tours, -1, axis=1)).sum(axis=1)

    def worded(self, scores: Mapping[str, float], usual: Words) -> Words:
        return (
            tr("Shortest tour found: {length}", length=self.map.length_text(scores["best_value"])),
            usual[1][1:],
            usual[2],
        )

    def listed(self, tour: np.ndarray) -> tuple[int | str, ...]:
        return tuple(self.map.labels[city] for city in round_trip(tour)[:-1].tolist())

    def describe(self, tour: np.ndarray) -> str:
        return tr("Tour: {cities}", cities=" → ".join(map(self.map.name_of, round_trip(tour).tolist())))

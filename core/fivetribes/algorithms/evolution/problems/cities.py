"""The cities of a travelling salesman, as a project holds them."""

import re
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from fivetribes.algorithms.evolution.problems.tsp_distances import MEASURES
from fivetribes.contract.fields import values_of
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import short_number

MOST_CITIES, MOST_CITIES_BY_DISTANCES = 10_000, 2000
_LANDMARKS = 50

Number = Annotated[float, pydantic.Field(ge=-1e100, le=1e100)]


class Cities(pydantic.BaseModel):
    """On the Earth, x is the longitude. With `between`, x and y serve only for drawing, and may be empty."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)

    title: str = ""
    measure: Literal["straight", "earth", "EUC_2D", "CEIL_2D", "ATT", "GEO", "EXPLICIT"] = "straight"
    x: tuple[Number, ...] = ()
    y: tuple[Number, ...] = ()
    names: tuple[str, ...] = ()  # empty: numbered from 1
    between: tuple[Number, ...] = ()  # for EXPLICIT: the lower triangle row by row, without its diagonal

    @pydantic.model_validator(mode="after")
    def _fit_together(self) -> Self:
        count, given = self.count, self.measure == "EXPLICIT"
        require_count(count, given)
        if len(self.between) != given * count * (count - 1) // 2:
            raise ValueError(tr("the distances do not fill a triangle"))
        if len(self.x) != len(self.y) or {len(self.x), len(self.names)} - {0, count}:
            raise ValueError(tr("x, y and names need one value for each city"))
        return self

    def __str__(self) -> str:
        return self.title or tr("{count:,} given", count=self.count)

    def __eq__(self, other: object) -> bool:
        """pydantic's own would compare the cached arrays too."""
        return isinstance(other, Cities) and values_of(self) == values_of(other)

    @property
    def count(self) -> int:
        return int((2 * len(self.between)) ** 0.5) + 1 if self.measure == "EXPLICIT" else len(self.x)

    @cached_property
    def places(self) -> np.ndarray:
        """A row of x and a row of y. If none were given, places that roughly fit the distances."""
        if self.x:
            return np.array([self.x, self.y], np.float64)
        everyone = np.arange(self.count)
        squares = self.distances(*np.meshgrid(everyone, everyone[:: -(-self.count // _LANDMARKS)])) ** 2
        squares -= squares.mean(axis=0)
        squares -= squares.mean(axis=1, keepdims=True)
        _, strengths, directions = np.linalg.svd(squares, full_matrices=False)  # classical scaling
        return np.sqrt(strengths[:2, None] / 2 * np.sqrt(self.count / len(squares))) * directions[:2]

    @property
    def on_earth(self) -> bool:
        return self.measure in ("earth", "GEO")

    @cached_property
    def _triangle(self) -> np.ndarray:
        return np.array([*self.between, 0.0])

    @cached_property
    def labels(self) -> tuple[int | str, ...]:
        """What the user calls each. Where all are whole numbers, they are given as such."""
        if all(re.fullmatch("0|[1-9][0-9]{0,14}", name) for name in self.names):
            return tuple(map(int, self.names or range(1, self.count + 1)))
        return self.names

    def name_of(self, city: int) -> str:
        return str(self.labels[city])

    def length_text(self, length: float) -> str:
        figure = short_number(length, 8)
        return tr("{length} km", length=figure) if self.on_earth else figure

    def distances(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if self.measure == "EXPLICIT":
            later = np.maximum(a, b)
            return self._triangle[np.where(a == b, -1, later * (later - 1) // 2 + np.minimum(a, b))]
        x, y = self.places
        return MEASURES[self.measure]((x[a], y[a]), (x[b], y[b]))


def round_trip(tour: np.ndarray) -> np.ndarray:
    """From the first city, and back to it."""
    return np.append(np.roll(tour, -int(tour.argmin())), 0)


def require_count(count: int, by_distances: bool = False) -> None:
    most = MOST_CITIES_BY_DISTANCES if by_distances else MOST_CITIES
    if not 2 <= count <= most:
        refusal = tr(
            "A tour takes from 2 to {most:,} cities that are given by their distances, not {count:,}."
            if by_distances
            else "A tour takes from 2 to {most:,} cities, not {count:,}.",
            most=most,
            count=count,
        )
        raise InputError(refusal)

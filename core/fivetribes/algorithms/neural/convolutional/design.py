"""A network's shape, and what follows from it."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from fivetribes.algorithms.neural.products import whole_lanes
from fivetribes.algorithms.neural.settings import check_weight_count
from fivetribes.contract.threads import thread_count
from fivetribes.data.pixels import Shape
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_PRODUCTS = 400_000_000  # for one picture, which is the least that a step can hold
_WORTH_THREADS = 50_000_000  # products; fewer take hardly longer than starting a thread does
_POOLING_COST = 10  # of one sum, in products
_SMALL_SIDE = 4  # maps are not pooled once they are this small, so that they still say where things are


class Stage(NamedTuple):
    """A convolution that keeps the picture's size, and the pooling after it."""

    height: int
    width: int
    channels: int
    filters: int
    side: int  # of a filter
    pool: int  # the side of a pooling window; 1 for none

    @property
    def output(self) -> Shape:
        return math.ceil(self.height / self.pool), math.ceil(self.width / self.pool), self.filters

    @property
    def fan_in(self) -> int:
        return self.channels * self.side**2


class Design(NamedTuple):
    stages: tuple[Stage, ...]
    dense: tuple[int, ...]  # the last maps' values, the hidden layers' units and the classes

    @classmethod
    def of(
        cls, shape: Shape, filters: Sequence[int], side: int, pools: Sequence[int], units: Sequence[int]
    ) -> Self:
        stages = []
        for count, pool in zip(filters, pools, strict=True):
            stages.append(Stage(*shape, count, side, pool))
            shape = stages[-1].output
        return cls(tuple(stages), (math.prod(shape), *units))

    @property
    def matrix_shapes(self) -> list[tuple[int, int]]:
        """Of each layer's weights, with the biases as one more row."""
        sizes = [*((stage.fan_in, stage.filters) for stage in self.stages), *pairwise(self.dense)]
        return [(fan_in + 1, units) for fan_in, units in sizes]

    @property
    def weight_count(self) -> int:
        return sum(map(math.prod, self.matrix_shapes))

    @property
    def products(self) -> int:
        """The multiplications that take one picture through."""
        uses = [stage.height * stage.width for stage in self.stages] + [1] * (len(self.dense) - 1)
        return sum(count * math.prod(shape) for count, shape in zip(uses, self.matrix_shapes, strict=True))

    @property
    def effort(self) -> int:
        """The time that a picture takes, in products. Small layers are padded, and each sum is pooled."""
        total = sum((fan_in + 1) * whole_lanes(units) for fan_in, units in pairwise(self.dense))
        for depth, stage in enumerate(self.stages):
            patch = stage.side**2 * (whole_lanes(stage.channels) if depth else stage.channels)
            total += stage.height * stage.width * whole_lanes(stage.filters) * (patch + _POOLING_COST)
        return total

    def threads_for(self, pictures: int) -> int:
        return min(pictures, thread_count()) if pictures * self.effort >= _WORTH_THREADS else 1


def poolings(shape: Shape, pool: int) -> int:
    """How many it takes to make the picture small."""
    side, count = max(shape[:2]), 0
    while pool > 1 and side > _SMALL_SIDE:
        side, count = math.ceil(side / pool), count + 1
    return count


def pools_for(shape: Shape, layers: int, pool: int) -> list[int]:
    """Where there are more layers than poolings, the first ones go without."""
    pooled = min(layers, poolings(shape, pool))
    return [1] * (layers - pooled) + [pool] * pooled


def check_size(design: Design) -> None:
    remedy = tr("Use smaller pictures, fewer filters or more pooling.")
    check_weight_count(design.weight_count, remedy)
    if design.products > MOST_PRODUCTS:
        raise InputError(
            tr(
                "Each picture would take {products:,} multiplications, and the limit is {most_products:,}. "
                "{remedy}",
                products=design.products,
                most_products=MOST_PRODUCTS,
                remedy=remedy,
            )
        )

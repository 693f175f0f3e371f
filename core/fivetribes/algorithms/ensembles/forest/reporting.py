"""Gathering finished trees into a forest that can be watched, and stopped at any of them."""

import math
from functools import partial

import numpy as np

from fivetribes.algorithms.ensembles.forest.layout import SPLIT, as_words, grove_of
from fivetribes.algorithms.ensembles.forest.model import Forest
from fivetribes.algorithms.ensembles.forest.out_of_bag import OutOfBag
from fivetribes.algorithms.ensembles.forest.planting import Grown
from fivetribes.algorithms.trees.layout import COUNT, as_bytes
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.sorting import Sample
from fivetribes.algorithms.trees.workspace import enlarged
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.pauses import relayed
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr

MOST_GIGABYTES = 8
_SPARE = 1.15
_GROWING = "Growing trees"


class Reporter:
    """Its arrays are only ever added to, so a forest so far can share them."""

    def __init__(self, sample: Sample, growth: Growth, trees: int) -> None:
        data, self._has_gaps = sample.data, sample.has_gaps
        self._data, self._growth, self._trees = data, growth, trees
        # A power of two, so that dividing by it changes no digit.
        self.unit = 1.0 if data.classes else math.ldexp(0.5, math.frexp(np.abs(data.y).max())[1])
        self._out_of_bag = OutOfBag(data, self.unit)
        self._pools = [np.empty(0, dtype) for dtype in (SPLIT, COUNT, np.int32)]
        self._starts = np.zeros((trees + 1, 3), np.int64)
        self._judged = np.empty((trees, 3))
        self._gains = np.zeros(len(data.features))
        self._count = 0

    def model(self) -> Forest:
        return self._forest(self._count, self._gains)

    def meanwhile(self, steps: Steps[Result]) -> Steps[Result]:
        return relayed(steps, lambda _: self._waiting())

    def adding(self, arrivals: list[Grown]) -> Steps[None]:
        """A step for each tree, though many may come together."""
        if not arrivals:
            yield self._waiting()
            return
        before = count = self._count
        for grown in arrivals:
            count = self._store(grown, count)
        grove = grove_of(self._pools[0], self._starts[before : count + 1], *self._pools[1:])
        left_out = np.concatenate([grown.left_out for grown in arrivals])
        self._judged[before:count] = judged = yield from self.meanwhile(
            self._out_of_bag.adding(grove, left_out)
        )
        gains = np.concatenate([self._gains[None], *(grown.gains for grown in arrivals)])
        totals = gains[1:].sum(axis=1, keepdims=True)
        gains[1:] /= np.where(totals > 0, totals, 1)
        gains = gains.cumsum(axis=0)
        self._count, self._gains = count, gains[-1]
        for added, (error, _, rows) in enumerate(judged.tolist(), 1):
            model = partial(self._forest, before + added, gains[added])
            yield Progress(
                before + added,
                self._trees,
                {marked("out-of-bag error"): error} if rows else {},
                model,
                _GROWING,
            )

    def _waiting(self) -> Progress:
        return Progress(self._count, self._trees, model=self.model if self._count else None, stage=_GROWING)

    def _store(self, grown: Grown, before: int) -> int:
        """Room is made for all the trees at once, going by those so far. Returns how many there are now."""
        count, used = before + len(grown.gains), self._starts[before]
        self._starts[before : count + 1] = used + grown.starts
        expected = self._starts[count] / count * self._trees
        if (gigabytes := expected @ [pool.itemsize for pool in self._pools] / 1e9) > MOST_GIGABYTES:
            raise InputError(
                tr(
                    "{trees:,} such trees would take about {ceil:,} GB, and the limit is {most_gigabytes} "
                    "GB. Grow fewer trees, or ask for more rows in a leaf.",
                    trees=self._trees,
                    ceil=math.ceil(gigabytes),
                    most_gigabytes=MOST_GIGABYTES,
                )
            )
        for which, (start, part) in enumerate(zip(used.tolist(), grown.pools, strict=True)):
            if start + len(part) > len(pool := self._pools[which]):
                self._pools[which] = pool = enlarged(pool[:start], math.ceil(expected[which] * _SPARE))
            as_bytes(pool[start : start + len(part)])[:] = as_bytes(part)
        return count

    def _forest(self, count: int, gains: np.ndarray) -> Forest:
        nodes, shares, codes = (
            pool[:end] for pool, end in zip(self._pools, self._starts[count], strict=True)
        )
        judged = self._judged[:count]
        errors, errors_alone = judged[judged[:, 2] > 0, :2].T.copy()
        return Forest(
            features=self._data.features,
            target=self._data.target,
            growth=self._growth,
            nodes=as_words(nodes),
            starts=self._starts[: count + 1].copy(),
            shares=shares,
            codes=codes,
            unit=self.unit,
            importances=gains / (gains.sum() or 1.0),
            errors=errors,
            errors_alone=errors_alone,
            rows_judged=int(judged[-1, 2]),
            has_gaps=self._has_gaps,
        )

"""The training rows, gone through a block at a time so that the design matrix is never held whole."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.regression.linear.blocks import FEW_NUMBERS, Block, Layout
from fivetribes.algorithms.regression.linear.design import Design
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.threads import parallel_map, thread_count

_CACHE_CELLS, _MOST_CELLS = 120_000, 2_000_000  # of a block: what the processor keeps near, and the most
_KEPT_CELLS = 8_000_000  # up to this many, the blocks are made only once
_WORK_PER_BLOCK = 2_000_000_000
_BLOCKS_PER_JOB = 8
_FEW_TERMS = 400
_MOST_HEAVY = 4  # blocks at once, where each may give a large square matrix


@dataclass(frozen=True, eq=False)
class Rows:
    design: Design
    columns: np.ndarray  # features by rows, with no gaps in those that have terms
    y: np.ndarray
    weights: np.ndarray
    _kept: dict[tuple[int, int], Block] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.design)

    @cached_property
    def weight(self) -> float:
        return float(self.weights.sum())

    @property
    def wide(self) -> bool:
        return len(self.design) > len(self)

    def only(self, terms: np.ndarray) -> "Rows":
        return self if len(terms) == len(self.design) else replace(self, design=self.design.only(terms))

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(self.design, self.columns.take(rows, axis=1), self.y[rows], self.weights[rows])

    def blocks(self, outputs: int = 1, work_per_row: int = 1) -> Iterator[Block]:
        return map(self._block, self._parts(outputs, work_per_row))

    def summing(
        self, work: Callable[[Block], tuple[Any, ...]], outputs: int = 1, work_per_row: int = 1
    ) -> Pauses[list[Any]]:
        """Add up what `work` gives for each block, in an order that the threads do not change.

        `outputs` is how many values it holds for each row.
        """
        parts, layout = self._parts(outputs, work_per_row), self.layout
        light = outputs <= 2 and len(layout.dense) <= FEW_NUMBERS and layout.size <= _FEW_TERMS
        size, at_once = (
            (_BLOCKS_PER_JOB, 4 * thread_count()) if light else (1, min(thread_count(), _MOST_HEAVY))
        )
        jobs, totals = [parts[first : first + size] for first in range(0, len(parts), size)], None

        def run(job: list[slice]) -> list[Any]:
            return _added(None, (work(self._block(part)) for part in job))

        for first in range(0, len(jobs), at_once):
            wave = jobs[first : first + at_once]
            totals = _added(totals, parallel_map(run, wave) if len(wave) > 1 else map(run, wave))
            yield
        return totals or []

    def moments(self) -> Pauses[tuple[np.ndarray, np.ndarray]]:
        """Each term's mean and standard deviation, where there is no Gram matrix to read them from."""

        def totals(block: Block) -> tuple[np.ndarray]:
            weights = self.weights[None, block.part]
            squared = replace(block, numbers=block.numbers**2)
            return (np.vstack([block.sums(weights), squared.sums(weights)]),)

        ((sums, squares),) = yield from self.summing(totals)
        return moments_of(sums, squares)

    def _parts(self, outputs: int, work_per_row: int) -> list[slice]:
        width = len(self.layout.dense) + len(self.layout.categories) // 2 + outputs
        size = max(_CACHE_CELLS // width, min(16 * len(self.design), _MOST_CELLS // width))
        size = max(16, min(size, _WORK_PER_BLOCK // work_per_row) // 16 * 16)
        return [slice(first, min(first + size, len(self))) for first in range(0, len(self), size)]

    def _block(self, part: slice) -> Block:
        if (block := self._kept.get((part.start, part.stop))) is None:
            block = self.layout.block(self.columns, part)
            if len(self) * (len(block.numbers) + len(block.slots)) <= _KEPT_CELLS:
                self._kept[part.start, part.stop] = block
        return block


def moments_of(sums: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From weighted totals by term. The constant's deviation is given as 1, to be divided by."""
    means = sums / sums[0]
    deviations = np.sqrt(np.maximum(squares / sums[0] - means**2, 0))
    return means, np.where(deviations > 0, deviations, 1.0)


def _added(totals: list[Any] | None, results: Iterable[Any]) -> list[Any]:
    for result in results:
        if totals is None:
            totals = list(result)
        else:
            for position, value in enumerate(result):
                totals[position] += value
    return totals or []

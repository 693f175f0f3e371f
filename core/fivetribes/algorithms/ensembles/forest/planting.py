"""Growing trees on threads. Each thread grows a grove by itself: one large tree, or many small ones."""

from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.forest.growing import advance
from fivetribes.algorithms.ensembles.forest.layout import SPLIT, grove_of
from fivetribes.algorithms.ensembles.forest.ranking import Ranks
from fivetribes.algorithms.ensembles.forest.routing import category_counts
from fivetribes.algorithms.ensembles.forest.workspace import TASK, Bags, Record, new_bench
from fivetribes.algorithms.trees.layout import COUNT, as_bytes
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.sorting import Sample
from fivetribes.algorithms.trees.workspace import Problem, enlarged, new_scratch, problem_for
from fivetribes.contract.threads import parallel_map, thread_count

_SLICE_SECONDS = 0.05
# Trees are judged out of bag sooner when many share each pass over the rows.
_GROVES_PER_REPORT, _REPORT_SECONDS = 16, 0.25
_CELLS_PER_CALL = 400_000
_CELLS_PER_GROVE = 60_000  # rows times the columns tried, for all its trees
_MOST_GAINS = 1_000_000


class Grown(NamedTuple):
    """A finished grove."""

    pools: list[np.ndarray]  # its nodes, shares and codes
    starts: np.ndarray
    gains: np.ndarray
    left_out: np.ndarray


class Ground(NamedTuple):
    """What all the trees grow from."""

    problem: Problem
    ranks: Ranks
    values: np.ndarray
    bags: Bags


def ground_for(sample: Sample, ranks: Ranks, growth: Growth, bags: Bags, unit: float) -> Ground:
    """Numeric targets are divided by `unit`, so that their squares are never too large or too small."""
    problem, values = problem_for(sample, growth, 0, 0.0), category_counts(sample.data.features)
    problem.rules["unweighted"] = False
    problem.rules["most_values"] += 1  # gaps are one more
    offsets = np.append(0, np.cumsum(values[:-1] + (values[:-1] > 0)))
    return Ground(problem._replace(targets=problem.targets / unit, offsets=offsets), ranks, values, bags)


def planting(ground: Ground, seeds: np.ndarray) -> Iterator[list[Grown]]:
    """After each slice of work, the groves that come next in the order of their seeds. There may be none."""
    columns, rows = ground.problem.columns.shape
    cells = rows * int(ground.problem.rules["columns_tried"][0])
    size = max(1, min(len(seeds), _CELLS_PER_GROVE // cells, _MOST_GAINS // columns))
    waiting = deque(enumerate(np.split(seeds, range(size, len(seeds), size))))
    total, done = len(waiting), dict[int, Grown]()
    workers = [_work(ground, size, waiting, done) for _ in range(min(thread_count(), total))]

    def work_a_while(worker: Iterator[bool]) -> None:
        while next(worker, False) and perf_counter() < due:
            pass

    given, next_report = 0, 0.0
    while given < total:
        due, first = perf_counter() + _SLICE_SECONDS, given
        parallel_map(work_a_while, workers)
        if len(done) >= _GROVES_PER_REPORT or perf_counter() > next_report or given + len(done) == total:
            while given in done:
                given, next_report = given + 1, perf_counter() + _REPORT_SECONDS
        yield [done.pop(number) for number in range(first, given)]


def _work(
    ground: Ground, size: int, waiting: deque[tuple[int, np.ndarray]], done: dict[int, Grown]
) -> Iterator[bool]:
    """One thread's share, a few milliseconds at a time."""
    problem = ground.problem
    (columns, rows), most_values = problem.columns.shape, int(problem.rules["most_values"][0])
    bench, scratch = new_bench(problem), new_scratch(problem)
    nodes, shares = np.empty(2 * rows * size, SPLIT), np.empty(rows * size, COUNT)
    codes = np.empty(most_values + 1, np.int32)
    while True:
        try:
            number, seeds = waiting.popleft()
        except IndexError:
            return
        tasks, starts = np.zeros(1, TASK), np.zeros((len(seeds) + 1, 3), np.int64)
        record = Record(np.zeros((len(seeds), columns)), np.zeros((len(seeds), rows), bool))
        while tasks[0]["tree"] < len(seeds):
            yield True
            codes = enlarged(codes, tasks[0]["codes"] + most_values + 1)
            grove = grove_of(nodes, starts, shares, codes)
            advance(*ground, seeds, tasks, grove, record, bench, scratch, _CELLS_PER_CALL)
        used = zip((nodes, shares, codes), starts[-1], strict=True)
        done[number] = Grown(
            [as_bytes(pool[:end]).copy().view(pool.dtype) for pool, end in used], starts, *record
        )

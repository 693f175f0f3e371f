"""Growing one tree from a sorted sample, on as many threads as the caller may use.

A split depends only on its own node's rows, so the order of the work makes no difference to the tree. Large
nodes are split one at a time, with their columns shared among the threads; smaller ones become jobs, a
subtree to a thread.
"""

from time import perf_counter

import numpy as np

from fivetribes.algorithms.trees.builder import Builder, Job
from fivetribes.algorithms.trees.dividing import tally
from fivetribes.algorithms.trees.layout import COUNT, NODE, ROUTE, SURROGATE, TEST_FIELDS, Arrays, as_bytes
from fivetribes.algorithms.trees.model import Growth
from fivetribes.algorithms.trees.pruning import collapsed
from fivetribes.algorithms.trees.shaping import tidied
from fivetribes.algorithms.trees.sorting import ROW_MASK, SLICE_CELLS, THREADED_CELLS, Sample
from fivetribes.algorithms.trees.splitting import PREPARE, can_split
from fivetribes.algorithms.trees.workspace import new_rows, problem_for, targets_of
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.threads import parallel_map, thread_count

SLICE_SECONDS = 0.04
_JOBS_PER_THREAD = 3


def single_leaf(sample: Sample) -> Arrays:
    """The tree before any split."""
    classes = len(sample.data.classes)
    rows = new_rows(0, 0, classes)._replace(members=sample.members, weights=sample.weights)
    rows.dealt[0] = 0, 0, len(sample.members), 0, 0, 0.0
    nodes, counts = np.zeros(1, NODE), np.empty(classes, COUNT)
    nodes["parent"] = -1
    used = tally(rows, rows.dealt[0], targets_of(sample), nodes[0], counts, 0)
    return Arrays(nodes, counts[:used], np.empty(0, ROUTE), np.empty(0, SURROGATE))


def root_job(sample: Sample) -> Job:
    root = single_leaf(sample)
    members, weights = sample.members.copy(), sample.weights.copy()
    return Job(root.nodes[0], root.counts, sample.entries, members, weights, 0, len(members))


class Grower:
    """`grow` uses up the sample's sorted lists. The other members can be read whenever it is suspended."""

    def __init__(self, sample: Sample, growth: Growth, seed: int = 0) -> None:
        self._sample, self._growth = sample, growth
        self._problem = problem_for(sample, growth, seed, sample.weights.sum())
        self._top = Builder(self._problem)
        self._top.start(root_job(sample))
        self._helpers: list[Builder] = []
        self._jobs: list[tuple[int, Job]] = []  # each with its leaf's number in the top builder
        self._grafts: list[tuple[int, Builder, int]] = []  # that number, who took it, and its number there
        self._values: dict[int, np.ndarray] = {}

    def grow(self) -> Steps[Arrays]:
        top, (columns, rows) = self._top, self._sample.entries.shape
        threads = thread_count() if columns * rows >= THREADED_CELLS else 1
        job_rows = min(SLICE_CELLS // columns, rows // (_JOBS_PER_THREAD * threads) if threads > 1 else rows)
        fractional, queued, due = bool(top.rules["fractional"]), 0, perf_counter() + SLICE_SECONDS
        growing = can_split(top.rules, top.tree.nodes[0])
        while growing:
            yield from top.step()
            size = top.task["stop"] - top.task["start"]
            if top.task["step"] == PREPARE and size <= job_rows:
                # Where rows are shared, a subtree's lists swell, which would overwrite its neighbour's.
                self._jobs.append((int(top.task["node"]), top.give_up_node(copy=fractional)))
                queued += size
            growing = top.busy
            if queued > rows or not growing:
                yield from self._do_jobs(threads)
                queued = 0
            elif perf_counter() > due:
                yield Progress()
                due = perf_counter() + SLICE_SECONDS
        return collapsed(self.tree()) if self._growth.criterion == "gain-ratio" else self.tree()

    def _do_jobs(self, threads: int) -> Steps[None]:
        self._jobs.sort(key=lambda queued: queued[1].stop - queued[1].start)  # the largest is taken first
        while len(self._helpers) < min(threads, len(self._jobs)):
            self._helpers.append(Builder(self._problem))
        while True:
            parallel_map(self._work_a_while, self._helpers)
            if not self._jobs and not any(helper.busy for helper in self._helpers):
                return
            yield Progress()

    def _work_a_while(self, helper: Builder) -> None:
        due = perf_counter() + SLICE_SECONDS
        while True:
            if not helper.busy:
                try:
                    leaf, job = self._jobs.pop()
                except IndexError:
                    return
                self._grafts.append((leaf, helper, helper.start(job)))
            helper.work()
            if perf_counter() > due:
                return

    def leaves_and_error(self) -> tuple[int, float]:
        tasks = [builder.task for builder in (self._top, *self._helpers)]
        error = self._top.tree.nodes["error"][0] - sum(task["error_removed"] for task in tasks)
        return 1 + int(sum(task["leaves_added"] for task in tasks)), float(error)

    def tree(self) -> Arrays:
        """The tree so far."""
        builders = [self._top, *self._helpers]
        parts = [builder.built for builder in builders]
        whole = Arrays(*(_joined(arrays) for arrays in zip(*parts, strict=True)))
        nodes, first_node, before = whole.nodes, {}, np.zeros(4, np.int64)
        for builder, part in zip(builders, parts, strict=True):
            first_node[builder] = before[0]
            own = nodes[before[0] :][: len(part.nodes)]
            if (unfinished := builder.half_split_node) is not None:
                own["branches"][unfinished] = 0
            starts = ("first_child", "counts_start", "routes_start", "surrogates_start")
            for field, offset in zip(starts, before, strict=True):
                own[field] += offset
            whole.surrogates["routes_start"][before[3] :][: len(part.surrogates)] += before[2]
            before += [len(array) for array in part]
        leaves = [leaf for leaf, _, _ in self._grafts]
        nodes[TEST_FIELDS][leaves] = nodes[TEST_FIELDS][
            [first_node[by] + root for _, by, root in self._grafts]
        ]
        tree = tidied(whole)
        if self._growth.criterion == "gain-ratio":
            self._round_thresholds_down(tree.nodes)
        return tree

    def _round_thresholds_down(self, nodes: np.ndarray) -> None:
        """C4.5 uses only thresholds that occur in the data. No row changes sides."""
        tested = np.where(np.isnan(nodes["threshold"]), -1, nodes["column"])
        for column in np.unique(tested[tested >= 0]).tolist():
            if column not in self._values:
                self._values[column] = np.sort(self._sample.columns[column, self._sample.members & ROW_MASK])
            testing = np.flatnonzero(tested == column)
            above = np.searchsorted(self._values[column], nodes["threshold"][testing], side="right")
            nodes["threshold"][testing] = self._values[column][above - 1]


def _joined(arrays: tuple[np.ndarray, ...]) -> np.ndarray:
    return np.concatenate([as_bytes(array) for array in arrays]).view(arrays[0].dtype)

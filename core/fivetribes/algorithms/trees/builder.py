"""One thread's share of a growing tree: the arrays that `splitting.advance` works on."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.layout import COUNT, NODE, ROUTE, SURROGATE, Arrays
from fivetribes.algorithms.trees.sorting import SLICE_CELLS, over_columns
from fivetribes.algorithms.trees.splitting import COLUMN_STEPS, DIVIDE, MIMIC, TAKE, advance, room_needed
from fivetribes.algorithms.trees.workspace import (
    TASK,
    Problem,
    Scratch,
    enlarged,
    new_rows,
    new_scratch,
    new_search,
    with_room,
)
from fivetribes.contract.algorithm import Steps

_FIRST_ROOM = 20_000


class Job(NamedTuple):
    """A leaf to grow a subtree from. Its rows are `start` to `stop` in the three lists."""

    leaf: np.void  # a NODE record that points into `counts`
    counts: np.ndarray
    entries: np.ndarray
    members: np.ndarray
    weights: np.ndarray
    start: int
    stop: int


class Builder:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.rules = problem, problem.rules[0]
        self.columns, rows = problem.columns.shape
        self.tasks = np.zeros(1, TASK)
        self.task = self.tasks[0]
        room = min(2 * rows + 64, _FIRST_ROOM)
        self.tree = Arrays(*(np.empty(room, dtype) for dtype in (NODE, COUNT, ROUTE, SURROGATE)))
        self.entries = np.empty((0, 0), np.int64)
        self.rows = new_rows(rows, self.rules["most_values"], self.rules["classes"])
        self.search = new_search(problem)
        self._scratches: list[Scratch] = []  # those that no thread is using

    @property
    def busy(self) -> bool:
        return bool(self.task["waiting"] or self.task["step"] != TAKE)

    @property
    def built(self) -> Arrays:
        """The parts of the arrays that are in use."""
        return Arrays(*(array[: self.task[name]] for name, array in self.tree._asdict().items()))

    @property
    def half_split_node(self) -> int | None:
        """The node, if any, that has a test but no children yet."""
        return int(self.task["node"]) if self.task["step"] in (MIMIC, DIVIDE) else None

    def start(self, job: Job) -> int:
        """Take on a job, when not busy. Returns the number that its leaf has here."""
        node, used, size = int(self.task["nodes"]), self.task["counts"], job.leaf["counts_size"]
        nodes, counts = enlarged(self.tree.nodes, node + 1), enlarged(self.tree.counts, used + size)
        nodes[node], counts[used : used + size] = job.leaf, job.counts[job.leaf["counts_start"] :][:size]
        nodes["counts_start"][node] = used
        self.tree = self.tree._replace(nodes=nodes, counts=counts)
        self.entries, self.rows = job.entries, self.rows._replace(members=job.members, weights=job.weights)
        self.rows.waiting[0] = node, job.start, job.stop, 0, 0, 0.0
        self.task["nodes"], self.task["counts"], self.task["waiting"] = node + 1, used + size, 1
        return node

    def give_up_node(self, copy: bool) -> Job:
        """Leave the node just taken to another builder. With `copy`, its rows get lists of their own."""
        start, stop = int(self.task["start"]), int(self.task["stop"])
        entries, members, weights = self.entries, self.rows.members, self.rows.weights
        if copy:
            entries, members, weights = (part[..., start:stop].copy() for part in (entries, members, weights))
            start, stop = 0, stop - start
        self.task["step"] = TAKE
        leaf = self.tree.nodes[self.task["node"]].copy()
        return Job(leaf, self.tree.counts, entries, members, weights, start, stop)

    def work(self) -> None:
        """Split nodes for a few milliseconds. They must be small enough for each step to be that quick."""
        self._make_room()
        self._advance(self.tasks, 0, self.columns, SLICE_CELLS)

    def step(self) -> Steps[None]:
        """Take one step on a node of any size, sharing its columns among threads."""
        self._make_room()
        if self.task["step"] not in COLUMN_STEPS:
            self._advance(self.tasks, 0, self.columns, 0)
            return
        before = self.tasks.copy()

        def some_columns(first: int, last: int) -> None:
            self._advance(tasks := before.copy(), first, last, 0)
            if last == self.columns:
                self.tasks[:] = tasks

        yield from over_columns(some_columns, self.columns, int(self.task["stop"] - self.task["start"]))

    def _advance(self, tasks: np.ndarray, first: int, last: int, budget: int) -> None:
        try:
            scratch = self._scratches.pop()
        except IndexError:
            scratch = new_scratch(self.problem)
        advance(
            self.problem, tasks, self.tree, self.entries, self.rows, self.search, scratch, first, last, budget
        )
        self._scratches.append(scratch)

    def _make_room(self) -> None:
        if self.task["step"] != TAKE:
            return
        rows = self.rows
        lists, waiting, *sizes = room_needed(self.rules, self.task, rows.waiting[self.task["waiting"] - 1])
        self.tree = Arrays(*map(enlarged, self.tree, sizes))
        self.entries = enlarged(self.entries, lists)
        self.rows = with_room(rows, lists, waiting)

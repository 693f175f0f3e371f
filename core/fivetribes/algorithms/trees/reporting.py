"""Turning the engine's work into Progress that can be watched, and stopped with a tree in hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np

from fivetribes.algorithms.trees.error_based import Change, ErrorBasedPruner
from fivetribes.algorithms.trees.growing import SLICE_SECONDS, Grower, single_leaf
from fivetribes.algorithms.trees.layout import Arrays, leaves_added
from fivetribes.algorithms.trees.model import Curve, Growth, History, Tree
from fivetribes.algorithms.trees.shaping import least_on_path, split_savings, tidied
from fivetribes.algorithms.trees.sorting import Sample
from fivetribes.algorithms.trees.working import root_working, split_working
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.pauses import relayed
from fivetribes.contract.working import Working
from fivetribes.translation import marked

GROWING, CROSS_VALIDATING, PRUNING = marked("Growing"), marked("Cross-validating"), marked("Pruning")

# Up to this size, every split and every cut is a step.
SMALL_ROWS, SMALL_CELLS = 5_000, 250_000
_PRUNING_STEPS_WHEN_LARGE = 10
_CURVE_POINTS = 200


class Reporter:
    def __init__(self, sample: Sample, growth: Growth, held_out: np.ndarray | None) -> None:
        self._data, self._growth, self._held_out = sample.data, growth, held_out
        self._small = len(sample.data) <= SMALL_ROWS and sample.data.X.size <= SMALL_CELLS
        self._weight = sample.weights.sum()
        self._tree = single_leaf(sample)
        self._history = History()

    def model(self) -> Tree:
        """The finished tree."""
        return self._snapshot(self._tree, chosen=1 + int(leaves_added(self._tree.nodes).sum()))

    def start(self) -> Progress:
        step = self._progress(GROWING, 0, None, 1, self._tree.nodes["error"][0], self._so_far)
        return replace(step, working=lambda: root_working(self._so_far())) if self._small else step

    def meanwhile(self, steps: Steps[Result], stage: str) -> Steps[Result]:
        """Work that leaves the tree as it is."""
        return relayed(steps, lambda inner: Progress(inner.step, inner.total, stage=stage))

    def note_unseen(self, leaves: np.ndarray, mean_losses: np.ndarray, chosen: int) -> None:
        self._note(unseen=self._curve(leaves, mean_losses, chosen))

    def note_alpha(self, alpha: float) -> None:
        self._note(alpha=alpha)

    def growing(self, grower: Grower) -> Steps[Arrays]:
        """Large data is reported as it goes. Small data takes a moment, and then each split is a step."""

        def slice_done(_: Progress) -> Progress:
            leaves, error = grower.leaves_and_error()
            return self._progress(
                GROWING, leaves - 1, None, leaves, error, lambda: self._grown(grower.tree())
            )

        steps = grower.grow()
        tree = yield from self.meanwhile(steps, GROWING) if self._small else relayed(steps, slice_done)
        splits, leaves, errors = _level_by_level(tree.nodes)

        def up_to(last: int) -> Tree:
            return self._grown(tidied(tree, np.arange(len(tree.nodes)) > last))

        def working(node: int) -> Working:
            return split_working(up_to(node), self._data, node)

        if self._small:
            for step, node in enumerate(splits.tolist(), 1):
                so_far, why = partial(up_to, node), partial(working, node)
                yield self._progress(GROWING, step, len(splits), leaves[step], errors[step], so_far, why)
        self._tree = tree
        self._note(growing=self._curve(leaves, errors / self._weight))
        if not self._small:
            yield self._progress(
                GROWING, leaves[-1] - 1, leaves[-1] - 1, leaves[-1], errors[-1], self._so_far
            )
        return tree

    def cutting(self, cuts: np.ndarray, unseen_losses: np.ndarray | None = None) -> Steps[None]:
        """Turn these nodes into leaves, in order. `unseen_losses` are each node's, per unit of weight."""
        tree, nodes = self._tree, self._tree.nodes
        turns = np.full(len(nodes), len(cuts))
        turns[cuts] = np.arange(len(cuts))
        first_turns = least_on_path(nodes, turns).astype(np.int64)
        cuts = cuts[first_turns[cuts] == turns[cuts]]  # the others are gone before their turn
        total, steps = len(cuts), np.searchsorted(turns[cuts], first_turns)  # the step that ends each split

        def kept(values: np.ndarray) -> np.ndarray:
            """Before each step and after the last, the sum over the splits that are left."""
            return np.bincount(steps, values, total + 1)[::-1].cumsum()[::-1]

        leaves = 1 + kept(leaves_added(nodes)).astype(np.int64)
        errors = nodes["error"][0] - kept(split_savings(nodes, nodes["error"]))
        if unseen_losses is not None:
            self.note_unseen(leaves, unseen_losses[0] - kept(split_savings(nodes, unseen_losses)), total)

        def before(step: int, until: int) -> Tree:
            left = tidied(tree, steps < step)
            doomed = np.isin(left.nodes["id"], nodes["id"][1:][steps[nodes["parent"][1:]] < until])
            curve = self._curve(leaves[: step + 1], errors[: step + 1] / self._weight)
            return self._snapshot(left, doomed, pruning=curve)

        stride = 1 if self._small else -(-total // _PRUNING_STEPS_WHEN_LARGE) or 1
        for step in range(0, total, stride):
            model = partial(before, step, min(step + stride, total))
            yield self._progress(PRUNING, step, total, leaves[step], errors[step], model)
        yield self._pruned(tidied(tree, steps < total), leaves, errors)

    def changing(self, pruner: ErrorBasedPruner) -> Steps[None]:
        """Follow error-based pruning, whose next change is not known until the last is made."""
        leaves: list[int] = []
        errors: list[float] = []

        def before(change: Change | None) -> Tree:
            left = tidied(pruner.tree)
            doomed = _below(left.nodes, pruner.tree.nodes, None if change is None else change.node)
            doomed &= ~_below(left.nodes, pruner.tree.nodes, None if change is None else change.raised)
            curve = self._curve(
                np.array([*leaves, pruner.leaves]), np.array([*errors, pruner.error]) / self._weight
            )
            return self._snapshot(left, doomed, pruning=curve)

        due = perf_counter() + SLICE_SECONDS
        for change in pruner.changes():
            if (change and self._small) or perf_counter() > due:
                yield self._progress(
                    PRUNING, len(leaves), None, pruner.leaves, pruner.error, partial(before, change)
                )
                due = perf_counter() + SLICE_SECONDS
            if change:
                leaves.append(pruner.leaves)
                errors.append(pruner.error)
        yield self._pruned(
            tidied(pruner.tree), np.array([*leaves, pruner.leaves]), np.array([*errors, pruner.error])
        )

    def _pruned(self, tree: Arrays, leaves: np.ndarray, errors: np.ndarray) -> Progress:
        self._tree, steps = tree, len(leaves) - 1
        self._note(pruning=self._curve(leaves, errors / self._weight))
        return self._progress(PRUNING, steps, steps or None, leaves[-1], errors[-1], self.model)

    def _progress(
        self,
        stage: str,
        step: int,
        total: int | None,
        leaves: int,
        error: float,
        model: Callable[[], Tree],
        working: Callable[[], Working] | None = None,
    ) -> Progress:
        mean = max(float(error / self._weight), 0.0)
        metrics = {
            marked("leaves"): int(leaves),
            marked("training error"): mean if self._data.classes else mean**0.5,
        }
        return Progress(int(step), total and int(total), metrics, model, stage, working=working)

    def _so_far(self) -> Tree:
        return self._snapshot(self._tree) if self._history.growing else self._grown(self._tree)

    def _grown(self, tree: Arrays) -> Tree:
        _, leaves, errors = _level_by_level(tree.nodes)
        return self._snapshot(tree, growing=self._curve(leaves, errors / self._weight))

    def _snapshot(self, tree: Arrays, doomed: np.ndarray | None = None, **history: object) -> Tree:
        return Tree(
            features=self._data.features,
            target=self._data.target,
            growth=self._growth,
            **tree._asdict(),
            history=self._history.model_copy(update=history),
            doomed=doomed,
            held_out=self._held_out,
        )

    def _note(self, **history: object) -> None:
        self._history = self._history.model_copy(update=history)

    def _curve(self, leaves: np.ndarray, mean_losses: np.ndarray, include: int = 0) -> Curve:
        points = np.arange(len(leaves))
        if len(points) > 3 * _CURVE_POINTS:  # evenly, and densely at both ends to suit a logarithmic axis
            even = np.linspace(0, points[-1], _CURVE_POINTS).round().astype(np.int64)
            dense = np.geomspace(1, points[-1], _CURVE_POINTS // 2).astype(np.int64)
            points = np.unique(np.concatenate([even, dense, points[-1] - dense, [include]]))
        losses = np.maximum(mean_losses[points], 0)
        return Curve(leaves=leaves[points], errors=losses if self._data.classes else np.sqrt(losses))


def _level_by_level(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A tidy tree's splits, and its leaves and total error before the first and after each."""
    splits = np.flatnonzero(nodes["branches"])
    leaves = np.append(1, leaves_added(nodes)[splits]).cumsum()
    return (
        splits,
        leaves,
        np.append(nodes["error"][0], -split_savings(nodes, nodes["error"])[splits]).cumsum(),
    )


def _below(nodes: np.ndarray, untidy: np.ndarray, node: int | None) -> np.ndarray:
    """Which nodes of a tidy tree descend from a node, which is numbered as it was before tidying."""
    if node is None:
        return np.zeros(len(nodes), bool)
    others = nodes["id"] != untidy["id"][node]
    return others & (least_on_path(nodes, others) == 0)

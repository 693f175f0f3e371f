"""Making many members from one table, each from its own share of the rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fivetribes.algorithms.trees.builder import Builder
from fivetribes.algorithms.trees.growing import Grower, root_job
from fivetribes.algorithms.trees.layout import Arrays
from fivetribes.algorithms.trees.learners import CART
from fivetribes.algorithms.trees.model import Growth, Tree
from fivetribes.algorithms.trees.shaping import tidied
from fivetribes.algorithms.trees.sorting import (
    THREADED_CELLS,
    Sample,
    reweighted,
    sort_columns,
    unsorted_sample,
)
from fivetribes.algorithms.trees.splitting import can_split
from fivetribes.algorithms.trees.workspace import problem_for
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Preparation
from fivetribes.errors import InputError
from fivetribes.running.inner import Inner, Member, unsuited
from fivetribes.translation import tr

_MOST_DRAWS = 20


class Teacher:
    """Get one from `teacher_for`. Several threads may use it at once."""

    def __init__(self, inner: Inner, data: Dataset) -> None:
        self.inner, self.data = inner, data
        self.takes_weights = inner.parameters.accepts.weights

    def weighing(self, weights: np.ndarray, rng: np.random.Generator) -> Steps[Member]:
        """A member for the rows with these weights in place of their own. Zero leaves a row out."""
        data = replace(self.data, weights=None if (weights[weights > 0] == 1).all() else weights)
        if not weights.all():
            data = yield from data.taking(np.flatnonzero(weights))
        return (yield from self.inner.learning(data, rng))

    def repeating(self, counts: np.ndarray, rng: np.random.Generator, own_weights: bool) -> Steps[Member]:
        """A member for the rows, each taken this many times."""
        weights = self.data.weights if own_weights else None
        if self.takes_weights:  # so that its own validation cannot meet copies of its training rows
            return (yield from self.weighing(counts * (1.0 if weights is None else weights), rng))
        drawn = yield from replace(self.data, weights=weights).taking(np.arange(len(counts)).repeat(counts))
        return (yield from self.inner.learning(drawn, rng))

    def persisting(
        self, attempt: Callable[[], Steps[Result]], patience: int = 1
    ) -> Steps[tuple[Result, int]]:
        """Try again while the learner refuses a draw, say for lack of a class. Counts the refusals too."""
        for refusals in range(draws := _MOST_DRAWS * patience):
            try:
                return (yield from attempt()), refusals
            except InputError as error:
                reason = str(error)
        raise InputError(
            tr(
                "{inner} refused {draws} random draws of the rows. {reason}",
                inner=self.inner,
                draws=draws,
                reason=reason,
            )
        )


class _TreeTeacher(Teacher):
    """Unpruned trees share one sorting of the columns, and keep no record of how they grew."""

    def __init__(self, inner: Inner, tree: CART, sample: Sample) -> None:
        super().__init__(inner, sample.data)
        limits = tree.model_dump(include=set(Growth.model_fields))
        self._growth, self._sample = Growth(criterion=tree.criterion(self.data), **limits), sample
        self._as_it_is = Preparation()

    def weighing(self, weights: np.ndarray, rng: np.random.Generator) -> Steps[Member]:
        data, growth = self.data, self._growth
        mean = weights.sum() / np.count_nonzero(weights)  # as `Dataset.repeats` reads them
        sample = yield from reweighted(self._sample, weights / min(1.0, mean))
        arrays = yield from _growing(sample, growth, int(rng.integers(2**62)))
        tree = Tree(features=data.features, target=data.target, growth=growth, **arrays._asdict())
        classes = len(data.classes)
        return Member(algorithm=self.inner.id, preparation=self._as_it_is, model=tree, classes=classes)


def _growing(sample: Sample, growth: Growth, seed: int) -> Steps[Arrays]:
    if sample.entries.size >= THREADED_CELLS:
        return (yield from Grower(sample, growth, seed).grow())
    # Sharing out a small tree's branches would take longer than growing them.
    builder = Builder(problem_for(sample, growth, seed, sample.weights.sum()))
    builder.start(root_job(sample))
    while builder.busy and can_split(builder.rules, builder.tree.nodes[0]):
        builder.work()
        yield Progress()
    return tidied(builder.built)


def teacher_for(inner: Inner, data: Dataset) -> Steps[Teacher]:
    if not inner.suits(data):
        raise unsuited(inner.plugin)
    tree = inner.parameters
    if type(tree) is not CART or tree.pruning != "none":
        return Teacher(inner, data)
    sample = unsorted_sample(data, np.ones(len(data)))
    yield from sort_columns(sample)
    return _TreeTeacher(inner, tree, sample)

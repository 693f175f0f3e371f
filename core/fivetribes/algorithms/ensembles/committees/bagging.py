"""Bagging: one learner on many bootstrap samples, and the average of what they say."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import Any, ClassVar, NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.committees.bag import Bag
from fivetribes.algorithms.ensembles.committees.committee import ANY_DATA, error_of, member_count
from fivetribes.algorithms.ensembles.committees.teaching import Teacher, teacher_for
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.memory import require_room_by_class
from fivetribes.contract.pauses import quietly
from fivetribes.contract.threads import thread_count, together
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.splits import copy_groups
from fivetribes.running.inner import Inner, Member
from fivetribes.translation import marked

_STAGE = "Adding members"
_WORTH_A_THREAD = 0.002  # seconds for one member; quicker ones are mostly Python
_SECONDS_PER_BATCH = 0.4
_PATIENCE = 50  # once the learner has taken one draw, a run of refusals is only bad luck


class _Recruit(NamedTuple):
    member: Member
    unseen: np.ndarray  # the rows that it did not draw
    votes: np.ndarray  # on those


class Bagging(Supervised):
    accepts: ClassVar[Accepts] = ANY_DATA
    quick_settings: ClassVar[Mapping[str, Any]] = {"n_estimators": 5}

    estimator: Inner = Field(
        lambda: Inner.of("cart", pruning="none"),
        title="Learner",
        description="It learns once from each sample. Unsteady ones, such as unpruned trees, gain most.",
    )
    n_estimators: int = member_count(
        50, marked("Members"), marked("More give a steadier answer, and take longer.")
    )
    max_samples: float = Field(
        1.0,
        title="Size of a sample",
        description="The rows that each member draws, as a fraction of all of them.",
        search=[0.25, 0.5, 0.75, 1.0],
        gt=0,
        le=1,
    )
    bootstrap: bool = Field(
        True,
        title="Draw with replacement",
        description="A row may be drawn more than once. Without this, make the samples smaller than 1.",
        advanced=True,
    )

    @property
    def reads_texts(self) -> bool:
        return self.estimator.parameters.reads_texts

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Bag]:
        """Breiman, "Bagging predictors" (1996)."""
        teacher = yield from quietly(teacher_for(self.estimator, data))
        draw = partial(self._recruiting, teacher, copy_groups(data)[1])
        attempts = [partial(draw, stream) for stream in rng.spawn(self.n_estimators)]
        recruits = _Batches(
            teacher.persisting(attempt, _PATIENCE if at else 1) for at, attempt in enumerate(attempts)
        )
        bag = _Filling(data)
        for step in range(self.n_estimators):
            pause = Progress(step, self.n_estimators, stage=_STAGE)
            error = bag.add(*(yield from quietly(recruits.next(), pause)))
            metrics = {} if math.isnan(error) else {marked("out-of-bag error"): error}
            yield Progress(step + 1, self.n_estimators, metrics, bag.so_far(), _STAGE)
        return bag.so_far()()

    def _recruiting(self, teacher: Teacher, groups: np.ndarray, rng: np.random.Generator) -> Steps[_Recruit]:
        """Draw a sample, learn from it, and vote on the rows left out. Copies are drawn together."""
        data, rows = teacher.data, int(groups.max()) + 1
        size = max(1, round(self.max_samples * rows))
        drawn = rng.integers(rows, size=size) if self.bootstrap else rng.permutation(rows)[:size]
        counts = np.bincount(drawn, minlength=rows)[groups]
        member = yield from teacher.repeating(counts, rng, own_weights=True)
        unseen = np.flatnonzero(counts == 0)
        left_out = yield from data.taking(unseen)
        return _Recruit(member, unseen, (yield from member.voting(left_out.X)))


class _Batches:
    """Gives jobs' results in order. Once they prove slow enough, it works ahead on several threads."""

    def __init__(self, jobs: Iterable[Steps[tuple[_Recruit, int]]]) -> None:
        self._jobs, self._seconds = deque(jobs), 0.0
        self._done: deque[tuple[_Recruit, int]] = deque()

    def next(self) -> Steps[tuple[_Recruit, int]]:
        if not self._done:
            began, threads, each = perf_counter(), thread_count(), 1
            if threads == 1 or self._seconds < _WORTH_A_THREAD:
                self._done.append((yield from self._jobs.popleft()))
            else:
                each = max(2, int(_SECONDS_PER_BATCH / self._seconds))
                batch = [self._jobs.popleft() for _ in range(min(each * threads, len(self._jobs)))]
                self._done.extend((yield from together(batch, _STAGE)))
            self._seconds = (perf_counter() - began) / each
        return self._done.popleft()


class _Filling:
    """The members so far, and each row's votes from those that did not draw it."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._refused = data, 0
        self._members: list[Member] = []
        self._errors: list[tuple[float, float]] = []  # together and alone
        require_room_by_class(len(data), len(data.classes), 2)
        self._totals = np.zeros((len(data), len(data.classes)) if data.classes else len(data))
        self._voters, self._answers = np.zeros(len(data)), np.zeros_like(data.y)

    def add(self, recruit: _Recruit, refusals: int) -> float:
        """Gives the out-of-bag error."""
        member, unseen, votes = recruit
        self._totals[unseen] = totals = self._totals.take(unseen, axis=0) + votes
        self._voters[unseen] += 1
        self._answers[unseen] = totals.argmax(axis=1) if member.classes else totals / self._voters[unseen]
        judged = np.flatnonzero(self._voters)
        self._errors.append((self._error(self._answers[judged], judged), self._error(votes, unseen)))
        self._members.append(member)
        self._refused += refusals
        return self._errors[-1][0]

    def _error(self, votes: np.ndarray, rows: np.ndarray) -> float:
        weights = self._data.weights
        return error_of(votes, self._data.y[rows], None if weights is None else weights[rows])

    def so_far(self) -> Callable[[], Bag]:
        return partial(self._bag, len(self._members), self._refused)

    def _bag(self, count: int, refused: int) -> Bag:
        errors, alone = np.array(self._errors[:count]).T.copy()
        members = tuple(self._members[:count])
        return Bag(
            members=members, weights=np.ones(count), errors=errors, member_errors=alone, refused=refused
        )

"""Trying several starts and keeping the best, for methods that can settle on a poor answer."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model, Record
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.soundness import are_lists, finite, require, within
from fivetribes.contract.working import Working, figure
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted

Made = TypeVar("Made", bound=Model)

_MOST_SHOWN = 20  # starts whose curves are kept, besides the best
_MOST_TRAIL_CELLS = 200_000
_ROUNDING = 1e-10  # scores that differ by a smaller share are the same answer


class Round(NamedTuple):
    """Where a start has got to. Nothing in it changes afterwards."""

    score: float
    centres: np.ndarray
    labels: np.ndarray
    settled: bool  # it needs no more rounds
    rest: Any = None  # what else the model is made from
    flawed: bool = False  # any start without a flaw is better, whatever the scores


Start = Generator[Round | None, None, None]  # None is only a chance to stop


class Starts(Record):
    """The course of the search."""

    finals: np.ndarray  # each start's last score
    best: int  # the one that was kept
    curve: np.ndarray  # its score at the outset and after each round
    others: tuple[np.ndarray, ...]  # the same for some of the rest
    settled: bool | None  # None while the kept start is still going

    @property
    def rounds(self) -> int:
        return len(self.curve) - 1

    @property
    def agreeing(self) -> int:
        """How many starts ended as well as the best."""
        return int(np.isclose(self.finals, self.curve[-1], rtol=1e-6, atol=0).sum())

    def verify(self) -> None:
        curves = self.finals, self.curve, *self.others
        sound = all(are_lists(np.float64, curve) and curve.size and finite(curve) for curve in curves)
        require(sound and within(self.best, 0, len(self.finals)), "its starts are garbled")

    def sentence(self) -> str:
        rounds = counted(self.rounds, "round")
        took = (
            tr("settled after {rounds}", rounds=rounds)
            if self.settled
            else tr("stopped after {rounds}", rounds=rounds)
        )
        if len(self.finals) == 1:
            return tr("It {took}.", took=took)
        return tr(
            "The best of {count:,} starts {took}, and {agreeing:,} reached its score.",
            count=len(self.finals),
            took=took,
            agreeing=self.agreeing,
        )

    def notes(self) -> list[str]:
        unsettled = tr(
            "It had not settled after {rounds}. Allow more (max_iter).", rounds=counted(self.rounds, "round")
        )
        return [unsettled] * (self.settled is False)


@dataclass(eq=False)
class _Course:
    scores: list[float] = field(default_factory=list)
    trail: list[np.ndarray] = field(default_factory=list)  # the centres, thinned where that is a lot
    last: Round = field(init=False)
    ended: bool = False

    def following(self, start: Start, rounds: float = np.inf) -> Pauses[None]:
        """Until this many more rounds are done, or all of them."""
        for step in start:
            if step is None:
                yield
                continue
            if len(self.trail) > 2 and len(self.trail) * step.centres.size > _MOST_TRAIL_CELLS:
                del self.trail[1::2]
            self.trail.append(step.centres)
            self.scores.append(step.score)
            self.last = step
            if not (rounds := rounds - 1):
                return
        self.ended = True

    def beats(self, other: "_Course", sign: int) -> bool:
        mine, theirs = self.last, other.last
        if mine.flawed != theirs.flawed:
            return theirs.flawed
        return sign * (mine.score - theirs.score) > _ROUNDING * abs(theirs.score)


def best_of(
    count: int,
    start: Callable[[], Start],
    build: Callable[[Round, np.ndarray, Starts], Made],
    metric: str,
    sign: int,
    explain: Callable[[Round | None, Round], Working] | None = None,
) -> Steps[Made]:
    """The first start is shown round by round. After it, the model is always the best so far.

    `build` makes a model from a round and the trail of its centres. `sign` is 1 if a higher score is better.
    `explain` gives a round's working, from the round before and itself.
    """
    best, position = _Course(), 0
    curves = [best.scores]
    finals: list[float] = []

    def model() -> Made:
        starts = Starts(
            finals=np.array(finals or [best.last.score]),
            best=position,
            curve=np.array(best.scores),
            others=tuple(np.array(curve) for curve in curves if curve is not best.scores),
            settled=best.last.settled if best.ended else None,
        )
        return build(best.last, np.array(best.trail), starts)

    with closing(start()) as first:
        yield from quietly(best.following(first, 1), Progress(stage="Choosing where to start"))
        before = None
        while not best.ended:
            working, before = explain and partial(explain, before, best.last), best.last
            step = Progress(len(best.scores) - 1, None, {metric: best.last.score}, model, working=working)
            yield step
            yield from quietly(best.following(first, 1), Progress(step.step))
    finals.append(best.last.score)

    pause = partial(Progress, total=count, stage=marked("Trying other starts"))
    for number in range(1, count):
        course = _Course()
        yield from quietly(course.following(start()), pause(number))
        finals.append(course.last.score)
        if improved := course.beats(best, sign):
            best, position = course, number
        if number < _MOST_SHOWN:
            curves.append(course.scores)
        if improved or number < _MOST_SHOWN:
            working = explain and partial(_start_working, metric, finals, position)
            yield pause(number + 1, model=model, working=working)
        else:
            yield pause(number + 1)
    return model()


def _start_working(metric: str, finals: list[float], best: int) -> Working:
    sentence = tr(
        "Start {number:,} began from other centres and ended at {score}. The best so far is start {best:,}.",
        number=len(finals),
        score=figure(finals[-1]),
        best=best + 1,
    )
    rows = [(f"{number}", score) for number, score in enumerate(finals, 1)]
    return Working(sentence, (), (tr_in("attempt", "Start"), tr(metric)), rows, best)

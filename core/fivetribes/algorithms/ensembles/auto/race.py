"""Successive halving: all run the first rung, and the better half of each rung goes on to the next."""

from collections.abc import Callable
from math import ceil

import numpy as np

from fivetribes.algorithms.ensembles.auto.course import Course
from fivetribes.algorithms.ensembles.auto.entrants import Entrant
from fivetribes.algorithms.ensembles.auto.mixing import Pool
from fivetribes.algorithms.ensembles.auto.timing import Timing
from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset
from fivetribes.evaluation.searcher import Overrun
from fivetribes.running.inner import Member
from fivetribes.translation import marked, tr

STAGE = "Racing"
TOO_SLOW = tr("too slow for the budget")
_RUNG_SHARE = 0.4  # of the time left, so that the first rungs cannot starve the last
_FIRST_TRIAL_SHARE = 0.2  # of the time left, for a candidate of which nothing is known
_MOST_KEPT_TO_FINISH = 0.55  # of the time
_LIKELY_MEMBERS = 5
_FINISHING_MARGIN = 1.6
_FEWEST_SURVIVORS = 4
_SIMPLE, _SIMPLE_SURVIVORS = 1, 2  # of this complexity, so many always stay
_SURE_STARTERS, _SURE_SECONDS = 3, 0.1


class Race:
    """The order of the trials depends only on their results. The clock only cuts some of them out."""

    def __init__(self, entrants: list[Entrant], course: Course, timing: Timing) -> None:
        self.entrants, self.course, self.timing = entrants, course, timing
        self.trials = 0
        self.running: list[Entrant] = []  # those still in, at the current rung
        self.cut_short = False
        self._length, self._kept_to_finish, self._expected = timing.left, 0.0, 0

    @property
    def finishers(self) -> list[Entrant]:
        return [each for each in self.entrants if each.results and each.problem in ("", TOO_SLOW)]

    @property
    def _left(self) -> float:
        return self.timing.left - self._kept_to_finish

    def steps(self, so_far: Callable[[], Model]) -> Steps[None]:
        """If time is left at the end, those that missed a rung for lack of it get another go."""
        while (yield from self._climbing(so_far)) and self.cut_short:
            pass
        self.running = []

    def _climbing(self, so_far: Callable[[], Model]) -> Steps[bool]:
        before, last = self.trials, len(self.course.rungs) - 1
        self.running, self.cut_short = self.entrants, False
        for rung in range(last + 1):
            due = [each for each in self.running if each.rung < rung and not each.problem]
            later = sum(max(_FEWEST_SURVIVORS, len(due) >> n) for n in range(1, last - rung + 1))
            self._expected = self.trials + len(due) + later
            rung_ends = self.timing.now + self._left * (1 if rung == last else _RUNG_SHARE)
            for place, entrant in enumerate(due):
                if not entrant.problem and (seconds := self._allowance(entrant, rung, rung_ends, place)):
                    yield from quietly(self._trial(entrant, rung, seconds), self._progress())
                    yield self._progress(entrant, so_far)
            if not any(rung in each.results for each in self.finishers):
                break
            if rung < last:
                growing = self.course.rungs[rung + 1].rows > self.course.rungs[rung].rows
                self.running = survivors(Pool.at(rung, self.finishers, self.course), growing)
        return self.trials > before

    def _allowance(self, entrant: Entrant, rung: int, rung_ends: float, place: int) -> float:
        """The seconds after which its trial is cut off; 0 for no trial."""
        left, forecast = self._left, self._forecast(entrant, rung)
        if rung == 0 and entrant in self.entrants[:_SURE_STARTERS]:  # so that there is some model
            return max(_FIRST_TRIAL_SHARE * left, _SURE_SECONDS)
        if left <= 0 or (place > 1 and self.timing.now + forecast > rung_ends):
            self.cut_short = True
            return 0
        if forecast > left / (2 if place == 0 else 1):  # the leader would leave no time for a rival
            entrant.problem = TOO_SLOW
            return 0
        return min(left, max(3 * forecast, _FIRST_TRIAL_SHARE * left))

    def _forecast(self, entrant: Entrant, rung: int) -> float:
        if not entrant.results:
            return 0.0
        rows, folds = self.course.rungs[rung]
        fresh = folds - len(self._kept_votes(entrant, rung))
        return fresh * entrant.seconds_for(rows, len(entrant.latest.votes[0]))

    def _kept_votes(self, entrant: Entrant, rung: int) -> tuple[np.ndarray, ...]:
        rungs = self.course.rungs
        return (
            entrant.latest.votes if entrant.results and rungs[entrant.rung].rows == rungs[rung].rows else ()
        )

    def _trial(self, entrant: Entrant, rung: int, seconds: float) -> Steps[None]:
        (rows, folds), kept = self.course.rungs[rung], self._kept_votes(entrant, rung)
        jobs = []
        for fold in range(len(kept), folds):
            jobs.append(self._fold(entrant, fold, *(yield from self.course.taking(fold, rows))))
        try:
            if len(jobs) == 1:
                done = [(yield from self.timing.within(seconds, jobs[0]))]
            else:
                done = yield from self.timing.within(seconds, together(jobs, STAGE))
        except Overrun:
            self._give_up(entrant)
        except (Exception, SystemExit) as error:
            entrant.fail(error)
        else:
            members, votes, *measures = zip(*done, strict=True)
            sizes, learning, voting = np.mean(measures, axis=1)
            entrant.rows, entrant.learning_seconds, entrant.seconds_per_vote = round(sizes), learning, voting
            entrant.member, entrant.results[rung] = members[0], self.course.result([*kept, *votes])
            self._keep_time_to_finish()
        self.trials += 1

    def _give_up(self, slow: Entrant) -> None:
        """If nothing of its algorithm has got anywhere, the settings that are no cheaper go with it."""
        kin = [each for each in self.entrants if each.choice.id == slow.choice.id]
        hopeless = not any(each.results for each in kin)
        for each in kin:
            if each is slow or (hopeless and not each.problem and each.declared.cost >= slow.declared.cost):
                each.problem = TOO_SLOW

    def _fold(
        self, entrant: Entrant, fold: int, training: Dataset, unseen: Dataset
    ) -> Steps[tuple[Member, np.ndarray, int, float, float]]:
        started, rng = self.timing.now, np.random.default_rng([self.course.seed, fold])
        member = yield from entrant.choice.inner.learning(training, rng)
        learnt = self.timing.now
        votes = yield from member.voting(unseen.X)
        return member, votes, len(training), learnt - started, (self.timing.now - learnt) / len(unseen)

    def leaders(self) -> list[Entrant]:
        """Those with the most folds first, and of those the best."""
        return sorted(self.finishers, key=lambda e: (-len(e.latest.votes), e.latest.error, e.latest.loss))

    def _keep_time_to_finish(self) -> None:
        needed = sum(self.timing.to_finish(e, self.timing.all_rows) for e in self.leaders()[:_LIKELY_MEMBERS])
        self._kept_to_finish = min(_FINISHING_MARGIN * needed, _MOST_KEPT_TO_FINISH * self._length)

    def _progress(self, tried: Entrant | None = None, so_far: Callable[[], Model] | None = None) -> Progress:
        total = max(self._expected, self.trials)
        if tried is None or not self.finishers:
            return Progress(self.trials, total, stage=STAGE)
        errors = {marked("leader"): self.leaders()[0].latest.error}
        errors |= {} if tried.problem else {marked("candidate"): tried.latest.error}
        return Progress(self.trials, total, errors, so_far, STAGE)


def survivors(pool: Pool, growing: bool) -> list[Entrant]:
    """About half, the likeliest first. Those that would add to a blend or are simple stay, even if behind."""
    weights, champions = pool.weights(), pool.champions()
    # More rows can change the order more than more folds do.
    best = pool.champions(3)[: max(_FEWEST_SURVIVORS, len(pool.votes) // (2 if growing else 3))]
    rightest = sorted(pool.votes, key=lambda each: pool.judge.error(pool.votes[each]))
    simple = [each for each in rightest if 0 < each.declared.complexity <= _SIMPLE][:_SIMPLE_SURVIVORS]
    staying = [*weights, *champions[: ceil(len(champions) / 2)], pool.simplest(weights)[0], *best]
    return list(dict.fromkeys([*staying, *rightest[:_FEWEST_SURVIVORS], *simple]))

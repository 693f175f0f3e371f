"""The living programs, and the best that has been seen at each size."""

from dataclasses import replace

import numpy as np

from fivetribes.algorithms.evolution.programs.breeding import NURSERY_SPARE, Alphabet, Nursery, breed
from fivetribes.algorithms.evolution.programs.fitness import Bench, assess
from fivetribes.algorithms.evolution.programs.nodes import EXACT, Programs
from fivetribes.algorithms.evolution.programs.rows import Rows, Sample
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.dice import seed_from
from fivetribes.contract.threads import parallel_map, thread_count

_LITTER = 250  # programs that share a stream of random numbers, and a thread
_WORK_PER_PAUSE = 40_000_000  # nodes times rows
_TUNED_SHARE, _FEW_STEPS, _MANY_STEPS = 0.3, 3, 12
_MOST_RELATIVE_ERROR = 0.1  # beyond this, errors in proportion only reward guessing low
_CLEAR_EVIDENCE = 6.0  # as a deviance


class Population:
    def __init__(self, sample: Sample, alphabet: Alphabet, most_cost: int, node_price: float) -> None:
        self.sample, self.alphabet, self.most_cost, self.node_price = sample, alphabet, most_cost, node_price
        self.programs = Programs.blank(0, most_cost)
        self.front = self.programs  # from the smallest to the most accurate, judged on all the sample's rows
        self._turn = 0

    def scores(self, programs: Programs) -> np.ndarray:
        """Lower is better. Each node has a price, which holds back bloat."""
        return np.log(programs.errors) + self.node_price * self.sample.freedom(programs.costs)

    def standings(self) -> tuple[np.ndarray, np.ndarray]:
        """Each program's score, and how far it is behind the front at its size. Lower is better.

        Of programs that do the same, only the smallest may breed.
        """
        errors, costs = self.programs.errors.astype(np.float32), self.programs.costs
        order = np.lexsort((costs, errors))
        errors[order[1:][errors[order[1:]] == errors[order[:-1]]]] = np.inf
        leading = np.append(1.0, self.front.errors)[self.front.costs.searchsorted(costs, "right")]
        scores = self.scores(self.programs._replace(errors=errors))
        return scores, scores - np.log(leading)

    def best(self) -> tuple[float, float]:
        """The score and the error of the front's best program; with none, those of a constant."""
        scores = np.append(self.scores(self.front), 0.0)
        return float(scores.min()), float(np.append(self.front.errors, 1.0)[scores.argmin()])

    @property
    def exact(self) -> bool:
        return bool((self.front.errors <= EXACT).any())

    def renewing(self, couples: np.ndarray, elite: Programs, rng: np.random.Generator) -> Pauses[None]:
        """Replace the programs by `elite` and the couples' children, and judge them on the next batch."""
        children, rows = Programs.blank(len(couples), self.most_cost), self.sample.batch(self._turn)
        elite = elite.take(slice(len(couples) // 2))
        steps = _FEW_STEPS * (rng.random(len(couples)) < _TUNED_SHARE)
        litters = [(first, seed_from(rng)) for first in range(0, len(couples), _LITTER)]

        def bear(litter: tuple[int, int]) -> None:
            part, room = slice(litter[0], litter[0] + _LITTER), 2 * self.most_cost + NURSERY_SPARE
            young, state = children.take(part), np.array([litter[1], 0])
            nursery = Nursery(
                np.empty(room, np.int32), np.empty(room), np.zeros(room, np.int64), np.ones(room), state
            )
            breed(young, self.programs, couples[part], self.alphabet, nursery)
            if not litter[0]:
                young.put(slice(len(elite.costs)), elite)
            self._assess(young, rows, steps[part])

        at_once = max(thread_count(), _WORK_PER_PAUSE // (_LITTER * self.most_cost * len(rows.roots)))
        for first in range(0, len(litters), at_once):
            parallel_map(bear, litters[first : first + at_once])
            yield
        self.programs, self._turn = children, self._turn + 1
        leaders = _undominated(children)
        if self._turn > 1:  # the elite is on the front already
            leaders = leaders[leaders >= len(elite.costs)]
        yield from self.challenging(children.take(leaders))

    def challenging(self, challengers: Programs) -> Pauses[None]:
        """Fit their constants, and admit those that belong on the front."""
        rows = self.sample.batch(self._turn)
        self._assess(challengers, rows, np.full(len(challengers.costs), _MANY_STEPS))
        if rows is not self.sample.whole:
            yield from self._judging(challengers, self.sample, 1)
        self._admit(challengers)

    def polishing(self) -> Pauses[None]:
        """Fit the front's constants to all the sample's rows."""
        self._admit((yield from self._judging(self._copy_of_front(), self.sample, 2 * _MANY_STEPS)))

    def weighing_noise(self) -> Pauses[bool]:
        """Count errors in proportion to the target, or no longer, if the front shows that to be likelier."""
        now = self.sample
        if not now.may_be_relative or not len(self.front.costs):
            return False
        other = replace(now, relative=not now.relative)
        front = yield from self._judging(self._copy_of_front(), other, 1)
        best = self.scores(front).argmin()
        error = front.errors[best]
        if error == np.inf or (other.relative and error * other.variance > _MOST_RELATIVE_ERROR**2):
            return False
        gain = now.surprise(np.exp(self.best()[0])) - other.surprise(np.exp(self.scores(front)[best]))
        if gain * now.count < _CLEAR_EVIDENCE or (self.exact and error <= EXACT):
            return False
        self.sample, self.front = other, front.take(_undominated(front))
        return True

    def _copy_of_front(self) -> Programs:
        return self.front.take(np.arange(len(self.front.costs)))

    def _judging(self, programs: Programs, sample: Sample, steps: int) -> Pauses[Programs]:
        at_once = max(1, _WORK_PER_PAUSE // (4 * steps * self.most_cost * len(sample)))
        for first in range(0, len(programs.costs), at_once):
            some = programs.take(slice(first, first + at_once))
            self._assess(some, sample.whole, np.full(len(some.costs), steps))
            yield
        return programs

    def _assess(self, programs: Programs, rows: Rows, steps: np.ndarray) -> None:
        # Terms go at half the price, so that the front reaches beyond the best size.
        assess(programs, rows, Bench.made_for(programs, rows), steps, self.node_price / 2, self.most_cost)

    def _admit(self, challengers: Programs) -> None:
        both = Programs(*map(np.concatenate, zip(self.front, challengers, strict=True)))
        self.front = both.take(_undominated(both))


def _undominated(programs: Programs) -> np.ndarray:
    """The positions of those that are more accurate than all that are no larger, the smallest first."""
    order = np.lexsort((programs.errors, programs.costs))
    errors = programs.errors[order]
    return order[errors < (1 - 1e-6) * np.minimum.accumulate(np.append(np.inf, errors))[:-1]]

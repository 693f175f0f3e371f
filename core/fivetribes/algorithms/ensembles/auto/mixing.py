"""From the candidates' votes on unseen rows: whom to blend, and who is simplest and about as good."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.auto.course import Course, Judge
from fivetribes.algorithms.ensembles.auto.entrants import Entrant
from fivetribes.algorithms.ensembles.auto.recipe import Simplest
from fivetribes.algorithms.ensembles.committees.blending import blend_weights

_FEWEST_TO_BLEND = 3  # a rung that fewer have finished is no basis for it
_MOST_CONSIDERED = 12
_MOST_MEMBERS = 6
_LEAST_WEIGHT = 0.04
_RESAMPLES = 16
_PARTS = 3
_VOTES_RESAMPLED = 100_000  # in all; with many rows, the weights are steady as they are
_NEGLIGIBLE_ERROR = 0.003  # of the rows
_NEGLIGIBLE_RATIO = 1.02  # of squared errors


class Pool(NamedTuple):
    """Candidates' votes on the same rows, those with the least loss first."""

    votes: dict[Entrant, np.ndarray]
    judge: Judge

    @classmethod
    def of(cls, votes: dict[Entrant, np.ndarray], judge: Judge) -> "Pool":
        return cls(dict(sorted(votes.items(), key=lambda each: judge.loss(each[1]))), judge)

    @classmethod
    def at(cls, rung: int, entrants: Sequence[Entrant], course: Course) -> "Pool":
        votes = {each: np.concatenate(each.results[rung].votes) for each in entrants if rung in each.results}
        return cls.of(votes, course.judge(course.rungs[rung].folds))

    @classmethod
    def furthest(cls, entrants: Sequence[Entrant], course: Course) -> "Pool":
        """Of all that have had as many folds as the leading few."""
        counts = sorted((len(each.latest.votes) for each in entrants), reverse=True)
        folds = counts[:_FEWEST_TO_BLEND][-1]
        votes = {e: np.concatenate(e.latest.votes[:folds]) for e in entrants if len(e.latest.votes) >= folds}
        return cls.of(votes, course.judge(folds))

    def champions(self, each: int = 1) -> list[Entrant]:
        """The best few of each algorithm."""
        ids = [entrant.choice.id for entrant in self.votes]
        return [entrant for place, entrant in enumerate(self.votes) if ids[:place].count(ids[place]) < each]

    def weights(self) -> dict[Entrant, float]:
        """The greatest first. An average over resamples of the rows, so that a few cannot sway it."""
        considered = self.champions(2)[:_MOST_CONSIDERED]
        votes, (y, weights, _) = [self.votes[each] for each in considered], self.judge
        rng, weights = np.random.default_rng(0), np.ones(len(y)) if weights is None else weights
        resamples = min(_RESAMPLES, _VOTES_RESAMPLED // votes[0].size)
        draws = rng.exponential(size=(resamples, len(y))) if resamples > 3 else np.ones((1, len(y)))
        found = np.mean([blend_weights(votes, y, weights * draw) for draw in draws], axis=0)
        kept = [n for n in np.argsort(-found, kind="stable")[:_MOST_MEMBERS] if found[n] >= _LEAST_WEIGHT]
        points = np.round(100 * found[kept] / found[kept].sum())
        points[0] += 100 - points.sum()
        shares = {considered[n]: float(each) / 100 for n, each in zip(kept, points, strict=True)}
        return dict(sorted(shares.items(), key=lambda each: -each[1]))

    def blended(self, members: Sequence[Entrant]) -> np.ndarray:
        """Their votes together. Each row's weights come from other rows, or they would flatter."""
        votes, (y, weights, _) = [self.votes[each] for each in members], self.judge
        parts, blend = np.arange(len(y)) % _PARTS, np.empty_like(votes[0])
        for part in np.unique(parts):
            rest, own = parts != part, parts == part
            counted = rest * (1.0 if weights is None else weights) if rest.any() else None
            found = blend_weights(votes, y, counted)
            blend[own] = sum(weight * each[own] for weight, each in zip(found, votes, strict=True))
        return blend

    def simplest(self, weights: dict[Entrant, float]) -> tuple[Entrant, bool]:
        """The simplest within one standard error of the blend; or else the best, and False."""
        judge, blend = self.judge, self.blended([*weights])
        misses, errors = judge.misses(blend), {each: judge.error(v) for each, v in self.votes.items()}
        mean = judge.mean(misses)
        negligible = _NEGLIGIBLE_ERROR if blend.ndim > 1 else (_NEGLIGIBLE_RATIO - 1) * mean + 1e-24
        slack = max(negligible, np.sqrt(judge.mean((misses - mean) ** 2) / len(misses)))
        close = [
            each for each, votes in self.votes.items() if judge.mean(judge.misses(votes)) <= mean + slack
        ]
        if not close:
            return min(errors, key=errors.__getitem__), False
        return min(close, key=lambda each: (each.declared.complexity, errors[each])), True

    def named_simplest(self, weights: dict[Entrant, float]) -> Simplest:
        entrant, close = self.simplest(weights)
        return Simplest(**dict(entrant.choice), about_as_good=close)

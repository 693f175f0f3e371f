"""Where a comparison stands on one score: who leads, and which differences could be luck."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from fivetribes.evaluation.scores import Metric, metric_named
from fivetribes.evaluation.significance import Difference, Pair, holm, paired_test
from fivetribes.running.entries import Entry
from fivetribes.running.verdict import Verdict
from fivetribes.translation import tr, tr_in
from fivetribes.words import some_of

_MOST_IN_HEADLINE = 2
_MOST_NAMED = 5
_REWARDING_VARIETY = ("precision", "f1")  # a coin beats the baseline on these, as it names every class


@dataclass(frozen=True, eq=False)
class Standing:
    metric: Metric
    asked: list[Entry]  # one for each run, in order
    baseline: Entry | None  # once a run has finished; it may be among `asked`
    pairs: list[Pair]  # of `asked`
    against_baseline: list[Pair]

    @classmethod
    def of(cls, metric: Metric, asked: list[Entry], baseline: Entry | None) -> "Standing":
        pairs = _tested(combinations(asked, 2), metric, baseline)
        if baseline is None:
            against = []
        elif baseline in asked:
            against = [pair for pair in pairs if baseline.name in (pair.first, pair.second)]
        else:
            against = _tested([(entry, baseline) for entry in asked], metric, baseline)
        return cls(metric, asked, baseline, pairs, against)

    @property
    def entries(self) -> list[Entry]:
        """Those that were asked for, and then the baseline if it was not."""
        return list(dict.fromkeys(filter(None, [*self.asked, self.baseline])))

    @cached_property
    def ranked(self) -> list[Entry]:
        """Best first, and last those that have no score."""
        entries = self.entries
        lead = np.array([self.metric.sign * entry.score(self.metric) for entry in entries])
        return [entries[position] for position in np.argsort(-lead, kind="stable")]

    @cached_property
    def tests(self) -> list[Pair]:
        """Each test of two finished entries once, beginning with the leader's."""
        places = {entry.name: place for place, entry in enumerate(self.ranked) if entry.finished}
        tests = [pair for names, pair in self._by_names.items() if places.keys() >= names]
        return sorted(tests, key=lambda pair: sorted([places[pair.first], places[pair.second]]))

    @cached_property
    def rivals(self) -> list[Entry]:
        """The finished entries that have this score, best first, without the baseline."""
        scored = [entry for entry in self.ranked if entry.finished and self.metric.key in entry.scores]
        return [entry for entry in scored if entry is not self.baseline]

    @property
    def best(self) -> Entry | None:
        return next(iter(self.rivals), None)

    @cached_property
    def tied(self) -> list[Entry]:
        """Those that the best has not been shown to beat."""
        rivals = self.rivals
        return [entry for entry in rivals[1:] if self.pair(rivals[0], entry).winner != rivals[0].name]

    def pair(self, one: Entry, other: Entry) -> Pair:
        return self._by_names[frozenset([one.name, other.name])]

    @cached_property
    def _by_names(self) -> dict[frozenset[str], Pair]:
        return {frozenset([pair.first, pair.second]): pair for pair in [*self.pairs, *self.against_baseline]}

    @property
    def naive(self) -> str:
        """What the baseline does, such as "guessing"."""
        return next(entry.run.task.naive for entry in self.asked if entry.run)

    @cached_property
    def _beat_guessing(self) -> set[str | None]:
        """The names of those that do."""
        winners = {pair.winner for pair in self.against_baseline}
        if self.baseline is not None and self.metric.key in _REWARDING_VARIETY:
            couples = [(entry, self.baseline) for entry in self.rivals]
            winners &= {pair.winner for pair in _tested(couples, metric_named("kappa", True), None)}
        return winners.intersection(entry.name for entry in self.rivals)

    @cached_property
    def verdict(self) -> Verdict:
        best, metric, baseline = self.best, self.metric, self.baseline
        if best is None or baseline is None:
            return Verdict(
                tr("There is only the baseline to rank") if baseline else tr("Nothing has finished")
            )
        tied, guessing, score = self.tied, self.pair(best, baseline), metric.spell(best.score(metric))
        beaten = [entry for entry in self.rivals[1:] if entry not in tied]
        details = [
            tr(
                "{title} on unseen rows is {score} for {name}",
                title=metric.title,
                score=score,
                name=best.name,
            )
        ]
        guessed = metric.spell(baseline.score(metric))
        if not best.testable:
            headline = tr("{name} leads, but these folds cannot tell whether that is luck", name=best.name)
            return Verdict(headline, (*details, tr("the baseline's is {guessed}", guessed=guessed)), score)
        if np.isnan(guessing.difference.p):
            headline = tr(
                "{name} leads, but there is too little to tell whether that is luck", name=best.name
            )
        elif not self._beat_guessing:
            headline = tr("Nothing here clearly beats {naive}", naive=self.naive)
        elif best.name not in self._beat_guessing:
            headline = tr("{name} leads, but does not clearly beat {naive}", name=best.name, naive=self.naive)
        elif tied:
            others = _names(tied) if len(tied) <= _MOST_IN_HEADLINE else tr("{count} others", count=len(tied))
            headline = tr("{name} leads, but {others} may be as good", name=best.name, others=others)
        else:
            headline = (
                tr("{name} is best", name=best.name)
                if beaten
                else tr("{name} beats {naive}", name=best.name, naive=self.naive)
            )
        if tied:
            details.append(tr("it cannot be told apart from {others}", others=_names(tied)))
        if beaten:
            details.append(tr("it beats {others}", others=_names(beaten)))
        if guessing.winner != best.name:
            details.append(tr("it does not clearly beat the baseline's {score}", score=guessed))
        elif best.name in self._beat_guessing:
            details.append(tr("it beats the baseline's {score}", score=guessed))
        else:
            details.append(tr("it beats the baseline's {score}, but so would random answers", score=guessed))
        return Verdict(headline, tuple(details), score)


def _tested(couples: Iterable[tuple[Entry, Entry]], metric: Metric, baseline: Entry | None) -> list[Pair]:
    """One family of tests, adjusted together."""
    names, differences = [], []
    for first, second in couples:
        names.append((first.name, second.name))
        differences.append(_difference(first, second, metric, baseline))
    adjusted = holm([difference.p for difference in differences])
    return [Pair(*two, metric, d, p) for two, d, p in zip(names, differences, adjusted, strict=True)]


def _difference(first: Entry, second: Entry, metric: Metric, baseline: Entry | None) -> Difference:
    if not (first.finished and second.finished):
        return Difference(0)
    if not first.testable:
        lead = first.score(metric) - second.score(metric)
        return Difference(0 if np.isnan(lead) else first.folds, lead)
    slack = 0.0
    if baseline is not None and first.overlap and metric.is_share:
        # What a fold holds more of, its training rows hold less of, which can push a weak learner below
        # guessing. That much of a lead, up to a row in each fold, is put down to the folds.
        lowest = min(metric.sign * entry.score(metric) for entry in (first, second))
        slack = float(np.clip(metric.sign * baseline.score(metric) - lowest, 0, 1 / first.rows))
    scores = first.by_part(metric), second.by_part(metric)
    return paired_test(*scores, first.overlap, first.rows, first.sizes, slack)


def _names(entries: list[Entry]) -> str:
    *most, last = (tr_in("in a sentence", "{algorithm}", algorithm=entry.name) for entry in entries)
    if len(most) > _MOST_NAMED:
        most, last = most[:_MOST_NAMED], tr("{count} others", count=len(entries) - _MOST_NAMED)
    return some_of([*most, last], len(most) + 1)

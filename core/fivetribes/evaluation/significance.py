"""Whether a difference between two learners' scores on the same rows could be luck."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fivetribes.evaluation.checking import spread
from fivetribes.evaluation.scores import Metric
from fivetribes.translation import tr
from fivetribes.words import short_number

LEVEL = 0.05
_ROUNDING = 1e-12  # of the scores' size


@dataclass(frozen=True)
class Difference:
    """The first's mean score less the second's. What cannot be worked out is NaN."""

    parts: int  # the folds, or parts of the held-out rows, where both have the score
    mean: float = np.nan
    low: float = np.nan  # the ends of its 95% confidence interval
    high: float = np.nan
    t: float = np.nan
    p: float = np.nan  # two-sided


def paired_test(
    first: np.ndarray,
    second: np.ndarray,
    overlap: float,
    rows: float,
    sizes: np.ndarray | None = None,
    slack: float = 0.0,
) -> Difference:
    """The corrected resampled t-test (Nadeau and Bengio 2003) on the scores of J folds of `rows` rows each.

        t = mean(d) / sqrt((1 / J + overlap) * variance(d)), with J - 1 degrees of freedom

    `overlap` is test rows over training rows. It allows for folds that learn from much the same rows, and so
    agree more than fresh data would. At 0, for parts of one model's test rows, this is the paired t-test.
    Parts that cannot be equal count by their `sizes`, so that the mean is that of the rows. `slack` is as
    much of the difference as the folds themselves may have caused, and does not count.
    """
    from scipy.special import stdtr, stdtrit

    both = np.isfinite(first) & np.isfinite(second)
    differences, parts = first[both] - second[both], int(both.sum())
    if parts < 2:
        return Difference(parts, float(differences[0]) if parts else np.nan)
    weights = 1.0 if sizes is None else sizes[both] / sizes[both].mean()
    mean = float((weights * differences).mean())
    deviation = spread(weights * (differences - mean))
    rounding = _ROUNDING * np.abs(first[both]).max()
    if abs(mean) <= rounding:
        mean = 0.0
    if deviation <= rounding:
        if not mean:
            return Difference(parts, 0.0, 0.0, 0.0, 0.0, 1.0)
        # Small folds can agree exactly by chance, so suppose that one row in one had gone the other way.
        deviation = min(abs(mean), 1 / rows) / parts**0.5
    error = deviation * (1 / parts + overlap) ** 0.5
    t = math.copysign(max(abs(mean) - slack, 0.0), mean) / error
    reach = slack + error * float(stdtrit(parts - 1, 1 - LEVEL / 2))
    return Difference(parts, mean, mean - reach, mean + reach, t, 2 * float(stdtr(parts - 1, -abs(t))))


def holm(p_values: Sequence[float]) -> list[float]:
    """Raise p-values so that the chance of any false alarm among them is at most the level (Holm 1979)."""
    adjusted = np.array(p_values, dtype=np.float64)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted.tolist()


@dataclass(frozen=True)
class Pair:
    """One test among several. Its words go by the adjusted p."""

    first: str
    second: str
    metric: Metric
    difference: Difference
    adjusted_p: float

    @property
    def ranked(self) -> tuple[str, str]:
        """The one that is ahead, and the other."""
        behind = self.metric.sign * self.difference.mean < 0
        return (self.second, self.first) if behind else (self.first, self.second)

    @property
    def winner(self) -> str | None:
        """Where the difference is unlikely to be luck."""
        return self.ranked[0] if self.adjusted_p < LEVEL else None

    @property
    def interval(self) -> str:
        """For the lead of the one that is ahead."""
        found = self.difference
        if np.isnan(found.p):
            return "–"
        side = self.metric.sign * (1 if self.ranked[0] == self.first else -1)
        low, high = sorted([side * found.low, side * found.high])
        return tr("{low} to {high}", low=self._amount(low), high=self._amount(high))

    def __str__(self) -> str:
        (ahead, behind), found = self.ranked, self.difference
        if np.isnan(found.p) and found.parts < 2:
            return tr(
                "There is no telling {first} from {second}: fewer than two folds or parts give {score} for "
                "both",
                first=self.first,
                second=self.second,
                score=self.metric.title,
            )
        if not found.mean:
            return tr("{first} and {second} score the same", first=self.first, second=self.second)
        amount, p = self._amount(abs(found.mean)), spell_p(self.adjusted_p)
        lead = (
            tr("{amount} points", amount=amount)
            if self.metric.is_share
            else tr("{amount} in {score}", amount=amount, score=self.metric.title)
        )
        p = f"p {p}" if p.startswith("<") else f"p = {p}"
        if np.isnan(found.p):
            said = tr("{ahead} is ahead of {behind} by {lead}; these folds cannot tell whether that is luck")
        elif self.winner:
            said = tr("{ahead} is better than {behind} by {lead}; that is unlikely to be luck ({p})")
        else:
            said = tr("{ahead} is ahead of {behind} by {lead}; that could be luck ({p})")
        return said.format(ahead=ahead, behind=behind, lead=lead, p=p)

    def _amount(self, value: float) -> str:
        if not self.metric.is_share:
            return short_number(value + 0.0, 3)
        return short_number(100 * value, 1) if 0 < abs(value) < 0.001 else f"{100 * value + 0.0:.1f}"


def spell_p(p: float) -> str:
    """Never rounded up to the level from below."""
    if np.isnan(p):
        return "–"
    if p < 0.001:
        return "< 0.001"
    return f"{min(p, LEVEL - 0.001):.3f}" if p < LEVEL else f"{p:.2f}"

"""How each task that predicts is scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fivetribes.evaluation.checking import Fold
from fivetribes.evaluation.scores import CLASSIFICATION, FORECASTING, LIKELIHOOD, REGRESSION, TAGGING, Metric
from fivetribes.translation import tr
from fivetribes.words import percent, short_number


@dataclass(frozen=True)
class Scoring:
    """How a supervised task is scored, and how its leading score, the first, is put into words."""

    metrics: tuple[Metric, ...]
    spell: Callable[[float], str]
    headline: str
    baseline: str
    power: int = 1  # the leading score is this root of a mean over the rows
    training: str = tr("training rows")  # these two go in the headline
    unseen: str = tr("unseen rows")
    against: str = ""  # the headline of a checked run, where that names the baseline too
    naive: str = tr("guessing")  # what the baseline does

    def pooled(self, folds: Sequence[Fold], prefix: str = "") -> float:
        """The leading score of these folds' rows together, without going through the rows again."""
        scores = np.array([fold.scores[prefix + self.metrics[0].key] for fold in folds])
        unit = (
            np.abs(scores[np.isfinite(scores)]).max(initial=0) or 1.0
        )  # so that squares of huge numbers stay finite
        mean = np.average((scores / unit) ** self.power, weights=[fold.predictions.weight for fold in folds])
        return float(unit * mean ** (1 / self.power))

    def as_error(self, score: Any) -> Any:
        """The leading score, or an array of them, turned so that lower is better."""
        leading = self.metrics[0]
        return 1 - score if leading.is_share else -leading.sign * score


def _plus_or_minus(error: float) -> str:
    return "±" + short_number(error, 3)


ACCURACY = Scoring(
    CLASSIFICATION,
    percent,
    tr("Right on {score} of {rows}"),
    tr("always guessing one class gives {}"),
)
ERROR = Scoring(
    REGRESSION,
    _plus_or_minus,
    tr("Typical error {score} on {rows}"),
    tr("always guessing the mean gives {}"),
    power=2,
)
NEXT_VALUE = Scoring(
    REGRESSION,
    _plus_or_minus,
    tr("Typical error {score} on {rows}"),
    tr("repeating the last value gives {}"),
    power=2,
    training=tr("training values"),
    unseen=tr("unseen values"),
    against=tr("Typical error {score} on later values, against {baseline} for repeating the last value"),
    naive=tr("repeating the last value"),
)
TAGS = Scoring(
    TAGGING,
    percent,
    tr("Right on {score} of the tags in {rows}"),
    tr("each symbol's commonest tag gives {}"),
    training=tr("training data"),
    unseen=tr("unseen data"),
)
NEXT = Scoring(
    FORECASTING,
    percent,
    tr("Foresaw {score} of the symbols in {rows}"),
    tr("the commonest symbol gives {}"),
    training=tr("training data"),
    unseen=tr("unseen data"),
)
EXPECTED = Scoring(
    LIKELIHOOD,
    LIKELIHOOD[0].spell,
    tr("Log-likelihood {score} per token on {rows}"),
    tr("ignoring the order gives {}"),
    training=tr("training data"),
    unseen=tr("unseen data"),
)

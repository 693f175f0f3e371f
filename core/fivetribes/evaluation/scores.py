"""How good predictions are. Each score is defined as in scikit-learn, and is NaN where there is none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fivetribes.data.dataset import Dataset
from fivetribes.data.tokens import Tokens
from fivetribes.errors import unknown_name
from fivetribes.evaluation.predictions import Predictions
from fivetribes.translation import marked, tr
from fivetribes.words import short_number

Scores = dict[str, float]

_LEAST_CHANCE = np.finfo(np.float64).eps  # so that one confident miss is not an infinite log loss
_WILDEST_ERROR = 1e150  # times the variation, so that one absurd prediction is not an infinite R²


@dataclass(frozen=True)
class Metric:
    key: str
    title: str
    help: str
    measure: Callable[[Predictions], float]
    sign: int = 1  # -1 where lower is better
    is_share: bool = False

    def __reduce__(self) -> tuple[Callable[..., "Metric"], tuple[str]]:
        return _metric, (self.key,)  # a cluster's workers have their own

    @property
    def needs_probabilities(self) -> bool:
        return self.key in ("auc", "log_loss")

    def spell(self, value: float | None) -> str:
        if value is None or np.isnan(value):
            return "–"
        if self.is_share:
            return f"{min(max(value, 0.001), 0.999) if 0 < value < 1 else value:.1%}"  # 100% means all
        in_target_units = self.key in ("rmse", "mae")
        return (
            f"{round(value, 3) + 0.0:.3f}" if abs(value) < 10 and not in_target_units else short_number(value)
        )


def class_scores(p: Predictions) -> dict[str, np.ndarray]:
    """Precision, recall and F1 of each class, then of the unknown one; 0 in place of 0 / 0."""
    return {key: _class_score(p, key) for key in ("precision", "recall", "f1")}


def _class_score(p: Predictions, key: str) -> np.ndarray:
    actual, said, right = p.tallies
    whole = said if key == "precision" else actual if key == "recall" else (actual + said) / 2
    return right / (whole + (whole == 0))


def _accuracy(p: Predictions) -> float:
    actual, _, right = p.tallies
    return float(right.sum() / actual.sum())


def _balanced_accuracy(p: Predictions) -> float:
    return float(_class_score(p, "recall").sum() / np.count_nonzero(p.tallies[0]))


def _over_classes(key: str) -> Callable[[Predictions], float]:
    return lambda p: float(_class_score(p, key).sum() / np.count_nonzero(p.tallies[0] + p.tallies[1]))


def _kappa(p: Predictions) -> float:
    actual, said, _ = p.tallies
    by_chance = float((actual / actual.sum()) @ (said / said.sum()))
    return (_accuracy(p) - by_chance) / (1 - by_chance) if by_chance < 1 else np.nan


def _auc(p: Predictions) -> float:
    areas = [p.area(code) for code in p.ranked_classes]
    return sum(areas) / len(areas) if areas else np.nan


def _log_loss(p: Predictions) -> float:
    if p.probabilities is None:
        return np.nan
    given = np.take_along_axis(p.probabilities, p.truth[:, None], axis=1)[:, 0].astype(float, copy=False)
    given[p.truth < 0] = 0
    return -p.mean(np.log(given.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE, out=given), out=given))


def _half_errors(p: Predictions, predicted: np.ndarray | float) -> np.ndarray:
    """Halved, the distance between any two finite numbers is finite."""
    return np.abs(p.truth / 2 - predicted / 2)


def _root_mean_square(p: Predictions, sizes: np.ndarray) -> float:
    unit = float(sizes.max()) or 1.0  # so that squares of huge numbers stay finite
    return unit * p.mean(np.square(sizes / unit)) ** 0.5


def _rmse(p: Predictions) -> float:
    return 2 * _root_mean_square(p, _half_errors(p, p.predicted))


def _mae(p: Predictions) -> float:
    return 2 * p.mean(_half_errors(p, p.predicted))


def _r2(p: Predictions) -> float:
    if len(p) < 2:
        return np.nan
    if p.truth.min() == p.truth.max():
        return float(_rmse(p) <= 1e-12 * abs(p.truth[0]))
    error, variation = (
        _root_mean_square(p, _half_errors(p, each)) for each in (p.predicted, p.mean(p.truth))
    )
    return 1 - (error / max(variation, error / _WILDEST_ERROR)) ** 2


def _unseen_accuracy(p: Predictions) -> float:
    if p.tokens is None or not (novel := p.tokens["novel"]).any():
        return np.nan
    return float(np.mean(p.truth[novel] == p.predicted[novel]))


def _sequence_accuracy(p: Predictions) -> float:
    if p.tokens is None or not len(starts := np.flatnonzero(p.tokens["first"])):
        return np.nan
    return float(np.logical_and.reduceat(p.truth == p.predicted, starts).mean())


def _log_likelihood(p: Predictions) -> float:
    return np.nan if p.tokens is None else float(p.tokens["likelihood"].sum())


def _token_log_likelihood(p: Predictions) -> float:
    return np.nan if p.tokens is None else _log_likelihood(p) / max(1.0, float(p.tokens["span"].sum()))


_AVERAGED = tr(" Averaged over the classes.")
CLASSIFICATION = (
    Metric("accuracy", tr("Accuracy"), tr("The share of rows that it gets right."), _accuracy, 1, True),
    Metric(
        "error",
        tr("Error rate"),
        tr("The share of rows that it gets wrong."),
        lambda p: 1 - _accuracy(p),
        -1,
        True,
    ),
    Metric(
        "balanced_accuracy",
        tr("Balanced accuracy"),
        tr("Accuracy with every class counting equally, however rare."),
        _balanced_accuracy,
        is_share=True,
    ),
    Metric(
        "precision",
        tr("Precision"),
        tr("Of the rows said to be in a class, the share that are.") + _AVERAGED,
        _over_classes("precision"),
        is_share=True,
    ),
    Metric(
        "recall",
        tr("Recall"),
        tr("Of the rows in a class, the share that it finds.") + _AVERAGED,
        _over_classes("recall"),
        is_share=True,
    ),
    Metric(
        "f1", "F1", tr("Precision and recall in one figure.") + _AVERAGED, _over_classes("f1"), is_share=True
    ),
    Metric("kappa", tr("Kappa"), tr("Agreement beyond chance: 0 is guessing, and 1 is perfect."), _kappa),
    Metric(
        "auc",
        "AUC",
        tr("How well probabilities rank the rows: 0.5 is guessing, 1 is perfect.") + _AVERAGED,
        _auc,
    ),
    Metric("log_loss", tr("Log loss"), tr("Punishes confident mistakes. Lower is better."), _log_loss, -1),
)
REGRESSION = (
    Metric(
        "rmse", "RMSE", tr("The typical error, in the target's units. Large errors count more."), _rmse, -1
    ),
    Metric("mae", "MAE", tr("The average size of an error, in the target's units."), _mae, -1),
    Metric("r2", "R²", tr("The share of the target's variation explained: 0 is guessing the mean."), _r2),
)
LIKELIHOOD = (
    Metric(
        "token_log_likelihood",
        tr("Log-likelihood per token"),
        tr("How well the model expects the symbols, as a natural logarithm. Nearer 0 is better."),
        _token_log_likelihood,
    ),
    Metric(
        "log_likelihood", tr("Log-likelihood"), tr("The same, added up over the sequences."), _log_likelihood
    ),
)
_OF_ANSWERS = tuple(metric for metric in CLASSIFICATION if not metric.needs_probabilities)
FORECASTING = (*_OF_ANSWERS[:2], *LIKELIHOOD, *_OF_ANSWERS[2:])
TAGGING = (
    _OF_ANSWERS[0],
    Metric(
        "unseen_accuracy",
        tr("Accuracy on new words"),
        tr("The share that it gets right of the tokens whose symbol was not in training."),
        _unseen_accuracy,
        is_share=True,
    ),
    Metric(
        "sequence_accuracy",
        tr("Whole sequences right"),
        tr("The share of sequences with no wrong tag."),
        _sequence_accuracy,
        is_share=True,
    ),
    *FORECASTING[1:4],
    Metric(
        "viterbi_log_probability",
        tr("Best path's log-probability"),
        tr("The log-likelihood of the sequences together with the tags that it gave them."),
        lambda p: np.nan if p.tokens is None else float(p.tokens["path_likelihood"].sum()),
    ),
    *FORECASTING[4:],
)


def _metric(key: str) -> Metric:
    return metric_among(key, (*CLASSIFICATION, *REGRESSION, *TAGGING))


def metrics_of(data: Dataset) -> tuple[Metric, ...]:
    if not isinstance(data, Tokens):
        return metrics_for(bool(data.classes))
    return TAGGING if data.tagged else FORECASTING if data.classes else LIKELIHOOD


def metrics_for(classify: bool) -> tuple[Metric, ...]:
    """The first is the one that leads."""
    return CLASSIFICATION if classify else REGRESSION


def metric_named(key: str | None, classify: bool) -> Metric:
    return metric_among(key, metrics_for(classify))


def metric_among(key: str | None, metrics: Sequence[Metric]) -> Metric:
    """The leading one where `key` is None."""
    known = {metric.key: metric for metric in metrics}
    wanted = next(iter(known)) if key is None else key.lower().replace("-", "_")
    if wanted not in known:
        for_rows = {CLASSIFICATION: marked("score for classes"), REGRESSION: marked("score for numbers")}
        raise unknown_name(for_rows.get(tuple(metrics), marked("score for sequences")), wanted, known)
    return known[wanted]


def scores_of(predictions: Predictions, prefix: str = "") -> Scores:
    """Every score that these predictions have."""
    metrics = metrics_for(bool(predictions.classes))
    if predictions.tokens is not None:
        metrics = TAGGING if predictions.classes else LIKELIHOOD
    found = {prefix + metric.key: metric.measure(predictions) for metric in metrics}
    return {key: value for key, value in found.items() if value == value}

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from fivetribes import InputError
from fivetribes.evaluation.checking import spread
from fivetribes.evaluation.predictions import UNKNOWN_CLASS, Predictions, guessed
from fivetribes.evaluation.scores import class_scores, metric_named, scores_of

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")


@st.composite
def classified(draw):
    """Few rows, so that classes are often absent, and coarse probabilities, so that they often tie."""
    rng, rows, classes = (
        np.random.default_rng(draw(st.integers(0, 10**6))),
        draw(st.integers(1, 40)),
        draw(st.integers(2, 5)),
    )
    truth = rng.integers(UNKNOWN_CLASS if draw(st.booleans()) else 0, classes, rows)
    odds = rng.integers(0, 3, (rows, classes)) + np.eye(classes)[rng.integers(0, classes, rows)]
    chances = odds / odds.sum(axis=1, keepdims=True)
    weights = rng.uniform(0.1, 5, rows) if draw(st.booleans()) else None
    return Predictions(truth, chances.argmax(axis=1), classes, chances, weights)


@given(classified())
def test_scores_for_classes_equal_scikit_learns(p):
    pair, weighed = (p.truth, p.predicted), {"sample_weight": p.weights}
    macro = metrics.precision_recall_fscore_support(*pair, average="macro", zero_division=0, **weighed)
    with_unknown = np.column_stack([np.zeros(len(p)), p.probabilities])
    expected = {
        "accuracy": metrics.accuracy_score(*pair, **weighed),
        "error": metrics.zero_one_loss(*pair, **weighed),
        "balanced_accuracy": metrics.balanced_accuracy_score(*pair, **weighed),
        **dict(zip(("precision", "recall", "f1"), macro[:3], strict=True)),
        "kappa": metrics.cohen_kappa_score(*pair, **weighed),
        "log_loss": metrics.log_loss(p.truth, with_unknown, labels=range(-1, p.classes), **weighed),
    }
    if len(present := set(p.truth)) > 1:
        curves = [(p.truth == code, p.probabilities[:, code]) for code in present - {UNKNOWN_CLASS}]
        expected["auc"] = np.mean([metrics.roc_auc_score(*curve, **weighed) for curve in curves])
    assert scores_of(p) == pytest.approx({key: v for key, v in expected.items() if not np.isnan(v)})


@given(classified())
def test_the_confusion_matrix_and_each_classs_scores_equal_scikit_learns(p):
    options = {"labels": [*range(p.classes), UNKNOWN_CLASS], "sample_weight": p.weights}
    np.testing.assert_allclose(
        p.confusion(), metrics.confusion_matrix(p.truth, p.predicted, **options)[:, :-1]
    )
    expected = metrics.precision_recall_fscore_support(p.truth, p.predicted, zero_division=0, **options)
    np.testing.assert_allclose(list(class_scores(p).values()), expected[:3])


@given(classified())
def test_the_baselines_row_per_class_scores_as_every_row_would(p):
    guess = p.probabilities[0]
    every = Predictions(
        p.truth, np.full(len(p), guess.argmax()), p.classes, np.tile(guess, (len(p), 1)), p.weights
    )
    assert scores_of(guessed(p, guess)) == pytest.approx(scores_of(every))


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 2, st.integers(1, 9)), min_size=1), st.booleans())
def test_scores_for_numbers_equal_scikit_learns(rows, weighted):
    truth, predicted, weights = np.array(rows).T / 4
    weights = weights if weighted else None
    theirs = {"rmse": metrics.root_mean_squared_error, "mae": metrics.mean_absolute_error}
    theirs |= {"r2": metrics.r2_score} if len(rows) > 1 else {}
    expected = {key: score(truth, predicted, sample_weight=weights) for key, score in theirs.items()}
    assert scores_of(Predictions(truth, predicted, weights=weights)) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1e-300, 1e200, 1.5e308])
def test_errors_are_in_the_targets_units_however_extreme(unit):
    truth, predicted = np.array([1, -1, 0.5, 1]), np.array([-1, -1, 0.25, 1])
    plain, scaled = (scores_of(Predictions(truth * u, predicted * u)) for u in (1, unit))
    assert [scaled["rmse"] / unit, scaled["mae"] / unit, scaled["r2"]] == pytest.approx(list(plain.values()))
    assert spread(truth * unit) / unit == pytest.approx(truth.std(ddof=1))


def test_scores_that_need_probabilities_are_left_out_without_them():
    assert not {"auc", "log_loss"} & set(scores_of(Predictions(np.arange(2), np.arange(2), 2)))


def test_a_share_reads_100_percent_only_when_it_is_all():
    spell = metric_named("Balanced-Accuracy", classify=True).spell
    assert [spell(v) for v in (1, 0.99999, 1e-9, 0, np.nan)] == ["100.0%", "99.9%", "0.1%", "0.0%", "–"]
    with pytest.raises(InputError, match="rmse"):
        metric_named("rsme", classify=False)

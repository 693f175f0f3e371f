import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from fivetribes.evaluation.predictions import UNKNOWN_CLASS, Predictions
from fivetribes.evaluation.thresholds import (
    MOST_POINTS,
    Sweep,
    rarest_class,
)


def predictions(seed, rows=250, weighted=False, digits=2):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.ones(3), rows)
    truth = (rng.random((rows, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    truth[:3] = UNKNOWN_CLASS
    weights = rng.integers(1, 5, rows).astype(float) if weighted else None
    return Predictions(truth, chances.argmax(axis=1), 3, chances.round(digits), weights)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("code", range(3))
def test_curves_and_counts_equal_scikit_learns(code, weighted):
    p = predictions(code, weighted=weighted)
    inside, chances, weights = p.truth == code, p.probabilities[:, code], {"sample_weight": p.weights}
    roc = metrics.roc_curve(inside, chances, drop_intermediate=False, **weights)
    np.testing.assert_allclose(Sweep.of(p, code).roc(), roc[:2])
    precision, recall, _ = metrics.precision_recall_curve(inside, chances, **weights)
    np.testing.assert_allclose(Sweep.of(p, code).precision_recall(), (recall[-2::-1], precision[-2::-1]))
    copies = p.weights.astype(int) if weighted else 1
    observed, promised = calibration_curve(inside.repeat(copies), chances.repeat(copies), n_bins=10)
    np.testing.assert_allclose(Sweep.of(p, code).calibration(), (promised, observed))
    for threshold in (0, 0.2, 0.333, 0.5, 1):
        counts = Sweep.of(p, code).counts(threshold)
        (cleared, alarms), (missed, found) = metrics.confusion_matrix(inside, chances >= threshold, **weights)
        assert counts == (found, alarms, missed, cleared)
        assert counts.recall == pytest.approx(metrics.recall_score(inside, chances >= threshold, **weights))


def test_a_long_curve_is_thinned_and_keeps_its_ends_and_area():
    p = predictions(0, rows=50_000, digits=12)
    x, y = Sweep.of(p, 1).roc()
    assert len(x) <= MOST_POINTS >= len(Sweep.of(p, 1).precision_recall().x)
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(y, x) == pytest.approx(p.area(1), abs=1e-3)


def test_a_class_without_rows_has_no_curve_and_is_not_the_rarest():
    truth = np.array([0, 0, 1])
    p = Predictions(truth, truth, 3, np.eye(3)[truth])
    assert len(Sweep.of(p, 2).roc().x) == len(Sweep.of(p, 2).precision_recall().x) == 0
    assert np.isnan(Sweep.of(p, 2).counts(0.5).precision)
    assert rarest_class(p) == 1
    assert rarest_class(Predictions(truth, truth, 3, weights=np.array([1.0, 1, 5]))) == 0
    assert rarest_class(p.take(np.array([1, 2]))) == 1

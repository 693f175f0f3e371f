import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fivetribes.evaluation.scores import metric_named
from fivetribes.evaluation.significance import Difference, Pair, holm, paired_test, spell_p

ACCURACY, RMSE = metric_named("accuracy", True), metric_named("rmse", False)


@pytest.mark.parametrize(("folds", "overlap"), [(10, 1 / 9), (50, 1 / 4), (2, 1.0), (10, 0.0)])
def test_it_is_the_paired_t_test_with_a_wider_variance(folds, overlap):
    first, second = np.random.default_rng(folds).normal([[0.9], [0.87]], 0.03, (2, folds))
    plain = stats.ttest_rel(first, second)
    t = plain.statistic / np.sqrt(1 + folds * overlap)
    found = paired_test(first, second, overlap, 30)
    mean = (first - second).mean()
    assert (found.mean, found.t, found.p) == pytest.approx((mean, t, 2 * stats.t.sf(abs(t), folds - 1)))
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, folds - 1, mean, mean / t))


def test_folds_without_the_score_are_left_out_pairwise():
    first, second = np.array([0.9, np.nan, 0.8, 0.7, 0.95]), np.array([0.8, 0.5, np.nan, 0.65, 0.7])
    assert paired_test(first, second, 0.25, 9) == paired_test(first[[0, 3, 4]], second[[0, 3, 4]], 0.25, 9)
    assert np.isnan(paired_test(first[:3], second[:3], 0.25, 9).p)


def test_no_variance():
    scores = np.linspace(0.1, 0.7, 10)
    assert paired_test(scores, scores + 1e-17, 1 / 9, 15).p == 1
    assert 0 < paired_test(scores + 0.3, scores, 1 / 9, 15).p < 1e-6
    assert paired_test(np.ones(2), np.zeros(2), 0, 1).p > 0.2  # two rows prove nothing


def test_slack_is_taken_off_the_difference_and_added_to_the_interval():
    first, second = np.random.default_rng(0).normal([[0.5], [0.6]], 0.03, (2, 10))
    plain, slack = paired_test(first, second, 1 / 9, 20), paired_test(first, second, 1 / 9, 20, slack=0.05)
    assert slack.p == pytest.approx(paired_test(first + 0.05, second, 1 / 9, 20).p)
    assert (slack.mean, slack.low, slack.high) == pytest.approx(
        (plain.mean, plain.low - 0.05, plain.high + 0.05)
    )
    assert paired_test(first, second, 1 / 9, 20, slack=0.5).p == 1


def test_the_unit_does_not_matter():
    first, second = np.random.default_rng(0).random((2, 10))
    p = [paired_test(first * unit, second * unit, 1 / 9, 20).p for unit in (1, 1e-200, 1e200)]
    assert p[1:] == pytest.approx([p[0]] * 2)


@given(st.lists(st.floats(0, 1), max_size=8))
def test_holm_by_its_definition(raw):
    rising = sorted(raw)
    wanted = [min(1, max((len(raw) - i) * q for i, q in enumerate(rising) if q <= p)) for p in raw]
    *found, gap = holm([*raw, np.nan])
    assert found == pytest.approx(wanted) and np.isnan(gap)


def _fold_scores(rng, learners, repeats):
    """Nearest class mean, each on a column of its own. The columns are alike, so no learner is better."""
    y = np.arange(200) % 2
    X = rng.normal(size=(200, learners)) + y[:, None]
    scores = []
    for _ in range(repeats):
        deal = rng.permutation(200) % 10
        for held in deal == np.arange(10)[:, None]:
            low, high = (X[~held & (y == code)].mean(axis=0) for code in (0, 1))
            scores.append(((abs(X[held] - high) < abs(X[held] - low)) == y[held, None]).mean(axis=0))
    return np.array(scores).T


def test_false_alarms_are_rare_where_the_plain_test_has_many():
    rng = np.random.default_rng(0)
    trials = [_fold_scores(rng, 2, 5) for _ in range(300)]
    corrected, plain = (
        np.mean([paired_test(*t, overlap, 20).p < 0.05 for t in trials]) for overlap in (1 / 9, 0)
    )
    assert corrected <= 0.05 and plain > 0.2


def test_many_pairs_bring_no_more_false_alarms():
    rng, raw, adjusted = np.random.default_rng(1), [], []
    for _ in range(400):
        scores = rng.binomial(30, 0.8, (5, 10)) / 30  # ten parts of one test set
        p = [paired_test(scores[i], scores[j], 0, 30).p for i in range(5) for j in range(i)]
        raw.append(min(p) < 0.05)
        adjusted.append(min(holm(p)) < 0.05)
    assert np.mean(adjusted) <= 0.06 and np.mean(raw) > 0.2


def test_words_go_by_the_adjusted_p():
    found = Difference(10, -0.061, -0.09, -0.032, -4.7, 0.001)
    sure, unsure = (Pair("Perceptron", "C4.5", ACCURACY, found, p) for p in (0.003, 0.21))
    assert (
        str(sure) == "C4.5 is better than Perceptron by 6.1 points; that is unlikely to be luck (p = 0.003)"
    )
    assert str(unsure) == "C4.5 is ahead of Perceptron by 6.1 points; that could be luck (p = 0.21)"
    assert (sure.winner, unsure.winner, sure.interval) == ("C4.5", None, "3.2 to 9.0")
    lower_is_better = Pair("A", "B", RMSE, found, 0.003)
    assert (lower_is_better.winner, lower_is_better.interval) == ("A", "0.032 to 0.09")
    assert "no telling" in str(Pair("A", "B", RMSE, Difference(1), np.nan))
    assert [spell_p(p) for p in (0.0499, 0.05, 1e-9)] == ["0.049", "0.05", "< 0.001"]

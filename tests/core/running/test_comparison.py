from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fivetribes
from fivetribes import InputError, Plugin, Progress, Supervised
from fivetribes.contract.algorithm import finish
from fivetribes.evaluation.thresholds import error_points
from fivetribes.running.comparing import plan_comparison
from fivetribes.running.comparison import Comparison
from fivetribes.running.entries import _cut
from support.samples import SAMPLE

IRIS, DIABETES = SAMPLE["iris"], SAMPLE["diabetes"]


class Crashing(Supervised):
    def fit(self, data, rng):
        yield Progress()
        raise RuntimeError("the wheels came off")


def noise(rows=120, seed=0):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(y=np.resize(["no", "yes"], rows))


def test_runs_share_folds_and_data_and_equal_single_runs():
    found = fivetribes.compare(IRIS, ["cart", ("c45", {"pruning": "none"})], seed=4)
    alone = fivetribes.fit("c45", IRIS, cv=10, seed=4, pruning="none")
    cart, c45 = found.runs
    assert c45.scores == alone.scores and cart.data is c45.data
    assert all(np.array_equal(a[1], b[1]) for a, b in zip(cart.folds, alone.folds, strict=True))
    standing = found.standing
    assert [entry.name for entry in standing.ranked][-1] == "Baseline"
    assert standing.baseline.scores["accuracy"] == alone.scores["cv"]["baseline_accuracy"]
    assert "may be as good" in standing.verdict.headline
    assert standing.verdict.details[-1] == "it beats the baseline's 33.3%"


@pytest.mark.parametrize("options", [{"cv": 5, "repeats": 3}, {"holdout": 0.3, "repeats": 8}, {"time": "#"}])
def test_the_test_uses_the_real_sizes_of_the_folds(options):
    found = fivetribes.compare(DIABETES, [("cart", {"max_depth": 1}), "cart"], metric="mae", **options)
    first, second = (run.evaluations[run.leading].by_fold("mae") for run in found.runs)
    training, held = np.mean([[len(part) for part in fold] for fold in found.runs[0].folds], axis=0)
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + len(first) * held / training)
    assert found.standing.pairs[0].difference.p == pytest.approx(2 * stats.t.sf(abs(t), len(first) - 1))


def test_a_clear_winner():
    standing = fivetribes.compare(IRIS, [("cart", {"max_depth": 1}), "c45"]).standing
    assert (standing.verdict.headline, standing.tied) == ("C4.5 is best", [])


@pytest.mark.parametrize("options", [{}, {"cv": 12}, {"cv": 8}, {"holdout": 0.3}])
def test_nothing_beats_guessing_on_noise(options):
    standing = fivetribes.compare(noise(seed=1), [("cart", {"pruning": "none"}), "c45"], **options).standing
    assert standing.verdict.headline == "Nothing here clearly beats guessing"
    assert standing.baseline.scores["accuracy"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (120, {"cv": 5}),
        (120, {"holdout": 0.3}),
        (132, {"cv": 12}),  # folds of 11 rows cannot hold two classes evenly
        (60, {"cv": 3, "repeats": 2}),
        (60, {"cv": 4, "time": "#"}),
        (60, {"cv": 4, "group": "key"}),
        (60, {"test": noise(100, 1000)}),
    ],
)
def test_false_alarms_on_noise_are_rare(rows, options):
    contenders, keys = [("cart", {"pruning": "none"}), "c45"], np.arange(rows) // 3
    frames = (noise(rows, seed).assign(key=keys) for seed in range(40))
    found = [fivetribes.compare(f, contenders, target="y", ignore="key", **options).standing for f in frames]
    assert sum(any(pair.winner for pair in each.pairs) for each in found) <= 4  # at the level, 2 on average
    assert sum(any(pair.winner for pair in each.against_baseline) for each in found) <= 4


@pytest.mark.parametrize("options", [{"cv": "loo"}, {"cv": 60, "repeats": 2}, {"cv": 20}])
def test_tiny_folds_declare_no_winner_and_say_why(options):
    found = fivetribes.compare(
        noise(60), [("cart", {"pruning": "none"}), ("cart", {"ccp_alpha": 1})], **options
    )
    standing = found.standing
    first, second = (entry.scores["accuracy"] for entry in standing.asked)
    assert first - second > 0.05  # the single leaf is marked down, though there is nothing to learn
    assert standing.pairs[0].difference.mean == pytest.approx(first - second)
    assert all(pair.winner is None and "cannot tell" in str(pair) for pair in standing.tests)
    assert standing.verdict.headline.endswith("these folds cannot tell whether that is luck")
    assert "10 folds or fewer" in found.notes(standing)[0]
    assert standing.baseline.scores["accuracy"] == pytest.approx(0.5)


def test_naming_every_class_at_random_does_not_beat_guessing_on_f1():
    contenders = [("cart", {"pruning": "none"})]
    standing = fivetribes.compare(noise(), contenders, metric="f1", test=noise(1000, 1)).standing
    assert standing.against_baseline[0].winner == "CART"
    assert standing.verdict.headline == "Nothing here clearly beats guessing"
    assert (
        fivetribes.compare(IRIS, contenders, metric="f1").standing.verdict.headline == "CART beats guessing"
    )


def test_leaving_one_out_does_not_make_the_baseline_rank_backwards():
    standing = fivetribes.compare(SAMPLE["weather"], ["cart"], cv="loo").standing
    assert (standing.baseline.scores["auc"], len(standing.baseline.parts)) == (0.5, 10)


def test_unequal_parts_give_the_difference_that_the_table_shows():
    standing = fivetribes.compare(noise(), ["perceptron", "id3"], holdout=0.3).standing
    first, second = (entry.scores["accuracy"] for entry in standing.asked)
    assert standing.pairs[0].difference.mean == pytest.approx(first - second)


def test_one_split_is_tested_on_parts_of_its_rows():
    found = fivetribes.compare(noise(), [("cart", {"pruning": "none"}), "perceptron"], test=noise(200, 1))
    first, second = (entry.by_part(found.metric) for entry in found.standing.asked)
    assert len(first) == 10 and first.mean() == pytest.approx(found.runs[0].scores["test"]["accuracy"])
    assert found.standing.pairs[0].difference.p == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert "one split" in found.notes(found.standing)[-1]
    one_row = fivetribes.compare(noise(), ["cart", "c45"], test=noise(1))
    assert "too little to tell" in one_row.standing.verdict.headline


@pytest.mark.parametrize("way", ["group", "time"])
def test_parts_keep_groups_and_times_whole(way):
    frame = noise(600).assign(key=np.random.default_rng(0).integers(0, 100, 600))
    (run,) = fivetribes.compare(frame, ["cart"], target="y", holdout=0.3, **{way: "key"}).runs
    parts = [frame.key[part.rows] for part in _cut(run, run.evaluations["test"].predictions)]
    assert len(parts) == 10 and sum(part.nunique() for part in parts) == pd.concat(parts).nunique()
    assert way == "group" or pd.concat([part.sort_values() for part in parts]).is_monotonic_increasing


def test_an_earlier_run_is_reused_only_where_its_results_still_hold():
    earlier = fivetribes.fit("cart", IRIS, cv=10, max_depth=2)
    earlier.caution = "Picked on these rows."
    assert fivetribes.compare(IRIS, [earlier]).runs[0] is earlier
    edited = pd.read_csv(IRIS)
    edited.iloc[0, 0] += 1
    for data, options in [
        (IRIS, {"seed": 1}),
        (IRIS, {"cv": 5}),
        (IRIS, {"ignore": "petal width"}),
        (edited, {}),
    ]:
        found = fivetribes.compare(data, [earlier], **options)
        assert (
            found.runs[0].scores == fivetribes.fit("cart", data, max_depth=2, **{"cv": 10} | options).scores
        )
        assert (
            found.runs[0] is not earlier and found.notes(found.standing)[0] == "CART: Picked on these rows."
        )


def test_a_tuned_run_is_tuned_afresh():
    tuned = fivetribes.tune("cart", IRIS, {"max_depth": [1, 3]}, cv=2)
    found = fivetribes.compare(IRIS, [tuned, "cart"], cv=3)
    assert found.names == ["CART (tuned)", "CART"]
    assert found.runs[0].scores == fivetribes.tune("cart", IRIS, {"max_depth": [1, 3]}, cv=3).scores


def test_names_are_distinct_and_the_baseline_shows_once():
    found = fivetribes.compare(IRIS, ["cart", "baseline", "cart", ("cart", {"max_depth": 1})], cv=3)
    names = ["CART", "Baseline", "CART #2", "CART (Greatest depth: 1)"]
    assert [entry.name for entry in found.standing.entries] == names
    assert len(found.standing.tests) == len(found.standing.pairs) == 6
    assert "score the same" in str(found.standing.pairs[1])


def test_a_failure_costs_only_itself():
    sound = plan_comparison(IRIS, ["cart"]).runs[0]
    broken = replace(sound, plugin=Plugin("x", "Crashing", ["classification"], ""), algorithm=Crashing())
    found = Comparison.planned([broken, sound], sound)
    finish(found.steps())
    assert "the wheels came off" in found.failures[0]
    assert found.standing.verdict.headline == "CART beats guessing"
    report = found.report()
    assert "problem" in report["results"][0] and report["pairs"][0]["winner"] is None


def test_a_score_that_one_lacks():
    found = fivetribes.compare(IRIS, ["perceptron", "cart"], metric="auc", cv=3)
    assert found.standing.best.name == "CART" and not found.standing.tied
    assert "Perceptron has no AUC, so it is not ranked." in found.notes(found.standing)


def test_the_standing_can_be_taken_at_any_step():
    found = plan_comparison(IRIS, ["cart", "c45"])
    finished = [sum(entry.finished for entry in found.standing.asked) for _ in found.steps()]
    assert finished == sorted(finished) and {0, 1} <= set(finished)
    assert found.report()["pairs"] == fivetribes.compare(IRIS, ["cart", "c45"]).report()["pairs"]


def test_the_share_of_rows_within_an_error():
    run = fivetribes.fit("cart", DIABETES, cv=3, weights=np.arange(1, 443))
    p = run.evaluations["cv"].predictions
    sizes, shares = error_points(p)
    errors = abs(p.truth - p.predicted)
    for size, share in zip(sizes[1:], shares[1:], strict=True):
        assert p.mean(errors < size) <= share <= p.mean(errors <= size) + 1e-9


@pytest.mark.parametrize(
    ("data", "algorithms", "options", "message"),
    [
        (IRIS, [], {}, "Name the algorithms"),
        (IRIS, ["cart", "apriori"], {}, "does not predict"),
        (IRIS, ["cart", 3], {}, "Give an id"),
        (IRIS, ["cart"], {"max_depth": 3}, "goes with its algorithm"),
        (IRIS, ["cart"], {"cv": 0}, "needs unseen"),
        (IRIS, ["cart"], {"metric": "rmse"}, "no score for classes"),
        (IRIS, ["cart", "c45"], {"time": "nothing"}, "no column"),
        (DIABETES, ["cart", "c45"], {}, "C4.5 predicts classes"),
    ],
)
def test_mistakes_are_refused(data, algorithms, options, message):
    with pytest.raises(InputError, match=message):
        fivetribes.compare(data, algorithms, **options)

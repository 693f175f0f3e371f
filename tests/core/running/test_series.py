"""Forecasting a numeric series."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fivetribes
from fivetribes import InputError
from fivetribes.cli.commands import execute
from fivetribes.contract.discovery import installed
from fivetribes.data.seasons import period_of
from fivetribes.errors import PluginFault
from fivetribes.running.tasks import task_for
from fivetribes.running.verdict import verdict
from support.forecasters import Autoregression, with_forecasters
from support.samples import SAMPLE

SALES = pd.read_csv(SAMPLE["shop-sales"])
VALUES = SALES["sales"].to_numpy(float)


@pytest.fixture(autouse=True)
def forecasters(monkeypatch):
    with_forecasters(monkeypatch)


@pytest.fixture
def fit(tmp_path):
    def through_a_file(frame, header=True, **options):
        frame.to_csv(tmp_path / "series.csv", index=False, header=header)
        return fivetribes.fit("test.lags", tmp_path / "series.csv", **options)

    return through_a_file


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


def next_times(run, count=2):
    return [run.forecast(count).table.columns[0].cell(row) for row in range(count)]


def test_the_last_fifth_is_kept_back_and_scored_beside_both_baselines(fit):
    run = fit(SALES)
    scores, earlier = run.scores["test"], fit(SALES[:144])
    assert scores["baseline_rmse"] == pytest.approx(rmse(VALUES[144:] - VALUES[143:-1]))
    assert scores["seasonal_mae"] == pytest.approx(np.abs(VALUES[144:] - VALUES[132:-12]).mean())
    assert scores["rmse"] == pytest.approx(rmse(VALUES[144:] - earlier.predict(SALES[144:])))
    assert "repeating the last value" in verdict(run).headline
    assert fit(SALES, cv=0).scores == run.scores


def test_each_fold_learns_only_from_what_came_before(fit, monkeypatch):
    given, learn = [], Autoregression.fit
    monkeypatch.setattr(
        Autoregression, "fit", lambda self, data, rng: given.append(data) or learn(self, data, rng)
    )
    run = fit(SALES, cv=3)
    assert sorted(map(len, given)) == [90, 120, 150, 180]
    assert all(
        np.array_equal(data.values, VALUES[: len(data)]) and data.values.base is None for data in given
    )
    assert [(held[0], held[-1]) for _, held in run.folds] == [(90, 119), (120, 149), (150, 179)]
    assert run.scores["cv"]["baseline_rmse"] == pytest.approx(rmse(np.diff(VALUES)[89:]))


DATES = pd.to_datetime(SALES["month"])
SPLIT = {"year": DATES.dt.year, "month": DATES.dt.month, "sales": SALES["sales"]}
LAYOUTS = {
    "newest first": SALES[::-1],
    "shuffled": SALES.sample(frac=1, random_state=0),
    "dates last": SALES[["sales", "month"]],
    "year and month": pd.DataFrame(SPLIT)[::-1],
    "month names": pd.DataFrame(SPLIT | {"month": DATES.dt.month_name()}).sample(frac=1, random_state=0),
    "202403": SALES.assign(month=DATES.dt.strftime("%Y%m"))[::-1],
    "2024-03": SALES.assign(month=DATES.dt.strftime("%Y-%m"))[::-1],
    "Mar 2024": SALES.assign(month=DATES.dt.strftime("%b %Y"))[::-1],
    "a column of words": SALES.assign(mood=np.resize(["calm", "busy"], 180)),
    "a row twice": pd.concat([SALES, SALES[5:6]]),
    "blank rows to come": pd.concat([SALES, pd.DataFrame({"month": ["2026-01-01"]})]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_the_file_changes_nothing(fit, layout):
    run = fit(LAYOUTS[layout])
    assert np.array_equal(run.prepared.values, VALUES)
    assert next_times(run) == ["2026-01-01", "2026-02-01"]


@pytest.mark.parametrize("header", [True, False])
def test_one_column_is_taken_in_the_order_of_its_rows(fit, header):
    run = fit(SALES[["sales"]], header)
    assert np.array_equal(run.prepared.values, VALUES)
    assert next_times(run) == ["181", "182"]


def test_other_columns_are_named_and_not_used(fit):
    run = fit(SALES.assign(answer=SALES["sales"] * 2, price=1.5), target="sales")
    assert run.scores == fit(SALES).scores
    assert any("“answer” and “price”" in note for note in run.notes)


def test_gaps_are_filled_from_the_past_and_not_scored(fit):
    run = fit(SALES.drop([20, 170]).assign(sales=lambda rows: rows["sales"].mask(rows.index == 21)))
    assert run.prepared.values[19:23].tolist() == VALUES[[19, 19, 19, 22]].tolist()
    assert len(run.dataset) == 176
    assert any("3 steps, the first after 2012-08-01" in note for note in run.notes)


@pytest.mark.parametrize("frequency", ["D", "B", "W", "4W", "h", "15min", "ME", "QS", "QE", "YS"])
def test_times_go_on_as_the_calendar_does(fit, frequency):
    times = pd.date_range("2001-01-01", periods=43, freq=frequency)
    run = fit(pd.DataFrame({"when": times[:40], "level": VALUES[:40]}).drop(7))
    assert len(run.prepared) == 40
    assert pd.to_datetime(next_times(run, 3), format="ISO8601").tolist() == times[40:].tolist()


@pytest.mark.parametrize(
    ("frequency", "spelling", "following"),
    [
        ("Q", {"period": "%YQ%q"}, "2016-01-01"),
        ("Q", {"period": "Q%q %Y"}, "2016-01-01"),
        ("W", {"week": "%G-W%V"}, "2002-02-25"),
        ("W", {"year": "%G", "week": "%V"}, "2002-02-25"),
        ("h", {"date": "%Y-%m-%d", "time": "%H:%M"}, "2001-01-03T12:00:00"),
    ],
)
def test_periods_and_parts_of_dates_give_the_order(fit, frequency, spelling, following):
    periods = pd.period_range("2001-01-01", periods=60, freq=frequency)
    periods = periods if frequency == "Q" else periods.to_timestamp()
    times = {name: periods.strftime(form) for name, form in spelling.items()}
    run = fit(pd.DataFrame(times | {"level": VALUES[:60]})[::-1])
    assert np.array_equal(run.prepared.values, VALUES[:60])
    assert next_times(run, 1) == [following]


def test_months_that_come_round_again_do_not_reorder_the_rows(fit):
    assert np.array_equal(fit(pd.DataFrame(SPLIT)[["month", "sales"]][:14]).prepared.values, VALUES[:14])


def test_several_series_in_one_file_are_refused_until_one_is_chosen(fit):
    both = pd.concat([SALES.assign(shop="north"), SALES.assign(shop="south", sales=1)])
    with pytest.raises(InputError, match="repeats for each “shop”"):
        fit(both, target="sales")
    assert fit(both, target="sales", where=["shop = north"]).scores == fit(SALES).scores


@pytest.mark.parametrize("columns", [["month", "sales"], ["sales"]])
def test_a_test_file_continues_the_series(fit, columns):
    run = fit(SALES[columns][:144], test=SALES[columns][144:])
    assert run.scores["test"] == pytest.approx(fit(SALES).scores["test"])
    assert next_times(run, 1) == ["2026-01-01" if len(columns) == 2 else "181"]


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (SALES[:5], {}, "needs from 8"),
        (SALES, {"cv": "loo"}, "later values from earlier"),
        (SALES, {"cv": 3, "repeats": 2}, "later values from earlier"),
        (SALES, {"test": SALES[:50]}, "nothing after 2025-12-01"),
        (LAYOUTS["a column of words"], {"target": "mood"}, "“mood” does not hold numbers"),
    ],
)
def test_what_cannot_work_is_refused(fit, frame, options, words):
    with pytest.raises(InputError, match=words):
        fit(frame, **options)


def test_an_algorithm_that_also_tags_forecasts_small_counts_as_numbers():
    rnn, counts = installed().find("rnn"), SALES.assign(sales=SALES["sales"] % 5)
    assert task_for(rnn, fivetribes.read(counts)).form == "series"
    assert task_for(rnn, fivetribes.read(SAMPLE["sentences"])).name == "labelling"
    assert task_for(rnn, fivetribes.read(SAMPLE["skies"])).name == "forecasting"


def test_a_model_that_looks_ahead_is_caught():
    with pytest.raises(PluginFault, match="later values"):
        fivetribes.fit("test.cheat", SALES)


def test_a_forecaster_of_symbols_does_not_take_numbers():
    with pytest.raises(InputError, match="holds measurements"):
        fivetribes.fit("markov-chain", SAMPLE["shop-sales"])


def test_predictions_keep_the_files_order_and_reach_into_its_blank_rows(fit):
    run, later = fit(SALES[:144]), SALES[144:]
    assert np.array_equal(run.predict(later[::-1]), run.predict(later)[::-1])
    assert np.allclose(run.predict(SALES)[144:], run.predict(later))
    assert run.predict(later[["month"]]) == pytest.approx(run.predict(ahead=36))
    assert run.predict(later[["month"]][10:11]) == pytest.approx(run.predict(ahead=11)[-1])
    assert run.predict(later[:-1], ahead=1) == pytest.approx(run.predict(later)[-1])
    assert run.predictions(SALES).seen and not run.predictions(later).seen


def test_tuning_curves_and_comparisons_go_by_later_values():
    tuned = fivetribes.tune("test.lags", SAMPLE["shop-sales"], {"lags": [1, 13]})
    assert tuned.parameters["lags"] == 13
    curve = fivetribes.learning_curve("test.lags", SAMPLE["shop-sales"])
    assert curve.baseline == tuned.scores["test"]["baseline_rmse"] and all(p.scored for p in curve.points)
    report = fivetribes.compare(SAMPLE["shop-sales"], ["test.lags", ("test.lags", {"lags": 1})]).report()
    assert report["baseline"]["scores"]["rmse"] == curve.baseline


def test_tuning_a_short_series_still_teaches_four_values(monkeypatch):
    sizes, learn = [], Autoregression.fit
    monkeypatch.setattr(
        Autoregression, "fit", lambda self, data, rng: sizes.append(len(data)) or learn(self, data, rng)
    )
    fivetribes.tune("test.lags", SALES[:10], {"lags": [1, 2]}, cv=3)
    assert min(sizes) == 4


def test_the_command_line_runs_saves_predicts_and_repeats(tmp_path, capsys):
    def command(*words):
        assert execute(list(map(str, words))) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    project = tmp_path / "sales.tribes"
    report = json.loads(command("run", "test.lags", SAMPLE["shop-sales"], "--json", "--save", project))
    run = fivetribes.load(project)[0]
    assert run.scores == report["scores"] and run.evaluations["test"].predictions.repeated.shape == (36, 2)
    lines = command("predict", project, "--ahead", 2).splitlines()
    assert lines[:2] == ["month,prediction", f"2026-01-01,{report['next']['2026-01-01']}"]
    assert len(command("predict", project, SAMPLE["shop-sales"]).splitlines()) == 181
    command("rerun", project)
    assert "--holdout 0.2" in run.as_command()


@given(st.integers(2, 30), st.floats(-1, 1), st.integers(0, 1000))
def test_a_season_is_found_beside_a_trend_and_none_in_noise(period, slope, seed):
    rng, steps = np.random.default_rng(seed), np.arange(300)
    noise = rng.normal(size=300)
    assert period_of(np.cos(2 * np.pi * steps / period) + slope * steps + noise / 20) == period
    assert period_of(noise) == period_of(noise.cumsum()) == 0


@pytest.mark.parametrize("spelling", ["%b-%y", "%y-%b", "%b '%y", "%m/%Y", "%YM%m", "%Y %B"])
@pytest.mark.parametrize("first_year", [1949, 1998, 2021])
def test_months_in_any_spelling_put_the_newest_last(fit, spelling, first_year):
    months = pd.date_range(str(first_year), periods=36, freq="MS").strftime(spelling)
    run = fit(pd.DataFrame({"Month": months, "sales": VALUES[:36]})[::-1])
    assert np.array_equal(run.prepared.values, VALUES[:36])
    assert next_times(run, 1) == [f"{first_year + 3}-01-01"]


def test_days_with_no_year_are_not_taken_for_months(fit):
    days = pd.date_range("2021", periods=len(VALUES)).strftime("%b-%d")
    assert np.array_equal(fit(pd.DataFrame({"Day": days, "sales": VALUES})).prepared.values, VALUES)


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_python_may_give_just_the_numbers(fit, kind):
    run, filed = fivetribes.fit("test.lags", kind(VALUES[:144]), test=kind(VALUES[144:])), fit(SALES)
    assert run.scores["test"]["rmse"] == pytest.approx(filed.scores["test"]["rmse"])
    assert np.allclose(run.predict(kind(VALUES[144:])), filed.evaluations["test"].predictions.predicted)


@pytest.mark.parametrize("dates", [pd.date_range, pd.period_range])
def test_dates_in_the_index_give_the_order(dates):
    series = pd.Series(VALUES[:40], dates("2024-01-01", periods=40, freq="D"), name="sales")
    for given_as in (series[29::-1], series[29::-1].to_frame()):
        run = fivetribes.fit("test.lags", given_as)
        assert np.array_equal(run.prepared.values, VALUES[:30]) and next_times(run, 1) == ["2024-01-31"]
        assert run.predict(series[30:])[0] == pytest.approx(run.predict(ahead=1)[0])


def test_a_comparison_says_what_the_baseline_does():
    headline = fivetribes.compare(VALUES, ["test.lags"]).standing.verdict.headline
    assert headline.endswith("repeating the last value")


def test_chinese_years_put_the_newest_last(fit):
    run = fit(pd.DataFrame({"年份": [f"{year}年" for year in range(1990, 2020)], "产量": VALUES[:30]})[::-1])
    assert np.array_equal(run.prepared.values, VALUES[:30])


def test_a_series_with_no_values_is_refused_by_name():
    with pytest.raises(InputError, match="“sales” has none"):
        fivetribes.fit("rnn", SALES.assign(sales=np.nan))

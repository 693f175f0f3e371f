"""The grid behind a surface holds the answers that the run gives for the same rows."""

import numpy as np
import pandas as pd
import pytest

import fivetribes
from fivetribes.contract.algorithm import finish
from fivetribes.running.surface.columns import surveying
from fivetribes.running.surface.plane import Plane
from fivetribes.running.surface.scales import MOST_CATEGORIES
from fivetribes.running.surface.sheet import answering


def plane_of(run, *names, follow=False):
    return Plane(run, finish(surveying(run)), names, follow)


def noise(rows, names):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, len(names))), columns=list(names))


@pytest.fixture
def mixed():
    frame = noise(121, ["size", "other"]) * 20 + 300
    frame["day"] = pd.date_range("2024-01-01", periods=121, freq="3D")
    frame["town"] = np.resize(["Ayr", "Bath", "Bath", "北京"], 121)
    return frame.assign(y=frame["size"] + frame.index + 40 * (frame.town == "Ayr"))


@pytest.mark.parametrize("prepare", [{}, {"discretise": "width"}, {"select": 3}], ids=str)
@pytest.mark.parametrize("names", [("size",), ("town",), ("day", "town"), ("town", "size")], ids="-".join)
def test_a_cell_is_the_prediction_for_that_row_in_the_files_units(mixed, names, prepare):
    run = fivetribes.fit("mlp", mixed, target="y", prepare=prepare, epochs=3)
    sheet = finish(answering(plane_of(run, *names), run.model, 60, pieces=3))
    places = np.stack(np.meshgrid(sheet.across, sheet.up)).reshape(2, -1)
    rows = dict(mixed[["size", "other"]].median()) | {"day": mixed.day[60], "town": "Bath"}
    spell = {
        "size": lambda at: at,
        "day": lambda at: pd.to_datetime(at, unit="D"),
        "town": lambda at: np.array(["Ayr", "Bath", "北京"])[at.round().astype(int)],
    }
    rows |= {name: spell[name](at) for name, at in zip(names, places, strict=False)}
    np.testing.assert_allclose(sheet.predicted, run.predict(pd.DataFrame(rows)), rtol=1e-4)


def test_it_says_what_the_others_are_held_at(mixed):
    plane = plane_of(fivetribes.fit("baseline", mixed, target="y"), "size")
    other = f"other = {mixed.other.median():.1f}"
    assert plane.about_others() == f"Held at typical values: day = 2024-06-29, {other}, town = Bath."
    assert plane.about_others(1).endswith("2024-06-29 and 2 more.")


def test_only_columns_with_a_trend_follow():
    frame = noise(200, "abcy").assign(tied=lambda f: 5 + 2 * f.a - f.b)
    run = fivetribes.fit("baseline", frame, target="y")
    plane = plane_of(run, "a", "b", follow=True)
    assert plane.inputs(np.array([[0.5, -1.0]]))[0] == pytest.approx([0.5, -1, np.sort(frame.c)[100], 7])
    assert "as in the data: tied. Held at typical values: c =" in plane.about_others()
    assert plane_of(run, "a", "b").inputs(np.array([[0.5, -1.0]]))[0, 3] == np.sort(frame.tied)[100]


def test_it_starts_on_a_pair_that_tells_most_together():
    frame = noise(600, "abcdef")
    frame["kind"] = np.where(frame.b * frame.e > 0, "same", "opposite")
    assert set(finish(surveying(fivetribes.fit("baseline", frame, target="kind"))).telling) == {"b", "e"}
    frame["kind"] = frame.d**2
    assert finish(surveying(fivetribes.fit("baseline", frame, target="kind"))).telling == ("d",)


def test_rows_are_placed_after_balancing_and_gaps_are_left_out():
    frame = noise(100, "ab")
    frame["kind"] = ["rare"] * 20 + ["common"] * 70 + [None] * 10
    frame.loc[3, "a"] = np.nan
    run = fivetribes.fit("mlp", frame, target="kind", prepare={"balance": "undersample"}, epochs=1)
    plane = plane_of(run, "b", "a")
    np.testing.assert_array_equal(plane.places(np.arange(40)), frame.loc[run.prepared.rows, ["b", "a"]])
    np.testing.assert_array_equal(plane.places(plane.shown_unlabelled, True), frame.loc[90:, ["b", "a"]])
    assert plane.about_rows() == "(showing 49 of 50 rows)"


def test_many_rows_and_categories_are_sampled_but_a_rare_class_is_shown():
    frame = noise(20_000, "a").assign(shop=lambda f: "s" + (f.index % 60).astype(str), kind="common")
    frame.loc[777, "kind"] = "rare"
    run = fivetribes.fit("baseline", frame, target="kind")
    assert 777 in plane_of(run, "a").shown and len(plane_of(run, "a").shown) < 810
    assert len(plane_of(run, "shop").across.names) == MOST_CATEGORIES


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_units_are_counted_in_a_power_of_ten(size):
    frame = noise(50, "ay").assign(b=lambda f: (f.a + 1) * size, a=lambda f: f.a * size)
    run = fivetribes.fit("baseline", frame, target="y")
    plane = plane_of(run, "a", follow=True)
    assert plane.across.title == f"a (in units of {size:g})" and plane.across.high < 10
    assert plane.inputs(np.array([[0.5, 0]]))[0] / size == pytest.approx([0.5, 1.5])

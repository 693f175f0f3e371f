from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fivetribes.data.exploring import overview
from fivetribes.data.exploring.cloud import Box, Cloud, dimension_of
from fivetribes.data.exploring.distribution import distribution
from fivetribes.data.exploring.groups import grouping
from fivetribes.data.exploring.pairs import telling_pair
from fivetribes.data.exploring.steps import date_steps, number_steps
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from support.samples import column, table


def day(text):
    return np.datetime64(text, "s").astype(np.int64) / 86400


def test_a_histogram_counts_each_class_and_the_gaps():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=500).round(1), rng.choice(["a", "b"], 500)
    x[:7] = np.nan
    found = distribution(table(x=x, y=y), "x")
    edges = [float(name) for _, name in found.bars.ticks]
    for counts, name in zip(found.counts(), "ab", strict=True):
        assert counts[:-1].tolist() == np.histogram(x[y == name], edges)[0].tolist()
    assert (found.bars.names[-1], found.counts()[:, -1].sum()) == ("Missing", 7)


def test_category_bars_match_a_cross_table():
    place, y = np.random.default_rng(1).choice(list("abc"), (2, 200))
    assert (distribution(table(place=place, y=y), "place").counts() == pd.crosstab(y, place).to_numpy()).all()


def test_only_the_commonest_of_thousands_of_categories_get_bars():
    found = distribution(Table((column("city", [f"c{i}" for i in range(2000)] + ["c77"] * 5),)), "city")
    assert (found.bars.names[0], found.counts()[0, 0], found.bars.left_out) == ("c77", 6, 1976)


def test_a_stray_value_stands_apart_from_the_histogram():
    found = distribution(Table((column("age", [*range(20, 90), 99999, -9999]),)), "age")
    assert [tick for _, tick in found.bars.apart] == ["less", "more"]
    assert found.counts()[0].tolist() == [5] * 14 + [1, 1]


def test_a_few_whole_numbers_get_a_bar_each():
    found = distribution(Table((column("children", [0, 1, 1, 3]),)), "children")
    assert (found.bars.names, found.counts()[0].tolist()) == (list("0123"), [1, 2, 0, 1])


@pytest.mark.parametrize(
    ("low", "high", "names"),
    [
        ("1948-05-01", "1961-01-01", ["1945", "1950", "1955", "1960", "1965"]),
        ("2024-02-03", "2024-04-30", ["2024-02", "2024-03", "2024-04", "2024-05"]),
        ("2024-02-07", "2024-02-20", ["2024-02-05", "2024-02-12", "2024-02-19", "2024-02-26"]),
        ("2024-02-03T09:10", "2024-02-03T11:30", [f"2024-02-03 {hour:02}:00" for hour in (9, 10, 11, 12)]),
    ],
)
def test_date_steps_follow_the_calendar(low, high, names):
    edges, found = date_steps(day(low), day(high), 4)
    assert found == names
    assert edges.tolist() == [day(name) for name in names]


@given(st.floats(-1e15, 1e15), st.floats(1e-9, 1e15))
def test_number_steps_cover_the_range(low, width):
    edges, names = number_steps(low, low + width, 10)
    assert edges[0] <= low <= low + width < edges[-1]
    assert len(set(names)) == len(edges) <= 13


def test_classes_keep_their_codes_when_one_is_filtered_out():
    target = Column("y", "category", np.array([2, 0, -1, 2], np.int32), ("a", "b", "c"), "target")
    found = grouping(Table((target,)))
    assert [(group.name, group.code) for group in found.groups] == [("a", 0), ("c", 2), ("missing", 0)]
    assert found.of_row.tolist() == [1, 0, 2, 1]


def test_rare_classes_are_grouped_and_number_targets_are_ranged():
    assert grouping(table(y=[f"c{i}" for i in range(400)])).groups[-1].name == "370 other classes"
    ranged = grouping(table(y=range(1, 101)))
    assert [group.name for group in ranged.groups] == ["up to 25", "25 to 50", "50 to 75", "over 75"]
    assert np.bincount(ranged.of_row).tolist() == [25] * 4


def test_density_matches_a_two_way_histogram():
    x, y = np.random.default_rng(2).normal(size=(2, 5000))
    data = table(x=x, y=y, side=np.where(x > 0, "right", "left"))
    cloud, box = Cloud(data, dimension_of(data["x"], 1), dimension_of(data["y"], 2)), Box(-1, 1, -2, 1)
    counts, groups = cloud.density(cloud.points_in(box), box, 8, 5)
    assert (counts == np.histogram2d(y, x, (5, 8), ((-2, 1), (-1, 1)))[0]).all()
    assert (groups == [0] * 4 + [1] * 4).all()


@st.composite
def awkward_tables(draw):
    rows = draw(st.integers(0, 12))
    cells = {
        "number": st.sampled_from([np.nan, np.inf, 0, 1, 2, 0.1, -7e18, 1e-30]),
        "date": st.sampled_from([np.nan, -40000, 19000, 19000.5, 19001]),
        "category": st.integers(-1, 1),
        "text": st.integers(-1, 1),
    }
    columns = []
    for i, kind in enumerate(draw(st.lists(st.sampled_from(list(cells)), min_size=1, max_size=4))):
        values, coded = (
            draw(st.lists(cells[kind], min_size=rows, max_size=rows)),
            kind in ("category", "text"),
        )
        role = "target" if i == 0 and draw(st.booleans()) else "input"
        columns.append(
            Column(f"c{i}", kind, np.array(values, np.int32 if coded else float), ("a", "b") * coded, role)
        )
    return Table(tuple(columns))


@given(awkward_tables())
def test_awkward_tables_are_drawn_whole_or_explained(data):
    assert "nan" not in str([value for key, value in overview(data).items() if key != "notes"])
    for each in data.columns if len(data) else ():
        assert distribution(data, each.name).counts().sum() == len(data)
    with suppress(InputError):
        cloud = Cloud(data, *(dimension_of(data[name], seed) for seed, name in enumerate(telling_pair(data))))
        assert len(cloud.points_in(cloud.bounds)) == len(cloud.rows)
        assert cloud.bounds.left < cloud.bounds.right and cloud.bounds.bottom < cloud.bounds.top
        assert cloud.groups.max() < len(cloud.grouping.groups)

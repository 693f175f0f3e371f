from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt

import fivetribes
from fivetribes.data.exploring import principal_components
from fivetribes.data.table import Column, Table
from fivetribes_desktop import theme
from support.samples import SAMPLE, column, table


@pytest.fixture
def iris():
    return fivetribes.read(SAMPLE["iris"])


@pytest.fixture
def crowd():
    x, y = np.random.default_rng(0).random((2, 200_000))
    side = Column("side", "category", (x > 0.5).astype(np.int32), ("left", "right"), "target")
    return Table((Column("x", "number", x), Column("y", "number", y), side))


def test_it_starts_on_the_petals_in_the_class_colours(user, iris):
    view = user.open("Scatter", iris)
    assert {view.across.value(), view.up.value()} == {"petal length", "petal width"}
    assert view.key.classes.entries == [
        ("dot", theme.class_colour(i), name) for i, name in enumerate(iris.target.categories)
    ]
    for row in (0, 60, 140):
        place = view.plot.position_of(
            *(iris[choice.value()].values[row] for choice in (view.across, view.up))
        )
        expected = theme.class_colour(iris.target.values[row]).hue()
        assert user.colour(view.plot.viewport(), place).hue() == pytest.approx(expected, abs=4)


def test_dragging_selects_shift_adds_and_escape_clears(user, iris):
    plot = user.open("Scatter", iris, "petal length", "petal width").plot
    user.drag(plot, (0.85, 0.05), (2.5, 0.8))
    assert user.selections[-1].tolist() == list(range(50))
    user.drag(plot, (7.05, 2.55), (6.2, 1.0), keys=Qt.KeyboardModifier.ShiftModifier)
    assert user.selections[-1].tolist() == [*range(50), *np.flatnonzero(iris["petal length"].values > 6.2)]
    user.qtbot.keyClick(plot, Qt.Key.Key_Escape)
    assert user.selections[-1] is None


def test_pointing_at_a_row_shows_it_and_clicking_selects_it(user):
    data = table(
        **{"a<b": [None, 0.5, 1.5, 2.5], "y": [1.5, 1.5, 9.5, 4.5], "income": ["x", "x", "<=50K", "x"]}
    )
    view = user.open("Scatter", data, "a<b", "y")
    surface, place = view.plot.viewport(), view.plot.position_of(1.5, 9.5)
    tip = user.tip(surface, place)
    assert all(words in tip for words in ("Row 3", "a&lt;b: 1.5", "income: &lt;=50K"))
    assert "1 row with a missing value" in view.note.text()
    user.click(surface, place)
    user.click(surface, view.plot.position_of(1, 5))
    assert (user.selections[0].tolist(), user.selections[1]) == ([2], None)


def test_a_crowd_is_an_image_whose_rows_can_all_be_selected(user, crowd):
    plot = user.open("Scatter", crowd, "x", "y").plot
    assert plot.image.isVisible() and not plot.dots.isVisible()
    user.drag(plot, (0.1, 0.1), (0.4, 0.3))
    x, y = crowd["x"].values, crowd["y"].values

    def within(slack):
        return set(np.flatnonzero((abs(x - 0.25) < 0.15 + slack) & (abs(y - 0.2) < 0.1 + slack)))

    assert within(-0.004) <= set(user.selections[-1]) <= within(0.004)

    def strongest(x, y):
        places = [plot.position_of(x + step, y) for step in (0, 0.01, 0.02, 0.03)]
        return max((user.colour(plot.viewport(), place) for place in places), key=lambda c: c.saturation())

    assert strongest(0.2, 0.2).saturation() > 3 * strongest(0.2, 0.8).saturation()
    assert strongest(0.8, 0.2).hue() == pytest.approx(theme.class_colour(1).hue(), abs=6)


def test_zooming_in_brings_dots_back_and_zooming_out_stops_at_the_data(user, crowd):
    plot = user.open("Scatter", crowd, "x", "y").plot
    user.scroll(plot, (0.3, 0.3), 12)
    near = plot.on_show
    assert plot.dots.isVisible() and len(plot.dots.data) == len(plot.cloud.points_in(near)) > 0
    user.drag(plot, (0.31, 0.3), (0.29, 0.3), Qt.MouseButton.RightButton)
    assert plot.on_show.left == pytest.approx(near.left + 0.02, abs=0.001)
    user.scroll(plot, (0.3, 0.3), -20)
    assert plot.on_show == pytest.approx(plot.cloud.bounds)
    assert plot.image.isVisible() and not user.selections


def test_dates_and_categories_have_named_ticks(user):
    when = Column("when", "date", np.linspace(19730, 19900, 30))
    plot = user.open(
        "Scatter", Table((when, column("site", ["<i>east", "北", "west"] * 10))), "when", "site"
    ).plot
    assert (19783, "2024-03") in plot.ticks[0]
    assert [name for _, name in plot.ticks[1]] == ["<i>east", "west", "北"]
    user.drag(plot, (19726, 1.55), (19904, 2.45))
    assert user.selections[-1].tolist() == list(range(1, 30, 3))


def test_the_ticks_of_thousands_of_categories_do_not_overlap(user):
    data = Table((column("city", [f"city {i:04}" for i in range(2000)]), column("x", range(2000))))
    plot = user.open("Scatter", data, "city", "x").plot
    assert len(plot.ticks[0]) > 4
    for (here, name), (there, _) in pairwise(plot.ticks[0]):
        room = plot.position_of(there, 0).x() - plot.position_of(here, 0).x()
        assert room > plot.fontMetrics().horizontalAdvance(name)


def test_a_number_target_has_a_scale_and_no_target_has_no_key(user):
    data = table(x=np.arange(50) / 7, price=np.arange(50) + 0.5)
    view = user.open("Scatter", data)
    assert view.key.scale.isVisible() and view.key.scale.ends == ("0.5", "49.5")
    user.show(Table(tuple(replace(each, role="input") for each in data.columns)))
    assert view.plot.isVisible() and not view.key.isVisible()


def test_chosen_columns_are_kept_by_name(user, iris):
    view = user.open("Scatter", iris)
    up = view.up.value()
    view.across.set_value("sepal width")
    user.show(replace(iris, columns=iris.columns[::-1]))
    assert (view.plot.cloud.across.title, view.plot.cloud.up.title) == ("sepal width", up)
    user.show(replace(iris, columns=iris.columns[2:]))
    assert {view.across.value(), view.up.value()} == {"petal length", "petal width"}


def test_a_drag_on_the_last_tables_picture_selects_nothing(user, iris):
    view = user.open("Scatter", iris)
    view.show_table(table(x=[1, 2], y=[3, 4]), None)
    view.plot.picked.emit(np.arange(150), False)
    assert not user.selections


def test_the_pca_map_names_its_axes_and_selects_rows(user, iris):
    view = user.open("PCA map", iris)
    assert "73%" in view.plot.x_axis.labelText and "23%" in view.plot.y_axis.labelText
    assert "across: petal length (+0.58)" in view.loadings.text()
    left, _, bottom, top = view.plot.on_show
    user.drag(view.plot, (left + 0.05, bottom + 0.05), (-1, top - 0.05))
    assert user.selections[-1].tolist() == np.flatnonzero(principal_components(iris).scores[0] < -1).tolist()

import subprocess
import sys

import numpy as np
import pytest

import fivetribes
from fivetribes.data.table import Column, Table
from fivetribes_desktop import theme
from fivetribes_desktop.explore import EXPLORERS
from fivetribes_desktop.style import apply_theme
from support.samples import SAMPLE, column, table

SITES = table(site=["east"] * 4 + ["west"] * 2 + [None], outcome=list("aaabbbb"))


def test_bars_show_counts_or_shares_with_the_gaps(user):
    view = user.open("Distributions", SITES)
    assert [name for _, name in view.plot.ticks[1]] == ["east", "west", "missing"]
    assert view.plot.lengths.tolist() == [[3, 0, 0], [1, 2, 1]]
    assert user.colour(view.plot.viewport(), view.plot.position_of(3.5, 0)) == theme.class_colour(1)
    assert "Missing in 1 row" in view.note.text()
    assert "a: 3 (75%)" in user.tip(view.plot.viewport(), view.plot.position_of(1, 0))
    view.measure.set_value("of_bar")
    assert view.plot.lengths.tolist() == [[0.75, 0, 0], [0.25, 1, 1]]
    view.measure.set_value("of_class")
    assert view.plot.lengths.tolist() == [[1, 0, 0], [0.25, 0.5, 0.25]]


def test_clicking_a_bar_selects_its_rows_and_fades_the_rest(user):
    plot = user.open("Distributions", SITES).plot
    user.click(plot.viewport(), plot.position_of(1, 1))
    assert user.selections[-1].tolist() == [4, 5]
    assert user.colour(plot.viewport(), plot.position_of(1.5, 1)) == theme.class_colour(1)
    assert user.colour(plot.viewport(), plot.position_of(1.5, 0)).saturation() < 100
    user.click(plot.viewport(), plot.position_of(3.5, 1))
    assert user.selections[-1] is None


def test_dragging_over_a_histogram_selects_a_range(user):
    plot = user.open("Distributions", Table((column("age", range(100)),))).plot
    places = {name: place for place, name in plot.found.bars.ticks}
    user.drag(plot, (places["20"] + 0.5, 1), (places["40"] - 0.5, 1))
    assert user.selections[-1].tolist() == list(range(20, 40))


def test_categories_left_out_are_counted(user):
    view = user.open("Distributions", Table((column("city", [f"c{i}" for i in range(2400)]),)))
    assert "2,376 others, in 99% of the rows" in view.note.text()
    assert len(view.plot.ticks[1]) == 24


def test_a_cell_tells_its_correlation_and_opens_its_pair(user):
    x = np.arange(1.0, 9)
    view = user.open("Correlations", table(x=x, falling=-(x**5), y=x % 3))
    cell = view.map.area_of(1, 0).center()
    assert f"Pearson −{-np.corrcoef(x, -(x**5))[0, 1]:.3f} over 8 rows" in user.tip(view.map, cell)
    view.method.set_value("spearman")
    user.wait()
    assert "Spearman −1.000" in user.tip(view.map, cell)
    user.click(view.map, cell)
    user.click(view.map, view.map.area_of(2, 2).center())
    assert user.wishes == [("Scatter", ["x", "falling"]), ("Distributions", ["y"])]


def test_a_heat_map_of_some_columns_says_so(user):
    view = user.open("Correlations", fivetribes.read(SAMPLE["digits"]))
    assert "The 32 most strongly correlated of 62 columns" in view.note.text()


def test_a_ranked_bar_opens_its_distribution_after_scrolling(user):
    bars = user.open("Ranking", fivetribes.read(SAMPLE["digits"])).bars
    user.click(bars.viewport(), bars.area_of(0).center())
    bars.verticalScrollBar().setValue(bars.verticalScrollBar().maximum())
    user.click(bars.viewport(), bars.area_of(63).center())
    assert user.wishes == [("Distributions", [bars.found.columns[row]]) for row in (0, 63)]


@pytest.mark.parametrize("title", ["Correlations", "PCA map", "Ranking"])
def test_a_sample_is_admitted(user, title):
    x, y, z = np.random.default_rng(0).random((3, 100_001))
    data = Table(
        (Column("x", "number", x), Column("y", "number", y), Column("z", "number", z, role="target"))
    )
    assert "sample of 100,000 rows" in user.open(title, data).note.text()


@pytest.mark.parametrize(
    ("title", "data", "words"),
    [
        ("Scatter", table(x=[1, 2]), "needs two columns"),
        ("Scatter", table(x=[1, None], y=[None, 2]), "No row has both"),
        ("Distributions", table(x=[]), "Remove a filter"),
        ("Correlations", table(x=list("abc"), y=list("cab")), "two number columns"),
        ("PCA map", table(x=[1], y=[2], z=[3]), "at least 3 rows"),
        ("Ranking", Table((column("x", [1, 2]),)), "Choose a target"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why_and_recovers(user, title, data, words):
    view = user.open(title, data)
    assert words in view.message
    user.show(fivetribes.read(SAMPLE["iris"]))
    assert not view.message


@pytest.mark.parametrize("title", EXPLORERS)
def test_work_is_done_once_and_only_on_show(user, title, monkeypatch):
    iris, wine = (fivetribes.read(SAMPLE[name]) for name in ("iris", "wine"))
    view, asked = user.open(title, iris), []
    job = view.job
    monkeypatch.setattr(view, "job", lambda data: asked.append(data) or job(data))
    user.show(iris, np.arange(5))
    view.hide()
    view.show_table(wine, None)
    assert not asked
    view.show()
    user.wait()
    assert asked == [wine] and not view.message


@pytest.mark.parametrize("title", EXPLORERS)
def test_one_plot_draws_table_after_table_in_the_dark(user, title):
    apply_theme(theme.DARK)
    view = user.open(title, fivetribes.read(SAMPLE["loans"]))
    for name in ("diabetes", "weather", "digits", "xor"):
        user.show(fivetribes.read(SAMPLE[name]))
        assert not view.message, name
    apply_theme(theme.LIGHT)


def test_listing_the_plots_does_not_load_pyqtgraph():
    code = "import sys, fivetribes_desktop.explore.base; sys.exit('pyqtgraph' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

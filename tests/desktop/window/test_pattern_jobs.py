"""What got in the way of finding buying patterns, segmenting customers and following a lesson."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from support.classroom import begin, settle
from support.samples import SAMPLE

TOGETHER = [
    ("beer", "crisps"),
    ("nappies", "wipes"),
    ("bread", "butter", "jam"),
    ("pasta", "sauce", "cheese"),
]


@pytest.fixture
def customers(tmp_path):
    rng = np.random.default_rng(0)
    columns = {
        "Name": ["Jill Lilli", "Wm Mumm", *(f"Al {number}" for number in rng.integers(90, size=298))],
        "Spend": rng.lognormal(5, 1, 300).round(2),
        "Age": rng.integers(18, 80, 300),
        "Region": rng.choice(["North", "South", "East"], 300),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path / "customers.csv", index=False)
    return path


def test_the_first_rules_are_the_real_patterns_and_not_flukes(driver, tmp_path):
    rng = np.random.default_rng(0)
    products = [*(item for group in TOGETHER for item in group), *(f"spice {n}" for n in range(35))]
    lines = []
    for order in range(1500):
        bought = set(rng.choice(products, rng.integers(1, 4)))
        bought |= {item for group in TOGETHER if rng.random() < 0.13 for item in group if rng.random() < 0.85}
        lines += [(10_000 + order, item, 1) for item in sorted(bought)]
    path = tmp_path / "orders.csv"
    pd.DataFrame(lines, columns=["Order Number", "Product", "Quantity"]).to_csv(path, index=False)
    driver.open(path)
    rules = driver.run("fp-growth").model.rules
    listing = driver.view("Rules").rules
    driver.until(lambda: len(listing.rows) and not listing.shortlist.busy)
    first = [{*rules[row].antecedent, *rules[row].consequent} for row in listing.rows[:20]]
    assert all(any(items <= set(group) for group in TOGETHER) for items in first)
    assert all(any(items <= set(group) for items in first) for group in TOGETHER)


@pytest.mark.parametrize(("words", "found"), [("segment", "kmeans"), ("buying patterns", "apriori")])
def test_algorithms_are_found_by_everyday_words(driver, words, found):
    driver.open(SAMPLE["iris"])
    algorithms = driver.page.algorithms
    algorithms.search.setText(words)
    assert not algorithms.items[found].isHidden() and algorithms.items["cart"].isHidden()
    algorithms.choose("cart")
    assert not algorithms.items["cart"].isHidden()


def test_predicting_nothing_leads_to_clusters_of_every_column_but_the_name(driver, customers):
    driver.open(customers)
    workspace = driver.page.workspace
    workspace.data_card.target.set_value(None)
    driver.until(lambda: workspace.source.target is None)
    assert [column.name for column in workspace.source.inputs] == ["Spend", "Age", "Region"]
    assert driver.page.settings.plugin.id == "kmeans"
    workspace.data_card.target.set_value("Region")
    driver.until(lambda: workspace.source.target is not None)
    assert "classification" in driver.page.settings.plugin.tasks


def test_a_short_wide_name_is_not_cut_off(driver, customers):
    driver.open(customers)
    table = driver.page.results.glance
    assert table.columnWidth(1) >= table.fontMetrics().horizontalAdvance("Wm Mumm") + 20


def test_a_press_on_the_timeline_goes_there_and_drags_on(driver):
    driver.open(SAMPLE["loans"])
    driver.run("cart", pruning="none")
    slider, left = driver.page.results.timeline.slider, Qt.MouseButton.LeftButton
    driver.until(slider.isVisible)
    middle = slider.rect().center()
    driver.qtbot.mousePress(slider, left, pos=middle)
    assert slider.isSliderDown() and slider.value() / slider.maximum() == pytest.approx(0.5, abs=0.05)
    driver.qtbot.mouseMove(slider, start := QPoint(0, middle.y()))
    driver.qtbot.mouseRelease(slider, left, pos=start)
    assert slider.value() == 0 and not slider.isSliderDown()


def test_in_a_short_window_a_lesson_shows_small_views_only_where_it_speaks_of_them(driver, window):
    window.resize(1280, 660)
    begin(driver, "03-cross-validation")

    def small_views_show():
        return driver.page.results.board.cards["left"].isVisible()

    settle(driver)
    assert not small_views_show()
    window.guide.go_to(2)
    settle(driver)
    assert small_views_show()
    window.guide.go_to(0)
    settle(driver)
    window.guide.leave()
    assert small_views_show()

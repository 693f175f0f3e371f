"""Looking at data and putting it right, by clicking."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

import fivetribes
from fivetribes_desktop.explore import EXPLORERS
from support.samples import SAMPLE


def data_page(driver, path):
    driver.open(path)
    tabs = driver.window.page_tabs
    driver.click(tabs, tabs.tabRect(0).center())
    return driver.window.workspace.pages["Data"]


def settle(driver):
    driver.until(lambda: not driver.window.opener.busy)
    return driver.page.workspace.source


def add_filter(driver, page, column, test, value):
    page.filters.column.set_value(column)
    page.filters.test.set_value(test)
    driver.qtbot.keyClicks(page.filters.value, value)
    driver.click(page.filters.add_button)
    return settle(driver)


def test_filters_reach_the_run_and_can_be_removed_and_undone(driver):
    page = data_page(driver, SAMPLE["loans"])
    add_filter(driver, page, "age", ">", "40")
    both = add_filter(driver, page, "home", "=", "rents")
    driver.window.page_tabs.setCurrentIndex(1)
    expected = fivetribes.fit("c45", SAMPLE["loans"], where=["age > 40", "home = rents"], cv=10)
    assert driver.run("c45").scores == expected.scores
    driver.window.page_tabs.setCurrentIndex(0)
    driver.click(page.filters.chips[0])
    assert len(settle(driver)) > len(both)
    assert driver.page.runs.is_outdated(driver.page.runs.workers[0])
    driver.window.commands.undo.trigger()
    assert driver.page.workspace.source is both
    assert not driver.page.runs.is_outdated(driver.page.runs.workers[0])
    driver.window.commands.redo.trigger()
    assert [str(each) for each in page.document.filters] == ["home = rents"]


def test_a_filter_that_leaves_nothing_changes_nothing(driver):
    page = data_page(driver, SAMPLE["iris"])
    assert len(add_filter(driver, page, "sepal length", ">", "99")) == 150
    assert "No row is left" in driver.window.banner.message.text()


def test_a_kind_is_converted_from_the_original_text_and_keeps_other_edits(driver, tmp_path):
    (tmp_path / "sizes.csv").write_text("size,n,y\n" + "1.50,1,a\n2.00,2,b\n2.00,5,b\n" * 4)
    page = data_page(driver, tmp_path / "sizes.csv")
    add_filter(driver, page, "n", "<", "5")
    page.columns.select("n")
    page.columns.role.set_value("ignored")
    page.columns.select("size")
    page.columns.kind.set_value("category")
    table = settle(driver)
    assert (table["size"].categories, table["n"].role, len(table)) == (("1.50", "2.00"), "ignored", 8)
    assert driver.window.commands.undo.text() == "&Undo change kind"
    driver.window.commands.undo.trigger()
    assert page.columns.kind.value() == "number"


def test_a_kind_is_not_changed_from_a_file_that_has_changed(driver, tmp_path):
    path = tmp_path / "sizes.csv"
    path.write_text("size,y\n" + "1,a\n2,b\n" * 4)
    page = data_page(driver, path)
    path.write_text("size,y\n" + "30,a\n40,b\n" * 4)
    page.columns.kind.set_value("category")
    assert settle(driver)["size"].kind == page.columns.kind.value() == "number"
    assert "has changed" in driver.window.banner.message.text()


def test_several_columns_change_role_at_once(driver):
    page = data_page(driver, SAMPLE["iris"])
    page.columns.search.setText("SEPAL")
    page.columns.list.selectAll()
    page.columns.role.set_value("label")
    assert [column.name for column in driver.page.workspace.source.inputs] == ["petal length", "petal width"]


def test_selected_rows_are_listed_and_can_be_removed(driver):
    page = data_page(driver, SAMPLE["iris"])
    add_filter(driver, page, "species", "!=", "setosa")
    page.tabs.tabs.setCurrentIndex(1)
    driver.until(lambda: "Scatter" in page.tabs.explorers)
    page.tabs.explorers["Scatter"].rows_selected.emit(np.arange(50))
    assert page.tabs.rows.model().rowCount() == 50
    driver.click(page.tabs.remove)
    assert set(settle(driver)["species"].values) == {2}
    assert page.tabs.selected is None


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_plot_draws(driver, theme):
    page = data_page(driver, SAMPLE["loans"])
    for tab, title in enumerate(EXPLORERS, 1):
        page.tabs.tabs.setCurrentIndex(tab)
        driver.use_theme(theme)
        driver.until(lambda title=title: title in page.tabs.explorers and not page.tabs.explorers[title].busy)
        assert page.tabs.explorers[title].isVisible()
        assert page.tabs.explorers[title].message == ""


@pytest.mark.parametrize("rows", [20, 100_001])
def test_rows_sort_with_gaps_last(driver, tmp_path, rows):
    values = np.random.default_rng(0).permutation(rows) + 0.5
    (tmp_path / "many.csv").write_text("x,y\n,a\n" + "".join(f"{value},b\n" for value in values))
    table = data_page(driver, tmp_path / "many.csv").tabs.rows
    header = table.horizontalHeader()
    for first in (rows - 0.5, 0.5):
        driver.click(header.viewport(), QPoint(header.sectionPosition(1) + 20, 8))
        driver.until(lambda: not table.sorting)
        shown = [table.model().index(row, 1).data(Qt.ItemDataRole.DisplayRole) for row in (0, rows)]
        assert shown == [str(first), ""]


def test_baskets_show_their_items(driver):
    page = data_page(driver, SAMPLE["shopping"])
    assert not page.columns.isVisible()
    assert page.tabs.rows.model().index(0, 2).data() == ", ".join(driver.page.workspace.source.basket(0))


def test_the_preparation_tab_reaches_the_run(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("id3")
    settings = driver.page.settings
    driver.click(settings.tabs, settings.tabs.tabRect(1).center())
    driver.qtbot.keyClicks(settings.recipe.rows["select"].editor, "2")
    settings.recipe.rows["discretise"].editor.set_value("mdl")
    assert settings.tabs.tabText(1) == "Preparation (2)"
    run = driver.run("id3")
    assert [(f.name, len(f.categories)) for f in run.prepared.features] == [
        ("petal length", 3),
        ("petal width", 3),
    ]
    for title in ("Rules", "Rows in the node", "Rows plotted"):
        driver.view(title)
    assert "Kept 2 of 4 inputs" in driver.page.results.headline.notes.text()

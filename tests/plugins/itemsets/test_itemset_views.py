"""The itemset views, driven in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from fivetribes_plugins.itemsets import listing, rule_plot
from support.samples import SAMPLE

MINERS = {"apriori": "Levels", "fp-growth": "FP-tree"}


def cell(table, row, column):
    return table.model().index(row, column).data()


def click_header(driver, table, section):
    header = table.horizontalHeader()
    header.setOffsetToSectionPosition(0)
    driver.click(header.viewport(), QPoint(header.sectionViewportPosition(section) + 12, 8))


def settled(driver, view):
    driver.until(lambda: not view.shortlist.busy)
    return view


@pytest.fixture
def shop(driver, tmp_path):
    path = tmp_path / "shop.basket"
    path.write_text("a<b,R&D,茶\n" * 3 + "a<b,R&D\n" * 2 + "a<b\n茶\nmilk\n", encoding="utf-8")
    driver.open(path)


@pytest.fixture
def dense(driver, tmp_path):
    held = np.random.default_rng(0).random((200, 16)) < np.linspace(0.9, 0.6, 16)
    path = tmp_path / "dense.dat"
    path.write_text("\n".join(" ".join(map(str, 10 + np.flatnonzero(row))) for row in held))
    driver.open(path)


@pytest.mark.parametrize("miner", MINERS)
@pytest.mark.parametrize("sample", ["shopping", "weather"])
def test_the_first_run_opens_on_rules_and_fills_every_view(driver, miner, sample):
    driver.open(SAMPLE[sample])
    run = driver.run(miner)
    assert driver.page.results.board.cards["main"].tabs.currentIndex() == 0
    rules = settled(driver, driver.view("Rules").rules)
    best = run.model.rules.top(1, by="leverage")[0]
    assert rules.isVisible() and rules.table.model().rowCount() == run.summary["rules"]
    assert [cell(rules.table, 0, column) for column in (0, 1)] == [", ".join(side) for side in best[:2]]
    for look in ("dark", "light"):
        driver.use_theme(look)
        driver.wait()
        for spec in run.plugin.views:
            view = driver.view(spec.title)
            assert not view.message and not view.grab().isNull()


def test_sorting_and_filtering_rules(driver):
    driver.open(SAMPLE["shopping"])
    every = list(driver.run("fp-growth", min_support=0.02, min_confidence=0.4).model.rules)
    rules = settled(driver, driver.view("Rules").rules)

    def shown():
        return [every[row] for row in settled(driver, rules).rows]

    for descending in (True, False):
        click_header(driver, rules.table, 3)
        assert [r.confidence for r in shown()] == sorted((r.confidence for r in every), reverse=descending)
    click_header(driver, rules.table, 0)
    assert [", ".join(r.antecedent) for r in shown()] == sorted(", ".join(r.antecedent) for r in every)

    driver.qtbot.keyClicks(rules.search, "MILK, brea")
    assert set(shown()) == {r for r in every if "milk" in str(r) and "brea" in str(r)} != set()
    rules.search.setText("milk")
    rules.side.set_value("then")
    driver.qtbot.keyClicks(rules.least_lift, "1.5")
    assert set(shown()) == {r for r in every if "milk" in r.consequent and r.lift >= 1.5} != set()
    assert rules.status.text() == f"{len(shown())} of {len(every)} rules"
    rules.search.setText("no such item")
    assert (shown(), rules.status.text()) == ([], "Nothing matches this filter")


def test_a_point_and_its_row_select_each_other(driver):
    driver.open(SAMPLE["shopping"])
    run = driver.run("apriori", min_support=0.02, min_confidence=0.4)
    rules, plot = driver.view("Rules").rules, driver.view("Support and confidence").plot
    rules.search.setText("no such item")
    plot.grab()
    pixel = QPoint(*plot.pixels()[:, plot.pixels()[0].argmax()].round().astype(int).tolist())
    driver.click(plot.viewport(), pixel)
    driver.until(rules.table.selectionModel().hasSelection)
    chosen = run.model.rules[rules.table.record_at(rules.table.currentIndex().row())]
    assert chosen.support == run.model.rules.measure("support").max()
    assert str(chosen) in plot.tooltip_at(pixel)

    rules.search.clear()
    driver.click(rules.table.viewport(), rules.table.visualRect(rules.table.model().index(1, 0)).center())
    second = run.model.rules.top(2, by="leverage")[1]
    driver.until(lambda: plot.ring.getData()[1].tolist() == [second.confidence])


def test_views_of_very_many_results_show_the_true_best(driver, dense, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ROWS", 500)
    model = driver.run("fp-growth", min_count=3, min_confidence=0.5).model
    assert len(model.rules) > 300_000
    rules = settled(driver, driver.view("Rules").rules)
    assert model.rules.take(rules.rows) == model.rules.top(500, by="leverage")
    assert rules.status.text() == f"First 500 of {len(model.rules):,} rules"
    click_header(driver, rules.table, 2)
    assert model.rules.take(settled(driver, rules).rows) == model.rules.top(500, by="support")

    plot = settled(driver, driver.view("Rule plot")).plot
    assert 200 < len(plot.rows) <= rule_plot.MOST_POINTS
    assert model.rules[plot.rows[-1]].lift == model.rules.top(1)[0].lift
    assert settled(driver, driver.view("Commonest combinations")).bars.itemsets[:5] == model.itemsets.top(
        5, 2
    )

    itemsets = driver.view("Itemsets").listing
    itemsets.search.setText("25, 24")
    assert model.itemsets[settled(driver, itemsets).rows[0]].items == ("24", "25")


@pytest.mark.parametrize("miner", MINERS)
def test_itemsets_fill_the_rules_tab_while_mining_and_stop_keeps_them(driver, shop, miner):
    driver.choose(miner, min_count=2)
    driver.press("step")
    driver.until(lambda: driver.worker.progress is not None)
    view = driver.view("Rules")
    while not (driver.worker.progress.metrics.get("itemsets")):
        before = driver.worker.progress
        driver.press("step")
        driver.until(lambda before=before: driver.worker.progress is not before)
    driver.until(view.itemsets.isVisible)
    assert cell(view.itemsets.table, 0, 0) == "a<b"
    assert view.notice.text().startswith("Rules come next")
    assert not driver.view(MINERS[miner]).message
    driver.press("stop")
    driver.wait()
    assert not driver.worker.job.summary["complete"]
    assert "before any rule" in driver.view("Rules").notice.text()


def test_empty_results_say_what_to_change(driver, shop):
    run = driver.run("fp-growth", min_support=0.9)
    for spec in run.plugin.views:
        assert "Lower the support" in driver.view(spec.title).message
    driver.run("apriori", min_support=0.7)
    assert "no rules. Lower the support" in driver.view("Rules").notice.text()


def test_levels_add_up(driver, shop):
    driver.run("apriori", min_count=4)
    table = driver.view("Levels").table
    rows = [[cell(table, row, column) for column in range(5)] for row in range(table.model().rowCount())]
    assert rows == [["1", "4", "0", "1", "3"], ["2", "3", "0", "2", "1"]]


def test_clicking_an_fp_tree_node_gives_its_pattern_base(driver, shop):
    driver.run("fp-growth", min_count=2)
    view = driver.view("FP-tree")
    assert view.caption.text().startswith("4 nodes")
    view.grab()
    driver.click(view.diagram, view.diagram.box_of(view.diagram.scene.place_of((1,))).center().toPoint())
    assert view.caption.text() == "Pattern base of “茶”: a<b, R&D ×3"


def test_the_confidence_is_automatic_a_number_or_off(driver, shop):
    driver.choose("apriori")
    panel = driver.page.settings.panel
    assert panel.values()["min_confidence"] == "auto"
    driver.qtbot.keyClicks(panel.confidence, "60%")
    assert panel.values()["min_confidence"] == 0.6
    driver.qtbot.keyClick(panel.confidence, Qt.Key.Key_Backspace)
    assert "from 0 to 1" in panel.rows["min_confidence"].problem.text()
    driver.click(panel.confidence.wanted)
    assert driver.run("apriori").parameters["min_confidence"] is None
    assert driver.view("Rules").notice.text().startswith("Rules are turned off")

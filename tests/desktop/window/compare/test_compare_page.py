import threading
from dataclasses import replace
from importlib.metadata import EntryPoint

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog

import fivetribes
from fivetribes.contract.discovery import discover, installed
from fivetribes.evaluation.checking import Evaluation
from fivetribes_desktop.window.commands import PAGES
from support.samples import SAMPLE


@pytest.fixture
def catalogue():
    strangers = discover([EntryPoint("strangers", "support.strangers", "fivetribes")])
    return replace(installed(), plugins=installed().plugins | strangers.plugins)


def turn(driver, sample=None):
    if sample:
        driver.open(SAMPLE[sample])
    tabs = driver.window.page_tabs
    driver.click(tabs, tabs.tabRect(list(PAGES).index("Compare")).center())
    return driver.window.workspace.page


def compare(driver, *ids, wait=True):
    page = driver.window.workspace.page
    for each in ids:
        driver.click(page.chooser.algorithms[each].box)
    driver.click(page.chooser.buttons["run"])
    driver.until(lambda: page.idle or not wait)


def column(table, title):
    model = table.model()
    titles = [model.headerData(i, Qt.Orientation.Horizontal, 0) for i in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]


def test_a_file_becomes_a_comparison_of_three_in_seven_clicks(driver, monkeypatch):
    clicks, click = [], driver.click

    def counted(widget, position=None):
        driver.qtbot.waitUntil(lambda: not widget.visibleRegion().isEmpty())  # with no scrolling
        clicks.append(widget)
        click(widget, position)

    def choose_file(*_):
        clicks.append("the file")
        return str(SAMPLE["wine"]), ""

    monkeypatch.setattr(driver, "click", counted)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose_file)
    driver.click(driver.window.desk.welcome.open_button)
    driver.until(lambda: driver.window.page_tabs.isVisible())
    page = turn(driver)
    compare(driver, "c45", "cart", "mlp")
    assert len(clicks) == 7
    wanted = fivetribes.compare(SAMPLE["wine"], ["c45", "cart", "mlp"]).standing
    assert page.headline.sentence.text() == wanted.verdict.headline
    assert column(page.board.scores, "Accuracy") == [f"{e.scores['accuracy']:.1%}" for e in wanted.ranked]
    assert column(page.board.pairs, "Finding") == [str(test) for test in wanted.tests]
    assert len(page.board.folds.dots.data) == 40 and list(page.board.curves.sweeps) == page.comparison.names


def test_groups_chosen_on_the_model_page_stay_together_here(driver, tmp_path):
    rows = "".join(f"p{at // 3},{at / 7:.2f},{'ab'[at // 3 % 2]}\n" for at in range(60))
    (path := tmp_path / "visits.csv").write_text(f"patient,dose,outcome\n{rows}")
    driver.open(path)
    driver.choose("c45")
    driver.check_with("group").column.set_value("patient")
    page = turn(driver)
    compare(driver, "c45")
    assert page.comparison.runs[0].check.group == "patient"


def test_earlier_runs_are_offered_and_reused(driver):
    driver.open(SAMPLE["iris"])
    earlier = driver.run("cart", max_depth=1)
    page = turn(driver)
    assert not page.chooser.buttons["run"].isEnabled()
    driver.click(page.chooser.earlier[earlier].box)
    compare(driver, "cart", "baseline")
    first = page.comparison.runs
    assert first[-1] is earlier and first[0].data is earlier.data
    assert column(page.board.scores, "Algorithm") == ["CART", "CART (Greatest depth: 1)", "Baseline"]
    assert column(page.board.scores, "Result") == ["best", "beaten", "guessing"]
    compare(driver, "c45")
    assert page.comparison.runs[1:] == first
    driver.open(SAMPLE["wine"])
    assert not page.chooser.earlier and page.headline.sentence.text().startswith("On earlier data")
    driver.window.commands.undo.trigger()
    assert list(page.chooser.earlier) == [earlier] and "earlier" not in page.headline.sentence.text()


def test_numbers_and_a_failure(driver):
    page = turn(driver, "diabetes")
    unsuited = page.chooser.algorithms["c45"]
    assert not unsuited.box.isEnabled() and "predicts classes" in unsuited.remark.text()
    compare(driver, "cart", "acme.crashing", "acme.lms")
    assert "the <b>wheels</b> came off" in page.headline.notes.text()
    assert column(page.board.scores, "Result")[-2:] == ["guessing", "failed"]
    assert [text for *_, text in page.board.curves.key.entries] == ["CART", "Least mean squares", "baseline"]
    runs = page.comparison.runs
    page.chooser.aim.setCurrentText("R²")
    driver.until(lambda: page.idle)
    assert "R² on unseen rows" in page.headline.details.text() and page.comparison.runs is runs
    page.board.scores.sort_by(2, Qt.SortOrder.AscendingOrder)
    assert column(page.board.scores, "Algorithm")[0] == "Baseline"
    compare(driver, "acme.absent")
    assert "could not be loaded" in page.headline.problem.text()


def test_it_fills_in_as_folds_finish_and_can_be_stopped(driver, monkeypatch):
    release, add = threading.Event(), Evaluation.add

    def held_up(evaluation, fold):
        if fold.number < 3 or release.wait(20):
            add(evaluation, fold)

    monkeypatch.setattr(Evaluation, "add", held_up)
    page = turn(driver, "iris")
    compare(driver, "c45", "cart", wait=False)
    driver.until(lambda: page.board and column(page.board.scores, "Result")[0] == "3 of 10 folds")
    assert column(page.board.scores, "Accuracy")[0].endswith("%")
    driver.window.commands.stop.trigger()
    driver.until(lambda: page.idle)
    release.set()
    assert page.headline.sentence.text() == "Stopped with 0 of 2 finished"
    compare(driver)
    assert "may be as good" in page.headline.sentence.text()


def test_a_finished_comparison_is_shown_and_taken_to_the_model_page(driver):
    page = turn(driver, "iris")
    source = driver.window.workspace.source
    given = fivetribes.compare(source, ["cart", ("perceptron", {"epochs": 7})], metric="f1", holdout=0.3)
    for run in given.runs:
        run.source = source
    page.show_comparison(given)
    driver.use_theme("dark")
    driver.until(lambda: page.idle)
    assert page.comparison is given and page.chooser.aim.currentText() == "F1"
    assert page.headline.sentence.text() == given.standing.verdict.headline
    page.board.scores.selectRow(column(page.board.scores, "Algorithm").index("Perceptron"))
    driver.click(page.board.open_button)
    driver.until(lambda: driver.page.idle)
    assert driver.window.workspace.page is driver.page
    run = driver.page.settings.new_run()
    assert (run.algorithm, run.check) == (given.runs[1].algorithm, given.runs[1].check)
    driver.use_theme("light")


def test_baskets_cannot_be_compared(driver):
    page = turn(driver, "shopping")
    assert "needs a table" in page.chooser.problem.text() and not page.controls.run.isEnabled()


def test_one_that_starts_after_the_data_has_changed_says_so_at_once(driver):
    page, said = turn(driver, "iris"), []
    driver.window.workspace.studies.changed.connect(
        lambda: QTimer.singleShot(0, page, lambda: said.append(page.headline.sentence.text()))
    )
    page.chooser.algorithms["c45"].box.click()
    page.controls.run.trigger()
    driver.window.workspace.open_table(fivetribes.read(SAMPLE["weather"]))
    driver.until(lambda: said and page.idle)
    assert all(each.startswith("On earlier data") for each in said)

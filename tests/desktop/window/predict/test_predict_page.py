import shutil
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

import fivetribes
from fivetribes import Progress
from fivetribes.words import percent
from fivetribes_desktop.export.notices import notices_of
from fivetribes_desktop.window.commands import PAGES
from fivetribes_desktop.window.predict import file_tab
from support.exporting import shown
from support.samples import SAMPLE

INPUTS = Path(__file__).parents[3] / "fixtures" / "inputs"


def turn(driver, name="Predict"):
    tabs = driver.window.page_tabs
    driver.click(tabs, tabs.tabRect(list(PAGES).index(name)).center())
    return driver.window.workspace.page


def trained(driver, path, algorithm="c45", **parameters):
    driver.open(path)
    run = driver.run(algorithm, **parameters)
    return turn(driver), run


def settle(driver, page):
    driver.until(lambda: not page.tab.busy)


def show_tab(driver, page, index):
    driver.click(page.tabs, page.tabs.tabRect(index).center())
    settle(driver, page)
    return page.tab


def said(tab):
    return tab.headline.sentence.text()


def column(table, title):
    model = table.model()
    titles = [model.headerData(i, Qt.Orientation.Horizontal, 0) for i in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]


def type_in(driver, field, text):
    field.selectAll()
    driver.qtbot.keyClick(field, Qt.Key.Key_Delete)
    driver.qtbot.keyClicks(field, text)


@pytest.fixture
def choose(driver, monkeypatch):
    def file(page, path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        driver.click(page.file.chooser.button)
        settle(driver, page)
        return page.file

    return file


def export(driver, page, path):
    driver.click(page.file.export)
    dialog = next(each for each in driver.window.findChildren(QFileDialog) if each.isVisible())
    dialog.fileSelected.emit(str(path))
    dialog.close()
    return notices_of(driver.window)[-1]


def test_a_file_is_predicted_flagged_and_exported(driver, choose, tmp_path):
    training = shutil.copy(INPUTS / "clean.csv", tmp_path)
    page, run = trained(driver, training)
    assert not page.file.export.isEnabled() and "“dose”, “site” and “weight”" in page.file.hint.text()
    tab = choose(page, INPUTS / "new-rows.csv")
    assert said(tab) == "Predicted “outcome” for 3 rows"
    assert column(tab.table, "Prediction") == ["better", "same", "better"]
    assert column(tab.table, "Flags") == ["", "not seen in training: site", "missing: weight"]
    driver.click(tab.only_flagged)
    assert column(tab.table, "note") == ["second", "third"]
    notice = export(driver, page, tmp_path / "out.xlsx")
    driver.until(lambda: not notice.busy)
    wanted = run.predictions(INPUTS / "new-rows.csv").to_frame(flags=True)
    found = fivetribes.read(tmp_path / "out.xlsx")
    assert [c.name for c in found.columns] == list(wanted) and len(found) == 3
    assert "clean.csv is an input" in export(driver, page, training).message.text()
    assert Path(training).read_bytes() == (INPUTS / "clean.csv").read_bytes()


def test_an_export_holds_off_closing_and_outlives_its_project(driver, choose, tmp_path):
    page, _ = trained(driver, INPUTS / "clean.csv")
    choose(page, INPUTS / "new-rows.csv")
    notice = export(driver, page, tmp_path / "out.csv")
    assert not driver.window.close()
    (question,) = shown(driver.window, QMessageBox)
    assert question.text().startswith("An export is still being written.")
    question.reject()
    driver.window.desk.start_afresh()
    driver.until(lambda: not notice.busy)
    assert len(fivetribes.read(tmp_path / "out.csv")) == 3


def test_the_threshold_is_first_for_the_rarer_class(driver, tmp_path):
    (path := tmp_path / "churn.csv").write_text("months,status\n" + "1.5,left\n9.5,stayed\n8.5,stayed\n" * 5)
    page, _ = trained(driver, path, "baseline")
    assert page.file.positive.value() == "left"


@pytest.mark.parametrize("name", ["markup.csv", "codes.csv"])
def test_cells_are_shown_as_typed(driver, choose, name):
    page, _ = trained(driver, INPUTS / name)
    tab = choose(page, INPUTS / name)
    for title, cells in pd.read_csv(INPUTS / name, dtype=str).items():
        assert column(tab.table, title) == cells.tolist()
    assert said(tab).endswith("right on 100% of them")


def test_a_missing_input_is_refused_by_name_until_the_file_is_mended(driver, choose, tmp_path):
    page, _ = trained(driver, INPUTS / "clean.csv")
    path = Path(shutil.copy(INPUTS / "new-rows-without-dose.csv", tmp_path))
    tab = choose(page, path)
    assert "has no column “dose”" in tab.headline.problem.text() and not tab.export.isEnabled()
    path.write_text("weight,site,dose\n70,east,0.7\n")
    driver.click(page.again)
    settle(driver, page)
    assert said(tab) == "Predicted “outcome” for 1 row"


def test_a_dropped_file_waits_for_a_run_and_follows_the_choice_of_run(driver):
    driver.open(INPUTS / "clean.csv")
    page = turn(driver)
    assert page.take_file(str(INPUTS / "new-rows.csv")) and "new-rows.csv will be" in page.advice.text()
    driver.click(page.to_model)
    runs = driver.run("c45"), driver.run("baseline")
    turn(driver)
    for run in reversed(runs):
        settle(driver, page)
        assert page.file.run is run
        assert page.file.found.answers.tolist() == run.predictions(INPUTS / "new-rows.csv").answers.tolist()
        page.choice.showPopup()
        other = page.choice.model().index(1 - page.choice.currentIndex(), 0)
        page.choice.view().setCurrentIndex(other)
        driver.qtbot.keyClick(page.choice.view(), Qt.Key.Key_Return)


def test_a_threshold_changes_the_answers(driver, choose):
    page, _ = trained(driver, INPUTS / "clean.csv", "baseline")
    tab = choose(page, INPUTS / "new-rows.csv")
    assert column(tab.table, "Prediction") == ["better"] * 3
    type_in(driver, tab.threshold, "30")
    driver.qtbot.keyClick(tab.threshold, Qt.Key.Key_Return)
    settle(driver, page)
    assert column(tab.table, "Prediction") == ["same"] * 3


def test_predicting_can_be_stopped_and_started_again(driver, monkeypatch):
    def endless(*_):
        while True:
            threading.Event().wait(0.002)
            yield Progress(stage="Predicting")

    page, _ = trained(driver, INPUTS / "clean.csv")
    with monkeypatch.context() as patch:
        patch.setattr(file_tab, "predicting", endless)
        page.take_file(str(INPUTS / "new-rows.csv"))
        driver.until(lambda: page.file.progress)
        driver.click(page.stop)
    assert said(page.file) == "Stopped" and page.file.found is None
    driver.click(page.again)
    settle(driver, page)
    assert len(page.file.found) == 3


def test_a_typed_row_is_answered_as_it_is_typed(driver):
    page, run = trained(driver, INPUTS / "clean.csv", "mlp")
    tab = show_tab(driver, page, 1)
    typical = said(tab)
    for text, value in [("0.6", 0.6), ("", None)]:
        type_in(driver, tab.form.fields["dose"], text)
        settle(driver, page)
        wanted = run.predict_proba({"dose": value, "weight": 70.25, "site": "north"})[0]
        assert column(tab.bars, "Value") == list(map(percent, wanted))
    assert tab.found.flags.counts == {"dose": {"missing": 1}}
    type_in(driver, tab.form.fields["dose"], "lots")
    settle(driver, page)
    assert tab.found is None and "“dose” should hold numbers" in tab.headline.problem.text()
    driver.click(tab.form.reset)
    settle(driver, page)
    assert said(tab) == typical


def test_of_many_inputs_one_can_be_found_and_a_number_is_answered(driver, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((80, 60)).round(3)).add_prefix("x")
    frame.assign(y=100 * frame["x57"]).to_csv(tmp_path / "wide.csv", index=False)
    page, _ = trained(driver, tmp_path / "wide.csv", "cart")
    tab = show_tab(driver, page, 1)
    assert "x57" not in tab.form.fields
    driver.qtbot.keyClicks(tab.form.search, "X57")
    type_in(driver, tab.form.fields["x57"], "0.9")
    settle(driver, page)
    assert tab.found.answers[0] == pytest.approx(90, abs=5)


def test_a_model_is_explained_on_new_labelled_rows_where_there_are_some(driver, choose, tmp_path):
    frame = pd.read_csv(SAMPLE["iris"])
    for first, name in enumerate(["train.csv", "new.csv"]):
        frame[first::2].to_csv(tmp_path / name, index=False)
    page, run = trained(driver, tmp_path / "train.csv")
    tab = show_tab(driver, page, 2)
    assert column(tab.bars, "Column") == list(run.importance().columns) and "kept back" in tab.found.method
    driver.click(tab.bars.viewport(), tab.bars.visualRect(tab.bars.model().index(1, 0)).center())
    settle(driver, page)
    np.testing.assert_array_equal(tab.dependence.averages, run.dependence(tab.found.columns[1]).averages)
    assert len(tab.plot.plotItem.listDataItems()) == 3
    show_tab(driver, page, 0)
    choose(page, tmp_path / "new.csv")
    show_tab(driver, page, 2)
    np.testing.assert_array_equal(tab.found.losses, run.importance(tmp_path / "new.csv").losses)


def test_a_run_from_a_project_needs_no_training_file(driver, choose, tmp_path):
    training = Path(shutil.copy(INPUTS / "semicolon-decimal-comma.csv", tmp_path))
    run = fivetribes.fit("mlp", training, epochs=5, cv=2)
    fivetribes.save(tmp_path / "work.tribes", run)
    training.unlink()
    driver.window.open_file(str(tmp_path / "work.tribes"))
    driver.until(lambda: driver.page and driver.page.runs.workers)
    page = turn(driver)
    found = choose(page, INPUTS / "new-rows.csv").found
    np.testing.assert_array_equal(found.probabilities, run.predictions(INPUTS / "new-rows.csv").probabilities)
    assert show_tab(driver, page, 1).form.fields["dose"].value() == "0,38" and page.row.found is not None
    np.testing.assert_array_equal(show_tab(driver, page, 2).found.losses, run.importance().losses)

"""From the first screen to a result."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog

from fivetribes.evaluation.check import MOST_ROWS_FOR_DEFAULT_FOLDS
from support.samples import SAMPLE


@pytest.mark.parametrize(
    ("sample", "algorithm", "tab"), [("loans", "cart", "Tree"), ("shopping", "apriori", "Rules")]
)
def test_four_clicks_from_a_file_to_a_result(driver, monkeypatch, tmp_path, sample, algorithm, tab):
    mine = str(shutil.copy(SAMPLE[sample], tmp_path / "R&D [1].csv"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (mine, ""))  # the second click
    driver.click(driver.window.desk.welcome.open_button)
    driver.until(lambda: driver.window.keeper.workspace)
    driver.choose(algorithm)
    driver.press("run")
    driver.wait()
    main = driver.page.results.board.cards["main"]
    assert main.tabs.tabText(main.tabs.currentIndex()) == tab
    assert main.views[0].isVisible()
    assert main.views[0].message == ""
    assert [entry.data() for entry in driver.window.commands.recent.actions()] == [mine]


def test_a_sample_runs_even_if_run_is_pressed_before_its_algorithm_has_loaded(driver):
    driver.click(driver.window.desk.welcome.tiles["Iris flowers"])
    driver.until(lambda: driver.window.keeper.workspace)
    assert driver.page.workspace.data_card.target.currentText() == "species  (3 classes)"
    driver.page.algorithms.choose("perceptron")
    driver.press("run")
    driver.wait()
    assert driver.worker.job.plugin.id == "perceptron"


def test_dropping_a_file_opens_it(driver):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(SAMPLE["wine"]))])
    keys = Qt.KeyboardModifier.NoModifier
    driver.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, keys)
    )
    driver.until(lambda: driver.window.keeper.workspace)
    assert driver.page.workspace.data_card.name.text() == "wine.csv"


def test_a_bad_file_is_explained_and_leaves_the_work_alone(driver, tmp_path):
    driver.open(SAMPLE["iris"])
    run = driver.run("c45")
    (tmp_path / "empty.csv").touch()
    driver.open(tmp_path / "empty.csv")
    assert driver.window.banner.isVisible()
    assert "empty.csv" in driver.window.banner.message.text()
    assert driver.worker.job is run


def test_a_result_does_not_look_current_once_the_target_changes(driver):
    driver.open(SAMPLE["iris"])
    driver.run("c45")
    driver.page.workspace.data_card.target.set_value("petal width")
    assert driver.page.results.board is None
    assert driver.page.settings.plugin.id == "cart"  # the first that can predict a number
    driver.page.runs.list.setCurrentRow(0)
    assert "earlier data: iris.csv, predicting species" in driver.page.results.headline.notes.text()


def test_an_unsuited_algorithm_says_why(driver):
    driver.open(SAMPLE["diabetes"])
    driver.choose("c45")
    assert not driver.page.settings.buttons["run"].isEnabled()
    assert driver.page.settings.problem.text() == "C4.5 predicts classes, and “progression” is a number."


def test_whole_numbers_can_be_classes_or_amounts(driver):
    driver.open(SAMPLE["digits"])
    assert driver.run("cart", max_depth=2).task.name == "classification"
    driver.page.workspace.data_card.target_kind.set_value("regression")
    assert driver.worker is None
    assert driver.run("cart").task.name == "regression"


def test_large_data_is_checked_on_a_hold_out(driver, tmp_path):
    rows = (f"{n % 97},{'ab'[n % 97 > 40]}\n" for n in range(MOST_ROWS_FOR_DEFAULT_FOLDS + 1))
    (tmp_path / "large.csv").write_text("x,y\n" + "".join(rows))
    driver.open(tmp_path / "large.csv")
    driver.run("cart")
    assert driver.headline == "Right on 100% of unseen rows"
    assert driver.page.results.headline.details.text().startswith("20% hold-out")


def test_searching_narrows_the_list(driver, qtbot):
    driver.open(SAMPLE["iris"])
    algorithms = driver.page.algorithms
    qtbot.keyClicks(algorithms.search, "neural BACK")
    assert [name for name, item in algorithms.items.items() if not item.isHidden()] == ["mlp"]
    qtbot.keyClick(algorithms.search, Qt.Key.Key_Return)
    assert driver.page.settings.plugin.id == "mlp"


def test_enter_picks_the_algorithm_of_that_name(driver, qtbot):
    driver.open(SAMPLE["diabetes"])
    search = driver.page.algorithms.search
    for words, wanted in {
        "k-nearest": "knn",
        "lasso": "ols",
        "SVM": "svm",
        "stepwise regr": "stepwise",
    }.items():
        search.setText(words)
        qtbot.keyClick(search, Qt.Key.Key_Return)
        assert driver.page.settings.plugin.id == wanted


def test_algorithms_that_do_not_suit_are_folded_away_and_still_say_why(driver):
    driver.open(SAMPLE["iris"])
    items, tree = driver.page.algorithms.items, driver.page.algorithms.tree
    assert list(items).index("cart") < list(items).index("foil")
    aside = items["ols"].parent()
    assert aside.text(0) == "Not for this data" and not aside.isExpanded()
    assert aside is items["foil"].parent() is tree.topLevelItem(tree.topLevelItemCount() - 1)
    driver.choose("ols")
    assert "Least squares" in driver.page.settings.problem.text()
    driver.open(SAMPLE["diabetes"])
    assert items["ols"].parent().text(0) == "Regression" and items["logistic"].parent() is aside
    assert tree.currentItem() is items["ols"] and driver.page.settings.plugin.id == "ols"


def test_each_sort_of_data_keeps_its_algorithm(driver):
    def chosen_for(sample):
        driver.open(SAMPLE[sample])
        return driver.page.settings.plugin.id

    assert [chosen_for(sample) for sample in ("shopping", "iris")] == ["fp-growth", "c45"]
    driver.choose("knn")
    samples = ("diabetes", "shopping", "family", "wine")
    assert [chosen_for(sample) for sample in samples] == ["knn", "fp-growth", "foil", "knn"]

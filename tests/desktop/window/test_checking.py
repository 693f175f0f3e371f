"""Choosing a check, and the Model page while it is carried out."""

import threading

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from fivetribes.evaluation.check import ROW_ORDER, Check
from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.learner import Learner
from fivetribes.evaluation.tuning.search import Search
from fivetribes.words import percent
from fivetribes_desktop.window.run_board import RunBoard, ScoreBoard
from support.samples import SAMPLE


@pytest.fixture
def allow_folds(monkeypatch):
    """Folds wait until the test allows them, and can be stopped meanwhile."""
    allowed, learn = threading.Semaphore(0), Learner.learning

    def held_back(run, training):
        while not allowed.acquire(timeout=0.005):
            yield
        return (yield from learn(run, training))

    monkeypatch.setattr(Learner, "learning", held_back)
    return allowed.release


def retype(qtbot, editor, name, text):
    entry = editor.numbers.rows[name].editor
    assert entry.isVisible()
    qtbot.keyClick(entry, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(entry, text)


@pytest.mark.parametrize(
    ("way", "typed", "column", "check", "folds"),
    [
        ("folds", {"folds": "4", "repeats": "3"}, None, Check(folds=4, repeats=3), 12),
        ("group", {"folds": "2"}, "outlook", Check(folds=2, group="outlook"), 2),
        ("time", {"folds": "3"}, ROW_ORDER, Check(folds=3, time=ROW_ORDER), 3),
        ("leave-one-out", {}, None, Check(method="leave-one-out"), 14),
        ("hold-out", {"held_out": "30%"}, None, Check(method="hold-out", held_out=0.3), 1),
        ("none", {}, None, None, 1),
    ],
)
def test_every_way_reaches_the_run_is_drawn_and_is_given_back(
    driver, qtbot, way, typed, column, check, folds
):
    driver.open(SAMPLE["weather"])
    driver.choose("c45")
    editor = driver.check_with(way)
    for name, text in typed.items():
        retype(qtbot, editor, name, text)
    if column:
        editor.column.set_value(column)
    run = driver.run("c45")
    assert (run.check, run.evaluations[run.leading].finished) == (check, folds)
    driver.switch_to("Scores")
    for spec in run.task.score_views:
        assert not driver.studied(spec.title).message or (way, spec.widget) == ("none", "folds")
    driver.check_with("file")
    driver.page.runs.reuse.trigger()
    assert editor.value() == (check, None)


def test_what_is_missing_or_wrong_is_said_in_place(driver, qtbot):
    driver.open(SAMPLE["iris"])
    driver.choose("c45")
    settings = driver.page.settings
    for way, problem in (("group", "Choose the column"), ("file", "Choose a test file")):
        driver.check_with(way)
        assert settings.problem.text().startswith(problem) and not settings.buttons["run"].isEnabled()
    retype(qtbot, driver.check_with("folds"), "folds", "1")
    assert settings.problem.text() == "Folds: Must be at least 2."
    driver.check_with("leave-one-out")
    assert settings.buttons["run"].isEnabled()


def test_a_test_file_is_chosen_scored_and_refused_by_name(driver, monkeypatch, tmp_path):
    iris, path = pd.read_csv(SAMPLE["iris"]), tmp_path / "later.csv"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    driver.open(SAMPLE["iris"])
    driver.choose("c45")
    file = driver.check_with("file").file

    def choose():
        driver.click(file.button)
        driver.until(lambda: not file.busy)

    choose()
    assert "later.csv" in file.problem.text() and file.table is None
    iris[::5].to_csv(path, index=False)
    choose()
    assert len(driver.run("c45").evaluations["test"].predictions) == 30
    iris.drop(columns="petal width").to_csv(path, index=False)
    choose()
    driver.press("run")
    driver.wait()
    assert "petal width" in driver.page.results.headline.problem.text()


def test_other_data_does_not_wait_for_a_test_file(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("c45")
    driver.check_with("file")
    driver.open(SAMPLE["wine"])
    assert driver.run("c45").check.folds == 10


def test_a_long_headline_is_shown_whole(driver, qtbot):
    driver.open(SAMPLE["iris"])
    sentence = driver.page.results.headline.sentence
    qtbot.wait(1)
    one_line = sentence.height()
    sentence.setText("CART leads, but Back-propagation network and C4.5 may be as good, or even better")
    qtbot.waitUntil(lambda: sentence.height() > one_line)
    assert driver.window.width() == 1280


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_folds_and_repeats_are_in_sight_on_one_line(driver, qtbot, algorithm):
    driver.window.resize(1264, 680)  # what a 1280x720 screen leaves
    driver.open(SAMPLE["iris"])
    driver.choose(algorithm)
    folds, repeats = (driver.page.settings.check.numbers.rows[name] for name in ("folds", "repeats"))
    qtbot.waitUntil(lambda: folds.visibleRegion().boundingRect() == folds.rect() and folds.y() == repeats.y())


def test_rare_classes_are_offered_only_where_there_are_classes(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("cart")
    settings = driver.page.settings
    settings.tabs.setCurrentIndex(1)
    settings.recipe.set_values({"balance": "weigh"})
    assert settings.recipe.rows["balance"].isVisible() and settings.new_run().recipe.balance == "weigh"
    driver.open(SAMPLE["diabetes"])
    assert not settings.recipe.rows["balance"].isVisible() and settings.new_run().recipe.balance == "none"


def test_folds_redraw_the_scores_and_not_the_tree_and_stop_keeps_them(driver, allow_folds):
    driver.open(SAMPLE["loans"])
    driver.choose("c45")
    driver.press("run")
    run, results = driver.worker.job, driver.page.results
    driver.until(lambda: "cv" in run.evaluations and results.board.up_to_date)
    assert not results.findChildren(ScoreBoard)
    version = driver.worker.version
    driver.switch_to("Scores")
    view = driver.studied("Error by fold")
    assert view.message == "Waiting for the first scores…"
    for count in (1, 2, 3):
        allow_folds()
        driver.until(lambda count=count: len(view.bars["unseen"].opts["x"]) == count)
    assert driver.worker.version == version
    p = run.evaluations["cv"].predictions
    score = percent((p.truth == p.predicted).mean())
    assert driver.headline == f"Right on {score} of unseen rows so far"
    driver.press("stop")
    driver.wait()
    assert driver.headline == f"Stopped: right on {score} of unseen rows"
    assert "the model is finished · the score so far is from 3 of 10 folds" in results.headline.details.text()
    matrix = driver.studied("Confusion matrix")
    assert matrix.matrix.counts.sum() == 180 and "3 of 10 folds" in matrix.caption.sentence


def test_stopping_before_the_first_fold_keeps_the_finished_model(driver, allow_folds):
    driver.open(SAMPLE["iris"])
    driver.choose("c45")
    driver.press("run")
    driver.until(lambda: isinstance(driver.worker.job.evaluations.get("cv"), Evaluation))
    driver.press("stop")
    driver.wait()
    assert driver.headline == "Stopped: the model is finished, but not checked"
    driver.switch_to("Scores")
    assert "ended before it was checked" in driver.studied("Summary").message


def test_the_switch_is_remembered_and_is_shown_only_where_there_is_a_choice(driver):
    driver.open(SAMPLE["iris"])
    results = driver.page.results
    driver.run("baseline")
    assert results.headline.switch.isVisible() and results.board.cards["main"].tabs.count() == 1
    driver.run("c45")
    assert type(results.board) is RunBoard
    driver.switch_to("Scores")
    driver.studied("ROC")
    driver.run("cart")
    assert type(results.board) is ScoreBoard and results.board.tabs()["main"] == 4
    driver.run("apriori")
    assert type(results.board) is RunBoard and not results.headline.switch.isVisible()


def test_a_tuned_run_shows_the_rows_until_it_has_settings(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("cart")
    run = driver.page.settings.new_run()
    run.check, run.search = Check(folds=2), Search.over(run.learner, {"max_depth": [1, 3]})
    driver.page.start(run, paused=True)
    driver.until(lambda: driver.headline == "Paused: trying settings")
    assert driver.page.results.glance.isVisible()
    driver.press("pause")
    driver.wait()
    assert driver.view("Tree").isVisible()
    assert "tuned afresh in each fold" in driver.page.results.headline.details.text()

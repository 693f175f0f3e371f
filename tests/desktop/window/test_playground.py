import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

import fivetribes
from fivetribes import Plugin, Progress, Regressor
from fivetribes.contract.discovery import installed
from fivetribes_desktop.export.pictures import svg_of
from support import broken, wrapped
from support.samples import SAMPLE

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
UNDER_WAY = set()


class Endless(Regressor):
    def fit(self, data, rng):
        UNDER_WAY.add(mark := (len(data), object()))
        try:
            while not threading.Event().wait(0.005):
                yield Progress(1, None, model=lambda: broken.level(0), stage="Pondering")
        finally:
            UNDER_WAY.remove(mark)


class Climbing(Regressor):
    def fit(self, data, rng):
        for step in range(1, 101):
            yield Progress(step, 100, model=lambda step=step: broken.level(step / 100))
        return broken.level(1)


@pytest.fixture
def catalogue():
    plugins = [
        *map(installed().find, ("cart", "naive-bayes", "ols", "kmeans")),
        *(Plugin(kind.__name__, kind.__name__, ["regression"], kind) for kind in (Endless, Climbing)),
        *(p for p in broken.fivetribes_plugins() if p.id in ("Exiting", "Columnar", "Misnamed")),
        wrapped.fivetribes_plugins()[0],
    ]
    return replace(installed(), plugins={plugin.id: plugin for plugin in plugins})


@pytest.fixture
def play(driver):
    def set_up(*algorithms, wait=True, **choices):
        entries = [(each, {}) if isinstance(each, str) else each for each in algorithms]
        driver.window.desk.show_playground(algorithms=entries, **choices)
        driver.until(lambda: driver.window.desk.playground.page)
        page = driver.window.desk.playground.page
        driver.until(lambda: not (wait and page.busy))
        return page

    return set_up


def at(canvas, x, y):
    return canvas.position_of(np.array([x, y])).toPoint()


def colour_at(panel, x, y):
    regions = panel.canvas.scene.regions
    return "#{:02x}{:02x}{:02x}".format(
        *regions[int((3 - y) / 6 * regions.shape[0]), int((x + 5) / 10 * regions.shape[1])]
    )


def test_painting_from_the_first_screen_teaches_every_panel(driver, qtbot, play):
    driver.click(driver.window.desk.welcome.playground_button)
    assert driver.window.desk.playground.isVisible()
    page = play("cart", "naive-bayes")
    canvas, tools = page.panels[0].canvas, page.points
    page.clear.trigger()
    assert canvas.scene is None and "Paint some points" in canvas.note
    for code, y, note in ((2, 2, "only one class"), (4, -2, "")):
        driver.click(tools.classes[code])
        qtbot.mousePress(canvas, LEFT, pos=at(canvas, -3, y))
        qtbot.mouseMove(canvas, at(canvas, 3, y))
        qtbot.mouseRelease(canvas, LEFT, pos=at(canvas, 3, y))
        assert note in canvas.note
    driver.until(lambda: not page.busy)
    for panel in page.panels:
        assert (colour_at(panel, 0, 2), colour_at(panel, 0, -2)) == ("#009e73", "#56b4e9")
        assert panel.score.text() == "100% right on unseen points, 100% on seen"
    assert "Naive Bayes" in svg_of(page.board)
    page.undo.trigger()  # the whole stroke
    assert set(page.easel.sketch.points.classes) == {2} and canvas.scene is None
    driver.window.bar.start_tabs.setCurrentIndex(0)
    assert driver.window.desk.welcome.isVisible()


def test_the_keyboard_adds_moves_and_erases(qtbot, play):
    page = play("cart")
    page.clear.trigger()
    canvas, easel = page.points.canvas, page.easel

    def press(*keys):
        for key in keys:
            qtbot.keyClick(canvas, key)
        return easel.sketch.points.places.tolist()

    qtbot.keyClick(page.points.tools["point"], Key.Key_Space)
    assert press(Key.Key_Space, Key.Key_2, *[Key.Key_Right] * 4, Key.Key_Space) == [[0, 0], [1, 0]]
    assert "at least three" in page.panels[0].canvas.note
    qtbot.keyClick(page.points.tools["move"], Key.Key_Space)
    assert press(Key.Key_Space, Key.Key_Up, Key.Key_Space, Key.Key_Up) == [[0, 0], [1, 0.25]]
    assert press(Key.Key_Delete) == [[0, 0]]


def test_a_slider_reaches_the_model_and_the_score_is_that_of_an_ordinary_run(driver, qtbot, play):
    page = play(("ols", {"degree": 4}), task="regression", count=40, seed=5)
    (panel,), points = page.panels, page.easel.sketch.points
    qtbot.keyClick(panel.knobs.editors["degree"].slider, Key.Key_Right)
    driver.until(lambda: not page.busy)
    x, y = panel.canvas.scene.curve.T
    assert y == pytest.approx(np.polyval(np.polyfit(*points.places.T, 5), x), abs=1e-6)
    run = fivetribes.fit("ols", points.table("regression"), degree=5, cv=5)
    assert f"±{run.scores['cv']['rmse']:.2f} on unseen points" in panel.score.text()

    page.patterns.task.set_value("clustering")
    driver.until(lambda: not page.busy)
    assert page.panels[0].score.text().startswith("3 clusters")
    assert len(set(page.panels[0].canvas.scene.clusters)) == 3
    page.undo.trigger()
    driver.until(lambda: not page.busy)
    assert page.panels[0].settings["degree"] == 5


def test_a_slow_learner_is_watched_and_cancelled_and_holds_up_no_one(driver, play):
    page = play("Endless", "ols", task="regression", wait=False)
    slow, quick = page.panels
    driver.until(lambda: slow.score.text() == "Pondering: step 1")
    for count in range(10, 60, 10):
        page.patterns.count.slider.setValue(count // 10 - 1)
    driver.until(lambda: not quick.busy and [rows for rows, _ in list(UNDER_WAY)] == [50])
    assert quick.canvas.scene.points is page.easel.sketch.points and not quick.canvas.faded
    driver.window.bar.start_tabs.setCurrentIndex(0)
    driver.until(lambda: not UNDER_WAY)


def test_a_picture_that_falls_behind_fades_and_loses_its_score(driver, play, monkeypatch):
    (panel,) = (page := play("Climbing", task="regression")).panels
    monkeypatch.setattr(driver.window.compiler, "start", lambda plugin: True)
    page.patterns.noise.slider.setValue(0)
    driver.until(lambda: panel.canvas.faded and "Compiling" in panel.canvas.note)
    assert "unseen" not in panel.score.text()
    monkeypatch.undo()
    driver.until(lambda: not page.busy)
    assert not panel.canvas.faded and not panel.canvas.note and "unseen" in panel.score.text()


def test_a_replay_shows_the_steps_and_can_be_skipped(driver, play):
    (panel,) = (page := play("Climbing", task="regression")).panels
    page.replay.trigger()
    driver.until(lambda: panel.canvas.scene and panel.canvas.scene.curve[0, 1] < 1)
    assert page.replay.text() == "Skip to the end" and "of 100" in panel.score.text()
    page.replay.trigger()
    driver.until(lambda: not page.busy)
    assert panel.canvas.scene.curve[0, 1] == 1 and "Replay" in page.replay.text()


def test_a_fault_stays_in_its_own_panel(driver, play):
    page = play("Exiting", "Columnar", "Misnamed", "sk.neighbours", task="regression", count=9)
    *faulty, sound = page.panels
    assert all(panel.plugin.title in panel.canvas.note and not panel.canvas.scene for panel in faulty)
    assert "too few to test" in sound.score.text() and not sound.canvas.note
    faulty[0].chooser.set_value("ols")
    driver.click(sound.close_button)
    page.add.trigger()
    driver.until(lambda: not page.busy)
    assert [bool(panel.canvas.scene) for panel in page.panels] == [True, False, False, True]


def test_the_project_is_left_alone_until_the_points_are_opened_as_data(driver, qtbot, play):
    window = driver.window
    driver.open(SAMPLE["iris"])
    window.workspace.add(window.workspace.history.current.with_role(["petal width"], "ignored"))
    before, tabs = window.workspace.state(), window.page_tabs
    driver.click(tabs, tabs.tabRect(tabs.count() - 1).center())
    page = play("naive-bayes", pattern="blobs", count=30)
    page.clear.trigger()
    window.activateWindow()
    driver.until(window.isActiveWindow)
    qtbot.keySequence(window, window.commands.undo.shortcut())
    assert len(page.easel.sketch.points) == 30 and not window.commands.run.isEnabled()
    driver.click(tabs, tabs.tabRect(1).center())
    assert window.workspace.isVisible() and window.workspace.state() == before
    assert window.commands.undo.isEnabled() and not window.commands.redo.isEnabled()

    window.commands.playground.trigger()
    page.use.trigger()
    driver.until(window.workspace.isVisible)
    assert len(window.workspace.source) == 30 and tabs.currentIndex() == 1
    assert window.workspace.source.target.categories == ("A", "B", "C")


def test_a_set_up_that_cannot_work_is_explained_and_changes_nothing(driver, play):
    page = play("cart")
    play("kmeans", pattern="xor")
    assert "cannot do classification" in driver.window.banner.message.text()
    assert page.easel.sketch.pattern == "moons" and page.panels[0].plugin.id == "cart"


@pytest.mark.parametrize("remembered", [{"playground-points": '["clustering", [[1, 2], [-1, 0.5]], [0, 3]]'}])
def test_painted_points_are_kept_for_the_next_start(driver):
    driver.window.desk.show_playground()
    driver.until(lambda: driver.window.desk.playground.page)
    easel = driver.window.desk.playground.page.easel
    assert easel.sketch.task == "clustering" and easel.sketch.points.classes.tolist() == [0, 3]
    easel.press(np.array([1.0, 2.0]), "erase")
    driver.window.close()
    assert driver.window.settings.value("playground-points") == '["clustering", [[-1.0, 0.5]], [3]]'

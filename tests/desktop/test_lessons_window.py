import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from fivetribes_resources import LESSONS
from support.classroom import begin, settle, steps_of
from support.samples import SAMPLE


@pytest.mark.parametrize("name", sorted(path.stem for path in LESSONS.glob("*.toml")))
def test_a_lesson_plays_through(driver, window, name):
    assert len(list(steps_of(driver, name))) >= 4
    assert not window.guide.card.isVisible()
    assert window.guide.chooser.tiles[name].accessibleName().startswith("✓")


def test_going_back_returns_to_that_steps_data(driver, window):
    begin(driver, "04-trees")
    window.guide.go_to(3)
    settle(driver)
    assert window.workspace.source.name == "loans.csv"
    driver.qtbot.keyClick(window.guide.card.buttons["back"], Qt.Key.Key_Space)
    settle(driver)
    assert window.workspace.source.name == "weather.csv" and driver.worker.job.summary["leaves"] == 5


def test_hurrying_ends_on_the_last_step_asked_for(driver, window):
    begin(driver, "05-hidden-layer")
    for _ in range(3):
        driver.click(window.guide.card.buttons["next"])
    settle(driver)
    assert window.guide.index == 3 and driver.worker.job.source.name == "spirals.csv"


def test_the_users_own_work_is_asked_about_first(driver, window):
    driver.open(SAMPLE["wine"])
    run = driver.run("cart")
    window.open_file(str(LESSONS / "04-trees.toml"))
    driver.until(lambda: window.findChild(QMessageBox))
    driver.click(window.findChild(QMessageBox).escapeButton())
    assert window.guide.lesson is None and driver.worker.job is run


def test_a_teachers_mistake_is_shown_and_the_lesson_goes_on(driver, window, tmp_path):
    steps = [
        'data = "gone.csv"\ntext = "<b>a & b</b>"',
        'data = "sample:iris"\nalgorithm = "cart"\nview = "Rules"',
    ]
    text = 'title = "Mine"\n' + "".join(f'[[steps]]\ntitle = "Step"\n{step}\n' for step in steps)
    (path := tmp_path / "mine.toml").write_text(text)
    window.open_file(str(path))
    card = window.guide.card
    driver.until(card.problem.text)
    assert "step 1" in card.problem.text() and "gone.csv" in card.problem.text()
    assert card.text.textFormat() == Qt.TextFormat.PlainText
    driver.click(card.buttons["next"])
    settle(driver)
    path.write_text("title =")
    window.open_file(str(path))
    driver.until(lambda: "not valid TOML" in window.banner.message.text())

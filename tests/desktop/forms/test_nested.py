import pytest
from PySide6.QtCore import Qt

from fivetribes import Inner
from fivetribes.conformance.exam import Exam
from fivetribes.conformance.report import Result
from fivetribes.contract.discovery import installed
from fivetribes_desktop.conformance.panels import reaches
from fivetribes_desktop.forms.panel import GeneratedPanel
from support.nesting import COMMITTEE, Committee, committee  # noqa: F401 (a fixture)
from support.samples import SAMPLE


@pytest.fixture
def catalogue(committee):  # noqa: F811
    return installed()


def pick(qtbot, choice, title):
    choice.showPopup()
    choice.view().setCurrentIndex(choice.model().index(choice.findText(title), 0))
    qtbot.keyClick(choice.view(), Qt.Key.Key_Return)


def test_the_inner_algorithm_is_picked_set_restored_and_reset(driver, qtbot):
    driver.open(SAMPLE["iris"])
    driver.choose("self-training")
    settings = driver.page.settings
    editor, usual = settings.panel.rows["estimator"].editor, settings.new_run().algorithm
    offered = [editor.choice.itemText(at) for at in range(editor.choice.count())]
    assert "Extra trees" in offered and not {"Apriori", "Rogue"} & set(offered)

    pick(qtbot, editor.choice, "C4.5")
    assert settings.loading and settings.new_run() is None
    driver.press("run")  # which waits for the one that was picked
    driver.wait()
    first = driver.worker.job
    assert first.algorithm.estimator == Inner.of("c45")

    depth = editor.panel.rows["max_depth"].editor
    qtbot.keyClicks(depth, "-2")
    assert settings.problem.text().startswith("Classifier: Greatest depth: Must be")
    depth.setText("2")
    assert settings.new_run().algorithm.estimator == Inner.of("c45", max_depth=2)
    assert editor.panel.width() < settings.width()
    driver.click(settings.defaults)
    assert settings.new_run().algorithm == usual
    driver.page.use_settings(first)
    assert settings.new_run().algorithm == first.algorithm


def test_a_list_grows_shrinks_and_follows_the_task(driver, qtbot):
    driver.open(SAMPLE["iris"])
    driver.choose("committee")
    settings = driver.page.settings
    row = settings.panel.rows["estimators"]
    editor = row.editor
    driver.click(editor.add)
    driver.until(lambda: not settings.loading)
    driver.click(editor.items[1].remove)
    assert settings.new_run().algorithm.estimators == (Inner.of("cart", max_depth=2), Inner.of("id3"))
    assert not editor.items[0].panel.isVisible()
    driver.click(editor.items[0].fold)
    assert editor.items[0].panel.isVisible()

    driver.open(SAMPLE["diabetes"])
    assert "ID3 cannot predict numbers" in settings.problem.text()
    assert editor.items[0].choice.findText("C4.5") < 0
    driver.click(editor.items[1].remove)
    assert not settings.problem.text()
    driver.click(editor.items[0].remove)
    assert "at least 1" in row.problem.text() and not settings.buttons["run"].isEnabled()


def test_one_that_cannot_be_loaded_says_so_in_its_place(committee, qtbot, monkeypatch):  # noqa: F811
    broken = type(COMMITTEE)("broken", "Broken", ["classification"], "nowhere:Broken")
    monkeypatch.setitem(installed().plugins, "broken", broken)
    qtbot.addWidget(panel := GeneratedPanel(Committee))
    item = panel.rows["estimators"].editor.items[0]
    pick(qtbot, item.choice, "Broken")
    qtbot.waitUntil(lambda: "could not be loaded" in item.problem.text())
    pick(qtbot, item.choice, "ID3")
    qtbot.waitUntil(lambda: item.panel is not None)
    assert panel.values()["estimators"][0] == Inner.of("id3")


def test_a_list_passes_the_check_of_panels(committee, qapp, tmp_path):  # noqa: F811
    exam = Exam(COMMITTEE, Result("panel", ""), tmp_path / "news", sturdy=False)
    reaches(exam)
    assert not exam.result.problems and "Algorithm 2" in exam.news.read_text("utf-8")

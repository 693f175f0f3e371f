"""The timeline under a finished run, and the working that Step shows."""

import pytest
from PySide6.QtCore import Qt

import fivetribes
from fivetribes_desktop.window.run_board import model_views
from support.quick import quick
from support.rewinding import leftovers
from support.samples import SAMPLE, source_of


def press(driver, name):
    timeline = driver.page.results.timeline
    driver.click(timeline.buttons[getattr(timeline, name)])
    driver.wait()


def key(driver, code):
    driver.qtbot.keyClick(driver.page.results.timeline.slider, code)
    driver.wait()


def drawn(driver):
    """The frame that every card has."""
    frame, *others = [card._frame for card in driver.page.results.board.cards.values()]
    assert all(other is frame for other in others)
    return frame


def test_every_view_follows_the_timeline_and_the_run_keeps_its_model(driver):
    driver.open(SAMPLE["weather"])
    run, results = driver.run("id3"), driver.page.results
    final, verdict = run.model, driver.headline
    assert (results.timeline.position.text(), results.timeline.replay) == ("step 5 of 5", None)
    driver.switch_to("Scores")
    key(driver, Qt.Key.Key_Home)
    assert (drawn(driver).model.leaves, len(drawn(driver).history), drawn(driver).run.scores) == (1, 1, {})
    press(driver, "forward")
    assert (drawn(driver).model.leaves, results.timeline.position.text()) == (3, "step 2 of 5")
    assert driver.headline == "Replay: Growing, 1 of 3"
    assert results.working.table.model().index(0, 2).data() == "0.247"
    driver.press("step")
    driver.wait()
    assert (drawn(driver).model.leaves, len(driver.page.runs.workers)) == (4, 1)
    press(driver, "back")
    assert drawn(driver).model.leaves == 3
    assert run.model is final
    driver.switch_to("Scores")
    assert (driver.headline, results.working.isVisible()) == (verdict, False)

    shown = []
    results.timeline.slider.valueChanged.connect(shown.append)
    press(driver, "play")
    driver.until(lambda: not results.timeline.rewound and driver.page.idle)
    assert shown == [0, 1, 2, 3, 4]
    assert drawn(driver).model is final

    driver.run("c45")
    assert results.timeline.replay is None  # the steps of one run only are ever held


def test_each_step_shows_its_working_and_a_stopped_run_can_be_rewound(driver):
    driver.open(SAMPLE["weather"])
    driver.choose("id3")
    results = driver.page.results
    for words in ("It starts with 14 rows", "It looks at all 14 rows", "where outlook is rainy"):
        driver.press("step")
        driver.until(lambda words=words: words in results.working.sentence.text())
        assert results.working.isVisible()
        assert not results.timeline.isVisible()
    driver.press("stop")
    driver.wait()
    assert not results.working.isVisible()
    press(driver, "back")
    assert results.timeline.position.text() == "step 3 of 4"
    assert "where outlook is rainy" in results.working.sentence.text()


def test_a_run_from_a_project_with_no_working_shows_its_stage_and_metrics(driver, tmp_path):
    fivetribes.save(tmp_path / "kept.tribes", fivetribes.fit("random-forest", SAMPLE["iris"], n_estimators=4))
    driver.open(tmp_path / "kept.tribes")
    driver.wait()
    results = driver.page.results
    assert results.timeline.position.text() == "last step"
    press(driver, "back")
    assert results.timeline.position.text() == "step 4 of 5"
    assert results.timeline.moment.figures[0] in results.headline.details.text()
    assert not results.working.isVisible()


@pytest.mark.parametrize(
    ("algorithm", "sample"),
    [
        ("c45", "iris"),
        ("adaboost", "iris"),
        ("foil", "family"),
        ("apriori", "shopping"),
        ("rnn", "skies"),
        ("autoencoder", "iris"),
    ],
)
def test_views_keep_nothing_of_later_steps(algorithm, sample, qtbot, gui_thread_collection):
    run = fivetribes.fit(algorithm, source_of(sample), **quick(algorithm))
    replay = run.replay()
    for spec in model_views(run):
        assert spec.widget == "surface" or not leftovers(run, replay, spec), spec.title


def test_step_passes_over_chances_to_stop_that_have_nothing_to_show(driver):
    driver.open(SAMPLE["family"])
    driver.choose("foil")  # its first yield is only such a chance
    driver.press("step")
    driver.until(lambda: driver.worker.account)
    assert driver.worker.frame().model is not None
    driver.until(lambda: driver.worker.account.figures[0] in driver.page.results.headline.details.text())

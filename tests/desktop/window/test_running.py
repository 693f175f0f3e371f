"""Run, Pause, Step and Stop, by clicking."""

import pytest

import fivetribes
from fivetribes_desktop.workers.pace import FULL_SPEED, PACES
from support.quick import EVERY_JOB, quick
from support.samples import SAMPLE, source_of


def step_once(driver):
    before = driver.worker.progress if driver.worker else None
    driver.press("step")
    driver.until(lambda: (now := driver.worker.progress) is not before and now is not None)


@pytest.mark.parametrize(("algorithm", "sample"), EVERY_JOB)
def test_every_algorithm_obeys_the_buttons(driver, algorithm, sample, monkeypatch):
    # On a busy machine quiet work would yield the same pause twice, which `step_once` cannot tell apart.
    monkeypatch.setattr("fivetribes.contract.pauses.PAUSE_SECONDS", float("inf"))
    driver.open(source_of(sample))
    check_stepping_then_stopping_keeps_the_model_so_far(driver, algorithm)
    check_a_paused_and_resumed_run_equals_one_from_python(driver, algorithm, sample)


def check_stepping_then_stopping_keeps_the_model_so_far(driver, algorithm):
    driver.choose(algorithm)
    driver.wait()  # opening a network runs it
    step_once(driver)
    while driver.worker.progress.model is None:
        step_once(driver)
    paused_at = driver.worker.progress
    driver.qtbot.wait(80)
    assert driver.worker.progress is paused_at
    assert driver.headline.startswith("Paused")
    driver.press("stop")
    driver.wait()
    assert driver.headline == "Stopped: this is the model so far"
    assert driver.worker.job.summary


def check_a_paused_and_resumed_run_equals_one_from_python(driver, algorithm, sample):
    driver.page.results.pace_bar.set_pace(PACES[0])
    driver.choose(algorithm, **quick(algorithm))
    driver.press("run")
    driver.until(lambda: driver.worker.progress)
    driver.press("pause")
    assert driver.page.settings.buttons["pause"].text() == "Resume"
    driver.page.results.pace_bar.set_pace(FULL_SPEED)
    driver.press("pause")
    driver.wait()
    run = driver.worker.job
    folded = run.task.takes_folds and not isinstance(run.prepared, fivetribes.Series)  # that is held out
    expected = fivetribes.fit(
        algorithm,
        source_of(sample),
        cv=10 if folded and not run.settles else None,
        **quick(algorithm),
    )
    assert (run.summary, run.scores) == (expected.summary, expected.scores)
    assert ("unseen " in driver.headline) == bool(folded)


def test_two_runs_go_at_once_and_the_buttons_follow_the_selected_one(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("mlp")
    step_once(driver)
    first = driver.worker
    assert driver.page.settings.buttons["run"].isEnabled()
    driver.choose("c45")
    driver.press("run")
    driver.until(lambda: driver.worker.outcome == "finished")
    assert first.outcome is None
    runs = driver.page.runs.list
    driver.click(runs.viewport(), runs.visualItemRect(runs.item(1)).center())
    driver.press("pause")
    driver.wait()
    assert first.outcome == "finished"


def test_removing_a_running_run_stops_it(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("mlp")
    step_once(driver)
    worker = driver.worker
    driver.page.runs.remove.trigger()
    driver.wait()
    assert (worker.outcome, driver.page.runs.workers) == ("stopped", [])


def test_a_run_gives_its_settings_back(driver):
    driver.open(SAMPLE["iris"])
    first = driver.run("cart", max_depth=2, pruning="none")
    driver.click(driver.page.settings.defaults)
    assert driver.page.settings.new_run().algorithm != first.algorithm
    driver.choose("mlp")
    driver.page.runs.reuse.trigger()
    assert driver.page.settings.new_run().algorithm == first.algorithm


def test_runs_on_the_same_data_hold_one_copy_of_it(driver):
    driver.open(SAMPLE["iris"])
    first = driver.run("c45")
    assert driver.run("cart").data is first.data
    driver.page.workspace.data_card.target.set_value("petal width")
    assert driver.run("cart").data.target.name == "petal width"

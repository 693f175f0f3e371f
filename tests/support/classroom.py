"""Plays a lesson in the real window, as a student would."""

from fivetribes_desktop.workers.pace import FULL_SPEED


def begin(driver, name):
    """Pick it from the list, by its file's name."""
    window = driver.window
    if window.guide.chooser is None:
        driver.click(window.bar.lessons)
    driver.until(lambda: window.guide.chooser)
    driver.click(window.guide.chooser.tiles[name])
    driver.until(lambda: window.guide.lesson and not window.guide.busy)


def page_on_show(window):
    return window.desk.currentWidget().page


def settle(driver):
    """Wait for what the step set going, and check that it did what it says."""
    window, guide = driver.window, driver.window.guide
    driver.until(lambda: not guide.busy and page_on_show(window))
    step, page = guide.lesson.steps[guide.index], page_on_show(window)
    assert not guide.card.problem.text() and guide.card.text.text() == step.body
    if window.model_page:
        window.model_page.results.pace_bar.set_pace(FULL_SPEED)
    if step.start == "step":
        driver.until(lambda: driver.worker.progress is not None)
        before = driver.worker.progress
        driver.press("step")
        driver.until(lambda: driver.worker.progress is not before)
        driver.until(lambda: page.results.working.isVisible() and page.results.board.up_to_date)
    else:
        driver.until(lambda: getattr(page, "idle", True) and not window.guide.busy)
    assert not window.banner.isVisible(), window.banner.message.text()
    if step.playground:
        assert window.desk.currentWidget() is window.desk.playground
    elif step.compare:
        assert {run.plugin.id for run in page.comparison.runs if run.finished} == set(step.compare)
    elif step.vary:
        assert page.varying.curve.knob.name == step.vary and page.varying.curve.best
    elif step.tune:
        assert page.searching.worker.job.tuned is not None
    elif step.algorithm:
        worker = driver.worker
        assert worker.job.plugin.id == step.algorithm and not page.runs.is_outdated(worker)
        assert worker.outcome == (None if step.start == "step" else "finished"), worker.problem
        assert page.settings.new_run().algorithm == worker.job.algorithm  # so that Run repeats it
        assert step.view in [card.title for card in page.results.board.cards.values()]
    else:
        assert window.workspace.page_name == "Data"


def steps_of(driver, name):
    """Yields as each step has settled, then presses Next."""
    begin(driver, name)
    guide = driver.window.guide
    for step in guide.lesson.steps:
        settle(driver)
        yield step
        driver.click(guide.card.buttons["next"])
    driver.until(lambda: guide.chooser)

"""Finding the best model, in the real window."""

from fivetribes.evaluation.check import Check
from support.samples import SAMPLE


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_one_press_gives_a_leaderboard_a_blend_and_a_score_from_one_search(driver):
    driver.open(SAMPLE["iris"])
    driver.run("auto")
    run, board = driver.worker.job, driver.view("Leaderboard").table
    assert run.check == Check(method="hold-out") and len(run.settled) == 1
    assert driver.headline.endswith("of unseen rows")
    assert cells(board, 0) == [line.name for line in run.model.board] and cells(board, 0)[-1] == "Baseline"
    assert cells(board, 2)[-1] == "33.3%" and "simplest" in cells(board, 5)
    assert cells(driver.view("The blend").table, 0) == list(run.model.names)
    assert len(driver.view("Error by trial").dots.points()) == len(run.history.steps)
    driver.page.use_settings(run)
    assert driver.page.settings.new_run().algorithm.recipe is None  # it would not suit other data


def test_the_simplest_model_goes_into_the_form_with_its_usual_check(driver):
    driver.open(SAMPLE["iris"])
    driver.run("auto")
    simplest = driver.worker.job.model.recipe.simplest.inner
    driver.view("Leaderboard").use_simplest.trigger()
    driver.until(lambda: driver.page.idle and not driver.page.settings.loading)
    planned = driver.page.settings.new_run()
    assert (planned.plugin.id, planned.algorithm) == (simplest.id, simplest.parameters)
    assert planned.algorithm != type(planned.algorithm)() and planned.check == Check()


def test_folds_say_what_they_cost_and_time_order_needs_only_one_search(driver):
    driver.open(SAMPLE["iris"])
    driver.choose("auto")
    settings = driver.page.settings
    assert not settings.cost.isVisible()
    driver.check_with("folds")
    assert settings.cost.isVisible() and "11 searches" in settings.cost.text()
    settings.check.way.set_value("time")
    assert settings.new_run().check == Check(method="hold-out", time="#") and not settings.cost.isVisible()
    driver.choose("cart")
    assert settings.new_run().check == Check(time="#")

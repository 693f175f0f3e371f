from PySide6.QtCore import Qt

import fivetribes
from fivetribes.evaluation.check import Check
from fivetribes.running.verdict import verdict
from fivetribes_desktop.workers.pace import PACES
from support.samples import SAMPLE


def test_the_page_tunes_as_the_function_does_whatever_the_pace(tuner, driver):
    page = tuner.open("iris", "c45")
    driver.page.results.pace_bar.set_pace(PACES[0])
    assert "Press Run" in page.headline.details.text() and "756 fits" in page.cost.text()
    page.searching.form.method.set_values({"trials": 4})
    tuner.press("run")
    assert driver.worker.hurried and not page.buttons["run"].isEnabled()
    tuner.wait()
    run, same = driver.worker.job, fivetribes.tune("c45", SAMPLE["iris"], trials=4)
    assert (run.parameters, run.scores) == (same.parameters, same.scores)
    assert tuner.headline == verdict(run).headline and "guessing" in page.headline.details.text()
    assert "flatter" in page.choice.text()
    plot = page.searching.board.picture
    assert plot.dots.data["y"].tolist() == [trial.score for trial in run.trials]
    assert plot.plot.lines["honest"].yData[0] == run.scores["cv"]["accuracy"]


def test_adopting_fills_the_form_and_cautions_later_runs(tuner, driver):
    page = tuner.open("iris", "c45", max_depth=1)
    assert "Greatest depth: 1" in page.chooser.start.text()
    tuner.vary({"max_depth": "1, 3", "prepare.select": "2"})
    tuner.run()
    honest = verdict(driver.worker.job).score
    assert not tuner.plain_run().caution
    tuner.turn_to("Tune")
    driver.click(page.adopt)
    assert not page.adopt.isEnabled() and "Greatest depth: 3" in page.chooser.start.text()
    assert page.searching.form.rows["max_depth"].values.text() == "1, 3"
    run = tuner.plain_run()
    assert (run.algorithm.max_depth, run.recipe.select, run.check) == (3, 2, Check())
    assert f"honest score was {honest}" in driver.page.results.headline.notes.text()
    driver.open(SAMPLE["wine"])
    assert not tuner.plain_run().caution


def test_trials_appear_live_and_the_best_so_far_can_be_adopted_after_stop(tuner, driver):
    page = tuner.open("wine", "mlp")
    tuner.vary({"hidden_layer_sizes": "4, [6, 3]", "alpha": "0.001..1"})
    page.searching.form.method.set_values({"trials": 2000, "cautious": False})
    tuner.press("run")
    driver.until(lambda: page.searching.board.table.model().rowCount() > 1)
    assert tuner.headline == "Trying settings…" and not page.adopt.isEnabled()
    tuner.press("stop")
    tuner.wait()
    assert tuner.headline.startswith("Stopped after") and "no honest score" in page.headline.details.text()
    best = max((trial for trial in driver.worker.job.trials if trial.scored), key=lambda trial: trial.score)
    driver.click(page.adopt)
    run = tuner.plain_run()
    assert best.values.items() <= dict(run.algorithm).items() and "flatters" in run.caution


def test_halving_shows_its_rounds_in_a_sortable_table_in_either_theme(tuner, driver):
    page = tuner.open("loans", "cart", pruning="none")
    tuner.vary({"max_depth": None, "min_samples_leaf": "5"})
    page.searching.form.method.set_values({"method": "halving", "cautious": False})
    page.searching.form.score.set_value("f1")
    page.check.way.set_value("hold-out")
    tuner.run()
    assert tuner.column("Round") == ["2"] * 3 + ["1"] * 9 and "F1 " in page.headline.details.text()
    page.searching.board.table.sort_by(2, Qt.SortOrder.AscendingOrder)
    depths = list(dict.fromkeys(tuner.column("Greatest depth")))
    assert depths == ["1", "2", "3", "4", "6", "8", "12", "20", "No limit"]
    light = page.searching.board.picture
    driver.use_theme("dark")
    assert page.searching.board.picture is not light and len(page.searching.board.picture.rounds) == 2
    driver.use_theme("light")


def test_it_shows_the_selected_or_latest_tuned_run_and_says_when_that_is_outdated(tuner, driver):
    page = tuner.open("iris", "c45")
    for values in ("1, 2", "1, 2, 3"):
        tuner.vary({"max_depth": values})
        page.searching.form.method.set_values({"cautious": False})
        tuner.run()
    assert len(tuner.column("Trial")) == 3
    driver.page.runs.list.setCurrentRow(1)
    assert len(tuner.column("Trial")) == 2
    driver.open(SAMPLE["wine"])
    assert len(tuner.column("Trial")) == 3
    assert tuner.headline.startswith("On earlier data") and not page.adopt.isEnabled()


def test_the_algorithm_and_the_groups_follow_the_model_page(tuner, driver):
    page = tuner.open("loans", "c45")
    page.chooser.algorithm.set_value("mlp")
    driver.until(lambda: "hidden_layer_sizes" in page.searching.form.rows)
    assert driver.page.settings.plugin.id == "mlp"
    tuner.turn_to("Model")
    group = driver.window.workspace.source.inputs[0].name
    driver.page.settings.check.set_value(Check(group=group))
    driver.choose("apriori")
    tuner.turn_to("Tune")
    assert "Choose an algorithm" in page.problem.text() and not page.buttons["run"].isEnabled()
    page.chooser.algorithm.set_value("c45")
    assert page.check.value() == (Check(folds=5, group=group), None)
    driver.open(SAMPLE["shopping"])
    assert "needs a table" in page.problem.text() and not page.buttons["run"].isEnabled()


def test_mistakes_are_explained_in_place(tuner):
    page = tuner.open("iris", "cart")
    for values, said in [
        ({}, "Tick at least one"),
        ({"max_depth": "0, 2"}, "“Greatest depth” cannot be 0"),
        ({"max_depth": "9..2"}, "from low to high"),
        ({"confidence": None}, "only when “Pruning” is “Error-based”"),
    ]:
        tuner.vary(values)
        assert said in page.problem.text() and not page.buttons["run"].isEnabled()
    tuner.vary({"confidence": None, "pruning": "Error-based"})
    assert page.buttons["run"].isEnabled() and "10 combinations" in page.cost.text()


def test_a_search_that_fails_says_why(tuner):
    page = tuner.open("iris", "perceptron")
    page.searching.form.score.set_value("auc")
    tuner.run()
    assert "needs probabilities" in page.headline.problem.text() and not page.adopt.isVisible()

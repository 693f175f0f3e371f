import numpy as np
import pytest

import fivetribes
from support.samples import SAMPLE


def test_a_curve_is_drawn_read_and_adopted(tuner, driver):
    page = tuner.open("loans", "cart", pruning="none")
    tuner.choose(page.varying)
    tuner.run()
    (curve,), plot = page.workspace.studies.items, page.varying.board.picture
    same = fivetribes.validation_curve("cart", SAMPLE["loans"], "max_depth", pruning="none")
    assert plot.plot.lines["unseen"].yData.tolist() == [point.score for point in same.points]
    assert plot.plot.lines["training"].yData.tolist() == [point.training for point in same.points]
    assert plot.plot.lines["baseline"].yData[0] == same.baseline
    assert (plot.ring.data["x"][0], plot.ring.data["y"][0]) == (same.x(same.best), same.best.score)
    assert tuner.headline == curve.reading()[0]
    driver.click(page.adopt)
    run = tuner.plain_run()
    assert run.algorithm.max_depth == same.x(same.best) and "flatters" in run.caution


def test_values_over_many_decades_get_a_log_axis_with_room_for_zero(tuner):
    page = tuner.open("iris", "c45")
    tuner.choose(page.varying)
    page.varying.form.setting.set_value("min_impurity_decrease")
    page.varying.form.values.setText("0, 0.001, 0.01, 0.1, 1")
    tuner.run()
    plot = page.varying.board.picture.plot
    assert plot.lines["unseen"].xData.tolist() == [-3.5, -3, -2, -1, 0]
    assert "log scale" in plot.x_axis.labelText


def test_points_arrive_live_and_stop_keeps_them(tuner, driver):
    page = tuner.open("breast-cancer", "mlp")
    tuner.choose(page.varying)
    page.varying.form.setting.set_value("momentum")
    page.varying.form.values.setText(", ".join(map(str, np.arange(900) / 1000)))
    tuner.press("run")
    driver.until(lambda: page.varying.board.table.model().rowCount())
    assert tuner.headline == "Trying values…" and not page.kept.isEnabled()
    tuner.press("stop")
    tuner.wait()
    assert tuner.headline.startswith("Stopped after") and "Optimiser" in page.headline.notes.text()
    driver.click(page.adopt)
    assert driver.page.settings.new_run().algorithm.solver == "sgd"


def test_a_learning_curve_has_nothing_to_adopt_and_goes_out_of_date(tuner, driver):
    page = tuner.open("diabetes", "cart")
    tuner.choose(page.growing)
    tuner.run()
    assert tuner.headline.startswith("More rows would") and not page.adopt.isVisible()
    assert tuner.column("Training rows")[-1] == "354"
    driver.open(SAMPLE["iris"])
    assert tuner.headline.startswith("On earlier data")


def test_a_project_does_not_reopen_on_a_curve_of_earlier_data(tuner, driver, tmp_path):
    page = tuner.open("iris", "cart")
    tuner.choose(page.growing)
    tuner.run()
    driver.open(SAMPLE["wine"])
    tuner.choose(page.searching)
    driver.window.keeper.project().save(tmp_path / "work.tribes")
    driver.window.desk.start_afresh()
    driver.open(tmp_path / "work.tribes")
    assert tuner.page.errand is tuner.page.searching and tuner.page.growing.curve is not None


def test_the_focus_stays_on_the_page_while_run_is_out_of_use(tuner, driver):
    page = tuner.open("iris", "cart")
    tuner.choose(page.growing)
    driver.window.activateWindow()
    page.buttons["run"].setFocus()
    driver.until(page.buttons["run"].hasFocus)
    tuner.run()
    assert page.isAncestorOf(driver.window.focusWidget())


@pytest.mark.parametrize("values", [[2], [1, 2, 3]])
def test_a_finished_curve_can_be_given_to_the_page(tuner, driver, values):
    page = tuner.open("iris", "cart")
    source = driver.window.workspace.source
    curves = [
        fivetribes.learning_curve("c45", source),
        fivetribes.validation_curve("c45", source, "max_depth", values),
    ]
    for curve in curves:
        page.show_curve(curve)
        assert tuner.headline.endswith(curve.reading()[0])
    assert [page.growing.curve, page.varying.curve] == curves
    assert len(tuner.column("Greatest depth")) == len(values)


def test_a_curve_that_fails_says_why(tuner):
    page = tuner.open("diabetes", "cart")
    tuner.choose(page.varying)
    page.varying.form.setting.set_value("confidence")
    tuner.run()
    assert "works on classes" in page.headline.problem.text() and page.buttons["run"].isEnabled()

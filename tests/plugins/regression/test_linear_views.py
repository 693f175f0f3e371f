"""The views of least squares, logistic and stepwise regression, in the real window."""

import numpy as np
import pandas as pd
import pytest

from support.samples import SAMPLE


@pytest.fixture
def houses(driver, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 3)), columns=["a<b", "面积", "noise"])
    frame["price"] = 5 * frame["面积"] - 2 * frame["a<b"] + rng.normal(size=60)
    frame.loc[16, ["面积", "price"]] = 6, 0
    frame.loc[2, "noise"] = np.nan
    frame.to_csv(tmp_path / "houses.csv", index=False)
    driver.open(tmp_path / "houses.csv")
    return frame


def cells(table):
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def key_texts(view):
    return [text for _, _, text in view.key.entries]


def test_least_squares_shows_its_table_its_odd_row_and_its_path(driver, houses):
    run = driver.run("ols")
    table = driver.view("Coefficients")
    shown = {row[0]: float(row[1]) for row in cells(table.table)}
    assert shown == pytest.approx(run.summary["coefficients"], rel=1e-3)
    assert "1 left out" in table.heading.sentence and "R²" in table.goodness.text()
    effects = driver.view("Effects").dots.getData()[0]
    assert effects.max() == pytest.approx(shown["面积"] * houses["面积"].std(ddof=0), rel=1e-3)
    for title in ("Residual plot", "Q-Q", "Leverage"):
        assert key_texts(driver.studied(title))[0].startswith("row 17")
    assert "ridge or lasso" in driver.view("Penalty path").message

    run = driver.run("ols", penalty="lasso")
    path = driver.view("Penalty path")
    assert 10 ** path.chosen.value() == pytest.approx(run.summary["alpha"])
    assert path.lines[0].getData()[1][0] == 0 and set(key_texts(path)) == {"a<b", "面积", "noise"}
    assert "no penalty" in driver.view("Leverage").message


def test_stepwise_draws_its_moves_and_why_it_stopped(driver, houses):
    run = driver.run("stepwise", direction="forward", criterion="bic")
    steps = driver.view("Steps")
    steps.grab()
    np.testing.assert_allclose(steps.dots.getData()[0], run.summary["path_criterion"])
    assert {text for _, text in steps.plot.ticks[1]} == {"no columns", "add a<b", "add 面积"}
    ((step, change),) = cells(driver.view("Possible next steps").table)
    assert step == "add noise" and float(change) > 0


def test_logistic_regression_draws_its_loss_and_hides_p_values_under_separation(driver):
    driver.open(SAMPLE["iris"])
    driver.run("logistic")
    loss = driver.view("Loss as it learns").plot.lines["loss"].getData()[1]
    assert loss[0] == pytest.approx(np.log(3)) and (np.diff(loss) <= 0).all()
    titles = [column.title for column in driver.view("Coefficients").table.model().columns]
    assert titles == ["Term", "Estimate", "Odds ratio"]


def test_long_names_wrap_and_leave_every_figure_in_sight(driver, tmp_path):
    name = "Annual household income before tax and deductions 家庭年收入"
    rows = "".join(f"{n},{n * 7 % 11},{n + n % 5}.5\n" for n in [*range(40)] * 2)
    (tmp_path / "long.csv").write_text(f"{name},b,y\n{rows}", "utf-8")
    driver.open(tmp_path / "long.csv")
    driver.run("ols")
    table = driver.view("Coefficients").table
    driver.until(lambda: table.rowHeight(1) > table.rowHeight(0))
    assert table.model().index(1, 0).data() == name
    driver.until(lambda: not table.horizontalScrollBar().maximum())

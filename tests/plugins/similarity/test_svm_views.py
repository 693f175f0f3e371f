"""The support vector machines' views, in the real window."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons


@pytest.fixture
def moons():
    X, y = make_moons(120, noise=0.1, random_state=0)
    return pd.DataFrame(X, columns=["a<b", "花瓣"]).assign(kind=np.array(["<=50K", "R&D"])[y])


def run_on(driver, folder, frame, plugin_id, **parameters):
    frame.to_csv(folder / "rows.csv", index=False)
    driver.open(folder / "rows.csv")
    return driver.run(plugin_id, **parameters)


def key_texts(view):
    return [text for _, _, text in view.key.entries]


def test_the_margin_is_drawn_where_the_decision_value_is_one(driver, tmp_path, moons):
    run = run_on(driver, tmp_path, moons, "svm")
    view = driver.studied("Margin")
    assert key_texts(view)[:5] == ["<=50K", "R&D", "boundary", "margin", "support vector"]
    boundary, margin, rings = view.marks.items
    for line, level in ((boundary, 0), (margin, 1)):
        places = pd.DataFrame(np.column_stack(line.getData()), columns=view.sheet.plane.names).dropna()
        np.testing.assert_allclose(abs(run.decision_function(places)), level, atol=0.02)
    assert len(rings.data) == run.summary["support_vectors"]
    assert driver.view("Support vectors").table.model().rowCount() == run.summary["support_vectors"]
    assert "converged" in key_texts(driver.view("Optimality gap"))
    objective = driver.view("Objective").plot.lines["objective"].getData()[1]
    assert objective[-1] == pytest.approx(run.summary["objective"])


def test_the_tube_is_in_the_targets_units(driver, tmp_path):
    x = np.linspace(0, 6, 80)
    frame = pd.DataFrame({"size": np.random.default_rng(0).permutation(x)})
    run = run_on(driver, tmp_path, frame.assign(price=1e5 * np.sin(frame["size"])), "svm", max_iter=5)
    view = driver.studied("Tube")
    heights = view.marks.items[0].getData()[1] * view.sheet.plane.up.unit
    assert heights[-1] - heights[0] == pytest.approx(2 * run.summary["epsilon"])
    assert "not converged" in key_texts(driver.view("Optimality gap"))


def test_unlabelled_rows_get_colours_and_can_be_support_vectors(driver, tmp_path, moons):
    run = run_on(driver, tmp_path, moons.assign(kind=moons["kind"][:12]), "s3vm")
    assert "Guessed 108 of 108" in driver.studied("Labels spreading").marks.note
    assert len(driver.studied("Margin").marks.items[-1].data) == run.summary["support_vectors"] > 12
    assert driver.view("Labels switched").plot.lines["last round"].getData()[1].sum() == run.model.switches

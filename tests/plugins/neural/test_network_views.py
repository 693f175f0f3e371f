"""The networks' views, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from sklearn.datasets import load_iris

from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame


@pytest.fixture
def open_frame(driver, tmp_path):
    def open_frame(frame):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        driver.open(tmp_path / "rows.csv")

    return open_frame


@pytest.fixture
def iris():
    data = load_iris()
    frame = pd.DataFrame(data.data, columns=["a<b", "R&D", "花瓣", "width"])
    return frame.assign(kind=np.array(["<=50K", "b", "c"])[data.target])


@pytest.fixture
def xor():
    rng = np.random.default_rng(0)
    corners = rng.integers(0, 2, (80, 2))
    frame = pd.DataFrame(100 + 10 * corners + rng.normal(size=(80, 2)), columns=["p", "q"])
    return frame.assign(kind=np.where(corners.sum(axis=1) == 1, "odd", "even"))


def every_view(driver):
    """Each is shown, drawn and painted before it is handed over."""
    for card in driver.page.results.board.cards.values():
        for tab in range(card.tabs.count()):
            card.tabs.setCurrentIndex(tab)
            view = card.views[tab]
            assert type(view).__name__ != "_Broken"
            driver.until(lambda view=view: not getattr(view, "busy", False))
            view.grab()
            yield view


def key_texts(view):
    return [text for _, _, text in view.key.entries]


def region_colours_under_rows(view):
    image = view.plot.regions.image
    cells = [view.plot.regions.mapFromParent(x, y) for x, y in zip(*view.plot.rows.getData(), strict=True)]
    return [tuple(image[int(cell.y()), int(cell.x()), :3]) for cell in cells]


@pytest.mark.parametrize(("algorithm", "solves"), [("perceptron", False), ("mlp", True)])
def test_the_map_shows_who_solves_xor(driver, open_frame, xor, algorithm, solves):
    open_frame(xor)
    run = driver.run(algorithm)
    assert set(driver.page.results.board.cards) == {"main", "left", "right"}
    view = driver.studied("Decision surface")
    np.testing.assert_allclose(np.transpose(view.plot.rows.getData()), xor[["p", "q"]])
    own = [theme.class_colour(code).getRgb()[:3] for code in run.data.y]
    astray = sum(a != b for a, b in zip(own, region_colours_under_rows(view), strict=True))
    assert (astray == 0) if solves else (astray > 10)
    assert len(view.marks.items[0].data) == round(80 * run.scores["train"]["error"])


def test_choosing_inputs_moves_both_maps(driver, open_frame, iris):
    open_frame(iris)
    driver.run("mlp")
    view, small = driver.studied("Decision surface"), driver.page.results.board.cards["right"].views[0]
    assert "<=50K" in key_texts(view)
    driver.qtbot.keyClick(view.controls.across, Qt.Key.Key_Home)
    driver.until(lambda: all("a&lt;b" in each.plot.x_axis.labelText for each in (view, small)))
    np.testing.assert_allclose(view.plot.rows.getData()[0], iris["a<b"])
    driver.qtbot.keyClick(view.controls.up, Qt.Key.Key_Home)
    driver.until(lambda: "chance" in small.plot.y_axis.labelText)


def test_error_curves_grow_step_by_step_and_mark_the_best_epoch(driver, open_frame, iris):
    open_frame(iris)
    driver.choose("mlp")
    driver.press("step")
    driver.until(lambda: driver.worker.frame().model is not None)
    view = driver.view("Error as it learns")
    for points in (2, 3):
        driver.press("step")
        driver.until(lambda points=points: np.size(view.lines["validation"].yData) == points)
    driver.press("pause")
    driver.wait()
    history = driver.worker.job.model.history
    np.testing.assert_array_equal(view.lines["training"].yData, history.training)
    np.testing.assert_array_equal(view.lines["validation"].yData, history.validation)
    assert view.best.value() == history.best_epoch
    assert key_texts(view) == ["training", "validation", f"best: epoch {history.best_epoch}"]


def test_weights_are_coloured_by_sign_and_listed_under_the_pointer(driver, open_frame, iris):
    open_frame(iris[["a<b", "kind"]][:100])
    model = driver.run("mlp", hidden_layer_sizes=()).model
    diagram = driver.view("Network").diagram
    (start,), ends = diagram.centres
    image = diagram.grab().toImage()
    assert model.weights[0][0].prod() < 0
    for end, weight in zip(ends, model.weights[0][0], strict=True):
        colour = image.pixelColor((0.2 * start + 0.8 * end).toPoint() * image.devicePixelRatio())
        assert (colour.blue() > colour.red()) == (weight > 0)
    driver.qtbot.mouseMove(diagram, ends[0].toPoint())
    driver.until(diagram.toolTip)
    assert f"{model.weights[0][0, 0]:+.3g} from a&lt;b" in diagram.toolTip()


def test_a_wide_deep_network_shows_its_strongest_units(driver, open_frame):
    X = np.random.default_rng(0).normal(size=(300, 400))
    open_frame(pd.DataFrame(X).add_prefix("x").assign(kind=np.where(X[:, 321] > 0, "up", "down")))
    model = driver.run("mlp", hidden_layer_sizes=(40,) * 12, epochs=3).model
    diagram = driver.view("Network").diagram
    assert np.linalg.norm(model.weights[0][:-1], axis=1).argmax() in diagram.columns[0].units
    assert diagram.columns[-1].layer == 13 and diagram.columns[-1].weights is None
    for centres in diagram.centres:
        assert all(diagram.rect().contains(centre.toPoint()) for centre in centres)
        assert (np.diff([centre.y() for centre in centres]) >= diagram.fontMetrics().height()).all()
    assert driver.studied("Decision surface").controls.across.currentText() == "x321"


def test_regression_shows_predicted_against_actual(driver, open_frame, iris):
    frame = iris[["kind", "a<b", "花瓣"]]
    open_frame(frame)
    run = driver.run("mlp")
    actual, predicted = driver.view("Predicted against actual").fit.rows.getData()
    np.testing.assert_allclose(actual, frame["花瓣"])
    np.testing.assert_allclose(predicted, run.predict(frame))


@pytest.mark.parametrize("algorithm", ["perceptron", "mlp"])
@pytest.mark.parametrize("inputs", [["width"], ["same", "width"], ["flag", "same"]])
def test_no_view_is_blank_on_awkward_inputs_or_before_a_model(driver, open_frame, iris, algorithm, inputs):
    open_frame(iris.assign(same=1.5, flag=np.where(iris.width > 1, "y", "n"))[[*inputs, "kind"]])
    run = driver.run(algorithm, epochs=1)
    for view in every_view(driver):
        assert not view.message and key_texts(view)
        view.draw(Frame(run, None, [], learning=True))
        assert view.message.startswith("Waiting")


def test_divergence_is_explained_in_the_window(driver, open_frame, iris):
    open_frame(iris[["a<b", "花瓣"]])
    driver.choose("mlp", solver="sgd", learning_rate_init=50.0)
    driver.press("run")
    driver.wait()
    assert driver.worker.outcome == "failed"
    assert "Lower the learning rate" in driver.worker.problem

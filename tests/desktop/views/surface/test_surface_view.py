"""The stock surface in the real window, on strangers' algorithms."""

import threading
from importlib.metadata import EntryPoint

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

import fivetribes
from fivetribes import Model, Plugin, Progress, Regressor, ViewSpec
from fivetribes.contract.discovery import discover
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import printed_as
from fivetribes_desktop.views.surface import SurfaceView
from support.samples import SAMPLE

GATE = threading.Event()


class Slope(Model):
    slope: float
    vice: str

    def predict(self, X):
        if threading.current_thread() is threading.main_thread():
            raise RuntimeError("asked on the GUI thread")
        if threading.current_thread().name == "fivetribes-background":  # a view is asking
            if self.vice == "slow":
                GATE.wait(60)
            if self.vice == "undefined":
                return np.full(len(X), np.nan)
        return self.slope * X[:, 0]


class Tilting(Regressor):
    accepts = fivetribes.Accepts(unscaled=True)
    vice: str = ""

    def fit(self, data, rng):
        for slope in (1, 2):
            yield Progress(slope, 2, model=lambda slope=slope: Slope(slope=slope, vice=self.vice))
        return Slope(slope=3, vice=self.vice)


class TubeView(SurfaceView):
    @staticmethod
    def study(sheet):
        return sheet.X[:, 0]

    def decorate(self, sheet, found):
        self.marks.contour(found, 10, name="ten")
        self.marks.band(sheet.predicted - 1, sheet.predicted + 1, name="tube")
        self.marks.note, self.marks.hint = "A tube.", "Click a row."
        if (spot := self.selection.value) is not None:
            self.marks.links(spot.place, sheet.plane.places([0, 1]), name="links")

    def clicked(self, sheet, spot):
        self.selection.set(spot)


class BusyView(SurfaceView):
    busy = True


@fivetribes.hookimpl
def fivetribes_plugins():
    return [
        Plugin("tilting", "Tilting", ["regression"], Tilting),
        Plugin("tube", "Tube", ["regression"], Tilting, views=[ViewSpec("Tube", TubeView)]),
        Plugin("busy", "Busy", ["regression"], Tilting, views=[ViewSpec("Busy", BusyView)]),
    ]


@pytest.fixture
def catalogue():
    modules = (__name__, "support.wrapped", "fivetribes_plugins.trees")
    return discover(EntryPoint(module, module, "fivetribes") for module in modules)


@pytest.fixture
def rows(driver, tmp_path):
    frame = pd.DataFrame({"a<b": np.arange(30) + 0.5, "城市": np.resize(["x", "y", "z"], 30)})
    frame["y"] = (3.1 * frame["a<b"]).where(frame.index < 27)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    driver.open(tmp_path / "rows.csv")
    driver.page.settings.check.set_value(None)
    return frame


def key_texts(view):
    return [text for _, _, text in view.key.entries]


def choose(driver, view, choice, key):
    driver.qtbot.keyClick(choice, key)
    driver.qtbot.wait(1)  # a change of selection is queued
    driver.until(lambda: not view.busy)


def test_the_curve_follows_each_step(driver, rows):
    driver.choose("tilting")
    driver.press("step")
    driver.until(lambda: driver.page.results.board)
    view = driver.studied("Fitted curve")
    driver.until(lambda: view.sheet)
    assert view.sheet.plane.names == ("a<b", "城市")
    choose(driver, view, view.controls.up, Qt.Key.Key_Home)
    for slope in (1, 2, 3):
        driver.until(lambda slope=slope: view.sheet.model.slope == slope)
        across, up = view.plot.answers.items[0].getData()
        np.testing.assert_allclose(up, slope * across)
        if slope < 3:
            driver.press("step")
    np.testing.assert_allclose(np.transpose(view.plot.rows.getData()), rows[["a<b", "y"]][:27])
    np.testing.assert_allclose(view.plot.unlabelled.getData()[0], rows["a<b"][27:])
    assert key_texts(view) == ["actual", "no label", "predicted"]
    assert view.caption.sentence == "Held at typical values: 城市 = x."


def test_the_window_answers_while_the_model_does_not(driver, rows):
    GATE.clear()
    try:
        driver.run("tilting", vice="slow")
        view = driver.view("Fitted curve")
        driver.until(lambda: view.caption.sentence == "Asking the model…")
        assert len(view.plot.rows.data) == 27 and view.busy
        driver.qtbot.keyClick(view.controls.across, Qt.Key.Key_End)
    finally:
        GATE.set()
    assert driver.studied("Fitted curve").sheet.plane.names == ("城市", "a<b")


def test_answers_that_cannot_be_drawn_are_explained(driver, rows):
    driver.run("tilting", vice="undefined")
    view = driver.studied("Fitted curve")
    assert "not finite" in view.caption.sentence and view.controls.isVisible()


def test_a_subclass_takes_its_place_draws_on_it_and_gets_clicks(driver, rows):
    driver.run("tube")
    assert driver.page.results.board.cards["main"].tabs.count() == 1
    view = driver.studied("Tube")
    for _ in ("surface", "curve"):
        across = view.marks.items[0].getData()[0]
        np.testing.assert_allclose(across[~np.isnan(across)], 10)
        assert ("tube" in key_texts(view)) == view.sheet.plane.is_curve
        choose(driver, view, view.controls.up, Qt.Key.Key_Home)
    assert printed_as(view.caption) == "A tube. Held at typical values: 城市 = x."
    assert view.caption.text().endswith("Click a row.")
    driver.click(view.plot.viewport(), view.plot.position_of(5.5, 3.1 * 5.5).toPoint())
    assert view.selection.value.row == 5 and "links" in key_texts(view)
    driver.click(view.plot.viewport(), view.plot.position_of(20, 10).toPoint())
    assert view.selection.value.row is None
    assert view.prepared_row(view.selection.value)[0, 0] == pytest.approx(20, abs=0.1)


def test_a_subclass_with_work_of_its_own_is_still_drawn(driver, rows):
    run = driver.run("busy")
    view = driver.view("Busy")
    driver.until(lambda: view.sheet and view.sheet.model is run.model)
    assert view.plot.regions.isVisible()


def test_rows_lie_on_their_colour_and_the_next_run_keeps_the_columns(driver):
    driver.open(SAMPLE["xor"])
    run = driver.run("id3")
    view = driver.studied("Decision surface")
    regions, names = view.plot.regions, view.sheet.plane.names
    cells = [regions.mapFromParent(*place) for place in zip(*view.plot.rows.getData(), strict=True)]
    under = [tuple(regions.image[int(cell.y()), int(cell.x()), :3]) for cell in cells]
    own = [theme.class_colour(code).getRgb()[:3] for code in run.data.y]
    assert np.mean([a == b for a, b in zip(under, own, strict=True)]) > 0.95
    choose(driver, view, view.controls.across, Qt.Key.Key_End)
    driver.run("c45")
    assert driver.studied("Decision surface").sheet.plane.names == names[::-1]
    driver.open(SAMPLE["weather"])
    driver.run("id3")
    assert "outlook" in driver.studied("Decision surface").sheet.plane.names


def test_a_loaded_estimator_is_drawn_once_it_is_refitted(driver, tmp_path):
    driver.open(SAMPLE["iris"])
    driver.page.settings.check.set_value(None)
    run = driver.run("sk.logistic")
    before = driver.studied("Decision surface").sheet
    fivetribes.save(tmp_path / "work.tribes", run)
    driver.page.runs.remove.trigger()
    driver.open(tmp_path / "work.tribes")
    driver.wait()
    view = driver.studied("Decision surface")
    assert "Press Refit" in view.message
    driver.click(driver.page.refit)
    driver.until(lambda: view.sheet)
    assert not view.message
    np.testing.assert_allclose(view.sheet.model.predict_proba(before.X), before.probabilities)

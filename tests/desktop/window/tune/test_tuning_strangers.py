"""Third-party plugins are tuned from their declarations alone."""

from importlib.metadata import EntryPoint

import pytest

from fivetribes import Field, Plugin, Regressor
from fivetribes.contract.discovery import discover
from support.strangers import LMS


class Wrapper(Regressor):
    base: LMS = Field(LMS(epochs=1))

    def fit(self, data, rng):
        return (yield from self.base.fit(data, rng))


@pytest.fixture
def catalogue():
    found = discover([EntryPoint("acme", "support.strangers", "fivetribes")])
    found.plugins["wrapper"] = Plugin("wrapper", "Wrapper", ["regression"], f"{__name__}:Wrapper")
    return found


def test_nested_settings_are_searched_and_adopted(tuner, driver):
    page = tuner.open("diabetes", "wrapper")
    assert page.searching.form.rows["base.rate"].tick.text() == "Base: Rate"
    tuner.vary({"base.epochs": "1, 40"})
    tuner.run()
    driver.click(page.adopt)
    assert driver.page.settings.new_run().algorithm == Wrapper(base=LMS(epochs=40))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_fit_that_diverges_does_not_flatten_the_curve(tuner):
    page = tuner.open("diabetes", "acme.lms")
    tuner.choose(page.varying)
    page.varying.form.setting.set_value("rate")
    tuner.run()
    assert max(point.score for point in page.varying.curve.points) > 1e50
    assert page.varying.board.picture.plot.plotItem.viewRange()[1][1] < 1000


def test_faults_stay_in_place(tuner, driver):
    page = tuner.open("diabetes", "acme.crashing")
    tuner.choose(page.growing)
    tuner.run()
    assert "the <b>wheels</b> came off" in page.headline.problem.text()
    page.chooser.algorithm.set_value("acme.absent")
    driver.until(lambda: "could not be loaded" in page.problem.text())
    assert not page.buttons["run"].isEnabled()

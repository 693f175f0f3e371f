import pytest

from support.samples import SAMPLE


class Tuner:
    """Drives the Tune page by clicking."""

    def __init__(self, driver):
        self.driver = driver

    @property
    def page(self):
        return self.driver.window.workspace.pages["Tune"]

    @property
    def headline(self):
        return self.page.headline.sentence.text()

    def open(self, sample, algorithm, **parameters):
        self.driver.open(SAMPLE[sample])
        self.driver.choose(algorithm, **parameters)
        self.turn_to("Tune")
        return self.page

    def turn_to(self, name):
        self.driver.window.workspace.show_page(name)

    def choose(self, errand):
        self.driver.click(self.page.chooser.tiles.button(self.page.errands.index(errand)))

    def vary(self, values):
        """Tick these settings alone, and type their values."""
        for name, row in self.page.searching.form.rows.items():
            row.tick.setChecked(name in values)
            if values.get(name):
                row.values.setText(values[name])

    def press(self, name):
        assert self.page.buttons[name].isEnabled(), self.page.problem.text()
        self.driver.click(self.page.buttons[name])

    def wait(self):
        self.driver.until(lambda: self.page.idle and self.driver.page.idle)

    def run(self):
        self.press("run")
        self.wait()

    def plain_run(self):
        self.turn_to("Model")
        self.driver.press("run")
        self.driver.wait()
        return self.driver.worker.job

    def column(self, title):
        model = self.page.errand.board.table.model()
        section = [column.title for column in model.columns].index(title)
        return [model.index(row, section).data() for row in range(model.rowCount())]


@pytest.fixture
def tuner(driver):
    return Tuner(driver)

"""Problems and environments in the window, by clicking."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSlider, QVBoxLayout

import fivetribes
from fivetribes import Bits, ProblemSpec, ViewSpec
from fivetribes_desktop.forms.panel import Panel
from fivetribes_desktop.views.base import View
from fivetribes_desktop.workers.pace import FULL_SPEED
from support.challenges import Knapsack
from support.posing import with_third_parties
from support.samples import SAMPLE


class Fussy(Knapsack):
    def space(self):
        return Bits(0 if self.items == 13 else self.items)


class ItemsPanel(Panel):
    def __init__(self, algorithm):
        super().__init__(algorithm)
        self.slider = QSlider(Qt.Orientation.Horizontal, minimum=1, maximum=20)
        self.slider.valueChanged.connect(self.changed)
        QVBoxLayout(self).addWidget(self.slider)

    def values(self):
        return {"items": self.slider.value()}

    def set_values(self, values):
        self.slider.setValue(values["items"])


class BagView(View):
    def draw(self, frame):
        self.say(f"{len(frame.model.best)} of {frame.run.source.definition.items}" if frame.model else "")


@pytest.fixture
def catalogue(monkeypatch):
    return with_third_parties(
        monkeypatch,
        ProblemSpec("own", "Own <b>parts</b>", Fussy, views=[ViewSpec("Bag", BagView)], panel=ItemsPanel),
        ProblemSpec("absent", "Absent", "no_such_module:Thing"),
        ProblemSpec("formless", "Formless", Knapsack, panel="no_such_module:Panel"),
    )


def pose(user, title):
    if user.window.desk.welcome.isVisible():
        user.click(user.window.desk.welcome.tiles[title])
    else:
        next(entry for entry in user.window.commands.challenges.actions() if entry.text() == title).trigger()
    user.settle()
    if user.page is not None:
        user.page.results.pace_bar.set_pace(FULL_SPEED)
        user.until(lambda: not user.page.settings.loading)
        return user.window.workspace.data_card.form


def type_in(user, form, name, text):
    editor = form.panel.rows[name].editor
    editor.selectAll()
    for letter in text:
        user.qtbot.keyClick(editor, letter)
        user.until(lambda: not form.busy)
    return editor


def test_they_are_offered_only_when_some_are_installed(user, another, catalogue):
    assert (
        user.window.commands.challenges.menuAction().isVisible()
        and "Sphere" in user.window.desk.welcome.tiles
    )
    plain = another(replace(catalogue, challenges={})).window
    assert not plain.commands.challenges.menuAction().isVisible() and "Sphere" not in plain.desk.welcome.tiles


def test_an_environment_is_chosen_edited_and_learnt(user):
    form = pose(user, "Corridor")
    assert user.page.settings.plugin.id == "zenith.tabular" and not user.window.isWindowModified()
    assert "needs a table with a column to predict" in user.page.algorithms.items["cart"].toolTip(0)
    type_in(user, form, "size", "4")
    user.run("zenith.tabular")
    assert user.headline == "The learnt policy earns 7 in an episode"
    assert "acting at random earns" in user.page.results.headline.details.text()
    assert set(user.view("Progress").plot.lines) == {"return", "acting at random"}
    listed = user.view("Policy").table.model()
    assert [listed.index(state, 1).data() for state in range(3)] == ["1"] * 3


def test_undo_takes_back_a_whole_number_and_results_are_never_stale(user):
    form, commands = pose(user, "Knapsack"), user.window.commands
    user.run("zenith.climber")
    worker, editor = user.worker, type_in(user, form, "items", "125")
    assert user.window.workspace.source.definition.items == 125 and user.page.runs.is_outdated(worker)
    assert commands.undo.text() == "&Undo change items"
    commands.undo.trigger()
    assert editor.text() == "12" and not user.page.runs.is_outdated(worker) and not commands.undo.isEnabled()
    commands.redo.trigger()
    assert editor.text() == "125"
    assert type_in(user, form, "room", "0.50").text() == "0.50"
    assert len(user.run("zenith.climber").model.best) == 125


def test_nothing_runs_on_other_values_than_those_on_show(user):
    form, run = pose(user, "Corridor"), user.page.settings.buttons["run"]
    editor = type_in(user, form, "size", "1")
    assert not run.isEnabled() and "at least 2" in user.page.settings.problem.text()
    editor.setText("6")
    user.until(run.isEnabled)
    editor.setText("7")
    assert not form.busy or not run.isEnabled()
    user.until(run.isEnabled)
    assert user.run("zenith.tabular").source.definition.size == 7


def test_unsuited_algorithms_give_their_reason_and_other_pages_want_a_table(user):
    pose(user, "Tour")
    user.choose("zenith.climber")
    assert "Tour has permutations" in user.page.settings.problem.text()
    assert "need a table" in user.turn_to("Data").notes.text()
    assert "needs a table" in user.turn_to("Compare").chooser.problem.text()
    assert "needs a table" in user.turn_to("Tune").problem.text()
    assert "needs a table" in user.turn_to("Predict").advice.text()
    user.turn_to("Model")
    user.open(SAMPLE["iris"])
    assert "needs an optimisation problem" in user.page.algorithms.items["zenith.climber"].toolTip(0)
    assert not user.window.workspace.data_card.form.isVisible()


def test_stop_keeps_the_best_so_far_and_is_saved(user, tmp_path):
    pose(user, "Sphere")
    user.choose("zenith.climber")
    for _ in range(3):
        user.press("step")
    user.until(lambda: user.worker.progress and user.worker.progress.step == 3)
    user.press("stop")
    user.wait()
    run = user.worker.job
    assert run.model.best_value == run.history.steps[2].metrics["best so far"]
    assert float(user.view("Best solution").table.model().index(2, 1).data()) == pytest.approx(
        run.model.best[2]
    )
    assert "best value" in user.page.results.headline.details.text()
    user.save(path := tmp_path / "work.tribes")
    assert fivetribes.load(path)[0].summary == run.summary


def test_own_panels_and_views_and_faults_in_their_places(user):
    pose(user, "Absent")
    assert "“absent” could not be loaded" in user.window.banner.message.text()
    assert "no_such_module" in pose(user, "Formless").problem.text()
    form = pose(user, "Own <b>parts</b>")
    form.panel.slider.setValue(13)
    user.until(lambda: "Fussy.space failed" in form.problem.text())
    assert not user.page.settings.buttons["run"].isEnabled()
    form.panel.slider.setValue(5)
    user.until(lambda: not form.busy)
    user.run("zenith.climber")
    assert user.view("Bag").message == "5 of 5" and user.view("Progress").message == ""


def test_work_is_copied_recovered_and_outlasts_its_plugin(user, another, catalogue, tmp_path):
    type_in(user, pose(user, "Corridor"), "size", "5")
    run = user.run("zenith.tabular")
    user.window.commands.copy_command.trigger()
    assert QGuiApplication.clipboard().text().endswith("environment=acme.corridor --set environment.size=5")
    user.window.commands.copy_python.trigger()
    exec(QGuiApplication.clipboard().text(), names := {})
    assert names["run"].scores == run.scores
    user.autosaved()
    autosave = user.window.keeper.autosave
    autosave._shelter.release()  # as a crash would
    autosave._shelter = None

    without = another(replace(catalogue, challenges={}))
    without.click(without.window.offer.recover)
    without.settle()
    assert without.names_listed == ["Tabular learner"] and "cannot be opened here" in without.headline
    assert "“acme.corridor” is not installed" in without.page.results.headline.problem.text()
    assert not without.page.settings.buttons["run"].isEnabled()
    without.save(path := tmp_path / "work.tribes")

    later = another()
    later.open_project(path)
    assert later.headline == "The learnt policy earns 6 in an episode"
    assert later.window.workspace.data_card.form.panel.values()["size"] == 5
    assert len(later.view("Progress").plot.lines["return"].yData) == 200

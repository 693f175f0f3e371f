import shutil
from itertools import count

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

import fivetribes
from fivetribes import Progress
from fivetribes.contract.discovery import installed
from fivetribes.data.filtering import Condition
from fivetribes_desktop.export.notices import ExportNotice
from fivetribes_desktop.views.surface import detail
from fivetribes_desktop.workers.pace import PACES
from support.quick import quick
from support.samples import SAMPLE, SAMPLE_FOR, sample_for, source_of


def pictures(user, with_scores=True):
    """Of every view of the selected run. Those of scores are the same for all that do one task."""
    found = {}
    for side in (
        ("Model", "Scores")[: 1 + with_scores] if user.page.results.headline.switch.isVisible() else (None,)
    ):
        if side:
            user.switch_to(side)
        user.wait()
        cards = user.page.results.board.cards.values()
        for title in [card.tabs.tabText(tab) for card in cards for tab in range(card.tabs.count())]:
            view = user.view(title)
            user.until(lambda view=view: not getattr(view, "busy", False))
            while found.get((side, title)) != (now := (view.message, view.grab().toImage())):
                found[side, title] = now  # axes take a few paints to find their width
                for _ in range(10):  # layouts settle in turns of the event loop, however long those take
                    user.qtbot.wait(1)
                user.until(lambda view=view: not getattr(view, "busy", False))
    return found


@pytest.mark.parametrize("plugin", installed().plugins.values(), ids=lambda plugin: plugin.id)
def test_a_moved_project_shows_every_view_as_it_was(user, another, tmp_path, plugin, monkeypatch):
    monkeypatch.setattr(detail, "_AT_LENGTH", 1e6)  # or a busy machine would settle for a coarser surface
    monkeypatch.setattr("fivetribes_plugins.reinforcement.environments.replay.Replay.tick", lambda _: None)
    task = plugin.tasks[0]
    sample = sample_for(plugin.id, (SAMPLE_FOR | {"classification": "iris"})[task])
    with_scores = plugin is next(each for each in installed().plugins.values() if each.tasks[0] == task)
    data = shutil.copy(SAMPLE[sample], tmp_path) if sample in SAMPLE else source_of(sample)
    user.open(data)
    user.run(plugin.id, **quick(plugin.id))
    user.save(tmp_path / "work")
    user.page.restyle()  # drawn afresh, rather than as it grew
    headline, before = user.headline, pictures(user, with_scores)
    (tmp_path / "moved").mkdir()
    shutil.move(tmp_path / "work.tribes", tmp_path / "moved")
    if sample in SAMPLE:
        shutil.move(data, tmp_path / "gone")
    later = another()
    later.open_project(tmp_path / "moved" / "work.tribes")
    assert later.headline == headline and later.page.settings.plugin.id == plugin.id
    after = pictures(later, with_scores)
    assert {key: message for key, (message, _) in after.items()} == {k: m for k, (m, _) in before.items()}
    assert [key for key in before if before[key][1] != after[key][1]] == []
    assert not later.window.isWindowModified()


def test_it_opens_where_it_was_left(user, tmp_path):
    user.open(SAMPLE["loans"])
    user.turn_to("Data").filters.chosen.emit((Condition("age", ">", "30"),))
    user.settle()
    user.turn_to("Model")
    first = user.run("cart", max_depth=2)
    user.run("cart")
    user.pick_run("CART")
    user.switch_to("Scores")
    user.view("ROC")
    user.turn_to("Data")
    user.save(tmp_path / "work.tribes")
    user.window.commands.new.trigger()
    assert user.window.workspace is None and "work.tribes" in user.window.desk.welcome.tiles
    user.click(user.window.desk.welcome.tiles["work.tribes"])
    user.settle()
    user.wait()
    assert user.window.workspace.page_name == "Data" and user.names_listed == ["CART (2)", "CART"]
    document = user.window.workspace.history.current
    assert (len(document.whole), len(document.source)) == (600, len(first.source))
    user.turn_to("Model")
    assert user.worker.job.scores == first.scores and user.page.settings.new_run().algorithm.max_depth == 2
    assert "ROC" in [
        card.tabs.tabText(card.tabs.currentIndex()) for card in user.page.results.board.cards.values()
    ]
    assert user.run("cart").scores == first.scores


def test_closing_asks_only_about_work(user, another, tmp_path):
    looker = another()
    looker.open(SAMPLE["iris"])
    assert looker.window.close()
    user.open(SAMPLE["iris"])
    user.run("cart")
    assert user.window.isWindowModified() and not user.window.close()
    user.answer("Cancel")
    user.window.close()
    user.names.append("")  # the file dialog is cancelled
    user.answer("Save…")
    assert user.window.isVisible()
    user.window.close()
    user.names.append(str(tmp_path / "work"))
    user.answer("Save…")
    assert not user.window.isVisible() and fivetribes.load(tmp_path / "work.tribes")["CART"].finished


def test_closing_asks_while_an_export_is_under_way(user):
    ExportNotice(user.window, QPoint()).run("Saving", lambda: (Progress() for _ in count()), str)
    assert not user.window.close()
    user.answer("Stop it and close")
    assert not user.window.isVisible()


def test_a_failed_save_keeps_the_window_open(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.run("cart")
    user.window.close()
    user.names.append(str(tmp_path / "absent" / "work.tribes"))
    user.answer("Save…")
    assert user.window.isVisible() and "not saved" in user.window.banner.message.text()
    assert user.window.isWindowModified()


def test_a_run_under_way_is_saved_as_stopped(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.page.results.pace_bar.set_pace(PACES[0])
    user.choose("mlp")
    user.press("step")
    user.window.close()
    user.names.append(str(tmp_path / "work.tribes"))
    user.answer("Save…")
    assert not user.window.isVisible()
    assert [run.finished for run in fivetribes.load(tmp_path / "work.tribes").runs] == [False]


def test_another_project_replaces_work_only_with_leave(user, tmp_path):
    fivetribes.save(tmp_path / "other.tribes", fivetribes.fit("id3", SAMPLE["weather"]))
    (tmp_path / "broken.tribes").write_bytes(b"PK")
    user.open(SAMPLE["iris"])
    user.run("cart")
    user.open(tmp_path / "broken.tribes")
    assert "damaged" in user.window.banner.message.text() and user.question is None
    user.open(tmp_path / "other.tribes")
    user.answer("Cancel")
    assert user.names_listed == ["CART"]
    user.open(tmp_path / "other.tribes")
    user.answer("Don’t save")
    assert user.names_listed == ["ID3"] and not user.window.commands.undo.isEnabled()
    user.wait()
    user.window.commands.run.trigger()
    user.wait()
    assert user.names_listed == ["ID3 (2)", "ID3"]
    user.open(tmp_path / "other.tribes")
    user.answer("Save")  # onto the very file that is being opened
    user.settle()
    assert user.names_listed == ["ID3 (2)", "ID3"] and not user.window.isWindowModified()


def test_what_another_program_saved_is_not_lost_unasked(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.run("cart")
    user.save(path := tmp_path / "work.tribes")
    fivetribes.save(path, fivetribes.fit("id3", SAMPLE["weather"]))
    user.run("c45")
    user.save()
    user.names.append(str(tmp_path / "work"))  # the dialog would not know that this is the same file
    user.answer("Save as…")
    assert [run.name for run in fivetribes.load(path).runs] == ["CART", "ID3"]
    user.answer("Replace it")
    assert [run.name for run in fivetribes.load(path).runs] == ["CART", "C4.5"]


def test_other_data_never_takes_the_place_of_a_projects_only_copy(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.save(tmp_path / "iris.tribes")
    user.open(SAMPLE["wine"])
    user.save(tmp_path / "wine.tribes")
    assert len(fivetribes.load(tmp_path / "iris.tribes").data) == 150


def test_removing_a_run_is_undone_in_order_with_edits(user):
    user.open(SAMPLE["iris"])
    for plugin in ("cart", "c45", "id3"):
        user.run(plugin)
    user.pick_run("C4.5")
    user.page.runs.remove.trigger()
    user.open(SAMPLE["wine"])
    undo = user.window.commands.undo
    undo.trigger()
    assert user.names_listed == ["ID3", "CART"] and undo.text() == "&Undo remove run"
    undo.trigger()
    assert user.names_listed == ["ID3", "C4.5", "CART"] and user.worker.job.name == "C4.5"
    user.window.commands.redo.trigger()
    assert user.names_listed == ["ID3", "CART"]


def test_a_run_is_renamed_and_leads_back_to_its_data(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.run("cart")
    user.open(SAMPLE["wine"])
    user.run("c45")
    user.save(tmp_path / "work.tribes")
    user.page.runs.rename.trigger()
    editor = user.page.runs.list.findChild(QLineEdit)
    user.qtbot.keyClicks(editor, "cart")
    user.qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.until(user.window.isWindowModified)
    user.save()
    user.open_project(tmp_path / "work.tribes")
    assert user.names_listed == ["cart (2)", "CART"]
    user.pick_run("CART")
    user.page.runs.go_back.trigger()
    assert len(user.window.workspace.source) == 150 and not user.page.runs.is_outdated(user.worker)


def test_runs_without_their_plugin_stay_listed_and_are_saved_again(user, another, tmp_path):
    user.open(SAMPLE["diabetes"])
    scores, headline = user.run("acme.lms").scores, user.headline
    user.choose("acme.crashing")
    user.press("run")
    user.wait()
    user.save(path := tmp_path / "work.tribes")
    bare = another(installed())
    bare.open_project(path)
    bare.pick_run("Least mean squares")
    said = bare.page.results.headline
    assert "“acme.lms”, is not installed" in said.problem.text() and headline in said.notes.text()
    bare.run("cart")
    bare.save()
    user.open_project(path)
    user.pick_run("Least mean squares")
    assert user.worker.job.scores == scores
    user.pick_run("Crashing")
    assert "wheels" in user.page.results.headline.problem.text()


def test_comparisons_and_curves_are_kept_and_can_be_removed(user, tmp_path):
    source = fivetribes.read(SAMPLE["iris"])
    fivetribes.save(path := tmp_path / "work.tribes", fivetribes.learning_curve("c45", source))
    user.open_project(path)
    page = user.turn_to("Compare")
    for ticks in (["cart"], ["c45"], ["cart", "id3"]):  # the second holds the first; the third unticks CART
        for tick in ticks:
            user.click(page.chooser.algorithms[tick].box)
        user.click(page.chooser.buttons["run"])
        user.until(lambda: page.idle)
    headline = page.headline.sentence.text()
    user.save()
    user.open_project(path)
    page = user.window.workspace.page
    user.until(lambda: page.idle)
    assert page.headline.sentence.text() == headline and page.kept.text() == "Kept comparisons (2)"
    assert [plugin.id for plugin in page.chooser.plugins] == ["id3", "c45"]
    page.kept.choices.aboutToShow.emit()
    page.kept.choices.actions()[1].trigger()
    assert page.comparison.names == ["C4.5", "CART"] and not user.window.isWindowModified()
    page.kept.choices.aboutToShow.emit()
    page.kept.choices.actions()[-1].trigger()
    assert page.comparison is None and user.window.isWindowModified()
    user.window.commands.undo.trigger()
    assert page.kept.text() == "Kept comparisons (2)" and not user.window.isWindowModified()
    assert user.turn_to("Tune").headline.sentence.text().startswith("More rows")


def test_copied_python_repeats_the_run_even_on_pasted_cells(user, tmp_path):
    clipboard = QGuiApplication.clipboard()
    clipboard.setText(SAMPLE["weather"].read_text().replace(",", "\t"))
    user.window.commands.paste.trigger()
    user.settle()
    run = user.run("id3")
    user.window.commands.copy_python.trigger()
    assert "ave" in user.window.banner.message.text()
    user.save(tmp_path / "work.tribes")
    user.window.commands.copy_python.trigger()
    exec(clipboard.text(), made := {})
    assert made["run"].scores == run.scores
    user.window.commands.copy_command.trigger()
    assert clipboard.text().startswith("fivetribes ")


def test_a_network_that_was_only_opened_is_not_unsaved_work(user):
    user.open(SAMPLE["bakery"])
    user.until(lambda: user.worker and user.page.idle)
    assert not user.window.keeper.unsaved
    user.run("bayes-net", evidence={"Queue": "long"})
    assert user.window.keeper.unsaved


def test_data_that_is_opened_during_a_save_does_not_take_over_that_project(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.names.append(str(tmp_path / "iris.tribes"))
    user.window.keeper.save()
    user.window.workspace.open_table(fivetribes.read(SAMPLE["weather"]))
    user.settle()
    assert user.window.keeper.path is None
    assert fivetribes.load(tmp_path / "iris.tribes").data.name == "iris.csv"


def test_a_save_that_waits_its_turn_is_dropped_if_the_project_closes_first(user, tmp_path):
    user.open(SAMPLE["iris"])
    user.names.append(str(tmp_path / "iris.tribes"))
    user.window.keeper.save(then=user.window.desk.start_afresh)
    user.window.commands.save.trigger()
    user.settle()
    assert user.window.keeper.workspace is None and (tmp_path / "iris.tribes").exists()

import subprocess
import sys
from pathlib import Path

import fivetribes
from fivetribes_desktop.window.project.recovery import recovery_root
from support.samples import SAMPLE

CRASH = """
import os, sys
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from fivetribes.contract.discovery import installed
from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.window.main_window import MainWindow

def until(condition):
    while not condition():
        application.processEvents()

application = QApplication([])
Collector(application)
window = MainWindow(installed(), QSettings(sys.argv[1], QSettings.Format.IniFormat))
window.open_file(sys.argv[2])
until(lambda: not window.opener.busy and window.model_page.settings.panel)
window.commands.run.trigger()
until(lambda: window.model_page.runs.workers[0].outcome and window.keeper.autosave.idle)
os._exit(3)
"""


def crash(user):
    """Leave the window's folder as a crash would."""
    user.autosaved()
    autosave = user.window.keeper.autosave
    autosave._shelter.release()
    autosave._shelter = None
    user.window.close_unasked()


def folders(tmp_path):
    return sorted((tmp_path / "recovery").glob("work-*"))


def test_a_killed_windows_work_is_offered_and_saved_where_it_belongs(another, tmp_path):
    fivetribes.save(path := tmp_path / "work.tribes", fivetribes.fit("baseline", SAMPLE["weather"]))
    killed = subprocess.run([sys.executable, "-c", CRASH, tmp_path / "window.ini", path], timeout=250)
    assert killed.returncode == 3
    later = another()
    assert "work.tribes with 2 runs" in later.window.offer.message.text() and later.page is None
    later.click(later.window.offer.recover)
    later.settle()
    assert later.window.isWindowModified() and not later.window.offer.isVisible()
    later.save()
    assert len(fivetribes.load(path).runs) == 2
    assert later.window.close() and not folders(tmp_path)


def test_windows_never_see_or_mix_each_others_work(user, another, tmp_path):
    second = another()
    for each, sample in ((user, "iris"), (second, "wine")):
        each.open(SAMPLE[sample])
        each.run("cart")
        each.autosaved()
    assert len(folders(tmp_path)) == 2 and not another().window.offer.isVisible()
    crash(second)
    quick, slow = another(), another()
    for each in (quick, slow):
        each.click(each.window.offer.recover)
        each.settle()
    assert len(quick.window.workspace.source) == 178 and slow.page is None
    assert not slow.window.offer.isVisible()


def test_work_that_crashes_again_comes_back_with_nothing_drawn(user, another):
    user.open(SAMPLE["iris"])
    user.run("cart")
    for selected in (True, False):
        crash(user)
        user = another()
        user.click(user.window.offer.recover)
        user.settle()
        assert user.names_listed == ["CART"] and (user.worker is not None) == selected


def test_an_offer_waits_until_it_is_discarded(user, another, tmp_path):
    user.open(SAMPLE["iris"])
    user.run("cart")
    crash(user)
    later = another()
    later.click(later.window.offer.later)
    assert not later.window.offer.isVisible() and later.window.close()
    last = another()
    last.click(last.window.offer.discard)
    last.answer("Discard")
    assert not last.window.offer.isVisible() and not folders(tmp_path)


def test_saved_work_is_not_offered_and_unchanged_data_is_not_written_again(user, another, tmp_path):
    def written():
        return {path: path.stat().st_mtime_ns for path in folders(tmp_path)[0].glob("arrays/*")}

    user.open(SAMPLE["loans"])
    user.run("cart")
    user.autosaved()
    first = written()
    user.run("c45")
    user.autosaved()
    assert first and first.items() < written().items()
    user.save(tmp_path / "work.tribes")
    crash(user)
    assert not another().window.offer.isVisible() and not folders(tmp_path)


def test_damaged_work_is_left_in_place(user, another, tmp_path):
    user.open(SAMPLE["iris"])
    user.run("cart")
    crash(user)
    Path(folders(tmp_path)[0], "project.json").write_text("{")
    later = another()
    later.click(later.window.offer.recover)
    later.settle()
    assert "damaged" in later.window.banner.message.text() and folders(tmp_path)


def test_a_folder_that_cannot_be_written_is_reported(user, tmp_path):
    (tmp_path / "recovery").touch()
    user.open(SAMPLE["iris"])
    user.run("cart")
    user.until(lambda: "cannot be autosaved" in user.window.banner.message.text())
    assert user.window.isWindowModified()


def test_unsaved_work_is_kept_in_the_home_that_the_user_chose(tmp_path, monkeypatch):
    monkeypatch.setenv("FIVETRIBES_HOME", str(tmp_path))
    assert recovery_root() == tmp_path / "recovery"

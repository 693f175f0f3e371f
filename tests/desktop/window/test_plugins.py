"""The Plugins dialog, and how the window starts with plugins that misbehave."""

import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox

from fivetribes.contract.discovery import installed
from fivetribes_desktop.window.plugins.dialog import PluginsDialog
from fivetribes_desktop.window.run_status import status_of
from support.own_plugins import CRASH, HANG, files_under, home, light, working  # noqa: F401 (a fixture)
from support.samples import SAMPLE

# ruff: noqa: F811
LEAVING_VIEW = """
from dataclasses import replace
from fivetribes import ViewSpec
from fivetribes_desktop.views.base import View

class Leaving(View):
    def draw(self, frame):
        raise SystemExit("gone")

plain = fivetribes_plugins()[0]
fivetribes_plugins = hookimpl(lambda: [replace(plain, views=[ViewSpec("Mine", Leaving)])])
"""
BAD_PANEL = """
from dataclasses import replace
from fivetribes_desktop.forms.panel import Panel

class Bad(Panel):
    def values(self):
        raise KeyError("lost")

plain = fivetribes_plugins()[0]
fivetribes_plugins = hookimpl(lambda: [replace(plain, panel=Bad)])
"""


@pytest.fixture
def plugins():
    return {"good.py": light("good"), "bad.py": "raise ValueError('<b>bold</b>')"}


@pytest.fixture
def catalogue(home, plugins, monkeypatch):
    for name, code in plugins.items():
        home.put(name, code)
    monkeypatch.setattr(sys, "meta_path", sys.meta_path[:])
    yield installed.__wrapped__()
    for name in plugins:
        sys.modules.pop(name.removesuffix(".py"), None)


@pytest.fixture
def dialog(driver):
    driver.click(driver.window.plugin_banner.remedy)
    made = driver.window.findChild(PluginsDialog)
    driver.until(lambda: made.idle)
    return made


def statuses(dialog):
    items = map(dialog.listing.topLevelItem, range(dialog.listing.topLevelItemCount()))
    return {item.text(0): item.text(4) for item in items}


def click_row(driver, dialog, name, on_tick=False):
    area = dialog.listing.visualItemRect(dialog.listing.topLevelItem(list(statuses(dialog)).index(name)))
    driver.click(dialog.listing.viewport(), QPoint(area.left() + (16 if on_tick else 90), area.center().y()))
    driver.until(lambda: dialog.idle)


def answer(driver, dialog, text):
    (box,) = (box for box in dialog.findChildren(QMessageBox) if box.isVisible())
    question = box.text()
    driver.click(next(button for button in box.buttons() if button.text() == text))
    return question


def offer(driver, dialog, monkeypatch, file, code, reply="Trust and install"):
    file.write_text(code)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    driver.click(dialog.install_file)
    assert "Do you trust" in answer(driver, dialog, reply)


def test_the_banner_leads_to_the_whole_error_and_a_tick_switches_a_plugin(driver, dialog, home, monkeypatch):
    assert "bad.py" in driver.window.plugin_banner.message.text()
    assert statuses(dialog) == {"fivetribes": "Loaded", "bad.py": "Failed", "good.py": "Loaded"}
    assert "line 1" in dialog.details.toPlainText() and "<b>bold</b>" in dialog.details.toPlainText()
    assert not dialog.restart.isVisible()
    click_row(driver, dialog, "good.py", on_tick=True)
    assert statuses(dialog)["good.py"] == "Off after a restart" and dialog.restart.isVisible()
    assert home.start()["good.py"]["status"] == "disabled"
    click_row(driver, dialog, "good.py", on_tick=True)
    assert statuses(dialog)["good.py"] == "Loaded" and not dialog.restart.isVisible()
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    driver.click(dialog.folder)
    driver.until(lambda: opened)
    assert (home.path / "plugins").samefile(opened[0].toLocalFile())


def test_installing_asks_first_and_can_fail_be_cancelled_or_succeed(
    driver, dialog, home, tmp_path, monkeypatch
):
    before, file, ran = files_under(home.path), tmp_path / "new.py", tmp_path / "ran"
    telling = f"open({str(ran)!r}, 'w').close()\n"
    offer(driver, dialog, monkeypatch, file, telling, "Cancel")
    assert dialog.idle and not ran.exists()
    offer(driver, dialog, monkeypatch, file, telling + HANG)
    driver.until(lambda: ran.exists() and dialog.stage.text() == "Trying it…")
    driver.click(dialog.cancel)
    driver.until(lambda: dialog.idle)
    offer(driver, dialog, monkeypatch, file, "1 / 0")
    driver.until(lambda: dialog.idle)
    assert "Nothing was installed" in dialog.problem.text() and "line 1" in dialog.details.toPlainText()
    assert files_under(home.path) == before

    offer(driver, dialog, monkeypatch, file, light("new"))
    driver.until(lambda: dialog.idle)
    assert statuses(dialog)["new.py"] == "On after a restart" and not dialog.problem.isVisible()
    click_row(driver, dialog, "good.py")
    driver.click(dialog.remove)
    answer(driver, dialog, "Remove")
    driver.until(lambda: dialog.idle)
    assert statuses(dialog)["good.py"] == "Removed after a restart"
    driver.click(dialog.restart)
    assert driver.window.wants_restart and not driver.window.isVisible()


@pytest.mark.parametrize("plugins", [{"crashes.py": CRASH}])
def test_one_that_crashed_can_be_tried_again(driver, dialog):
    driver.click(dialog.retry)
    driver.until(lambda: dialog.idle)
    assert statuses(dialog)["crashes.py"] == "Loads again after a restart"


@pytest.mark.parametrize("plugins", [{"mine.py": working("mine") + LEAVING_VIEW}])
def test_a_one_file_plugin_runs_and_its_view_cannot_end_the_app(driver):
    driver.open(SAMPLE["diabetes"])
    assert driver.run("mine").model.level == pytest.approx(152.13, abs=0.01)
    assert "gone" in driver.page.results.board.cards["main"].views[0].message


@pytest.mark.parametrize("plugins", [{"mine.py": working("mine") + "Level.caption = lambda self: 1 / 0"}])
def test_a_caption_that_fails_leaves_the_result_on_show(driver):
    driver.open(SAMPLE["diabetes"])
    driver.run("mine")
    assert driver.headline.startswith("Typical error")
    assert "ZeroDivisionError" in status_of(driver.worker).caption


@pytest.mark.parametrize("plugins", [{"mine.py": working("mine") + BAD_PANEL}])
def test_a_panel_that_cannot_give_its_values_is_blamed_in_its_place(driver):
    driver.open(SAMPLE["diabetes"])
    driver.choose("mine")
    assert "Mean of mine hit a fault (KeyError: 'lost')" in driver.page.settings.problem.text()
    assert not driver.page.settings.buttons["run"].isEnabled()


@pytest.fixture
def own_folders(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def test_a_slot_that_calls_exit_does_not_end_the_app(home, own_folders):
    ended = home.python("""
from PySide6.QtCore import QTimer
from fivetribes.cli import main
from fivetribes_desktop.window.main_window import MainWindow

def leave_soon(window):
    QTimer.singleShot(0, lambda: sys.exit(7))
    QTimer.singleShot(1, lambda: (print(window.banner.message.text()), window.close()))

MainWindow.prepare_in_background = leave_soon
sys.argv = ["fivetribes"]
main()
""")
    assert ended.returncode == 0 and "sys.exit(7)" in ended.stdout, ended.stderr


def test_the_window_starts_in_safe_mode_and_restarts_out_of_it(home, tmp_path, own_folders):
    home.put("mine.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    ended = home.python("""
from PySide6.QtCore import QProcess, QTimer
from fivetribes.cli import main
from fivetribes_desktop.window.main_window import MainWindow

def restart_soon(window):
    print(window.plugin_banner.message.text())
    QTimer.singleShot(0, window.plugin_banner.restart_wanted.emit)

MainWindow.prepare_in_background = restart_soon
QProcess.startDetached = lambda program, arguments: print(arguments, os.environ.get("FIVETRIBES_SAFE_MODE"))
sys.argv = ["fivetribes", "--safe-mode"]
main()
""")
    assert ended.returncode == 0, ended.stderr
    assert ended.stdout.startswith("Safe mode") and "'fivetribes'] None" in ended.stdout
    assert not (tmp_path / "ran").exists()

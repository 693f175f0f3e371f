import json
import plistlib
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from fivetribes.cli.commands import execute
from fivetribes.labs import menu

unix = pytest.mark.skipif(sys.platform == "win32", reason="it starts a shell script")
AWKWARD = ["机房 一/my tools", 'it\'s "100%" $HOME `x` a\\b']


def stand_in(folder):
    """A program in the place of Python, which notes its arguments."""
    folder.mkdir(parents=True)
    (program := folder / "python").write_text('#!/bin/sh\necho "$@" > "$0.new"\nmv "$0.new" "$0.called"\n')
    program.chmod(0o755)
    return program, program.with_suffix(".called")


@pytest.fixture
def menus(tmp_path, monkeypatch):
    for whose in ("user", "site"):
        monkeypatch.setattr(f"platformdirs.{whose}_applications_path", lambda whose=whose: tmp_path / whose)
    return tmp_path


@unix
@pytest.mark.parametrize(("system", "name"), [("linux", "fivetribes.desktop"), ("darwin", "Five Tribes.app")])
@pytest.mark.parametrize(("whose", "flags"), [("user", []), ("site", ["--all-users"])])
def test_an_entry_is_added_again_and_removed(menus, monkeypatch, capsys, system, name, whose, flags):
    monkeypatch.setattr("sys.platform", system)
    monkeypatch.setattr("sys.prefix", "/usr")
    monkeypatch.setattr("sys.executable", "/usr/bin/python3")
    for _ in range(2):
        assert execute(["lab", "menu", *flags]) == 0
    assert [*menus.glob("*/*")] == [menus / whose / name]
    for _ in range(2):
        assert execute(["lab", "menu", "--remove", *flags]) == 0
    assert not [*menus.glob("*/*")] and "There was no entry" in capsys.readouterr().out


@unix
def test_no_entry_is_made_for_all_if_only_one_can_start_it(menus, monkeypatch, capsys):
    (menus / "mine").mkdir(0o700)
    monkeypatch.setattr("sys.prefix", str(menus / "mine"))
    assert execute(["lab", "menu", "--all-users"]) == 2
    assert "Other users cannot enter" in capsys.readouterr().err and not (menus / "site").exists()


def test_a_menu_that_cannot_be_written(menus, capsys):
    (menus / "user").touch()
    assert execute(["lab", "menu"]) == 2
    assert "could not be written" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("desktop-file-validate"), reason="it needs desktop-file-utils")
@pytest.mark.parametrize("folder", AWKWARD)
def test_the_desktop_file_is_valid(tmp_path, folder):
    menu.write_desktop_file(entry := tmp_path / "fivetribes.desktop", tmp_path / folder / "python")
    done = subprocess.run(["desktop-file-validate", entry], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    fields = dict(line.split("=", 1) for line in entry.read_text("utf-8").splitlines()[1:])
    assert Path(fields["Icon"]).is_file() and fields["Terminal"] == "false"


@pytest.mark.skipif(not shutil.which("gio"), reason="it needs GLib's launcher")
@pytest.mark.parametrize("folder", AWKWARD)
def test_a_desktop_starts_it(tmp_path, folder):
    program, called = stand_in(tmp_path / folder)
    menu.write_desktop_file(entry := tmp_path / "fivetribes.desktop", program)
    subprocess.run(["gio", "launch", entry], check=True)
    while not called.exists():
        time.sleep(0.01)
    assert called.read_text() == "-P -m fivetribes\n"


@unix
@pytest.mark.parametrize("folder", AWKWARD)
def test_the_macos_app_starts_it(tmp_path, folder):
    program, called = stand_in(tmp_path / folder)
    menu.write_app(tmp_path / "a.app", program)
    contents = tmp_path / "a.app" / "Contents"
    described = plistlib.loads((contents / "Info.plist").read_bytes())
    subprocess.run([contents / "MacOS" / described["CFBundleExecutable"]], check=True)
    assert called.read_text() == "-P -m fivetribes\n"
    assert (contents / "Resources" / described["CFBundleIconFile"]).read_bytes()[:4] == b"icns"


def test_the_windows_shortcut_names_the_python_with_no_console(tmp_path, monkeypatch):
    for name in ("pythoncom", "win32com", "win32com.shell"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    menu.write_shortcut(tmp_path / "a.lnk", tmp_path / "机房 一" / "python.exe")
    link = sys.modules["pythoncom"].CoCreateInstance()
    link.SetPath.assert_called_once_with(str(tmp_path / "机房 一" / "pythonw.exe"))
    link.QueryInterface().Save.assert_called_once_with(str(tmp_path / "a.lnk"), 0)
    assert Path(link.SetIconLocation.call_args.args[0]).is_file()


def test_what_an_entry_starts_is_the_program():
    assert json.loads(subprocess.check_output([sys.executable, "-P", "-m", "fivetribes", "list", "--json"]))

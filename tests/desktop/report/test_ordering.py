"""The whole way: the command, Python and the window, each through the child process."""

import os
import shutil
import subprocess
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import Qt

import fivetribes
from fivetribes.cli.commands import execute
from fivetribes.contract.discovery import discover
from fivetribes.storage.project import Project
from fivetribes_desktop import screen, theme
from fivetribes_desktop.report import main
from fivetribes_desktop.report.dialog import ReportDialog, ask_for_report
from support.commands import INPUTS, PROGRAM
from support.exporting import Exporter, shown
from support.reports import Page
from support.samples import SAMPLE

AS_TYPED = [
    "a<b",
    "<b>weight</b>",
    "R&D",
    "=1+1",
    "@south",
    "<i>east",
    "<=50K",
    "900719925474099301",
    "00501",
]


@pytest.fixture
def project(tmp_path):
    markup = fivetribes.fit("c45", INPUTS / "markup.csv", cv=2)
    return fivetribes.save(tmp_path / "w.tribes", markup, fivetribes.fit("baseline", INPUTS / "codes.csv"))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where temporary files go."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_command_needs_no_screen_and_keeps_text_as_typed(project, tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    options = ["--output", "r.html", "--title", "<script>1</script>", "--author", "李明"]
    subprocess.run([PROGRAM, "report", "w.tribes", *options], cwd=tmp_path, env=bare, check=True)
    page = Page((tmp_path / "r.html").read_bytes())
    assert [text for text in [*AS_TYPED, "<script>1</script>", "李明"] if text not in page.text] == []
    assert "script" not in page.tags and "Tree" in page.figures
    assert tmp_path.name not in page.text and INPUTS.parent.name not in page.text


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_pdf_from_python_has_text_that_copies_as_typed(project, tmp_path, scratch):
    frame = pd.DataFrame({"大人身高": [1.0, 2, 3, 4], "长度": ["office", "一月"] * 2})
    project.add(fivetribes.fit("baseline", frame, target="长度"))
    stamp = project.stamp
    notes = project.report(tmp_path / "r.pdf", author="Ann")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "r.pdf", "-"], encoding="utf-8")
    chinese = [] if notes else ["大人身高", "长度", "一月"]  # a note says where there is no font for them
    assert [words for words in [*AS_TYPED, "office", *chinese] if words not in text] == []
    count = text.count("\f")
    assert all(f"Page {number} of {count}" in text for number in range(1, count + 1))
    content = (tmp_path / "r.pdf").read_bytes()
    assert b"/MediaBox [0 0 595" in content and b"<0020>" in content
    assert (project.path, project.stamp) == (tmp_path / "w.tribes", stamp) and not list(scratch.iterdir())


def test_mistakes_get_one_message_and_cost_no_file(project, tmp_path, capsys):
    def refusal(*arguments):
        assert execute(["report", *map(str, arguments)]) == 2
        return capsys.readouterr().err

    (old := tmp_path / "old.html").write_text("old")
    assert "ends in .html or .pdf" in refusal(project.path, "--output", project.path)
    assert "no folder" in refusal(project.path, "--output", tmp_path / "no" / "r.pdf")
    assert "Did you mean “C4.5”" in refusal(project.path, "--output", old, "--run", "C4.6")
    assert old.read_text() == "old" and len(fivetribes.load(project.path).runs) == 2


def test_it_never_replaces_its_data(tmp_path):
    file = Path(shutil.copy(INPUTS / "clean.csv", tmp_path / "data.html"))
    with pytest.raises(fivetribes.InputError, match=r"data\.html is an input"):
        Project(fivetribes.read(file)).report(file)
    assert file.read_bytes() == (INPUTS / "clean.csv").read_bytes()


def test_a_project_saved_in_english_is_reported_in_the_readers_language(project, tmp_path):
    chinese = os.environ | {"FIVETRIBES_LANGUAGE": "zh_Hans"}
    command = [PROGRAM, "report", "w.tribes", "--output", "r.html", "--run", "C4.5"]
    subprocess.run(command, cwd=tmp_path, env=chinese, check=True)
    page = Page((tmp_path / "r.html").read_bytes())
    assert '<html lang="zh-Hans">' in page.source and "2 折交叉验证" in page.text and "ROC" in page.figures
    assert [
        words for words in ("Summary", "Made with", "cross-validation", "点击") if words in page.text
    ] == []
    assert "R&D" in page.text


def test_missing_libraries_are_named(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(screen, "obstacle", lambda: screen.explain_missing(["libEGL.so.1"], ""))
    with pytest.raises(fivetribes.InputError, match="sudo apt install libegl1"):
        main._leave_the_screen()


def begin(driver, project, folder, leave_out=()):
    ask_for_report(driver.window, project)
    (dialog,) = shown(driver.window, ReportDialog)
    driver.qtbot.keyClicks(dialog.title, "Lab 3")
    driver.qtbot.keyClicks(dialog.author, "Ann")
    for row in leave_out:
        dialog.parts.setCurrentRow(row)
        driver.qtbot.keyClick(dialog.parts, Qt.Key.Key_Space)
    driver.click(dialog.save_button)
    exporter = Exporter(driver, folder)
    exporter.answer("lab", ".html")
    return exporter


def test_the_window_reports_on_the_ticked_runs_and_keeps_its_theme(driver, project, tmp_path):
    driver.use_theme("dark")
    exporter = begin(driver, Project(project.data, runs=project.runs), tmp_path, leave_out=[0])
    assert exporter.outcome() == f"Saved lab.html in {tmp_path}."
    page = Page((tmp_path / "lab.html").read_bytes())
    assert [[row["Run"] for row in table] for table in page.with_column("Check")] == [["Baseline"]]
    assert "Lab 3" in page.text and "Ann" in page.text and "R&D" not in page.text
    assert theme.current() is theme.DARK and theme.DARK.card not in page.source
    ask_for_report(driver.window, project)
    assert shown(driver.window, ReportDialog)[0].author.text() == "Ann"


@pytest.mark.parametrize("closing", [False, True])
def test_cancelling_or_closing_leaves_nothing_behind(driver, project, tmp_path, scratch, closing):
    exporter = begin(driver, project, tmp_path)
    driver.until(lambda: any(scratch.glob("*/log")))
    if closing:
        driver.window.close_unasked()
    else:
        driver.click(exporter.notice.button)
    driver.until(lambda: not list(scratch.iterdir()))
    assert not list(tmp_path.glob("*lab*"))


def test_the_menu_reports_on_unsaved_work(driver, tmp_path, monkeypatch):
    driver.open(INPUTS / "clean.csv")
    driver.run("baseline")
    driver.window.commands.report.trigger()
    driver.click(shown(driver.window, ReportDialog)[0].save_button)
    exporter = Exporter(driver, tmp_path)
    exporter.answer("lab", ".pdf")
    assert exporter.outcome().startswith("Saved lab.pdf")
    assert (tmp_path / "lab.pdf").read_bytes().startswith(b"%PDF")
    opened = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    driver.click(exporter.notice.opener)
    assert [tmp_path.joinpath("lab.pdf").samefile(url.toLocalFile()) for url in opened] == [True]


def test_a_strangers_plugin_is_drawn_and_its_version_given(tmp_path, monkeypatch, catalogue):
    (info := tmp_path / "acme-2.5.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme\nVersion: 2.5\n")
    (info / "entry_points.txt").write_text("[fivetribes]\nacme = support.strangers\n")
    monkeypatch.syspath_prepend(tmp_path)
    found = discover(entry_points(group="fivetribes"))
    monkeypatch.setattr(catalogue, "plugins", found.plugins)
    monkeypatch.setattr(catalogue, "outcomes", found.outcomes)
    run = fivetribes.fit("acme.own", SAMPLE["diabetes"], epochs=5)
    notes = Project(run.source, runs=[run]).report(tmp_path / "r.html")
    assert notes == ["“Broken” of Own parts could not be drawn (RuntimeError: no paint)."]
    page = Page((tmp_path / "r.html").read_bytes())
    assert list(page.with_column("Version")[0][-1].values()) == ["acme", "2.5", "Own parts"]
    assert "Curves" in page.figures

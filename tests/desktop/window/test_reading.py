"""Questions about a file are asked in the window."""

from pathlib import Path

import pandas as pd
from PySide6.QtGui import QGuiApplication

from fivetribes import Progress
from fivetribes_desktop.window import document
from fivetribes_desktop.window.reading_dialog import ReadingDialog
from support.samples import SAMPLE


def dialog_of(driver):
    dialog = next(found for found in driver.window.findChildren(ReadingDialog) if found.isVisible())
    driver.until(lambda: not dialog.busy)
    return dialog


def finish_with(driver, button):
    driver.click(button)
    driver.until(lambda: not driver.window.opener.busy)
    return driver.page.workspace.source


def test_a_clean_file_opens_with_no_dialog(driver):
    driver.open(SAMPLE["loans"])
    assert not driver.window.findChildren(ReadingDialog)


def test_an_ambiguous_date_order_is_asked(driver, tmp_path):
    (tmp_path / "visits.csv").write_text("visit,x,y\n03/02/2024,1,a\n04/05/2024,2,b\n")
    driver.open(tmp_path / "visits.csv")
    assert driver.window.keeper.workspace is None
    assert finish_with(driver, dialog_of(driver).answers["dmy"])["visit"].cell(0) == "2024-02-03"


def test_the_preview_shows_what_was_settled_and_lets_it_be_changed(driver, tmp_path):
    (tmp_path / "doses.csv").write_text("Trial\n\ndose;y\n" + "1;a\n-999;b\n3;b\n")
    driver.open(tmp_path / "doses.csv")
    driver.window.commands.reading.trigger()
    dialog = dialog_of(driver)
    assert dialog.rows["separator"].editor.currentText() == "Auto: Semicolon"
    assert dialog.rows["header_row"].editor.placeholderText() == "Auto: 3"
    assert dialog.table.model().index(2, 1).data() == "dose"
    driver.qtbot.keyClicks(dialog.rows["missing"].editor, "-999")
    assert finish_with(driver, dialog.open_button)["dose"].missing == 1


def test_a_refused_file_offers_the_options(driver, tmp_path):
    (tmp_path / "header.csv").write_text("dose,outcome\n")
    driver.open(tmp_path / "header.csv")
    driver.click(driver.window.banner.remedy)
    assert dialog_of(driver).problem.isVisible()


def test_pasted_cells_become_the_data(driver):
    QGuiApplication.clipboard().setText("身高\t组\n1,62\t甲\n1,8\t乙\n")
    driver.window.commands.paste.trigger()
    driver.until(lambda: driver.window.keeper.workspace)
    assert driver.page.workspace.source["身高"].values.tolist() == [1.62, 1.8]


def test_cancelling_leaves_the_open_data(driver, monkeypatch):
    def endless(origin, options):
        while True:
            yield Progress(1, 2)

    driver.open(SAMPLE["iris"])
    monkeypatch.setattr(document, "reading", endless)
    driver.window.open_file(SAMPLE["wine"])
    assert finish_with(driver, driver.window.opener.cancel_button).name == "iris.csv"


def test_order_lines_are_pointed_towards_itemsets(driver):
    driver.open(Path(__file__).parents[2] / "fixtures" / "inputs" / "baskets-long.csv")
    assert "“Frequent itemsets”" in driver.page.results.headline.notes.text()
    assert driver.page.settings.plugin.id == "fp-growth"


def test_another_sheet_can_be_chosen(driver, tmp_path):
    with pd.ExcelWriter(tmp_path / "years.xlsx") as book:
        for rows, sheet in enumerate(("2023", "R&D"), 8):
            pd.DataFrame({"dose": [0.5] * rows, "outcome": "well"}).to_excel(
                book, sheet_name=sheet, index=False
            )
    driver.open(tmp_path / "years.xlsx")
    assert len(driver.page.workspace.source) == 8
    driver.window.commands.reading.trigger()
    dialog_of(driver).rows["sheet"].editor.setCurrentText("R&D")
    assert len(finish_with(driver, dialog_of(driver).open_button)) == 9

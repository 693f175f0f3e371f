"""A folder of pictures in the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from fivetribes_desktop.window.reading_dialog import ReadingDialog
from support.image_folders import bar, bars, save
from support.samples import SAMPLE


def turn_to(driver, name):
    driver.window.bar.turn_to(name)
    driver.until(lambda: name in driver.window.workspace.pages)
    return driver.window.workspace.pages[name]


def shown_pictures(driver, tabs):
    driver.until(lambda: "Pictures" in tabs.explorers and tabs.explorers["Pictures"].drawn)
    return tabs.explorers["Pictures"]


def test_a_folder_is_opened_looked_at_resized_learnt_and_predicted(driver, tmp_path, monkeypatch):
    folder, window = bars(tmp_path / "bars", 10), driver.window
    (folder / "across" / "broken.png").touch()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    driver.click(window.desk.welcome.folder_button)
    driver.until(lambda: driver.page is not None and not window.opener.busy)
    assert window.files.recent() == [str(folder)]

    page = turn_to(driver, "Data")
    pictures = shown_pictures(driver, page.tabs)
    assert len(pictures.gallery) == 20 and "broken.png" in page.notes.text()
    pictures.only.setCurrentIndex(2)
    driver.qtbot.keyClick(pictures.gallery.grid, Qt.Key.Key_Right)
    assert page.tabs.selected.tolist() == [10] and pictures.gallery.captions[0] == "竖\n0.png"

    window.commands.reading.trigger()
    dialog = window.findChild(ReadingDialog)
    assert list(dialog.rows) == ["picture_size", "picture_colour"]
    driver.qtbot.keyClicks(dialog.rows["picture_size"].editor, "4")
    driver.click(dialog.open_button)
    driver.until(lambda: len(window.workspace.source.inputs) == 12)

    turn_to(driver, "Model")
    driver.run("knn")
    tab = turn_to(driver, "Predict").file
    folder = save(tmp_path / "new" / "one.jpg", bar(True, size=(50, 50))).parent
    driver.click(tab.chooser.folder_button)
    driver.until(lambda: tab.found)
    assert tab.found.predictions.tolist() == ["竖"] and tab.table.columns[-1].title == "file"


def test_only_tables_of_pixels_have_a_gallery(driver):
    driver.open(SAMPLE["digits"])
    tabs = turn_to(driver, "Data").tabs
    tabs.tabs.setCurrentIndex(last := tabs.tabs.count() - 1)
    assert len(shown_pictures(driver, tabs).gallery) == 1797
    driver.open(SAMPLE["iris"])
    turn_to(driver, "Data")
    assert not tabs.tabs.isTabVisible(last) and tabs.tabs.currentIndex() == 0
